"""The layers and losses that a file may name, and how each is built again."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dlzero.checks import check_finite
from dlzero.initializers import BLANK
from dlzero.layers.activations import GELU, ReLU, Sigmoid, Tanh
from dlzero.layers.affine import Affine
from dlzero.layers.attention import SelfAttention
from dlzero.layers.base import Layer
from dlzero.layers.batch_norm import BatchNorm
from dlzero.layers.convolution import Convolution
from dlzero.layers.distort import Distort
from dlzero.layers.dropout import Dropout
from dlzero.layers.embedding import Embedding, PositionEmbedding, Unembedding
from dlzero.layers.flatten import Flatten
from dlzero.layers.gru import GRU
from dlzero.layers.layer_norm import LayerNorm
from dlzero.layers.pooling import AveragePooling, GlobalAveragePooling, MaxPooling
from dlzero.layers.readout import LastPosition, SequenceAffine
from dlzero.layers.recurrent import RNN
from dlzero.layers.residual import ProjectedResidual, Residual, Shortcut
from dlzero.layers.standardize import Standardize
from dlzero.losses import SigmoidWithLoss, SoftmaxWithLoss, SquaredError


def by_name(*classes: Any) -> dict[str, Any]:
    return {cls.__name__: cls for cls in classes}


LOSSES = by_name(SoftmaxWithLoss, SigmoidWithLoss, SquaredError)
LAYERS = by_name(
    *(Affine, Convolution, MaxPooling, AveragePooling, ReLU, Sigmoid, Tanh, Flatten),
    *(Standardize, BatchNorm, Dropout, Distort, Residual),
    *(GlobalAveragePooling, ProjectedResidual, Shortcut),
    *(RNN, GRU, LastPosition, SequenceAffine),
    *(Embedding, PositionEmbedding, Unembedding, LayerNorm, GELU, SelfAttention),
)
DRAWING = (Dropout, Distort, RNN, GRU)  # these take rng=
LARGE = (  # and so do these, which start blank
    *(Affine, SequenceAffine, Convolution),
    *(Embedding, PositionEmbedding, Unembedding, SelfAttention),
)
# The least number of weights that a layer's settings imply.
WEIGHTS: dict[type, Callable[..., int]] = {
    Affine: lambda n_in, n_out: n_in * n_out,
    SequenceAffine: lambda n_in, n_out: n_in * n_out,
    RNN: lambda n_in, n_out: (n_in + n_out) * n_out,
    GRU: lambda n_in, n_out, *_: 3 * (n_in + n_out) * n_out,
    Convolution: lambda c_in, c_out, size, *_: c_in * c_out * size * size,
    Embedding: lambda count, width: count * width,
    PositionEmbedding: lambda count, width: count * width,
    Unembedding: lambda count, width: count * width,
    SelfAttention: lambda width, *_: 4 * width * width,
    LayerNorm: lambda width: width,
    BatchNorm: lambda channels: channels,
}


def is_ours(part: object, known: dict[str, Any]) -> bool:
    return known.get(type(part).__name__) is type(part)


def new_layer(entry: dict, stored_numbers: int, rng: np.random.Generator) -> Layer:
    kind, settings = LAYERS[entry["kind"]], entry["settings"]
    if not all(isinstance(setting, int | float) for setting in settings):
        raise ValueError(f"the settings of a {entry['kind']} are not numbers")
    if kind in WEIGHTS and WEIGHTS[kind](*settings) > stored_numbers:  # before any memory is taken
        raise ValueError(f"{entry['kind']}{tuple(settings)} needs more weights than the file has")
    if kind in LARGE:
        return kind(*settings, rng=BLANK)
    return kind(*settings, **({"rng": rng} if kind in DRAWING else {}))


def check_numbers(owner: str, kind: str, arrays: dict[str, np.ndarray]) -> None:
    for name, value in arrays.items():
        if kind in LAYERS and value.dtype.kind != "f":
            raise ValueError(f"{owner}: {name} should be floats, got {value.dtype}")
        if value.dtype.kind == "f":
            check_finite(value, f"{owner}: {name}")
    if kind == "Standardize" and arrays:
        if arrays["sd"].shape != arrays["mean"].shape:
            raise ValueError(f"{owner}: the means and standard deviations differ in shape")
        if arrays["sd"].min() <= 0:
            raise ValueError(f"{owner}: a standard deviation is not positive")
    if kind == "BatchNorm" and arrays["var"].min() < 0:
        raise ValueError(f"{owner}: a variance is negative")
