"""The sliding window that convolution and pooling share.

Inside these layers a batch is (C, H, W, N), with the batch axis last in memory: a slice of an image
is then made of long unbroken runs of numbers, which NumPy copies and compares fast. Callers see
only (N, C, H, W) views of it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dlzero.checks import check_count
from dlzero.layers.base import Layer


def batch_last(images: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(images.transpose(1, 2, 3, 0))


def batch_first(images: np.ndarray) -> np.ndarray:
    return images.transpose(3, 0, 1, 2)


class WindowLayer(Layer):
    """A layer that slides a size × size window over padded images, ``stride`` pixels at a time."""

    def __init__(self, size: int, stride: int, pad: int) -> None:
        super().__init__()
        self.size, self.stride = check_count(size, "size"), check_count(stride, "stride")
        self.pad = check_count(pad, "pad", least=0)
        self.settings = (self.size, self.stride, self.pad)

    def pad_images(self, x: np.ndarray, fill: float = 0) -> np.ndarray:
        """(N, C, H, W) gives (C, H + 2 pad, W + 2 pad, N)."""
        smallest = self.size - 2 * self.pad
        if min(x.shape[2:]) < smallest:
            raise ValueError(
                f"{self} expected images of at least {smallest} × {smallest}, got shape {x.shape}"
            )
        if not self.pad:
            return batch_last(x)
        count, channels, height, width = x.shape
        shape = (channels, height + 2 * self.pad, width + 2 * self.pad, count)
        padded = np.full(shape, fill, x.dtype)
        self.crop_images(padded)[:] = x
        return padded

    def crop_images(self, padded: np.ndarray) -> np.ndarray:
        """The way back: cut off the border and give (N, C, H, W)."""
        _, height, width, _ = padded.shape
        return batch_first(padded[:, self.pad : height - self.pad, self.pad : width - self.pad])

    def windows(self, padded: np.ndarray) -> np.ndarray:
        """Every window, as a view (C, size, size, H_out, W_out, N). Writing to it writes to
        ``padded``."""
        every = sliding_window_view(padded, (self.size, self.size), axis=(1, 2), writeable=True)
        return every[:, :: self.stride, :: self.stride].transpose(0, 4, 5, 1, 2, 3)

    def places(self, windows: np.ndarray) -> list[np.ndarray]:
        """For each place (i, j) in the window, in reading order, a view (C, H_out, W_out, N)."""
        return [windows[:, i, j] for i in range(self.size) for j in range(self.size)]
