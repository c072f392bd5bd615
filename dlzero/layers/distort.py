"""Augmentation: a slightly different picture each time that an image is trained on."""

from functools import reduce

import numpy as np

from dlzero.checks import Seed, as_generator, check_between
from dlzero.layers.base import Layer

Amount = float | np.ndarray  # one for all the images, or one for each
Pair = tuple[float, float]
Blend = list[tuple[np.ndarray, np.ndarray]]


class Distort(Layer):
    """In training, move, turn and stretch each image of (N, C, H, W) at random.

    Along each axis it moves by up to ``shift`` pixels and stretches by up to the fraction
    ``stretch``. It turns by up to ``degrees``. What comes in from outside is 0. At other times the
    layer does nothing.
    """

    def __init__(
        self,
        shift: float = 2,
        degrees: float = 10,
        stretch: float = 0.1,
        *,
        rng: Seed,
    ) -> None:
        super().__init__()
        self.shift = check_between(shift, "shift", 0, np.inf)
        self.degrees = check_between(degrees, "degrees", 0, np.inf)
        self.stretch = check_between(stretch, "stretch", 0, 1)
        self.settings, self.rng = (self.shift, self.degrees, self.stretch), as_generator(rng)

    def forward(self, x: np.ndarray, training: bool = False) -> np.ndarray:
        x = self.checked_input(x, "N", "C", "H", "W")
        self.blend: Blend = []
        if not training:
            return self.noted(x)
        limits = np.array([self.degrees, self.shift, self.shift, self.stretch, self.stretch])
        draws = self.rng.uniform(-1, 1, (5, len(x), 1, 1, 1)).astype(x.dtype)
        self.blend = _neighbours(x, *(limits.astype(x.dtype).reshape(5, 1, 1, 1, 1) * draws))
        return self.noted(_blended(x, self.blend))

    def backward(self, dout: np.ndarray) -> np.ndarray:
        dout = self.checked_dout(dout)
        if not self.blend:
            return dout
        count, channels, height, width = dout.shape
        dframed = np.zeros((count, channels, height + 3, width + 3), dout.dtype)
        for at, share in self.blend:
            np.add.at(dframed.ravel(), at, share * dout)
        return dframed[:, :, 1:-2, 1:-2]


def distorted(
    x: np.ndarray, degrees: float = 0, shift: Pair = (0, 0), stretch: Pair = (0, 0)
) -> np.ndarray:
    """One chosen distortion of all of (N, C, H, W): clockwise, and by pairs of (down, right)."""
    return _blended(x, _neighbours(x, degrees, *shift, *stretch))


def _neighbours(
    x: np.ndarray, degrees: Amount, lower: Amount, aside: Amount, taller: Amount, wider: Amount
) -> Blend:
    """Each new pixel comes from a point between four old ones: their places and shares."""
    count, channels, height, width = x.shape
    angle = np.radians(degrees)
    down = (np.arange(height, dtype=x.dtype)[:, None] - (height - 1) / 2 - lower) / (1 + taller)
    right = (np.arange(width, dtype=x.dtype) - (width - 1) / 2 - aside) / (1 + wider)  # (15.25)
    # (15.26), counted in the frame of zeros, which is where every point outside the image ends up.
    row = (np.cos(angle) * down - np.sin(angle) * right + (height + 1) / 2).clip(0, height + 1)
    column = (np.sin(angle) * down + np.cos(angle) * right + (width + 1) / 2).clip(0, width + 1)
    a, b, line = row - np.floor(row), column - np.floor(column), width + 3
    planes = np.arange(count * channels).reshape(count, channels, 1, 1) * (height + 3) * line
    at = planes + row.astype(np.intp) * line + column.astype(np.intp)
    above = [(at, (1 - a) * (1 - b)), (at + 1, (1 - a) * b)]
    return [*above, (at + line, a * (1 - b)), (at + line + 1, a * b)]


def _blended(x: np.ndarray, blend: Blend) -> np.ndarray:
    framed = np.pad(x, [(0, 0), (0, 0), (1, 2), (1, 2)]).ravel()
    return reduce(np.add, (share * framed.take(at) for at, share in blend))  # (15.27)
