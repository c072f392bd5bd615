"""Put a page's code cells in it as data, for book/live/cells.js, and fetch the editor."""

import ast
import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import codemirror
import live
from nbformat import NotebookNode
from run_ahead import cell_seconds, read
from sphinx.application import Sphinx

from dlzero.widgets.cells.foresee import cannot_run
from dlzero.widgets.cells.needs import needs


def code_cells(path: Path) -> list[NotebookNode]:
    """The cells that the browser may run: all but the guards."""
    cells = read(path).cells
    if path.suffix == ".ipynb":
        cells = [c for c in cells if not is_removed(c)]
    else:  # here a removed cell may also be the page's set-up, and cells have no lasting ids
        cells = [c for c in cells if not (is_removed(c) and c.source.startswith("assert"))]
        for cell in cells:
            cell.id = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
    return [cell for cell in cells if cell.cell_type == "code"]


def is_removed(cell: NotebookNode) -> bool:
    return "remove-cell" in cell.metadata.get("tags", [])


def variables(sources: list[str]) -> list[str]:
    """The names that these cells assign or define."""
    names = set()
    for source in sources:
        with suppress(SyntaxError):  # a line for IPython
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    names.add(node.id)
                elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                    names.add(node.name)
    return sorted(names)


def add_to_page(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    if doctree is None or '<div class="cell_input' not in context["body"]:
        return
    path, site = Path(app.env.doc2path(name)), Path(app.outdir)
    cells = code_cells(path)
    sources = [cell.source for cell in cells]
    seconds: dict[str, float] = {}
    if path.suffix == ".ipynb":
        with suppress(KeyError):  # the chapter failed, which MyST-NB reports
            seconds = cell_seconds(app, name)
    data = {
        "chapter": path.stem,
        "editor": f"../{codemirror.install(site.parent / 'downloads', site / live.LIVE)}",
        "variables": variables(sources),
        "cells": [
            {
                "id": cell.id,
                "source": cell.source,
                "needs": sorted(needed),
                "seconds": seconds.get(cell.id),
                "cannotRun": why,
                "inPage": not is_removed(cell),
            }
            for cell, needed, why in zip(cells, needs(sources), cannot_run(sources), strict=True)
        ],
    }
    text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    app.add_js_file(None, body=text, type="application/json", id="cells-data")
    folder = live.write_runtime(Path(app.srcdir), site)
    app.add_js_file(f"live/{folder}/site.js", loading_method="defer")
    app.add_css_file(f"live/{folder}/cells.css")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", add_to_page)
    return {"parallel_read_safe": True}
