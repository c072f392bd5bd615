"""Make explorers and exercises run on the site, from files under _static/live.

A name there changes with its contents, so a browser's cache never mixes two builds.
"""

import hashlib
import json
import os
import re
import shutil
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import bytecode
import parts
import runtime
import served_data
from sphinx.application import Sphinx

import dlzero

PACKAGE = Path(dlzero.__file__).parent
LIVE = "_static/live"
# These are pure Python, so the browser gets the very files that are pinned and tested.
LIBRARIES = {
    name for part in parts.PARTS.values() if part.browser for name in part.libraries.split()
}
DATA = ["datasets/data/iris.csv", "datasets/data/CREDITS.md"]
UNUSED = re.compile(r"/tests/|\.(pyi|pxd|h|a)$")  # two fifths of NumPy's wheel
PRETTY = "IPython/lib/pretty.py"  # prints a cell's value, and needs no other file of IPython's


def importable_files(package: Path) -> dict[str, bytes]:
    """What the browser can import, by path: its parts of dlzero, DATA and LIBRARIES."""
    files = {}
    for path in [*package.rglob("*.py"), *(package / name for name in DATA)]:
        name = path.relative_to(package.parent)
        if parts.PARTS[parts.part_of(".".join(name.with_suffix("").parts))].browser:
            files[name.as_posix()] = path.read_bytes()
    for library in LIBRARIES:
        for file in distribution(library).files or []:
            if file.suffix != ".pyc" and ".." not in file.parts:
                files[file.as_posix()] = file.read_binary()
    return files | {PRETTY: Path(str(distribution("IPython").locate_file(PRETTY))).read_bytes()}


def assets(app: Sphinx) -> Path:
    """Where cells put their figures' data: with the cached outputs, which name it."""
    return Path(app.config.nb_execution_cache_path, "assets")


def announce(app: Sphinx) -> None:
    os.environ["DLZERO_SITE_ASSETS"] = str(assets(app))  # read by widgets/jupyter/component.py
    os.environ["TQDM_DISABLE"] = "1"  # a page has no use for the bar of a long fit


def short_digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:12]


def write_python(downloads: Path, folder: Path) -> tuple[str, str, dict[str, bytes]]:
    """Put Pyodide in the folder. Give the names of its library and its NumPy, and our files."""
    pyodide, wheel = runtime.fetch(downloads)
    folder.mkdir(parents=True, exist_ok=True)
    for name in runtime.SERVED:
        shutil.copy(pyodide / name, folder)

    def write(stem: str, files: dict[str, bytes]) -> str:
        archive = bytecode.zipped(files)
        name = f"{stem}-{short_digest(archive)}.zip"
        (folder / name).write_bytes(archive)
        return name

    stdlib, ours = bytecode.unzipped(pyodide / runtime.STDLIB), importable_files(PACKAGE)
    numpy = {name: x for name, x in bytecode.unzipped(wheel).items() if not UNUSED.search(name)}
    compiled = bytecode.compiled(pyodide / "pyodide.mjs", numpy | ours, downloads)
    return (
        write("stdlib", bytecode.in_place(stdlib, compiled)),
        write("numpy", bytecode.beside(numpy, compiled)),
        bytecode.beside(ours, compiled),
    )


@cache
def write_runtime(root: Path, site: Path) -> str:
    """Write all that widgets run on, and give the name of the folder that holds site.js."""
    python = f"pyodide-{runtime.PYODIDE}-numpy-{runtime.NUMPY}"
    stdlib, numpy, importable = write_python(site.parent / "downloads", site / LIVE / python)

    paths = [*root.glob("book/live/*"), *PACKAGE.glob("widgets/static/*")]
    static = {path.name: path.read_bytes() for path in paths}
    data = served_data.write(served_data.find(PACKAGE, DATA), site / LIVE / "data")
    everything = repr([python, stdlib, numpy, data, sorted((importable | static).items())])
    folder = site / LIVE / short_digest(everything.encode())
    folder.mkdir(exist_ok=True)
    for name, contents in static.items():
        (folder / name).write_bytes(contents)
    (folder / "dlzero.zip").write_bytes(bytecode.zipped(importable))

    archives = [f"../{python}/{numpy}", "dlzero.zip"]
    fetched = [*archives, *(f"../{python}/{name}" for name in [stdlib, *runtime.FETCHED])]
    size = sum((folder / path).stat().st_size for path in fetched)
    manifest = {"pyodide": f"../{python}/pyodide.mjs", "archives": archives, "bytes": size}
    manifest |= {"stdlib": f"../{python}/{stdlib}", "data": data}
    (folder / "runtime.js").write_text(f"export default {json.dumps(manifest)};", "utf-8")
    return folder.name


def add_to_page(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    body = context.get("body", "")
    if kinds := set(re.findall(r'<div class="dl-widget" data-kind="(\w+)"', body)):
        folder = write_runtime(Path(app.srcdir), Path(app.outdir))
        app.add_js_file(f"live/{folder}/site.js", loading_method="defer")
        for sheet in ["widget", *sorted(kinds)]:
            app.add_css_file(f"live/{folder}/{sheet}.css")
        for asset in re.findall(r' data-asset="(\w+\.npz)">', body):
            shutil.copy(assets(app) / asset, Path(app.outdir, LIVE))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", announce)
    app.connect("html-page-context", add_to_page)
    return {"parallel_read_safe": True}
