"""Time and memory on a tenth of MNIST and on all of it: python benchmarks/scaling.py [NET ...]"""

import sys
import time
import tracemalloc

import dlzero as dl


def measure(work, *arguments, **options) -> str:
    """The time, and the most memory that was held beyond the data."""
    tracemalloc.start()
    began = time.perf_counter()
    work(*arguments, **options)
    seconds, (_, peak) = time.perf_counter() - began, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 1e6:.0f} MB"


if __name__ == "__main__":
    train, _ = dl.datasets.mnist()
    print("| net | rows | one epoch of `fit` | `predict` |\n| --- | --- | --- | --- |")
    for net in sys.argv[1:] or ["TwoLayerNet", "SimpleConvNet", "DeepConvNet"]:
        for rows in (6_000, 60_000):
            x, y = train.x[:rows], train.y[:rows]
            model = getattr(dl, net)(seed=0)
            fit, predict = measure(model.fit, x, y, epochs=1), measure(model.predict, x)
            print(f"| {net} | {len(x):,} | {fit} | {predict} |", flush=True)
