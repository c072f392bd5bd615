"""Multi-head self-attention: each position takes a weighted mean of what the positions offer."""

import math

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import Seed, as_generator, check_count
from dlzero.cores import by_rows
from dlzero.functions import softmax
from dlzero.layers.base import Layer
from dlzero.layers.readout import SequenceAffine


class SelfAttention(Layer):
    """Scaled dot-product attention with ``heads`` heads: (N, P, width) gives (N, P, width).

    If ``causal``, a position sees only itself and those before it. The parameters are in two
    ``SequenceAffine`` layers: ``qkv`` makes the queries, the keys and the values, in that order,
    and ``out`` mixes the heads. ``weights`` holds the attention weights of the last forward pass,
    (N, heads, P, P), with a row for each query.
    """

    cache: dict | None = None  # while a GPT writes: the keys and values of the earlier positions

    def __init__(
        self,
        width: int,
        heads: int,
        causal: bool = True,
        *,
        rng: Seed,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__()
        self.width, self.heads = check_count(width, "width"), check_count(heads, "heads")
        if width % heads:
            raise ValueError(f"a width of {width} cannot be shared equally among {heads} heads")
        self.causal, self.d, rng = bool(causal), self.width // self.heads, as_generator(rng)
        self.settings = (self.width, self.heads, self.causal)
        self.qkv = SequenceAffine(width, 3 * width, rng=rng, dtype=dtype)
        self.out = SequenceAffine(width, width, rng=rng, dtype=dtype)

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "P", self.width)
        if x.shape[1] == 0:
            raise ValueError(f"{self} expected at least one position, got shape {x.shape}")
        Q, K, V = self._thirds(self.qkv.forward(x))
        if self.cache is not None:
            K, V = _extended(self.cache, "K", K), _extended(self.cache, "V", V)
        A, Z = np.empty((*Q.shape[:3], K.shape[2]), Q.dtype), np.empty(x.shape, Q.dtype)
        by_rows(self._attend, Q, K, V, A, self._heads(Z))
        self.Q, self.K, self.V, self.weights = Q, K, V, A
        return self.noted(self.out.forward(Z))

    def _attend(self, *arrays: np.ndarray) -> None:
        Q, K, V, A, Z = arrays
        S = Q @ K.mT / math.sqrt(self.d)  # (21.6)
        if self.causal and Q.shape[2] > 1:  # a lone query is the last, and may see every key
            S += _mask(Q.shape[2], K.shape[2], S.dtype)  # (21.8)
        A[:] = softmax(S)  # (21.6)
        Z[:] = A @ V

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G = self._heads(self.out.backward(self.checked_dout(dout)))
        dqkv = np.empty((len(G), G.shape[2], 3 * self.width), G.dtype)
        by_rows(self._go_back, self.Q, self.K, self.V, self.weights, G, *self._thirds(dqkv))
        return self.qkv.backward(dqkv)

    def _go_back(self, *arrays: np.ndarray) -> None:
        Q, K, V, A, G, dQ, dK, dV = arrays
        dV[:] = A.mT @ G  # (21.9)
        dA = G @ V.mT  # (21.10)
        dS = (dA - np.vecdot(A, dA)[..., None]) * A  # (21.14); 0 where the mask made A 0
        dQ[:] = dS @ K / math.sqrt(self.d)  # (21.15)
        dK[:] = dS.mT @ Q / math.sqrt(self.d)  # (21.16)

    def _heads(self, x: np.ndarray) -> np.ndarray:
        """(N, P, H × d) as a view (N, H, P, d). Writing to it joins the heads."""
        return x.reshape(*x.shape[:2], x.shape[2] // self.d, self.d).swapaxes(1, 2)

    def _thirds(self, qkv: np.ndarray) -> tuple[np.ndarray, ...]:
        """(N, P, 3 × width) as three views (N, H, P, d)."""
        heads, H = self._heads(qkv), self.heads
        return heads[:, :H], heads[:, H : 2 * H], heads[:, 2 * H :]


def _mask(queries: int, keys: int, dtype: np.dtype) -> np.ndarray:
    """-inf where the key comes after the query, and 0 elsewhere. The queries are the last ones."""
    p, r = np.arange(keys - queries, keys)[:, None], np.arange(keys)
    return np.where(r > p, dtype.type(-np.inf), dtype.type(0))


def _extended(cache: dict, name: str, new: np.ndarray) -> np.ndarray:
    cache[name] = np.concatenate([cache[name], new], axis=2) if name in cache else new
    return cache[name]
