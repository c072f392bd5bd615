"""Run the chapters side by side into the cache. Meanwhile Sphinx reads those that have run.

A chapter that fails is left out of the cache. MyST-NB then runs it again and reports the error.
"""

import os
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import nbformat
import zmq
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn, JupyterCacheAbstract
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from traitlets.config import Config

MOST_AT_ONCE = 4  # a chapter may need a gigabyte
LONGEST_SILENCE = 10  # seconds
WIDTH = 79  # of a message, which has to cover Sphinx's own line of progress
# Without encryption, every kernel prints a warning.
KERNEL = Config(KernelManager={"transport_encryption": "auto" if zmq.has("curve") else "disabled"})

logger = logging.getLogger(__name__)


def execute(notebook: NotebookNode, timeout: int) -> list[float]:
    """Run the notebook in an empty folder, filling in its outputs. Gives each code cell's time."""
    marks: list[float] = []

    def mark(cell: NotebookNode, cell_index: int) -> None:
        if cell.cell_type == "code":
            marks.append(time.perf_counter())

    client = NotebookClient(
        notebook, config=KERNEL, timeout=timeout, record_timing=False, on_cell_start=mark
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client.on_notebook_complete = lambda notebook: marks.append(time.perf_counter())
        client.execute(cwd=folder)
    return [round(end - start, 2) for start, end in zip(marks, marks[1:], strict=False)]


def store(cache: JupyterCacheAbstract, path: Path, run: NotebookNode, seconds: list[float]) -> None:
    times = {"execution_seconds": sum(seconds), "cell_seconds": seconds}
    bundle = CacheBundleIn(run, str(path), data=times)
    cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)


def read(path: Path) -> NotebookNode:
    """A chapter, or a Markdown page that has code cells."""
    if path.suffix == ".md":
        return read_myst_markdown_notebook(path.read_text("utf-8"), path=path)
    return nbformat.read(path, as_version=4)


def is_notebook(path: Path) -> bool:
    return path.suffix == ".ipynb" or is_myst_markdown_notebook(path.read_text("utf-8"))


def cell_seconds(app: Sphinx, docname: str) -> dict[str, float]:
    """How long each code cell of a chapter took in the build, by the cell's id."""
    notebook = read(Path(app.env.doc2path(docname)))
    record = get_cache(app.config.nb_execution_cache_path).match_cache_notebook(notebook)
    ids = [cell.id for cell in notebook.cells if cell.cell_type == "code"]
    return dict(zip(ids, record.data.get("cell_seconds", []), strict=False))


class Runs:
    """The chapters that the cache lacks. Only `wait_for` starts one, so none follows Ctrl-C."""

    def __init__(self, paths: list[Path], cache: JupyterCacheAbstract, timeout: int) -> None:
        self.cache, self.timeout = cache, timeout
        self.at_once = min(MOST_AT_ONCE, os.cpu_count() or 1)
        self.pool = ThreadPoolExecutor(self.at_once)
        self.running: dict[Future[list[float]], Path] = {}
        self.left: dict[Path, NotebookNode] = {}
        for path in paths:
            notebook = read(path)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                self.left[path] = notebook
        self.total, self.began = len(self.left), time.monotonic()

    def wait_for(self, *paths: Path) -> None:
        """Keep the cores busy, and return once these chapters have run."""
        self.move_on()
        while self.left.keys() & paths:
            wait(self.running, LONGEST_SILENCE, FIRST_COMPLETED)
            if not self.move_on():
                self.tell()

    def move_on(self) -> bool:
        """Store the runs that have ended, and start others. Was there anything to do?"""
        ended = [run for run in self.running if run.done()]
        for run in ended:
            path = self.running.pop(run)
            notebook = self.left.pop(path)
            with suppress(CellExecutionError, CellTimeoutError, DeadKernelError):
                store(self.cache, path, notebook, run.result())
                logger.info(f"Ran {path.stem} in {sum(run.result()):.0f} s".ljust(WIDTH))
        waiting = [path for path in self.left if path not in self.running.values()]
        starting = waiting[: self.at_once - len(self.running)]
        for path in starting:
            self.running[self.pool.submit(execute, self.left[path], self.timeout)] = path
        if starting:
            self.tell()
        return bool(ended)

    def tell(self) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self.began), 60)
        done = f"{self.total - len(self.left)} of {self.total} notebooks done"
        names = ", ".join(path.stem for path in self.running.values())
        logger.info(f"[{minutes}:{seconds:02}] {done}. Running {names}".ljust(WIDTH))


def run_ahead(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    paths = {name: Path(env.doc2path(name)) for name in env.found_docs}
    # The later chapters take longest. Starting with them keeps every core busy to the end.
    chapters = sorted(filter(is_notebook, paths.values()), reverse=True)
    cache = get_cache(app.config.nb_execution_cache_path)
    runs = Runs(chapters, cache, app.config.nb_execution_timeout)
    turn = {path: number for number, path in enumerate(runs.left, start=1)}
    docnames.sort(key=lambda name: turn.get(paths[name], 0))
    app.connect("source-read", lambda app, name, text: runs.wait_for(paths[name]))
    app.connect("env-updated", lambda app, env: runs.wait_for(*chapters))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-before-read-docs", run_ahead)
    return {"parallel_read_safe": False}  # a forked reader would have none of the threads
