"""The gated recurrent unit."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dlzero.checks import Seed, check_between
from dlzero.cores import product
from dlzero.layers.recurrent import Recurrent, summed_products


class GRU(Recurrent):
    """A recurrent layer whose gates choose what to keep. It is used as ``RNN`` is.

    The weights and biases have three blocks of ``n_out`` rows: for the update gate a, the reset
    gate r and the candidate c. The update gate's biases start at ``gate_bias``, and a new neuron
    then remembers for about 1 + exp(gate_bias) positions. Raise it if a long memory is needed.
    After ``forward``, ``layer.a`` (P, N, n_out) holds the update gates.
    """

    def __init__(
        self,
        n_in: int,
        n_out: int,
        gate_bias: float = 0.0,
        *,
        rng: Seed,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__(n_in, n_out, 3, rng, dtype)
        gate_bias = check_between(gate_bias, "gate_bias", -20, 20)  # beyond, a gate is stuck
        self.settings = (self.n_in, self.n_out, gate_bias)
        self.params["b"][:n_out] = gate_bias

    def forward(
        self, x: np.ndarray, training: bool = False, start: ArrayLike | None = None
    ) -> np.ndarray:
        u = self.begin(x, training, start)
        z, J = self.z, self.n_out
        # Products with a matrix that lies in one piece are quicker.
        to_gates, to_candidate = self.V[: 2 * J].T.copy(), self.V[2 * J :].T.copy()
        a, r, c = self.a, self.r, self.c = np.empty((3, *z[1:].shape), z.dtype)
        for p in range(len(u)):
            sums = u[p, :, : 2 * J] + product(z[p], to_gates)
            gates = (1 + np.tanh(sums / 2)) / 2  # σ, by (3.13)
            a[p], r[p] = gates[:, :J], gates[:, J:]  # (18.14), (18.15)
            c[p] = np.tanh(u[p, :, 2 * J :] + product(r[p] * z[p], to_candidate))  # (18.15)
            z[p + 1] = a[p] * z[p] + (1 - a[p]) * c[p]  # (18.13)
        return self.noted(z[1:].swapaxes(0, 1))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        G = self.checked_dout(dout).swapaxes(0, 1)
        a, r, c, old = self.a, self.r, self.c, self.z[:-1]
        V_a, V_r, V_c = np.split(self.V, 3)
        # Each delta's local derivative is known. The loop multiplies it by what arrives.
        delta_a = (old - c) * a * (1 - a)
        delta_r = old * r * (1 - r)
        delta_c = (1 - a) * (1 - c**2)
        later = 0
        for p in reversed(range(len(G))):
            z_bar = G[p] + later
            delta_a[p] *= z_bar  # (18.20)
            delta_c[p] *= z_bar  # (18.19)
            q = product(delta_c[p], V_c)  # (18.21)
            delta_r[p] *= q  # (18.22)
            via_a, via_r = product(delta_a[p], V_a), product(delta_r[p], V_r)
            later = a[p] * z_bar + r[p] * q + via_a + via_r  # (18.23)
        pairs = [(delta_a, old), (delta_r, old), (delta_c, r * old)]  # (18.24)
        dV = np.vstack([summed_products(*pair) for pair in pairs])
        return self.finish(np.concatenate([delta_a, delta_r, delta_c], axis=2), dV)
