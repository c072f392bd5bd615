"""The parts of dlzero: what each may import, and which go to the browser.

live.py packs the browser's files by this table, and tests/test_architecture.py enforces it.
"""

from typing import NamedTuple

CORE = "the core"  # the loose files, and these folders:
CORE_FOLDERS = {"layers", "training", "storage"}
ANY = "*"


class Part(NamedTuple):
    browser: bool
    parts: str = ""  # it may import these parts, which stand above it, and all that they may
    libraries: str = ""  # besides NumPy and Python's own
    lazy: str = ""  # libraries that only a function may import, so the browser can do without


# A part is a folder or a file, less any part inside it.
PARTS = {
    "datasets": Part(True, lazy="chardet openpyxl PIL"),
    CORE: Part(True, lazy="regex sklearn threadpoolctl tqdm"),
    "pretrained": Part(True, "datasets", lazy="huggingface_hub safetensors PIL"),
    "__init__": Part(True, "pretrained"),  # what `import dlzero as dl` gives
    "formulas": Part(True, libraries="lark"),
    "explorers.palette": Part(True),  # readers' notebooks import it from there
    "widgets": Part(True, "__init__ formulas explorers.palette", "drawsvg latex2mathml"),
    "explorers": Part(True, "widgets"),
    "exercises": Part(True, "explorers"),
    "experiments": Part(True, "explorers", lazy="sklearn"),
    "widgets.cells": Part(True, lazy="IPython"),
    "widgets.plotting": Part(False, "widgets", "matplotlib"),
    "widgets.jupyter": Part(False, "widgets", "anywidget IPython traitlets"),
    "figures": Part(
        False, "exercises experiments widgets.plotting widgets.jupyter", "cycler matplotlib"
    ),
    "questions": Part(False, "__init__"),
    "course": Part(False, "questions formulas", ANY),
    "commands": Part(False, "course experiments", ANY),
    "__main__": Part(False, "commands"),
}


def part_of(module: str) -> str:
    """The part that holds a module, such as "dlzero.widgets.bridge" or "dlzero" itself."""
    names = module.split(".")[1:] or ["__init__"]
    for depth in range(len(names), 0, -1):
        if (part := ".".join(names[:depth])) in PARTS:
            return part
    if len(names) > 1 and names[0] not in CORE_FOLDERS:
        raise LookupError(f"{module} belongs to no part: add its folder to {__file__}")
    return CORE


def reach(part: str) -> set[str]:
    """The parts that this one may import. All may import the core."""
    return {part, CORE}.union(*map(reach, PARTS[part].parts.split()))
