"""From a recurrent layer's hidden states to logits: once for a sequence, or at every position."""

import numpy as np

from dlzero.cores import product
from dlzero.layers.affine import Affine
from dlzero.layers.base import Layer


class LastPosition(Layer):
    """Keep the end of each sequence: (N, P, J) gives (N, J). An ``Affine`` can follow."""

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "P", "J")
        if x.shape[1] == 0:
            raise ValueError(f"{self} expected at least one position, got shape {x.shape}")
        self.in_shape = x.shape
        return self.noted(x[:, -1])

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout = self.checked_dout(dout)
        dx = np.zeros(self.in_shape, dout.dtype)
        dx[:, -1] = dout
        return dx


class SequenceAffine(Affine):
    """The same ``Affine`` at every position: (N, P, n_in) gives (N, P, n_out).

    A model that ends in one takes labels (N, P), and its loss is the mean over all N × P answers.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "P", self.n_in)
        rows = super().forward(x.reshape(-1, self.n_in))  # each position counts as a sample
        return self.noted(rows.reshape(*x.shape[:2], self.n_out))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        delta = self.checked_dout(dout)
        rows = delta.reshape(-1, self.n_out)
        self.fill_grads(rows)
        return product(rows, self.params["W"]).reshape(*delta.shape[:2], self.n_in)
