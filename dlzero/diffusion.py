"""A diffusion model: a network that takes the noise off digits, and so can draw new ones."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dlzero.checks import (
    as_floats,
    as_labels,
    check_between,
    check_count,
    check_finite,
    check_lengths,
)
from dlzero.layers.activations import ReLU, Tanh
from dlzero.layers.affine import Affine
from dlzero.layers.residual import Residual
from dlzero.losses import SquaredError
from dlzero.optimizers import Adam, Optimizer
from dlzero.schedules import one_cycle
from dlzero.sequential import Sequential
from dlzero.threads import borrowed
from dlzero.training.loop import train
from dlzero.training.progress import Progress
from dlzero.training.watching import Callback

STEPS, PIXELS, CLASSES = 50, 784, 10
NO_LABEL = CLASSES  # the label that says nothing
ALPHA_BAR = (1 - np.arange(STEPS + 1) / STEPS) ** 2
SIGNAL, NOISE = np.sqrt([ALPHA_BAR, 1 - ALPHA_BAR], dtype=np.float32)
# One-hot rows, with a 4 for the 1 so that 784 noisy pixels do not drown them.
STEP_CODES = 4 * np.eye(STEPS + 1, STEPS, -1, np.float32)
LABEL_CODES = 4 * np.eye(CLASSES + 1, CLASSES, dtype=np.float32)


def noised(x_0: np.ndarray, t: np.ndarray | int, xi: np.ndarray) -> np.ndarray:
    """Rows of pixels at step t, which is one number or one for each row, given their noise xi."""
    return SIGNAL[t, None] * x_0 + NOISE[t, None] * xi  # (23.6)


def step_back(x_t: np.ndarray, t: int, x_hat: np.ndarray) -> np.ndarray:
    """The sampler's step from t to t - 1, given an estimate of the clean images."""
    xi_hat = (x_t - SIGNAL[t] * x_hat) / NOISE[t]  # (23.9)
    return noised(x_hat, t - 1, xi_hat)  # (23.10)


def as_rows(images: np.ndarray) -> np.ndarray:
    """Images from 0 to 1 as the denoiser takes them: (N, 784), from -1 to 1."""
    return 2 * images.reshape(len(images), PIXELS) - 1


def as_images(rows: np.ndarray) -> np.ndarray:
    return (rows.reshape(-1, 1, 28, 28) + 1) / 2


class Denoiser(Sequential):
    """A residual MLP that estimates a clean digit from a noisy one, its step and its label.

    ``fit`` takes images like MNIST's, and ``sample`` draws new ones.
    """

    WIDTH, HIDDEN, BLOCKS = 128, 384, 5
    BATCH_SIZE, ITERATIONS, RATE, WEIGHT_DECAY = 200, 15_000, 0.002, 0.01
    UNLABELLED = 0.1  # the share of training images whose label is hidden

    def __init__(self, seed: int = 0) -> None:
        rng = np.random.default_rng([check_count(seed, "seed", least=0), 1])

        def zeroed(n_in: int, n_out: int) -> Affine:
            """A block that starts at 0 passes its input on, and tanh starts unsaturated."""
            affine = Affine(n_in, n_out, rng=rng)
            affine.params["W"][:] = 0
            return affine

        def block() -> Residual:
            widen = Affine(self.WIDTH, self.HIDDEN, rng=rng)
            return Residual([widen, ReLU(), zeroed(self.HIDDEN, self.WIDTH)])

        first = Affine(PIXELS + STEPS + CLASSES, self.WIDTH, rng=rng)
        blocks = [block() for _ in range(self.BLOCKS)]
        super().__init__([first, *blocks, zeroed(self.WIDTH, PIXELS), Tanh()], SquaredError(), seed)

    def default_optimizer(self) -> Optimizer:
        return Adam(self.RATE, weight_decay=self.WEIGHT_DECAY, anneal=one_cycle)

    def fit(  # type: ignore[override]
        self,
        x: ArrayLike,
        y: ArrayLike,
        iterations: int | None = None,
        callback: Callback | None = None,
        progress: bool = True,
    ) -> Self:
        """Train on images (N, 1, 28, 28) from 0 to 1 and their labels, from 0 to 9.

        Each batch of 200 gets fresh noise. The default is 15,000 batches, which take minutes.
        """
        x, y = _checked_images(x), as_labels(y, CLASSES)
        check_lengths(len(x), y)
        total = self.ITERATIONS if iterations is None else check_count(iterations, "iterations")
        steps = train(self, self._noisy_batches(as_rows(x), _one_axis(y)), total, _check_loss)
        with Progress(total, progress) as bar, borrowed():
            for done, (loss, _, _) in enumerate(steps, start=1):
                self.history["loss"].append(loss)
                bar.show(done, loss)
                if callback:
                    callback(done, total, loss)
        return self

    def _noisy_batches(self, x: np.ndarray, y: np.ndarray) -> Iterator[tuple]:
        rng, N = self.batches.rng, self.BATCH_SIZE
        while True:
            rows, t = rng.integers(len(x), size=N), rng.integers(1, STEPS + 1, size=N)
            labels = np.where(rng.random(N) < self.UNLABELLED, NO_LABEL, y[rows])
            x_0, xi = x[rows], rng.standard_normal((N, PIXELS), np.float32)
            yield _inputs(noised(x_0, t, xi), t, labels), x_0

    def denoise(
        self, x_t: np.ndarray, t: int, labels: ArrayLike, guidance: float = 1
    ) -> np.ndarray:
        """The estimate of the clean rows (N, 784), from -1 to 1, given the noisy rows at step t.

        ``guidance`` is 0 to ignore the labels, 1 to follow them, and more to exaggerate them.
        """
        if check_count(t, "t") > STEPS:
            raise ValueError(f"t must be a step from 1 to {STEPS}, got {t}")
        gamma = check_between(guidance, "guidance", 0, np.inf)
        x_t, labels = as_floats(x_t, "x_t"), _one_axis(as_labels(labels, CLASSES))
        if x_t.shape != (len(labels), PIXELS):
            raise ValueError(f"x_t needs a row of {PIXELS} for each label, got shape {x_t.shape}")

        def estimate(told: np.ndarray) -> np.ndarray:
            return self.forward(_inputs(x_t, np.full(len(x_t), t), told))

        if gamma == 1:
            return estimate(labels)
        unlabelled = estimate(np.full_like(labels, NO_LABEL))
        return np.clip(unlabelled + gamma * (estimate(labels) - unlabelled), -1, 1)  # (23.13)

    def sample(self, labels: ArrayLike, guidance: float = 2, seed: int = 0) -> np.ndarray:
        """A new image for each label: (N, 1, 28, 28), from 0 to 1. See ``denoise`` for guidance."""
        labels = _one_axis(as_labels(labels, CLASSES))
        rng = np.random.default_rng(check_count(seed, "seed", least=0))
        x = rng.standard_normal((len(labels), PIXELS), np.float32)
        for t in range(STEPS, 0, -1):
            x = step_back(x, t, self.denoise(x, t, labels, guidance))
        return as_images(x)


def _inputs(x_t: np.ndarray, t: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.hstack([x_t, STEP_CODES[t], LABEL_CODES[labels]])


def _checked_images(x: ArrayLike) -> np.ndarray:
    x = as_floats(x, "x")
    if x.shape[1:] != (1, 28, 28) or len(x) == 0:
        raise ValueError(f"Denoiser expected images of shape (N, 1, 28, 28), got {x.shape}")
    check_finite(x, "x")
    if x.min() < 0 or x.max() > 1:
        raise ValueError(
            f"Denoiser takes pixels from 0 to 1, but x runs from {x.min():g} to {x.max():g}. "
            "If these are bytes from 0 to 255, divide by 255."
        )
    return x.astype(np.float32, copy=False)


def _one_axis(labels: np.ndarray) -> np.ndarray:
    if labels.ndim != 1 or len(labels) == 0:
        raise ValueError(f"labels must be a list with one digit for each image, got {labels}")
    return labels


def _check_loss(loss: float) -> None:
    if not np.isfinite(loss):
        raise ValueError("the loss is not finite: try a smaller learning rate")
