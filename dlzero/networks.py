"""The book's ready-made networks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dlzero.batches import in_batches, rows_at_once
from dlzero.checks import check_count
from dlzero.layers.activations import ReLU
from dlzero.layers.affine import Affine
from dlzero.layers.base import Layer
from dlzero.layers.batch_norm import BatchNorm
from dlzero.layers.convolution import Convolution
from dlzero.layers.distort import Distort
from dlzero.layers.dropout import Dropout
from dlzero.layers.flatten import Flatten
from dlzero.layers.pooling import MaxPooling
from dlzero.layers.standardize import Standardize
from dlzero.losses import Loss
from dlzero.scikit_learn import Estimator
from dlzero.sequential import Sequential


class MLP(Estimator):
    """A multilayer perceptron with ``sizes`` neurons in its layers, from input to output.

    It begins with ``Standardize``, which the first ``fit`` or a loaded file sets for good. It
    works in scikit-learn's ``Pipeline``, ``cross_val_score`` and ``GridSearchCV``.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        seed: int = 0,
        *,
        activation: Callable[[], Layer] = ReLU,
        loss: Loss | None = None,
        dtype: DTypeLike = np.float32,
    ) -> None:
        if len(sizes) < 2:
            raise ValueError(f"sizes needs at least an input and an output layer, got {sizes}")
        rng = _weight_rng(seed)
        layers: list[Layer] = [Standardize()]
        for n_in, n_out in pairwise(sizes):
            layers += [Affine(n_in, n_out, rng=rng, dtype=dtype), activation()]
        super().__init__(layers[:-1], loss, seed)  # the last layer's logits go to the loss unbent
        self.activation = activation

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that would build this model again, untrained."""
        affines = [layer for layer in self.layers if isinstance(layer, Affine)]
        stored = type(self.layers[2]) if len(self.layers) > 2 else ReLU  # if it came from a file
        return {
            "sizes": [affines[0].n_in, *(layer.n_out for layer in affines)],
            "seed": self.seed,
            "activation": getattr(self, "activation", stored),
            "loss": self.loss,
            "dtype": affines[0].params["W"].dtype,
        }

    def in_batches(self, x: np.ndarray, like: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """A row is little work, so with few at a time Python's own steps would take longest."""
        return in_batches(x, rows_at_once(x if like is None else like, most=1024))


class DigitNet(Sequential):
    """A network for images like MNIST's: (N, 1, 28, 28) floats, 0 for paper and 1 for ink."""

    BATCH_SIZE, LEAST_ITERATIONS = 100, 100
    sample_shape = (1, 28, 28)

    def checked_samples(self, x: ArrayLike) -> np.ndarray:
        x = super().checked_samples(x)
        name = type(self).__name__
        if x.shape[1:] != (1, 28, 28):
            raise ValueError(
                f"{name}'s first layer, {self.layers[0]}, expected an input of shape "
                f"(N, 1, 28, 28), got {x.shape}"
            )
        # Noisy or standardized floats pass 1, but come nowhere near 20.
        if x.max() > (20 if x.dtype.kind == "f" else 1):
            raise ValueError(
                f"{name} takes floats from 0 to 1, but x reaches {x.max():g}. "
                "If these are bytes from 0 to 255, divide by 255."
            )
        return x


class TwoLayerNet(DigitNet):
    """784 pixels → 50 ReLU neurons → 10 digits. It takes (N, 1, 28, 28) floats from 0 to 1."""

    EPOCHS, RATE, WEIGHT_DECAY = 20, 0.005, 0.15

    def __init__(self, seed: int = 0, *, outputs: int = 10) -> None:
        rng = _weight_rng(seed)
        layers = [Flatten(), Affine(784, 50, rng=rng), ReLU(), Affine(50, outputs, rng=rng)]
        super().__init__(layers, seed=seed)


class SimpleConvNet(DigitNet):
    """30 filters of 5 × 5 → 2 × 2 max pooling → ReLU → 100 ReLU neurons → 10 digits.

    It takes (N, 1, 28, 28) floats from 0 to 1.
    """

    EPOCHS, RATE, WEIGHT_DECAY = 5, 0.003, 0.05

    def __init__(self, seed: int = 0, *, outputs: int = 10) -> None:
        rng = _weight_rng(seed)
        layers = [
            Convolution(1, 30, 5, rng=rng),
            MaxPooling(2),  # before ReLU: the result is the same, for a quarter of ReLU's work
            ReLU(),
            Flatten(),
            Affine(30 * 12 * 12, 100, rng=rng),
            ReLU(),
            Affine(100, outputs, rng=rng),
        ]
        super().__init__(layers, seed=seed)


class DeepConvNet(DigitNet):
    """Four 3 × 3 convolutions with batch normalization, two poolings, 128 neurons with dropout.

    It takes (N, 1, 28, 28) floats from 0 to 1, and distorts them a little in training.
    """

    EPOCHS, RATE, WEIGHT_DECAY = 12, 0.005, 0.05

    def __init__(self, seed: int = 0, *, outputs: int = 10) -> None:
        rng = _weight_rng(seed)
        layers = [
            Distort(rng=rng),
            *(Convolution(1, 16, 3, rng=rng), BatchNorm(16), ReLU()),
            *(Convolution(16, 32, 3, rng=rng), MaxPooling(2), BatchNorm(32), ReLU()),
            *(Convolution(32, 48, 3, rng=rng), BatchNorm(48), ReLU()),
            *(Convolution(48, 64, 3, rng=rng), MaxPooling(2), BatchNorm(64), ReLU()),
            Flatten(),
            *(Affine(64 * 4 * 4, 128, rng=rng), BatchNorm(128), ReLU(), Dropout(0.25, rng=rng)),
            Affine(128, outputs, rng=rng),
        ]
        super().__init__(layers, seed=seed)


def _weight_rng(seed: int) -> np.random.Generator:
    # A stream of its own, apart from the one that the same seed gives to shuffling.
    return np.random.default_rng([check_count(seed, "seed", least=0), 1])
