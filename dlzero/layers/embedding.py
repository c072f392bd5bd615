"""Tables of learnt vectors: from tokens to vectors, a vector for each position, and back again."""

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import Seed, as_tokens, check_count, check_float_type
from dlzero.cores import product
from dlzero.initializers import BLANK, box_muller
from dlzero.layers.base import Layer


class Table(Layer):
    """``params["W"]`` is (count, width), and starts with a standard deviation of 0.05."""

    def __init__(self, count: int, width: int, *, rng: Seed, dtype: DTypeLike = np.float32) -> None:
        super().__init__()
        self.count, self.width = check_count(count, "count"), check_count(width, "width")
        self.settings = shape = (self.count, self.width)
        check_float_type(dtype, self)
        W = np.zeros(shape, dtype) if rng is BLANK else 0.05 * box_muller(shape, rng)
        self.params, self.grads = {"W": W.astype(dtype, copy=False)}, {"W": np.zeros(shape, dtype)}


class Embedding(Table):
    """Look up a learnt vector for each token: whole numbers (N, P) give (N, P, width).

    Any other shape will do too. ``params["W"]`` is (count, width), with a row for each token, and
    starts with a standard deviation of 0.05.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.ids = as_tokens(x, self.count)
        return self.noted(self.params["W"][self.ids])  # (20.3)

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G, ids = self.checked_dout(dout).reshape(-1, self.width), self.ids.ravel()
        # A row collects the gradient of every use. Sorting puts the uses of a token side by side.
        order = np.argsort(ids, kind="stable")
        used, first_use = np.unique(ids[order], return_index=True)
        self.grads["W"] = np.zeros((self.count, self.width), G.dtype)
        self.grads["W"][used] = np.add.reduceat(G[order], first_use)  # (20.6)
        return np.zeros(self.ids.shape, G.dtype)  # a token's number cannot change a little


class PositionEmbedding(Table):
    """Add a learnt vector for each of up to ``count`` positions to x, of shape (N, P, width)."""

    cache: dict | None = None  # while a GPT writes: how many positions came before x

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "P", self.width)
        start = self.cache.get("length", 0) if self.cache else 0
        stop = start + x.shape[1]
        if stop > self.count:
            raise ValueError(f"{stop} tokens do not fit in a context of {self.count}")
        if self.cache is not None:
            self.cache["length"] = stop
        return self.noted(x + self.params["W"][start:stop])

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G = self.checked_dout(dout)
        self.grads["W"] = np.zeros((self.count, self.width), G.dtype)
        self.grads["W"][: G.shape[1]] = G.sum(axis=0)
        return G


class Unembedding(Table):
    """A logit for each of ``count`` tokens: (N, P, width) gives (N, P, count). It has no bias.

    To tie it to an ``Embedding``, give both the very same array as ``params["W"]``.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "P", self.width)
        self.z = x.reshape(-1, self.width)  # each position counts as a sample
        u = product(self.z, self.params["W"].T)  # (22.10)
        return self.noted(u.reshape(*x.shape[:2], self.count))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        delta = self.checked_dout(dout).reshape(-1, self.count)
        self.grads["W"] = product(delta.T, self.z)  # the first term of (22.11)
        dx = product(delta, self.params["W"])  # (7.23)
        return dx.reshape(*np.shape(dout)[:2], self.width)
