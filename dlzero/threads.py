"""Run independent jobs side by side. NumPy lets other threads run while it computes.

NumPy's library for matrix products, BLAS, has threads of its own. But they serve nothing but
products, and stall when another program holds a core. So we borrow their number, which follows the
user's settings, and meanwhile leave BLAS one.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8


def each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """``[work(item) for item in items]``. Each thread takes the next item whenever it is free."""
    if len(items) < 2:
        return [work(item) for item in items]
    waiting, results, errors = deque(enumerate(items)), {}, []

    def take_turns() -> None:
        while True:
            try:
                position, item = waiting.popleft()
            except IndexError:
                return
            results[position] = work(item)

    def lend_a_hand(helping: threading.Lock) -> None:
        if helping.acquire(blocking=False):  # or it came too late
            try:
                take_turns()
            except BaseException as error:
                errors.append(error)
            helping.release()

    with _cores.free(min(len(items), MOST_THREADS)) as free:
        helpers = [threading.Lock() for _ in range(free - 1)]
        try:
            for helping in helpers:  # the context holds np.errstate
                _cores.jobs.put(partial(copy_context().run, lend_a_hand, helping))
            take_turns()
        finally:
            waiting.clear()
            for helping in helpers:
                helping.acquire()  # this waits only for one that has begun
    if errors:
        raise errors[0]
    return [results[position] for position in range(len(items))]


@contextmanager
def borrowed() -> Iterator[int]:
    """Keep BLAS to one thread, and give how many it had. The last borrower gives them back."""
    threads = _cores.borrow()
    try:
        yield threads
    finally:
        _cores.give_back()


def borrow_for_good() -> None:
    """For a chapter, whose own loops must not stall beside a busy program either."""
    _cores.borrow()


class _Cores:
    TRIAL, LONGEST_REST = 0.1, 3.0  # seconds
    LEAST_GAIN = 1.25

    def __init__(self) -> None:
        self.borrowers, self.lent = 0, [1]
        self.by_clock = self.by_cores = self.rest = self.alone_until = 0.0
        self.start()

    def start(self) -> None:
        # A bare queue, since a ThreadPoolExecutor is slower to hand a job over.
        self.jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.lock, self.threads = threading.Lock(), 1

    def serve(self) -> None:
        while True:
            self.jobs.get()()

    def borrow(self) -> int:
        with self.lock:
            if not self.borrowers:
                self.lent = [library.num_threads for library in _blas()]
                for library in _blas():
                    library.set_num_threads(1)
            self.borrowers += 1
            return min(self.lent, default=1)

    def give_back(self) -> None:
        with self.lock:
            self.borrowers -= 1
            if not self.borrowers:
                for library, threads in zip(_blas(), self.lent, strict=True):
                    library.set_num_threads(threads)

    @contextmanager
    def free(self, wanted: int) -> Iterator[int]:
        """How many threads to use. While other programs hold the cores, one is quickest."""
        wanted = min(wanted, self.borrow())
        try:
            with suppress(RuntimeError):  # no more threads can be had
                while self.threads < wanted:
                    threading.Thread(target=self.serve, name="dlzero", daemon=True).start()
                    self.threads += 1
            if min(wanted, self.threads) == 1 or time.perf_counter() < self.alone_until:
                yield 1
            else:
                clock, cores = time.perf_counter(), time.process_time()
                yield min(wanted, self.threads)
                self.judge(time.perf_counter() - clock, time.process_time() - cores)
        finally:
            self.give_back()

    def judge(self, by_clock: float, by_cores: float) -> None:
        self.by_clock += by_clock
        self.by_cores += by_cores
        if self.by_clock > self.TRIAL:
            gained = self.by_cores >= self.LEAST_GAIN * self.by_clock
            self.rest = 0 if gained else min(3 * self.rest + self.TRIAL, self.LONGEST_REST)
            self.alone_until = time.perf_counter() + self.rest
            self.by_clock = self.by_cores = 0.0


@cache
def _blas() -> list[Any]:
    if sys.platform == "emscripten":  # the browser
        return []
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


_cores = _Cores()
if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
    os.register_at_fork(after_in_child=_cores.start)
