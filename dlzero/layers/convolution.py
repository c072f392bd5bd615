"""Convolution as matrix products, one for each row of the output.

All the windows of a batch would fill tens of megabytes. Those of one row stay in the processor's
cache between being copied and being multiplied, and are cheaper to copy again than to keep.
The rows are also the jobs that the cores share.
"""

import math

import numpy as np
from numpy.typing import DTypeLike

from dlzero.checks import Seed, check_count
from dlzero.cores import parts, product, whole_product
from dlzero.layers.windows import WindowLayer, batch_first, batch_last
from dlzero.threads import each

CACHED = 2**19  # numbers. Short rows are taken a few at a time, up to this


class Convolution(WindowLayer):
    """Slide c_out filters over images: (N, c_in, H, W) gives (N, c_out, H_out, W_out).

    H_out is (H + 2 pad - size) // stride + 1, and W_out likewise. The padding is zeros.
    ``params["W"]`` is (c_out, c_in, size, size) and ``params["b"]`` is (c_out,).
    """

    def __init__(
        self,
        c_in: int,
        c_out: int,
        size: int,
        stride: int = 1,
        pad: int = 0,
        *,
        rng: Seed,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__(size, stride, pad)
        self.c_in, self.c_out = check_count(c_in, "c_in"), check_count(c_out, "c_out")
        self.settings = (self.c_in, self.c_out, *self.settings)
        self.start_weights((c_out, c_in, size, size), rng, dtype)

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.padded = self.pad_images(self.checked_input(x, "N", self.c_in, "H", "W"))
        W = np.column_stack([self._filters(), self.params["b"]])  # b is the weight of an input 1
        windows = self.windows(self.padded)
        u = np.empty((self.c_out, *windows.shape[3:]), W.dtype)  # (c_out, H_out, W_out, N)
        bands = self._bands(u)
        multiply = whole_product if len(bands) > 1 else product  # a lone job shares its product

        def fill(rows: slice) -> None:
            u_rows = u[:, rows].reshape(self.c_out, -1)
            multiply(W, _columns(windows[:, :, :, rows]), out=u_rows)  # (12.11)

        each(fill, bands)
        return self.noted(batch_first(u))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout = self.checked_dout(dout)
        self.fill_grads(dout)
        deltas, dpadded = batch_last(dout), np.empty_like(self.padded)

        def fill(channels: slice) -> None:
            dpadded[channels] = 0
            W, dwindows = self._filters(channels), self.windows(dpadded[channels])
            for i in range(deltas.shape[1]):
                dcolumns = whole_product(W.T, deltas[:, i].reshape(self.c_out, -1))  # (12.17)
                dcolumns = dcolumns.reshape(dwindows[:, :, :, i].shape)
                for place in range(self.size):  # apart, since the windows of one row overlap
                    dwindows[:, :, place, i] += dcolumns[:, :, place]  # col2im, (12.24)

        with np.errstate():  # it also puts the buffer size back
            np.setbufsize(1024)  # NumPy would copy any shorter run of numbers before adding to it
            each(fill, parts(self.c_in, deltas.size + dpadded.size, least=8))
        return self.crop_images(dpadded)

    def fill_grads(self, dout: np.ndarray) -> None:
        windows, deltas = self.windows(self.padded), batch_last(dout)

        def term(rows: slice) -> np.ndarray:
            delta = deltas[:, rows].reshape(self.c_out, -1)
            # (12.17), transposed, since the taller matrix first is faster
            return whole_product(_columns(windows[:, :, :, rows]), delta.T)

        total = np.transpose(sum(each(term, self._bands(deltas))))
        self.grads["W"] = total[:, :-1].reshape(self.params["W"].shape).copy()
        self.grads["b"] = total[:, -1].copy()  # (12.16)

    def _filters(self, channels: slice = slice(None)) -> np.ndarray:
        """One filter to a row."""
        return self.params["W"][:, channels].reshape(self.c_out, -1)

    def _bands(self, maps: np.ndarray) -> list[slice]:
        """The rows of (c_out, H_out, W_out, N), one or a few at a time."""
        _, height, width, count = maps.shape
        in_a_row = (self.c_in * self.size**2 + self.c_out) * width * count
        step = max(1, CACHED // max(1, in_a_row))
        return [slice(row, row + step) for row in range(0, height, step)]


def _columns(windows: np.ndarray) -> np.ndarray:
    """im2col, (12.10), transposed: a window to each column, and below it a 1 for the bias."""
    length, count = math.prod(windows.shape[:3]), math.prod(windows.shape[3:])
    columns = np.empty((length + 1, count), windows.dtype)
    columns[:-1].reshape(windows.shape)[:] = windows
    columns[-1] = 1
    return columns
