"""Time a whole training step beside PyTorch's. Run it as: python run.py bench

Each contender has a process of its own, for its own threads and peak memory. They take turns at
the same batches, so that a slow spell of the machine falls on all of them.
"""

import multiprocessing
import os
import platform
import statistics
import sys
import time
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import psutil

import dlzero as dl
from dlzero.training.text import side_by_side

STEPS = {"TwoLayerNet": 300, "SimpleConvNet": 20, "DeepConvNet": 8, "GPT": 8}  # in one turn
CONTENDERS = ["dlzero", "plain", "tuned"]
# By default Linux's malloc hands PyTorch's large arrays back after each step, and the next step
# pays for fresh pages. A tuned PyTorch keeps them, and has the fused AdamW.
KEEP_MEMORY = dict.fromkeys(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"], str(2**30))
TURNS, WARM_UP = 7, 2  # the first turn, and the first steps of each, are not counted


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def task(net: str) -> tuple[dl.Sequential, np.ndarray, np.ndarray]:
    if net == "GPT":
        text = dl.datasets.plays()
        model = dl.GPT(dl.CharacterTokenizer(text))
        return model, *side_by_side(np.array(model.tokenizer.encode(text)), model.context)
    train, _ = dl.datasets.mnist()
    return getattr(dl, net)(seed=0), train.x, train.y


def contend(pipe, contender: str, net: str, threads: int) -> None:
    """Take a turn whenever asked, and at last report the peak memory."""
    (model, x, y), steps = task(net), STEPS[net]
    if contender != "dlzero":
        from in_pytorch import trainer

        step = trainer(model, x.copy(), y.copy(), threads, contender == "tuned")

    def turn() -> list[float]:
        ends = []
        if contender == "dlzero":
            model.fit(x, y, iterations=steps, callback=lambda *_: ends.append(time.perf_counter()))
        else:
            for _ in range(steps):
                step(model.batches.deal(len(x), model.BATCH_SIZE, shuffle=True))  # as fit does
                ends.append(time.perf_counter())
        return [later - earlier for earlier, later in pairwise(ends[WARM_UP - 1 :])]

    pipe.send("ready")
    while pipe.recv():
        pipe.send(turn())
    pipe.send(peak_megabytes())


def race(net: str, threads: int) -> str:
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = str(threads)
    pipes, times, context = {}, {}, multiprocessing.get_context("spawn")
    for contender in CONTENDERS:
        pipes[contender], theirs = context.Pipe()
        arguments = (theirs, contender, net, threads)
        with patch.dict(os.environ, KEEP_MEMORY if contender == "tuned" else {}):
            context.Process(target=contend, args=arguments, daemon=True).start()
        theirs.close()  # or a contender that fails would be awaited for ever
    for pipe in pipes.values():
        pipe.recv()

    def ask(contender: str, go_on: bool):
        time.sleep(0.25)  # until the last contender's idle threads have stopped spinning
        pipes[contender].send(go_on)
        return pipes[contender].recv()

    for turn in range(TURNS):
        for contender in CONTENDERS:
            steps = ask(contender, True)
            times.setdefault(contender, []).extend(steps if turn else [])
    ours, plain, tuned = (1000 * statistics.median(times[contender]) for contender in CONTENDERS)
    peaks = [ask(contender, False) for contender in CONTENDERS]
    return (
        f"| {net} | {threads} | {ours:.3g} | {plain:.3g} | {tuned:.3g} "
        f"| {ours / plain:.2f} | {ours / min(plain, tuned):.2f} | {peaks[0]:.0f} / {peaks[1]:.0f} |"
    )


if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores, NumPy {np.__version__}. Median ms:\n")
    print("| net | threads | dlzero | plain | tuned | ratio to plain | to the best | peak MB |")
    print("| --- " * 8 + "|")
    for net in sys.argv[1:] or STEPS:
        for threads in (1, 2):
            print(race(net, threads), flush=True)
