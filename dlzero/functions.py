"""The activations and losses, as plain functions of arrays."""

import numpy as np
from numpy.typing import ArrayLike

from dlzero.checks import as_floats, as_labels, check_lengths, check_probabilities


def relu(u: ArrayLike) -> np.ndarray:
    """The rectified linear function max(u, 0), element by element."""
    u = as_floats(u, "u")
    z = np.zeros_like(u)  # NumPy compares two arrays far quicker than an array and a number
    return np.maximum(u, z, out=z)[()]  # (2.1)


def sigmoid(u: ArrayLike) -> np.ndarray:
    """The sigmoid 1 / (1 + exp(-u)), element by element. It never overflows."""
    u = as_floats(u, "u")
    small = np.exp(-np.abs(u))
    return np.where(u >= 0, 1, small) / (1 + small)  # (3.19)


def softmax(u: ArrayLike) -> np.ndarray:
    """Turn logits (..., K) into probabilities (..., K), over the last axis. It never overflows."""
    u = as_floats(u, "u")
    powers = np.exp(u - u.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)  # (4.6)


def log_sum_exp(u: ArrayLike) -> np.ndarray:
    """log(sum(exp(u))) over the last axis: (..., K) gives (...). It never overflows."""
    u = as_floats(u, "u")
    largest = u.max(axis=-1, keepdims=True)
    return largest[..., 0] + np.log(np.exp(u - largest).sum(axis=-1))  # (5.8)


def log_softmax(u: ArrayLike) -> np.ndarray:
    """log(softmax(u)), right even where the probability itself rounds to 0."""
    u = as_floats(u, "u")
    shifted = u - u.max(axis=-1, keepdims=True)  # first, or huge logits would swamp the logarithm
    return shifted - log_sum_exp(shifted)[..., None]  # (5.7)


def one_hot(labels: ArrayLike, classes: int) -> np.ndarray:
    """Targets (N, classes) from class numbers (N,): 1 at the label and 0 elsewhere."""
    return (as_labels(labels, classes)[..., None] == np.arange(classes)).astype(np.float64)


def cross_entropy(y: ArrayLike, labels: ArrayLike) -> float:
    """The mean of -log(probability of the right class).

    ``y`` holds probabilities (N, K) and ``labels`` class numbers (N,); one row and one label will
    do too. A right class with probability 0 gives infinity.
    """
    y = _as_rows(y, "y")
    check_probabilities(y, "y", "For logits, use softmax_cross_entropy.")
    with np.errstate(divide="ignore"):
        return float(np.mean(0 - np.log(_at_labels(y, labels))))  # (5.4); 0 - x avoids -0.0


def softmax_cross_entropy(u: ArrayLike, labels: ArrayLike) -> float:
    """``cross_entropy(softmax(u), labels)`` from the logits u (N, K), by log-sum-exp."""
    return float(np.mean(0 - _at_labels(log_softmax(_as_rows(u, "u")), labels)))  # (5.9)


def _as_rows(values: ArrayLike, name: str) -> np.ndarray:
    rows = np.atleast_2d(as_floats(values, name))
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(f"{name} must have shape (N, K) and not be empty, got {rows.shape}")
    return rows


def _at_labels(rows: np.ndarray, labels: ArrayLike) -> np.ndarray:
    labels = np.atleast_1d(as_labels(labels, rows.shape[1]))
    if labels.ndim != 1:
        raise ValueError(f"labels must be class numbers of shape (N,), got {labels.shape}")
    check_lengths(len(rows), labels)
    return rows[np.arange(len(rows)), labels]
