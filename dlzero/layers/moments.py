"""Means and variances over more rows than fit in one batch."""

import numpy as np

from dlzero.layers.base import Layer


class Moments:
    """The mean and variance of each column, over all the batches that have been added."""

    def __init__(self) -> None:
        self.count = self.batches = 0
        self.origin = self.offset = self.variance = np.zeros(())  # until a batch gives the columns

    def add(self, x: np.ndarray) -> "Moments":
        if not self.count:
            self.origin = x[0].astype(np.float64)
        offsets = x - self.origin  # small even when x is huge, and exactly 0 in a constant column
        mean = offsets.mean(axis=0)  # (8.4)
        offsets -= mean  # in place, since a batch may be large
        variance = np.square(offsets, out=offsets).mean(axis=0)  # (8.5)
        return self.merge(mean, variance, len(x))

    def merge(self, mean: np.ndarray, variance: np.ndarray, count: int) -> "Moments":
        """Add a batch of ``count`` rows whose own variance, and mean less ``origin``, are known."""
        self.count, self.batches = self.count + count, self.batches + 1
        share, gap = count / self.count, mean - self.offset
        # The spread within the old rows, within the new ones, and between the two groups.
        self.variance = (1 - share) * (self.variance + share * gap**2) + share * variance
        self.offset = self.offset + share * gap
        return self

    @property
    def mean(self) -> np.ndarray:
        return self.origin + self.offset

    @property
    def sd(self) -> np.ndarray:
        """The standard deviation, but 1 for a constant column, so that one can divide by it."""
        sd = np.sqrt(self.variance)
        only_rounding = sd <= 4 * np.finfo(np.float64).eps * np.abs(self.mean)
        return np.where(only_rounding, 1.0, sd)


class MeasuredLayer(Layer):
    """A layer that keeps statistics of its input, which ``fit`` measures on the training rows.

    While ``moments`` is set, ``forward`` adds its input to it.
    """

    moments: Moments | None = None
    measured_once = False  # before the first fit; otherwise whenever the model is to be judged

    def adopt(self, moments: Moments) -> None:
        """Set ``state`` from what was measured."""
        raise NotImplementedError
