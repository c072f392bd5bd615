"""Experiments too long for a notebook. `python -m dlzero.experiments.NAME` runs one again."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from dlzero.parameters import parameters
from dlzero.sequential import Sequential
from dlzero.storage import npz

RESULTS = Path(__file__).with_name("results")


def recorded(name: str) -> Any:
    """What the experiment last found."""
    return json.loads((RESULTS / f"{name}.json").read_text(encoding="utf-8"))


def record(name: str, results: Any) -> None:
    path = RESULTS / f"{name}.json"
    path.write_text(json.dumps(results, allow_nan=False) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


def save_rounded(model: Sequential, path: Path) -> None:
    """Round the model's weights, and save it without its optimizer."""
    for parameter in parameters(model.layers):  # three digits are enough, and pack into far less
        parameter.value = parameter.value.astype(np.float16).astype(np.float32)
    path.write_bytes(npz.encode(model, for_training=False))
