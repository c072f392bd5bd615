"""Build a whole model from its file."""

from pathlib import Path

import numpy as np

from dlzero.diffusion import Denoiser
from dlzero.gpt import GPT
from dlzero.networks import MLP, DeepConvNet, SimpleConvNet, TwoLayerNet
from dlzero.sequential import Sequential
from dlzero.storage import dnnjs
from dlzero.storage.files import PathLike, damage_named, is_npz
from dlzero.storage.npz import StoredModel
from dlzero.storage.tokenizer_state import tokenizer_and_context

NETWORKS = {
    n.__name__: n for n in (Sequential, MLP, TwoLayerNet, SimpleConvNet, DeepConvNet, GPT, Denoiser)
}


def load(path: PathLike) -> Sequential:
    """Read a model from ``.npz`` (dlzero's format) or ``.json`` (DNN.js's, as float64).

    Loading runs no code from the file. A damaged file raises ``ValueError``. For a model with a
    layer or a loss of your own, use ``Sequential.load_weights``.
    """
    npz = is_npz(path)
    with Path(path).open("rb") as file, damage_named(path):
        if not npz:
            sizes, layers = dnnjs.decode(file.read())
            model = MLP(sizes, dtype=np.float64)
            model.layers = layers
            return model
        stored = StoredModel(file)
        if not stored.own_classes:
            return built(stored)
    raise ValueError(
        f"{path} needs your own {', '.join(stored.own_classes)}, and a file holds no code. Build "
        "the model as you did before, and then call model.load_weights(path)."
    )


def built(stored: StoredModel) -> Sequential:
    model = object.__new__(NETWORKS[stored.description["network"]])  # the layers are the file's
    Sequential.__init__(model, *stored.parts())
    if isinstance(model, GPT):
        model.tokenizer, model.context = tokenizer_and_context(stored.description["text"], model)
    stored.fill(model)
    return model
