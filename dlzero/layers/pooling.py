"""Layers that shrink images by summing up each window in one number."""

from functools import reduce

import numpy as np

from dlzero.cores import by_rows
from dlzero.layers.base import Layer
from dlzero.layers.windows import WindowLayer, batch_first, batch_last


class Pooling(WindowLayer):
    def __init__(self, size: int, stride: int | None = None, pad: int = 0) -> None:
        super().__init__(size, size if stride is None else stride, pad)
        if pad >= size:
            raise ValueError(f"{self}: pad must be less than size, or a window holds no pixel")


class MaxPooling(Pooling):
    """The largest pixel of each window: (N, C, H, W) gives (N, C, H_out, W_out).

    ``stride=None`` means ``size``. Padding never wins. In a tie, the first pixel in reading order
    takes the whole gradient.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.padded = self.pad_images(self.checked_input(x, "N", "C", "H", "W"), fill=-np.inf)
        self.largest = np.empty_like(self.views(self.padded)[0])
        by_rows(self._find_largest, self.padded, self.largest)
        return self.noted(batch_first(self.largest))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout, dpadded = batch_last(self.checked_dout(dout)), np.empty_like(self.padded)
        by_rows(self._pay_winners, self.padded, self.largest, dout, dpadded)
        return self.crop_images(dpadded)

    def _find_largest(self, padded: np.ndarray, largest: np.ndarray) -> None:
        largest[:] = reduce(np.maximum, self.views(padded))

    def _pay_winners(
        self, padded: np.ndarray, largest: np.ndarray, dout: np.ndarray, dpadded: np.ndarray
    ) -> None:
        if dpadded.size != dout.size * self.size**2 or self.stride != self.size:
            dpadded[:] = 0  # unless the windows tile the image, and each pixel is written below
        unclaimed = np.ones(dout.shape, bool)  # the windows whose winner is yet to be found
        for pixels, dpixels in zip(self.views(padded), self.views(dpadded), strict=True):
            wins = (pixels == largest) & unclaimed
            unclaimed ^= wins
            if self.stride < self.size:  # windows overlap, so a pixel may win several
                dpixels += dout * wins  # (12.20)
            else:
                np.multiply(dout, wins, out=dpixels)  # the same, without the trip to add to 0


class AveragePooling(Pooling):
    """The mean of each window: (N, C, H, W) gives (N, C, H_out, W_out).

    ``stride=None`` means ``size``. Padding counts as pixels of value 0.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.padded = self.pad_images(self.checked_input(x, "N", "C", "H", "W"))
        return self.noted(batch_first(reduce(np.add, self.views(self.padded)) / self.size**2))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        share = batch_last(self.checked_dout(dout)) / self.size**2
        dpadded = np.zeros_like(self.padded)
        for dpixels in self.views(dpadded):
            dpixels += share  # (12.26)
        return self.crop_images(dpadded)


class GlobalAveragePooling(Layer):
    """The mean of each whole channel: (N, C, H, W) gives (N, C), whatever H and W are."""

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "C", "H", "W")
        self.height, self.width = x.shape[2:]
        return self.noted(x.mean(axis=(2, 3)))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        share = self.checked_dout(dout) / (self.height * self.width)
        return batch_first(np.tile(share.T[:, None, None], (1, self.height, self.width, 1)))
