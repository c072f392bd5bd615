"""Run chapters' cells in the built site's worker, and compare what they print with the build's.

    python -m book.cell_check [CHAPTER ...]

With no numbers it runs every chapter. The tests run some of them.
"""

import argparse
import ast
import difflib
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import nbformat
from jupyter_cache import get_cache
from playwright.sync_api import Page

from book.printing import browser as chromium
from dlzero.widgets.cells import names

SITE = Path(__file__).parents[1] / "_build" / "html"

NUMBER = re.compile(r"([-+]?\d[\d,]*\d(?:\.\d*)?(?:e[-+]?\d+)?|[-+]?\d(?:\.\d*)?(?:e[-+]?\d+)?)")
ROUNDING = Decimal("1e-7")  # the error of a gradient check is below this, and is only rounding
CLOCKS = {"timeit", "repeat", "perf_counter", "time", "monotonic"}
# Where training is unstable, a last digit grows into a first one. For these cells, by chapter and
# id, the numbers may differ, and the guard below the cell must hold in the browser instead.
UNSTABLE = {("06", "bed91d84"), ("08", "53e48e88")}

START = """(address) => {
  const worker = new Worker(address, { type: "module" });
  window.ask = (message) => new Promise((resolve, reject) => {
    const heard = (window.heard = []);
    worker.onerror = () => reject(new Error("The worker's script did not load."));
    worker.onmessage = ({ data }) => {
      if (data.failure) reject(new Error(data.failure));
      else if (data.reply) resolve({ ...JSON.parse(data.reply), heard });
      else heard.push(data);
    };
    worker.postMessage({ id: 1, ...message });
  });
}"""


class Worker:
    """The site's worker, in a tab that shows nothing else."""

    def __init__(self, page: Page, site: Path, url: str) -> None:
        (script,) = site.glob("_static/live/*/worker.js")
        self.page, self.count = page, 0
        page.goto(f"{url}_static/live/")
        page.evaluate(START, url + script.relative_to(site).as_posix())

    def ask(self, **message: Any) -> dict[str, Any]:
        return self.page.evaluate("(message) => ask(message)", message)

    def run(self, source: str, original: str | None = None) -> dict[str, Any]:
        """The cell's result, with its `stdout`, its `stderr`, and all that was `heard` of it."""
        self.count += 1
        cell = {"source": source, "original": original or source, "name": f"cell {self.count}"}
        reply = self.ask(cell=cell)
        assert "result" in reply, reply["error"]
        printed = {
            stream: "".join(part["text"] for part in reply["heard"] if part.get("stream") == stream)
            for stream in ("stdout", "stderr")
        }
        return reply["result"] | printed | {"heard": reply["heard"]}


@dataclass
class Cell:
    source: str
    printed: str  # in the build, with its value
    guard: str | None = None  # of an unstable cell


def chapters(site: Path) -> dict[int, Path]:
    """The chapters that the site was built from, by number."""
    paths = sorted(site.parents[1].glob("notebooks/*.ipynb"))
    return {int(path.name[:2]): path for path in paths}


def as_built(chapter: Path) -> nbformat.NotebookNode:
    """The chapter with its outputs, from the build's cache."""
    [cache] = chapter.parents[1].glob("_build/.jupyter_cache/*")
    return get_cache(cache).merge_match_into_notebook(nbformat.read(chapter, 4))[1]


def in_the_page(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """Its code cells, but for the guards."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in code if "remove-cell" not in cell.metadata.get("tags", [])]


def built_cells(notebook: Path) -> list[Cell]:
    cells, built = [], as_built(notebook)
    for cell in in_the_page(built):
        printed = [out.text for out in cell.outputs if out.get("name") == "stdout"]
        values = [out.data for out in cell.outputs if out.output_type == "execute_result"]
        printed += [data["text/plain"] for data in values if list(data) == ["text/plain"]]
        cells.append(Cell(cell.source, "".join(printed)))
        if (notebook.name[:2], cell.id) in UNSTABLE:
            guard = built.cells[built.cells.index(cell) + 1]
            assert "remove-cell" in guard.metadata.tags, f"{cell.id} needs a guard below it"
            cells[-1].guard = guard.source
    return cells


def same_number(first: str, second: str) -> bool:
    """A whole number must be the same. A decimal may be off in its last digit."""
    a, b = (Decimal(text.replace(",", "")) for text in (first, second))
    if not re.search("[.e]", first + second):
        return a == b
    last_digit = Decimal(10) ** min(int(number.as_tuple().exponent) for number in (a, b))
    return abs(a - b) <= max(last_digit * (last_digit != 1), ROUNDING, abs(a) / 10**12)


def agree(built: str, printed: str, any_numbers: bool = False) -> bool:
    """Whether the words are the same, and the numbers too."""
    first, second = NUMBER.split(built), NUMBER.split(printed)
    words = [["".join(part.split()) for part in parts[::2]] for parts in (first, second)]
    return words[0] == words[1] and (
        any_numbers or all(map(same_number, first[1::2], second[1::2]))
    )


def timed(sources: list[str]) -> list[bool]:
    """Which cells read a clock, or call a function that does."""
    clocks, found = set(CLOCKS), []
    for source in sources:
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.FunctionDef) and names.read(statement) & clocks:
                clocks.add(statement.name)
        found.append(bool(names.read(ast.parse(source)) & clocks))
    return found


@dataclass
class Report:
    faults: list[str]
    skipped: int
    seconds: list[float]  # of each cell


def check(worker: Worker, cells: list[Cell]) -> Report:
    report = Report([], 0, [])
    is_timed = timed([cell.source for cell in cells])
    for n, cell in enumerate(cells):
        result = worker.run(cell.source)
        report.seconds.append(result["seconds"])
        printed = result["stdout"] + (result["value"] or "")
        title = f"cell {n + 1}, {cell.source.splitlines()[0]}"
        if result["outcome"] == "skipped":
            report.skipped += 1
        elif result["outcome"] == "error":
            report.faults.append(f"{title}\n{result['traceback']}")
        elif not agree(cell.printed, printed, is_timed[n] or bool(cell.guard)):
            lines = cell.printed.splitlines(), printed.splitlines()
            changes = difflib.unified_diff(*lines, "built", "browser", n=0, lineterm="")
            report.faults.append("\n".join([title, *changes]))
        elif cell.guard and (broken := worker.run(cell.guard)["traceback"]):
            report.faults.append(f"{title}\n{broken}")
    return report


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare cells in the browser with the build.")
    parser.add_argument("chapters", nargs="*", type=int, help="their numbers (default: all)")
    parser.add_argument("--site", type=Path, default=SITE, help="the built site's folder")
    options = parser.parse_args()
    built, faults = chapters(options.site), 0
    if not (options.site / "searchindex.js").exists():
        sys.exit("There is no built site. First run: python run.py book --no-serve")
    if unknown := set(options.chapters) - set(built):
        sys.exit(f"The built site has no chapter {min(unknown)}.")
    with served(options.site) as url, chromium.launch() as browser:
        for number in options.chapters or built:
            with browser.new_page() as page:
                cells = built_cells(built[number])
                report = check(Worker(page, options.site, url), cells)
            counts = f"{len(cells)} cells, {report.skipped} skipped, {len(report.faults)} differ"
            times = f"{sum(report.seconds):.0f} s, the slowest {max(report.seconds):.1f} s"
            slowest = report.seconds.index(max(report.seconds))
            title = f"{built[number].stem}: {counts}, {times} (cell {slowest + 1})"
            print(title, *report.faults, sep="\n\n", flush=True)
            faults += len(report.faults)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
