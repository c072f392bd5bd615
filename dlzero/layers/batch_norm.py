"""Standardizing inside the network, by the statistics of each batch."""

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import as_floats, check_count, check_float_type
from dlzero.cores import parts
from dlzero.layers.moments import MeasuredLayer, Moments
from dlzero.threads import each


class BatchNorm(MeasuredLayer):
    """Standardize each channel, then scale it by ``params["gamma"]`` and add ``params["beta"]``.

    It takes (N, C) or (N, C, H, W). In training it uses the batch's own mean and variance. At other
    times, and for a batch with one value in a channel, it uses their running averages,
    ``state["mean"]`` and ``state["var"]``. At its end, ``fit`` measures these afresh.
    """

    MEMORY, TINY = 0.9, 1e-5
    decayed, least_batch = (), 2

    def __init__(self, channels: int, *, dtype: DTypeLike = np.float32) -> None:
        super().__init__()
        self.channels = check_count(channels, "channels")
        self.settings = (self.channels,)
        ones = np.ones(channels, check_float_type(dtype, self))
        self.params = {"gamma": ones, "beta": 0 * ones}
        self.grads = {"gamma": 0 * ones, "beta": 0 * ones}
        self.state = {"mean": 0 * ones, "var": 1 * ones, "count": np.zeros(())}

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = as_floats(x, f"the input of {self}")
        x = self.checked_input(x, "N", self.channels, *(["H", "W"] if x.ndim > 3 else []))
        rows = self._rows(x)
        count = rows.shape[1]
        self.by_batch = (training or self.moments is not None) and count > 1
        gamma, beta = self.params["gamma"], self.params["beta"]
        mean, var = (self.state[name].astype(rows.dtype) for name in ("mean", "var"))
        self.centred, self.sd, out = np.empty_like(rows), np.empty_like(gamma), np.empty_like(rows)

        def standardize(c: slice) -> None:  # these channels
            if self.by_batch:
                mean[c] = rows[c].mean(axis=1)
            centred = np.subtract(rows[c], mean[c, None], out=self.centred[c])
            if self.by_batch:
                var[c] = np.vecdot(centred, centred) / count
            self.sd[c] = np.sqrt(var[c] + self.TINY)  # (16.1) in training, (16.13) otherwise
            np.multiply(centred, (gamma[c] / self.sd[c])[:, None], out=out[c])
            out[c] += beta[c, None]

        each(standardize, parts(self.channels, rows.size))
        if self.moments is not None and count == 1:
            self.moments.merge(rows[:, 0], 0 * var, count)
        elif self.moments is not None:
            self.moments.merge(mean, var, count)
        elif self.by_batch:
            self._remember(mean, var * (count / (count - 1)), count)  # (16.21)
        return self.noted(self._batch(out, x.shape))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout = self.checked_dout(dout)
        G, gamma, sd, centred = self._rows(dout), self.params["gamma"], self.sd, self.centred
        count = G.shape[1]
        dx, dgamma, dbeta = np.empty_like(centred), np.empty_like(gamma), np.empty_like(gamma)

        def go_back(c: slice) -> None:
            dbeta[c] = G[c].sum(axis=1)  # (16.6)
            dgamma[c] = np.vecdot(G[c], centred[c]) / sd[c]
            if self.by_batch:  # each value also moved the variance and the mean, (16.10)
                np.multiply(centred[c], (-dgamma[c] / sd[c] / count)[:, None], out=dx[c])
                dx[c] -= (dbeta[c] / count)[:, None]
                dx[c] += G[c]
            else:
                dx[c] = G[c]
            dx[c] *= (gamma[c] / sd[c])[:, None]

        each(go_back, parts(self.channels, G.size))
        self.grads["gamma"], self.grads["beta"] = dgamma, dbeta
        return self._batch(dx, dout.shape)

    def forget(self) -> None:
        """Let the next training batch alone set the running averages."""
        self.state = {name: np.zeros_like(value) for name, value in self.state.items()}

    def adopt(self, moments: Moments) -> None:
        dtype, count = self.params["gamma"].dtype, moments.count
        if count > 1:
            self.state = {
                "mean": moments.mean.astype(dtype),
                "var": (moments.variance * count / (count - 1)).astype(dtype),  # (16.21)
                "count": np.array(count / moments.batches),  # it weighs as much as one batch
            }

    def _remember(self, mean: np.ndarray, var: np.ndarray, count: int) -> None:
        """Weigh each batch by its size, so that the first counts in full and a short one little."""
        total = self.MEMORY * float(self.state["count"]) + count
        self.state = {
            "mean": self.state["mean"] + count / total * (mean - self.state["mean"]),  # (16.12)
            "var": self.state["var"] + count / total * (var - self.state["var"]),
            "count": np.array(total),
        }

    def _rows(self, batch: np.ndarray) -> np.ndarray:
        """One channel to a row. After an image layer, whose batch axis is last, it is no copy."""
        return batch.transpose(*range(1, batch.ndim), 0).reshape(self.channels, -1)  # (16.14)

    def _batch(self, rows: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        return rows.reshape(*shape[1:], shape[0]).transpose(-1, *range(len(shape) - 1))
