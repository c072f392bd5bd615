"""Time training beside a program that holds a core. Run it as: python benchmarks/busy.py"""

import multiprocessing
import time

from speed import STEPS, task
from threadpoolctl import threadpool_limits


def spin() -> None:
    while True:
        pass


if __name__ == "__main__":
    multiprocessing.Process(target=spin, daemon=True).start()
    print("| net | by default, s | on one thread, s |\n| --- | --- | --- |")
    for net, steps in STEPS.items():
        model, x, y = task(net)
        seconds = {None: 0.0, 1: 0.0}
        for threads in [None, 1, 1, None] * 2:
            with threadpool_limits(threads):
                began = time.perf_counter()
                model.fit(x[:1000], y[:1000], iterations=2 * steps, progress=False)
                seconds[threads] += time.perf_counter() - began
        print(f"| {net} | {seconds[None]:.2f} | {seconds[1]:.2f} |", flush=True)
