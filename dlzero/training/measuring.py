"""Set the statistics that layers such as Standardize and BatchNorm keep, from the training rows."""

import math
from collections.abc import Iterable

import numpy as np

from dlzero.batches import in_batches, rows_at_once, some_rows
from dlzero.layers.moments import MeasuredLayer, Moments
from dlzero.layers.tree import walk
from dlzero.model import Model
from dlzero.threads import borrowed

BATCH = 1000
CHEAP = 2**21  # this many numbers can be measured after even the shortest fit


def measure_once(model: Model, x: np.ndarray) -> None:
    """Show each new Standardize layer all the training rows, not just the first batch."""
    for position, block in enumerate(model.layers):
        for _, layer in walk([block]):
            if isinstance(layer, MeasuredLayer) and layer.measured_once and not layer.state:
                measure_afresh(model, x, len(x), stop=position + 1)
                _measure(model, [layer], in_batches(x, rows_at_once(x, BATCH)), stop=position + 1)


def measure_afresh(model: Model, x: np.ndarray, rows_seen: int, stop: int | None = None) -> None:
    """Running averages lag behind the weights, so measure again before the model is judged.

    Every row counts, since a sample can miss a rare feature. Only a short fit on large data takes
    a sample, of as many rows as it trained on, so that measuring never outlasts training.
    """
    layers = [
        layer
        for _, layer in walk(model.layers[:stop])
        if isinstance(layer, MeasuredLayer) and not layer.measured_once
    ]
    if layers:
        rows = some_rows(len(x), max(rows_seen, BATCH, CHEAP // x[0].size))
        # An image gives each channel many values, so a few images are as steady as many rows.
        size = rows_at_once(x) if x.ndim == 4 else rows_at_once(x, BATCH)
        parts = np.array_split(rows, math.ceil(len(rows) / size))
        _measure(model, layers, (x[part] for part in parts), stop)


def _measure(
    model: Model, layers: list[MeasuredLayer], batches: Iterable[np.ndarray], stop: int | None
) -> None:
    tallies = {layer: Moments() for layer in layers}
    try:
        for layer, moments in tallies.items():
            layer.moments = moments
        with np.errstate(all="ignore"), borrowed():
            for batch in batches:
                model.forward(batch) if stop is None else model.forward(batch, stop=stop)
    finally:
        for layer in layers:
            layer.moments = None
    for layer, moments in tallies.items():
        if moments.count:  # a block may have passed it by
            layer.adopt(moments)
