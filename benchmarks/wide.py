"""Time many features, each beside its nearest peer, with the machine's default threads.

Run it as: python benchmarks/wide.py [JOB ...]. It needs PyTorch, scikit-learn and pandas. The two
take turns, and the table gives medians. On a busy machine, set one thread and add --cpu-time.
"""

import argparse
import compileall
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from in_pytorch import trainer, twin
from PIL import Image, ImageOps
from sklearn.neural_network import MLPClassifier
from torch.nn import functional

import dlzero as dl
from dlzero.threads import borrowed

TURNS, TURN = 3, 0.15  # a turn repeats its work for at least so many seconds
rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape, np.float32)


def colour_net():
    layers = []
    for c_in, c_out in [(3, 32), (32, 64), (64, 64)]:
        layers += [dl.Convolution(c_in, c_out, 3, pad=1, rng=rng), dl.BatchNorm(c_out)]
        layers += [dl.ReLU(), dl.MaxPooling(2)]
    return dl.Sequential([*layers, dl.Flatten(), dl.Affine(64 * 4 * 4, 10, rng=rng)])


def table(rows, features=10):
    frame = pd.DataFrame(rng.normal(50, 10, (rows, features)).round(2)).add_prefix("x")
    return frame.assign(label=rng.choice(["cat", "dog", "bird"], rows))


# Each job gives rows: what is timed, our work, the peer's name, and its work.


def start():
    def python(*words):
        return partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True)

    compileall.compile_dir(Path(dl.__file__).parent, quiet=1)  # as pip did for the peers
    yield "`import dlzero`", python("-c", "import dlzero"), "NumPy", python("-c", "import numpy")
    for words, peer in [
        ("--help", "numpy"),
        ("train two-layer --iterations 1", "torch"),
        ("write ROMEO: --tokens 1", "numpy"),
        ("cross-validate --help", "sklearn"),
        ("course quiz 4 --to moodle --out quiz --course course --replace", "numpy"),
    ]:
        ours = python("-m", "dlzero", *words.split())
        name = f"`dlzero {words.split(' --to moodle')[0]}`"
        yield name, ours, f"`import {peer}`", python("-c", f"import {peer}")


def predict():
    x, y = normal(100_000, 20), rng.integers(3, size=100_000)
    ours = dl.MLP([20, 100, 3]).fit(x[:99], y[:99], epochs=1)
    theirs = MLPClassifier([100], max_iter=1).fit(x[:99], y[:99])
    for rows in (x[:1], x):
        name = f"predict, MLP, batch of {len(rows):,}"
        yield name, partial(ours.predict, rows), "scikit-learn", partial(theirs.predict, rows)
    ours = colour_net()
    net = twin(ours.layers).to(memory_format=torch.channels_last).eval()

    @torch.inference_mode()
    def in_torch(images):
        return [net(batch).argmax(1) for batch in torch.from_numpy(images).split(64)]

    for images in (normal(1, 3, 32, 32), normal(256, 3, 32, 32)):
        name = f"predict, CNN on 3 × 32 × 32, batch of {len(images)}"
        yield name, partial(ours.predict, images), "PyTorch", partial(in_torch, images)


def steps(name, model, x, theirs=None):
    y = rng.integers(10, size=len(x))
    theirs = theirs or trainer(model, x, y, torch.get_num_threads(), tuned=True)

    @borrowed()
    def ours(rows):  # fit's step, without the checks and measuring that begin and end a fit
        model.gradient(x[rows], y[rows], training=True)
        model.optimizer.step(model.layers)

    rows = np.arange(len(x))
    return f"step, {name}, batch of {len(x)}", partial(ours, rows), "PyTorch", partial(theirs, rows)


def colour():
    for size in (8, 64, 256):
        yield steps("CNN on 3 × 32 × 32", colour_net(), normal(size, 3, 32, 32))


def mlp():
    layers = dl.MLP([1024, 1024, 1024, 10]).layers[1:]
    yield steps("MLP of width 1,024", dl.Sequential(layers), normal(128, 1024))


def recurrent():
    for kind in ("RNN", "GRU"):
        for width in (32, 256):
            x, layer = normal(32, 50, 32), getattr(dl, kind)(32, width, rng=rng)
            model = dl.Sequential([layer, dl.LastPosition(), dl.Affine(width, 10, rng=rng)])
            core = getattr(torch.nn, kind)(32, width, batch_first=True)
            net = torch.nn.Sequential(core, torch.nn.Linear(width, 10))
            optimizer = torch.optim.AdamW(net.parameters(), fused=True)

            def step(rows, x=x, net=net, optimizer=optimizer):
                optimizer.zero_grad()
                logits = net[1](net[0](torch.from_numpy(x[rows]))[0][:, -1])
                functional.cross_entropy(logits, torch.from_numpy(rows % 10)).backward()
                optimizer.step()

            yield steps(f"{kind} of width {width}, 50 positions", model, x, step)


def tensor():
    def gradient(make, tanh, x, *weights):
        z = make(x)
        for W in weights:
            z = tanh(z @ make(W) + 1)
        (z**2).mean().backward()

    leaf = partial(torch.tensor, requires_grad=True)
    for width in (8, 512):
        arrays = normal(5, width, width) / width
        ours = partial(gradient, dl.Tensor, np.tanh, *arrays)
        name = f"`Tensor`, gradient of 4 layers of width {width}"
        yield name, ours, "PyTorch", partial(gradient, leaf, torch.tanh, *arrays)


def tables():
    for rows, kind in [(150, "csv"), (50_000, "csv"), (2000, "excel")]:
        path = f"table.{kind.replace('excel', 'xlsx')}"
        getattr(table(rows), f"to_{kind}")(path, index=False)
        ours, theirs = partial(dl.datasets.read_table, path), getattr(pd, f"read_{kind}")
        yield f"read {path}, {rows:,} rows of 11", ours, "pandas", partial(theirs, path)
    plain = table(50_000)
    for name, frame, options in [
        ("decimal commas", plain, {"sep": ";", "decimal": ","}),
        ("quoted text", plain.assign(x0=rng.choice(["Bath, UK", "São Paulo"], len(plain))), {}),
        ("missing cells", plain.mask(rng.random(plain.shape) < 0.005), {}),
        ("many columns", table(500, 999), {}),
        ("many rows", table(500_000, 2), {}),
    ]:
        frame.to_csv("table.csv", index=False, **options)
        ours = partial(dl.datasets.read_table, "table.csv")
        name = f"read table.csv, {len(frame):,} rows of {frame.shape[1]:,}, {name}"
        yield name, ours, "pandas", partial(pd.read_csv, "table.csv", **options)


def images():
    def in_pillow(folder):
        pictures = (Image.open(path).convert("RGB") for path in Path(folder).glob("*/*"))
        fitted = [ImageOps.fit(one, (32, 32), Image.Resampling.BILINEAR) for one in pictures]
        return np.array(fitted, np.float32) / 255

    for count, side, kind in [(600, 32, "png"), (40, 1000, "jpg")]:
        picture = Image.fromarray(rng.integers(256, size=(32, 32, 3), dtype=np.uint8))
        for n in range(count):
            Path(kind, "ab"[n % 2]).mkdir(parents=True, exist_ok=True)
            picture.resize((side, side)).save(Path(kind, "ab"[n % 2], f"{n}.{kind}"))
        name = f"read {count} {kind} images of side {side:,}"
        yield name, partial(dl.datasets.read_images, kind), "Pillow", partial(in_pillow, kind)


def storage():
    for name, model in [("CNN", colour_net()), ("wide MLP", dl.MLP([1024, 2048, 1024, 10]))]:
        weights = twin(model.layers[name != "CNN" :]).state_dict()
        theirs = partial(torch.save, weights, "model.pt")
        yield f"save, {name}", partial(model.save, "model.npz"), "PyTorch", theirs
        theirs = partial(torch.load, "model.pt")
        yield f"load, {name}", partial(dl.load, "model.npz"), "PyTorch", theirs


def milliseconds(work, clock):
    time.sleep(0.05)  # the other's threads spin for a while before they rest
    began, count, end = clock(), 0, time.perf_counter() + TURN
    while not count or time.perf_counter() < end:
        work()
        count += 1
    return 1000 * (clock() - began) / count


def cpu_time():
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    every = (start, predict, colour, mlp, recurrent, tensor, tables, images, storage)
    jobs = {job.__name__: job for job in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(jobs)}")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(jobs):
        parser.error(f"there is no job {unknown.pop()}. Choose from {', '.join(jobs)}")
    clock = cpu_time if options.cpu_time else time.perf_counter
    warnings.filterwarnings("ignore", module="sklearn")  # it is not trained to the end
    warnings.filterwarnings("ignore", category=dl.datasets.TableWarning)
    print("| job | dlzero, ms | peer | peer, ms | ratio |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for job in options.jobs or jobs:
            for name, ours, peer, theirs in jobs[job]():
                turns = [[milliseconds(w, clock) for w in (ours, theirs)] for _ in range(TURNS)]
                a, b = map(statistics.median, zip(*turns, strict=True))
                digits = 2 if min(a, b) < 10 else 0
                row = f"| {name} | {a:,.{digits}f} | {peer} | {b:,.{digits}f} | {a / b:.2f} |"
                print(row, flush=True)
