"""The fully connected layer."""

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import Seed, check_count
from dlzero.cores import product
from dlzero.layers.base import Layer


class Affine(Layer):
    """Weighted sums plus biases: (N, n_in) gives (N, n_out).

    ``params["W"]`` is (n_out, n_in), so ``W[j, i]`` is the weight from input i to neuron j, and
    starts as ``he_normal``. ``params["b"]`` is (n_out,) and starts at 0.
    """

    def __init__(self, n_in: int, n_out: int, *, rng: Seed, dtype: DTypeLike = np.float32) -> None:
        super().__init__()
        self.n_in, self.n_out = check_count(n_in, "n_in"), check_count(n_out, "n_out")
        self.settings = (self.n_in, self.n_out)
        self.sample_shape = (self.n_in,)
        self.start_weights((n_out, n_in), rng, dtype)

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.z = self.checked_input(x, "N", self.n_in)
        W, b = self.params["W"], self.params["b"]
        return self.noted(product(self.z, W.T) + b)  # (2.19); product(A, B) is A @ B

    def backward(self, dout: np.ndarray) -> np.ndarray:
        delta = self.checked_dout(dout)
        self.fill_grads(delta)
        # Laid out in memory as z is, which spares the image layers a copy.
        return product(delta, self.params["W"], out=np.empty_like(self.z))  # (7.23)

    def fill_grads(self, delta: np.ndarray) -> None:
        self.grads["W"] = product(delta.T, self.z)  # (7.24); the loss has already divided by N
        self.grads["b"] = delta.sum(axis=0)  # (7.24)
