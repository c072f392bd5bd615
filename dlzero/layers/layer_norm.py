"""Layer normalization: each vector is standardized by its own mean and variance."""

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import check_count, check_float_type
from dlzero.layers.base import Layer

EPSILON = 1e-5


class LayerNorm(Layer):
    """Standardize over the last axis, then scale by ``gamma`` and shift by ``beta``.

    x is (N, width) or (N, P, width). Unlike ``BatchNorm``, it does the same in training and after.
    """

    def __init__(self, width: int, *, dtype: DTypeLike = np.float32) -> None:
        super().__init__()
        self.width = check_count(width, "width")
        self.settings = (self.width,)
        check_float_type(dtype, self)
        self.params = {"gamma": np.ones(width, dtype), "beta": np.zeros(width, dtype)}
        self.grads = {name: np.zeros_like(value) for name, value in self.params.items()}

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", *["P"] * (np.ndim(x) - 2), self.width)
        centred = x - _mean(x)
        self.s = np.sqrt(_mean(centred, centred) + EPSILON)
        self.x_hat = centred / self.s
        return self.noted(self.params["gamma"] * self.x_hat + self.params["beta"])  # (22.1)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G, x_hat = self.checked_dout(dout), self.x_hat
        self.grads["gamma"] = (G * x_hat).reshape(-1, self.width).sum(axis=0)
        self.grads["beta"] = G.reshape(-1, self.width).sum(axis=0)
        G_hat = G * self.params["gamma"]  # the gradient at x_hat, (22.2)
        return (G_hat - _mean(G_hat) - x_hat * _mean(G_hat, x_hat)) / self.s  # (22.6)


def _mean(x: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
    """``(x * times).mean(axis=-1, keepdims=True)``, as a dot product, which is far quicker."""
    times = np.ones(x.shape[-1], x.dtype) if times is None else times
    return np.vecdot(x, times)[..., None] / x.shape[-1]
