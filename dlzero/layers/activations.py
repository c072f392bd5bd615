"""Activation functions. They act on each number alone, whatever the shape of the batch."""

import math

import numpy as np

from dlzero.checks import as_floats
from dlzero.cores import by_rows
from dlzero.functions import relu, sigmoid
from dlzero.layers.base import Layer


class ReLU(Layer):
    """z = max(u, 0). At the corner u = 0 the derivative is taken as 0, by convention."""

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.z = relu(x)  # (2.7)
        return self.noted(self.z)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        return self.checked_dout(dout) * (self.z > 0)  # (7.23), (7.18)


class Sigmoid(Layer):
    """The sigmoid, or logistic function, z = 1 / (1 + exp(-u))."""

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.z = sigmoid(x)
        return self.noted(self.z)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        return self.checked_dout(dout) * self.z * (1 - self.z)  # (7.23), (3.10)


class Tanh(Layer):
    """The hyperbolic tangent, z = tanh(u)."""

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.z = np.tanh(as_floats(x, "u"))
        return self.noted(self.z)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        return self.checked_dout(dout) * (1 - self.z**2)  # (7.23), (3.14)


class GELU(Layer):
    """A smooth ReLU: z = u Φ(u), where Φ is the normal distribution function.

    As in GPT-2, Φ(u) is taken as (1 + tanh(a u + b u³)) / 2, with a = √(2/π) and b = 0.044715 a.
    """

    A = math.sqrt(2 / math.pi)
    B = 0.044715 * A

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.u = as_floats(x, "u")
        self.Phi, z = np.empty_like(self.u), np.empty_like(self.u)
        by_rows(self._bend, self.u, self.Phi, z)
        return self.noted(z)

    def _bend(self, u: np.ndarray, Phi: np.ndarray, z: np.ndarray) -> None:
        with np.errstate(over="ignore"):  # (1 + tanh v) / 2 is σ(2v), and exp is quicker
            np.divide(1, np.exp((u * u * (-2 * self.B) - 2 * self.A) * u) + 1, out=Phi)
        np.multiply(u, Phi, out=z)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G = self.checked_dout(dout)
        du = np.empty_like(G, np.result_type(G, self.u))
        by_rows(self._go_back, self.u, self.Phi, G, du)
        return du

    def _go_back(self, u: np.ndarray, Phi: np.ndarray, G: np.ndarray, du: np.ndarray) -> None:
        dPhi = (u * u * (6 * self.B) + 2 * self.A) * Phi * (1 - Phi)
        np.multiply(dPhi * u + Phi, G, out=du)  # (22.8)
