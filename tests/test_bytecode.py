"""The browser's bytecode. tests/browser/test_cell_worker.py checks that its Python uses it."""

import sys

import bytecode
import pytest


@pytest.mark.parametrize("node", ["no-such-program", sys.executable], ids=["missing", "failing"])
def test_without_node_the_sources_are_served_as_they_are(monkeypatch, tmp_path, node):
    monkeypatch.setattr(bytecode.runtime, "program", lambda name: node)
    sources = {"package/module.py": b"x = 1"}
    compiled = bytecode.compiled(tmp_path / "pyodide.mjs", sources, tmp_path)
    assert bytecode.beside(sources, compiled) == bytecode.in_place(sources, compiled) == sources
    assert not list(tmp_path.iterdir())  # so the next build tries again
