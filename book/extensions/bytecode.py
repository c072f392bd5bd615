"""Compile the modules that the browser's Python imports at every start, which halves the wait.

Bytecode suits one version of Python, so Pyodide itself makes it, under Node.js.
"""

import hashlib
import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import runtime
from sphinx.util import logging

Files = dict[str, bytes]  # by their paths in an archive

SCRIPT = """
import importlib.util, io, marshal, os, sys, zipfile
import numpy.ma, numpy.random
import dlzero.formulas, dlzero.widgets.bridge, dlzero.widgets.judging.judge
import dlzero.widgets.cells.data, dlzero.widgets.cells.worker

HEADER = importlib.util.MAGIC_NUMBER + bytes([3, 0, 0, 0])  # checked by hash: PEP 552
out = io.BytesIO()
with zipfile.ZipFile(out, "w") as archive:
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    for path, loader in {spec.origin: spec.loader for spec in specs if spec}.items():
        if str(path).endswith(".py"):
            source = loader.get_data(path)
            code = marshal.dumps(compile(source, path, "exec"))
            name = path.split(".zip/")[-1].removeprefix(f"{os.getcwd()}/")
            archive.writestr(name, HEADER + importlib.util.source_hash(source) + code)
out.getvalue()
"""


def unzipped(archive: Path) -> Files:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, contents in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), contents, method)
    return out.getvalue()


def compiled(pyodide: Path, packages: Files, cache: Path) -> Files:
    """Bytecode by its source's path, for the standard library and these packages."""
    wheel = zipped(packages, zipfile.ZIP_STORED)
    digest = hashlib.sha256(f"{runtime.PYODIDE}{SCRIPT}".encode() + wheel).hexdigest()[:12]
    kept = cache / f"bytecode-{digest}.zip"
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            script, out, archive = (Path(folder, name) for name in ("script", "out", "packages"))
            script.write_text(SCRIPT, "utf-8")
            archive.write_bytes(wheel)
            node: list[str | Path] = [runtime.program("node"), Path(__file__).with_suffix(".mjs")]
            try:
                command = [*node, pyodide, script, out, archive]
                subprocess.run(command, check=True, capture_output=True, timeout=300)
            except (OSError, subprocess.SubprocessError):
                logging.getLogger(__name__).info(
                    "Node.js could not run Pyodide, and may be too old."
                    " The site will work, but its Python will start more slowly."
                )
                return {}
            for old in cache.glob("bytecode-*.zip"):
                old.unlink()
            out.replace(kept)
    return unzipped(kept)


def beside(sources: Files, bytecode: Files) -> Files:
    """A package's sources, which tracebacks show, and their bytecode in __pycache__."""
    files = dict(sources)
    for name in sources.keys() & bytecode.keys():
        path = Path(name)
        cached = path.parent / "__pycache__" / f"{path.stem}.cpython-{runtime.PYTHON}.pyc"
        files[cached.as_posix()] = bytecode[name]
    return files


def in_place(sources: Files, bytecode: Files) -> Files:
    """For the standard library, which Python imports straight from its archive."""
    return dict(
        (f"{name}c", bytecode[name]) if name in bytecode else (name, source)
        for name, source in sources.items()
    )
