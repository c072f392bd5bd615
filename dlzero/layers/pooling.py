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
        windows = self.windows(self.padded)
        self.largest = np.empty_like(windows[:, 0, 0], order="C")
        by_rows(self._find_largest, windows, self.largest)
        return self.noted(batch_first(self.largest))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout = batch_last(self.checked_dout(dout))
        tiled = self.stride == self.size and self.padded.size == dout.size * self.size**2
        dpadded = (np.empty_like if tiled else np.zeros_like)(self.padded)
        windows, dwindows = self.windows(self.padded), self.windows(dpadded)
        by_rows(self._pay_winners, windows, self.largest, dout, dwindows)
        return self.crop_images(dpadded)

    def _find_largest(self, windows: np.ndarray, largest: np.ndarray) -> None:
        places = self.places(windows)
        np.maximum(places[0], places[-1], out=largest)
        for pixels in places[1:-1]:
            np.maximum(largest, pixels, out=largest)

    def _pay_winners(
        self, windows: np.ndarray, largest: np.ndarray, dout: np.ndarray, dwindows: np.ndarray
    ) -> None:
        wins = np.equal(windows, largest[:, None, None], order="C")
        first, *later = self.places(wins)
        unclaimed = ~first  # the windows whose winner is yet to be found
        for won in later:
            won &= unclaimed
            unclaimed ^= won
        if self.stride < self.size:  # windows overlap, so a pixel may win several
            for dpixels, won in zip(self.places(dwindows), self.places(wins), strict=True):
                dpixels += dout * won  # (12.20)
        else:
            np.multiply(dout[:, None, None], wins, out=dwindows)  # the same, with nothing to add to


class AveragePooling(Pooling):
    """The mean of each window: (N, C, H, W) gives (N, C, H_out, W_out).

    ``stride=None`` means ``size``. Padding counts as pixels of value 0.
    """

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        self.padded = self.pad_images(self.checked_input(x, "N", "C", "H", "W"))
        total = reduce(np.add, self.places(self.windows(self.padded)))
        return self.noted(batch_first(total / self.size**2))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        share = batch_last(self.checked_dout(dout)) / self.size**2
        dpadded = np.zeros_like(self.padded)
        for dpixels in self.places(self.windows(dpadded)):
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
