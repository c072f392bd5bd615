"""Losses. The three here join an output activation to its loss, and all give (y - d) / N."""

import math

import numpy as np
from numpy.typing import ArrayLike

from dlzero.checks import (
    as_floats,
    as_labels,
    as_numbers,
    check_finite,
    check_lengths,
    check_probabilities,
)
from dlzero.functions import sigmoid, softmax


class Loss:
    """The end of a network. To write your own, subclass it and define the two passes.

    It compares the last layer's output u, of shape (N, K), with d. In ``fit``, d has u's shape
    if y can be given that shape, and holds class numbers (N,) if y has one label for each row. A
    model predicts classes if it was trained on labels, one-hot rows or 0s and 1s, or if its loss
    defines ``probabilities``. Any other predicts u itself.
    """

    takes_labels = True  # one class number in place of a row of K targets
    takes_any_shape = True  # such as one target for several quantiles
    standardize: bool | None = None  # see SquaredError

    def forward(self, u: np.ndarray, d: ArrayLike) -> float:
        """The loss, as a mean over the batch. It keeps what ``backward`` will need."""
        raise NotImplementedError(f"{self} needs a method forward(self, u, d)")

    def backward(self) -> np.ndarray:
        """The gradient of the last loss with respect to u."""
        raise NotImplementedError(f"{self} needs a method backward(self)")

    def probabilities(self, u: np.ndarray) -> np.ndarray:
        """What ``predict_proba`` returns. Define it if your loss gives u such a meaning."""
        raise ValueError("this model's loss gives no probabilities; use predict")

    @property
    def classifies(self) -> bool:
        return type(self).probabilities is not Loss.probabilities

    def choice(self, u: np.ndarray) -> np.ndarray:
        """The class that the logits u stand for. A lone logit says yes (1) or no (0)."""
        return u.argmax(axis=-1) if u.shape[-1] > 1 else (u[..., 0] > 0).astype(np.intp)

    def checked_targets(self, d: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
        """d as an array, if it suits an output of this shape."""
        if len(shape) < 2 or 0 in shape:
            raise ValueError(f"{self} expected logits of shape (N, K), got {shape}")
        d = as_numbers(d, "labels or targets")
        check_lengths(shape[0], d)
        if len(shape) > 2 and d.shape[:2] != shape[:2]:
            raise ValueError(
                f"{self} got logits of shape {shape}, so it expected a label or target for each "
                f"position, {shape[:2]}, but got {d.shape}. For one answer to a sample the logits "
                "must be (N, K): use LastPosition() or Flatten(), and then an Affine."
            )
        if d.shape != shape and (*d.shape, 1) != shape:
            as_given = self.takes_any_shape and (d.shape != shape[:-1] or np.any(d % 1))
            if as_given:
                check_finite(d, "targets")
                return d
            if self.takes_labels and d.shape == shape[:-1]:
                return as_labels(d, shape[-1])
            labels = f"labels of shape {shape[:-1]}, got {d.shape}; or " * self.takes_labels
            raise ValueError(f"{self} expected {labels}targets of shape {shape}, got {d.shape}")
        check_finite(d, "targets")
        return d.reshape(shape)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class OutputWithLoss(Loss):
    """An output activation y = f(u), with the loss that makes the delta y - d.

    Logits (N, P, K) hold an answer for each position of a sequence. Then d has that axis too, and
    each position counts as a sample.
    """

    takes_any_shape = False
    delta: np.ndarray | None = None

    def forward(self, u: np.ndarray, d: ArrayLike) -> float:
        u = as_floats(u, "u")
        d = self.checked_targets(d, u.shape).astype(u.dtype, copy=False)
        self.delta = self.output(u) - d  # (5.22), (5.23)
        return float(self.total(u, d)) / _samples_in(u)

    def backward(self) -> np.ndarray:
        if self.delta is None:
            raise RuntimeError(f"{self}: call forward before backward")
        return self.delta / _samples_in(self.delta)  # (5.20)

    def output(self, u: np.ndarray) -> np.ndarray:
        return self.probabilities(u)

    def total(self, u: np.ndarray, d: np.ndarray) -> np.floating:
        """The sum of the samples' losses."""
        raise NotImplementedError


class SoftmaxWithLoss(OutputWithLoss):
    """Softmax and cross-entropy, for one class out of K.

    d holds class numbers (N,), or a row of probabilities for each sample (N, K).
    """

    def forward(self, u: np.ndarray, d: ArrayLike) -> float:
        u = as_floats(u, "u")
        d = self.checked_targets(d, u.shape)
        # Only the places where d is not 0 count, even beside a logit of -inf. With labels there is
        # one in a row, and a vocabulary is too large to write out all the zeros.
        is_labels = d.ndim < u.ndim
        wanted = (*np.indices(d.shape, sparse=True), d) if is_labels else np.nonzero(d)
        share = 1 if is_labels else d[wanted].astype(u.dtype)
        shifted = u - u.max(axis=-1, keepdims=True)
        y = np.exp(shifted)
        total = y.sum(axis=-1)
        y /= total[..., None]  # (4.6)
        y[wanted] -= share  # (5.17)
        self.delta = y
        losses = share * (np.log(total)[wanted[:-1]] - shifted[wanted])  # (5.6), (5.9)
        return float(losses.sum()) / _samples_in(u)

    def probabilities(self, u: np.ndarray) -> np.ndarray:
        return softmax(u)

    def checked_targets(self, d: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
        if len(shape) > 3:
            raise ValueError(f"{self} expected logits of shape (N, K), got {shape}")
        if len(shape) > 1 and shape[-1] == 1:
            raise ValueError(
                f"{self} expected logits for two or more classes, got shape {shape}. "
                "One output goes with SigmoidWithLoss or SquaredError."
            )
        d = super().checked_targets(d, shape)
        if d.shape == shape:
            check_probabilities(d, "a table of targets", "Or give one class number for each row.")
        return d


class SigmoidWithLoss(OutputWithLoss):
    """The sigmoid and binary cross-entropy, for K yes-or-no questions.

    d is (N, K) with values from 0 to 1, or (N,) if K is 1. A sample's K losses are added.
    """

    takes_labels = False

    def probabilities(self, u: np.ndarray) -> np.ndarray:
        return sigmoid(u)

    def total(self, u: np.ndarray, d: np.ndarray) -> np.floating:
        return np.sum(np.logaddexp(0, u) - d * u)  # (5.28)

    def choice(self, u: np.ndarray) -> np.ndarray:
        return super().choice(u) if u.shape[-1] == 1 else (u > 0).astype(np.intp)

    def checked_targets(self, d: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
        d = super().checked_targets(d, shape)
        if d.min() < 0 or d.max() > 1:
            raise ValueError(f"{self} expected labels from 0 to 1, got {d.min()} to {d.max()}")
        return d


class SquaredError(OutputWithLoss):
    """Half the squared distance from u to d, for regression.

    d is (N, K), or (N,) if K is 1, or a batch of images. A sample's losses are added.

    A model's first ``fit`` standardizes the targets, so that prices train as well as fractions do.
    ``predict`` answers in the targets' own units; ``forward`` and ``history`` are in standard
    deviations. So that small examples follow the book's equations to the letter, it leaves them
    alone if you choose the optimizer and they are of ordinary size: a standard deviation from 0.1
    to 10, and a mean within 10 of those from 0. It also leaves them if the network ends in a
    sigmoid, a ReLU or the like. ``standardize=True`` or ``False`` settles it.
    """

    takes_labels = False

    def __init__(self, standardize: bool | None = None) -> None:
        self.standardize = standardize

    def output(self, u: np.ndarray) -> np.ndarray:
        return u

    def total(self, u: np.ndarray, d: np.ndarray) -> np.floating:
        return np.sum((u - d) ** 2) / 2  # (5.27)


def _samples_in(u: np.ndarray) -> int:
    return math.prod(u.shape[:2]) if u.ndim == 3 else len(u)
