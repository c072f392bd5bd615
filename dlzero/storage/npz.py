"""dlzero's own format: NumPy's zip of arrays, with a description in JSON and no pickle."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, BinaryIO

import numpy as np

from dlzero.batches import Batches
from dlzero.checks import as_floats, as_numbers
from dlzero.layers.base import Layer
from dlzero.layers.residual import ProjectedResidual, Residual
from dlzero.layers.tree import checked_layers, generators, walk
from dlzero.losses import Loss
from dlzero.model import Model
from dlzero.storage.catalogue import LAYERS, LOSSES, check_numbers, is_ours, new_layer
from dlzero.storage.optimizer_state import optimizer_from, state_of
from dlzero.storage.tokenizer_state import text_state, tokenizer_and_context
from dlzero.storage.values import Packer, Unpacker
from dlzero.targets import Targets

VERSION = 2


def encode(model: Model, for_training: bool = True) -> bytes:
    """The file's bytes. Without the optimizer, which only training needs, they are far fewer."""
    write(model, file := io.BytesIO(), for_training)
    return file.getvalue()


def write(model: Model, file: BinaryIO, for_training: bool = True) -> None:
    """Write the model to an empty file, and read it back as a check."""
    places = _places(checked_layers(model.layers))
    arrays: dict[str, Any] = {}
    entries = {place: _entry(place, layer, arrays) for place, layer in places.items()}
    first_name: dict[int, str] = {}
    for place, layer in places.items():
        for name, value in layer.params.items():
            key = f"{place}.{name}"
            if isinstance(value, np.ndarray) and first_name.setdefault(id(value), key) != key:
                entries[place].setdefault("shared", {})[name] = first_name[id(value)]
                del arrays[key]
    own = [type(layer).__name__ for layer in places.values() if not is_ours(layer, LAYERS)]
    own += [type(model.loss).__name__] * (not is_ours(model.loss, LOSSES))
    own += [type(model).__name__] * (not type(model).__module__.startswith("dlzero."))
    if (text := text_state(model)) and text["values"] is None:
        own.append(text["kind"])
    training = {
        "history": {name: np.array(values, float) for name, values in model.history.items()},
        "targets": asdict(model.targets),
        "standardize": getattr(model.loss, "standardize", None),
        "columns": model.columns,
        "sample_shape": model.sample_shape,
        "batches": vars(model.batches),
        "streams": {place: generators(holder) for place, holder in _holders(model).items()},
        "optimizer": state_of(model.optimizer, [*places.values()]) if for_training else None,
    }
    description = {
        "format": VERSION,
        "network": type(model).__name__,
        "loss": type(model.loss).__name__,
        "own_classes": [*dict.fromkeys(own)],
        "seed": model.seed,
        "layers": entries,
        "training": Packer(places, arrays).pack(training),
    } | ({"text": text} if text else {})
    np.savez(file, model=json.dumps(description), **arrays)
    # A file that would not load must never replace one that does.
    stored = StoredModel(file)
    if not own and (differences := stored.differences_from(Model(*stored.parts()))):
        raise ValueError(f"the layers no longer match their settings: {differences[0]}")
    if text and not own:
        tokenizer_and_context(text, model)


class StoredModel:
    """A file's contents, checked, and in the newest format's terms."""

    def __init__(self, contents: bytes | BinaryIO) -> None:
        file = io.BytesIO(contents) if isinstance(contents, bytes) else contents
        if not zipfile.is_zipfile(file):
            raise ValueError("it is not a whole .npz archive")
        archive = zipfile.ZipFile(file)
        self.arrays = {
            name.removesuffix(".npy"): _read(archive, name) for name in archive.namelist()
        }
        self.description = json.loads(self.arrays["model"].item())
        if self.description["format"] == 1:
            self.description = _from_version_1(self.description, self.arrays)
        if self.description["format"] != VERSION:
            raise ValueError(
                f"it has format version {self.description['format']}, and this dlzero reads up to "
                f"version {VERSION}; a newer dlzero may read it"
            )
        self.entries: dict[str, dict] = self.description["layers"]
        self.own_classes: list[str] = self.description["own_classes"]
        for place, entry in self.entries.items():
            kind = entry["kind"] if entry["settings"] is not None else ""
            numbers = self._numbers(place, "params") | self._numbers(place, "state")
            check_numbers(f"{_in_code(place)}, {entry['kind']}", kind, numbers)

    def parts(self) -> tuple[list[Layer], Loss, int]:
        """New layers, a new loss and the seed, for a model that has no class of your own."""
        seed = self.description["seed"]
        layers = self._new_layers("", np.random.default_rng([seed, 2]))
        return layers, LOSSES[self.description["loss"]](), seed

    def differences_from(self, model: Model) -> list[str]:
        places, found = _places(model.layers), []
        if (loss := self.description["loss"]) != type(model.loss).__name__:
            found.append(f"its loss is {loss}, not {type(model.loss).__name__}")
        text, own_text = self.description.get("text"), text_state(model)
        if text and own_text and any(text[key] != own_text[key] for key in ("kind", "values")):
            found.append("its tokenizer has other tokens")
        for place in dict.fromkeys([*self.entries, *places]):
            stored = _named(self.entries[place]) if place in self.entries else "nothing"
            here = _named(_entry(place, places[place], {})) if place in places else "nothing"
            if stored != here:
                return [f"its {_in_code(place)} is {stored}, not {here}", *found]
        arrays_for: dict[int, np.ndarray] = {}
        for place, layer in places.items():
            params, state = self._numbers(place, "params"), self._numbers(place, "state")
            # A layer of your own may fill its state only as it runs, as Standardize does.
            fixed = layer.state if self.entries[place]["settings"] and layer.state else {}
            theirs = {name: a.shape for name, a in (params | (state if fixed else {})).items()}
            ours = {name: np.shape(a) for name, a in (layer.params | fixed).items()}
            if theirs != ours:
                found.append(f"its {_in_code(place)}, {layer}, has the shapes {theirs}, not {ours}")
                continue
            for name, value in layer.params.items():
                shared = isinstance(value, np.ndarray)
                if shared and arrays_for.setdefault(id(value), params[name]) is not params[name]:
                    found.append(f"its {_in_code(place)} does not share {name} with another layer")
        return found

    def fill(self, model: Model) -> None:
        """Put everything into the model. All that can fail comes first."""
        if differences := self.differences_from(model):
            raise ValueError(differences[0])
        places, holders = _places(model.layers), _holders(model)
        training = Unpacker(places, self.arrays).unpack(self.description["training"])
        targets, batches = Targets(**training["targets"]), Batches(self.description["seed"])
        vars(batches).update(training["batches"])
        history = {name: values.tolist() for name, values in training["history"].items()}
        streams = [(holders[place], found) for place, found in training["streams"].items()]
        if training["optimizer"]:
            model.optimizer = optimizer_from(training["optimizer"], model.optimizer)
        for place, layer in places.items():
            layer.params.update(self._numbers(place, "params"))
            layer.state = self._numbers(place, "state")
        for holder, found in streams:
            vars(holder).update(found)
        if training["standardize"] is not None:
            model.loss.standardize = training["standardize"]
        model.seed, model.history, model.batches = self.description["seed"], history, batches
        model.targets, model.columns = targets, training["columns"]
        model.sample_shape = training["sample_shape"] or type(model).sample_shape

    def _numbers(self, place: str, which: str) -> dict[str, np.ndarray]:
        entry = self.entries[place]
        shared = entry.get("shared", {})
        return {name: self.arrays[shared.get(name, f"{place}.{name}")] for name in entry[which]}

    def _new_layers(self, prefix: str, rng: np.random.Generator) -> list[Layer]:
        layers: list[Layer] = []
        while (place := f"{prefix}{len(layers)}") in self.entries:
            if self.entries[place]["kind"] == "Residual":
                layers.append(Residual(self._new_layers(f"{place}.", rng)))
            elif self.entries[place]["kind"] == "ProjectedResidual":
                paths = (self._new_layers(f"{place}.{path}", rng) for path in ("", "shortcut."))
                layers.append(ProjectedResidual(*paths))
            else:
                inside = [at for at in self.entries if f"{at}.".startswith(f"{place}.")]
                count = sum(a.size for at in inside for a in self._numbers(at, "params").values())
                layers.append(new_layer(self.entries[place], count, rng))
        return layers


def _read(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    try:
        whole = archive.read(name)  # np.load would trust the header before it met the checksum
    except zipfile.BadZipFile:
        raise ValueError(f"{name} fails its checksum") from None
    return np.lib.format.read_array(io.BytesIO(whole), allow_pickle=False)


def _places(layers: list[Layer]) -> dict[str, Layer]:
    """Each layer under a short name: "2.0" is ``layers[2].layers[0]``."""
    return {re.sub(r"\blayers\[(\d+)\]", r"\1", path): layer for path, layer in walk(layers)}


def _in_code(place: str) -> str:
    return ".".join(f"layers[{part}]" if part.isdigit() else part for part in place.split("."))


def _holders(model: Model) -> dict[str, object]:
    """Whatever may draw random numbers."""
    return {**_places(model.layers), "loss": model.loss}


def _entry(place: str, layer: Layer, arrays: dict[str, np.ndarray]) -> dict:
    ours = is_ours(layer, LAYERS)
    if both := layer.params.keys() & layer.state.keys():
        raise ValueError(f"{layer} has {both.pop()!r} in both params and state")
    for name, value in (layer.params | layer.state).items():
        arrays[f"{place}.{name}"] = (as_floats if ours else as_numbers)(value, f"{layer}: {name}")
    return {
        "kind": type(layer).__name__,
        "settings": [*layer.settings] if ours else None,
        "params": [*layer.params],
        "state": [*layer.state],
    }


def _named(entry: dict) -> str:
    if entry["settings"] is None:
        return f"your own {entry['kind']}"
    return f"{entry['kind']}({', '.join(f'{setting:.12g}' for setting in entry['settings'])})"


def _from_version_1(old: dict, arrays: dict[str, np.ndarray]) -> dict:
    """Version 1 nested a block's layers, and kept nothing of training but the losses."""

    def flattened(items: list[dict], prefix: str) -> Iterator[tuple[str, dict]]:
        for position, entry in enumerate(items):
            place = f"{prefix}{position}"
            names = [name.rpartition(".") for name in arrays]
            params = [name for at, _, name in names if at == place and name not in entry["state"]]
            yield place, entry | {"params": params}
            yield from flattened(entry.get("layers", []), f"{place}.")

    history = {"loss": arrays["history"]}
    if "validation_loss" in arrays:
        history["validation_loss"] = arrays["validation_loss"]
    training = {"history": history, "targets": {}, "batches": {}, "streams": {}, "columns": ()}
    training |= dict.fromkeys(["standardize", "sample_shape", "optimizer"])  # type: ignore[arg-type]
    return old | {
        "format": 2,
        "own_classes": [],
        "layers": dict(flattened(old["layers"], "")),
        "training": Packer({}, arrays).pack(training),
    }
