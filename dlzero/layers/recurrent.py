"""The plain recurrent layer, and what it shares with the gated one."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dlzero.checks import Seed, as_floats, as_generator, check_count, check_float_type
from dlzero.cores import product
from dlzero.initializers import box_muller
from dlzero.layers.base import Layer


class Recurrent(Layer):
    """A layer that reads a sequence one position at a time, and carries a hidden state along.

    ``params["W"]`` holds two matrices side by side: W, from the input, and then V, from the state.
    """

    def __init__(self, n_in: int, n_out: int, sums: int, rng: Seed, dtype: DTypeLike) -> None:
        super().__init__()
        self.n_in, self.n_out = check_count(n_in, "n_in"), check_count(n_out, "n_out")
        self.settings = (self.n_in, self.n_out)
        check_float_type(dtype, self)
        rows, rng = sums * n_out, as_generator(rng)
        W, V = (box_muller((rows, n), rng) / np.sqrt(n) for n in (n_in, n_out))  # (9.6)
        self.params = {"W": np.hstack([W, V]).astype(dtype), "b": np.zeros(rows, dtype)}
        self.grads = {name: np.zeros_like(value) for name, value in self.params.items()}

    @property
    def W(self) -> np.ndarray:
        """The weights from the input: the first ``n_in`` columns of ``params["W"]``."""
        return self.params["W"][:, : self.n_in]

    @W.setter
    def W(self, value: ArrayLike) -> None:
        self._set("W", slice(self.n_in), value)

    @property
    def V(self) -> np.ndarray:
        """The weights from the hidden state: the last ``n_out`` columns of ``params["W"]``."""
        return self.params["W"][:, self.n_in :]

    @V.setter
    def V(self, value: ArrayLike) -> None:
        self._set("V", slice(self.n_in, None), value)

    def _set(self, name: str, columns: slice, value: ArrayLike) -> None:
        both = as_floats(self.params["W"], "W").copy()  # the caller may be keeping the old matrix
        part, value = both[:, columns], as_floats(value, name)
        if value.shape != part.shape:
            raise ValueError(f"{self} has a {name} of shape {part.shape}, got {value.shape}")
        part[:] = value
        self.params["W"] = both

    def begin(self, x: ArrayLike, training: bool, start: ArrayLike | None) -> np.ndarray:
        """Make room for the states, and give the input's part of every sum, which needs no loop.

        Inside the layer the position is the first axis. ``z[p]`` is the state before ``x[p]``.
        """
        if np.ndim(training):  # the state would be ignored without a word
            raise TypeError(f"{self} takes the first state by name: forward(x, start=state)")
        x = as_floats(x, f"the input of {self}")
        if x.ndim == 2:
            raise ValueError(
                f"{self} expected an input of shape (N, P, {self.n_in}), got {x.shape}. For one "
                "sequence give x[None], for one number at each position x[..., None], and for "
                "class numbers one_hot(x, classes)"
            )
        x = self.checked_input(x, "N", "P", self.n_in)
        N, P, _ = x.shape
        if P == 0:
            raise ValueError(f"{self} expected at least one position, got shape {x.shape}")
        self.x, self.z = x.swapaxes(0, 1), np.zeros((P + 1, N, self.n_out), x.dtype)
        if start is not None:
            start, shape = as_floats(start, "start"), (N, self.n_out)
            if start.shape != shape:
                raise ValueError(f"{self} expected a start of shape {shape}, got {start.shape}")
            self.z[0] = start
        u = product(_as_rows(self.x), self.W.T) + self.params["b"]  # product(A, B) is A @ B
        return u.reshape(P, N, len(self.W))

    def finish(self, delta: np.ndarray, dV: np.ndarray) -> np.ndarray:
        """Fill ``grads`` from the deltas (P, N, sums), and give the gradient at x."""
        self.grads["W"] = np.hstack([summed_products(delta, self.x), dV])
        self.grads["b"] = delta.sum(axis=(0, 1))  # (18.8)
        return product(_as_rows(delta), self.W).reshape(self.x.shape).swapaxes(0, 1)  # (18.10)


class RNN(Recurrent):
    """A plain recurrent layer of tanh neurons: (N, P, n_in) gives hidden states (N, P, n_out).

    The sequences of one call share the length P, which may differ in the next call. The state
    before the first position is 0, or ``start`` (N, n_out) if you give that to ``forward``.
    ``layer.W`` (n_out, n_in) and ``layer.V`` (n_out, n_out) are the two parts of ``params["W"]``.
    """

    def __init__(self, n_in: int, n_out: int, *, rng: Seed, dtype: DTypeLike = np.float32) -> None:
        super().__init__(n_in, n_out, 1, rng, dtype)

    def forward(
        self, x: np.ndarray, training: bool = False, start: ArrayLike | None = None
    ) -> np.ndarray:
        u = self.begin(x, training, start)
        z, V = self.z, self.V
        for p in range(len(u)):
            z[p + 1] = np.tanh(u[p] + product(z[p], V.T))  # (18.9)
        return self.noted(z[1:].swapaxes(0, 1))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G, z, V = self.checked_dout(dout).swapaxes(0, 1), self.z, self.V
        delta, later = 1 - z[1:] ** 2, np.zeros_like(z[0])
        for p in reversed(range(len(G))):
            delta[p] *= G[p] + later  # (18.9)
            later = product(delta[p], V)
        return self.finish(delta, summed_products(delta, z[:-1]))


def summed_products(delta: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """The gradient of weights that serve every position and sample: delta times input, summed."""
    return product(_as_rows(delta).T, _as_rows(inputs))  # (18.10)


def _as_rows(sequences: np.ndarray) -> np.ndarray:
    """One row for each position of each sample."""
    return sequences.reshape(-1, sequences.shape[-1])
