"""Time what a reader of the site waits for, in Chromium: a page, Python's start, and training.

Build the site with python run.py book --no-serve. Then: python -m benchmarks.waits [SITE]
"""

import contextlib
import io
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page
from threadpoolctl import threadpool_limits

from benchmarks.explorers import TIME_MOVES
from book.cell_check import SITE, Worker, served
from book.extensions.runtime import PYODIDE, WHEEL
from book.printing import browser as chromium

DOWNLOADS = SITE.parent / "downloads"
LIGHT, HEAVY = "notebooks/00_first_look.html", "notebooks/07_backpropagation.html"

LOADED = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  const [text] = performance.getEntriesByName("first-contentful-paint");
  const bytes = performance.getEntries().reduce((sum, file) => sum + (file.transferSize ?? 0), 0);
  const formulas = document.querySelectorAll("mjx-container").length;
  const [megabytes, seconds] = [bytes / 1e6, text.startTime / 1000];
  return `${megabytes.toFixed(1)} MB, ${formulas} formulas, text after ${seconds.toFixed(2)} s`;
}"""

BARE = """async ([folder, wheel]) => {
  const numpy = fetch(wheel).then((file) => file.arrayBuffer());
  const pyodide = await (await import(`./${folder}/pyodide.mjs`)).loadPyodide();
  pyodide.unpackArchive(await numpy, "wheel");
  pyodide.runPython("import numpy");
}"""

STEPS = """
import time, numpy as np, dlzero as dl
rng = np.random.default_rng(0)
images = rng.random((100, 1, 28, 28), np.float32), np.arange(100) % 10
ids = rng.integers(10, size=(8, 65))
for net, (x, y), batch in [
    (dl.TwoLayerNet(), images, 100),
    (dl.SimpleConvNet(), images, 100),
    (dl.DeepConvNet(), images, 32),
    (dl.GPT(dl.CharacterTokenizer("0123456789")), (ids[:, :-1], ids[:, 1:]), 8),
]:
    ends = []
    note = lambda *_: ends.append(time.perf_counter())
    net.fit(x[:batch], y[:batch], iterations=4, batch_size=batch, callback=note, progress=False)
    print(f"{type(net).__name__} {1000 * min(np.diff(ends)):.0f} ms", end="; ")
"""


@contextlib.contextmanager
def timed(what: str) -> Iterator[None]:
    """By the clock, and by the processor time of all the browser's processes."""

    def used() -> dict[int, float]:
        family = psutil.Process().children(recursive=True)
        times = {child.pid: child.as_dict(["cpu_times"])["cpu_times"] for child in family}
        return {pid: spent.user + spent.system for pid, spent in times.items()}

    before, start = used(), time.perf_counter()
    yield
    clock = time.perf_counter() - start
    processor = sum(spent - before.get(pid, 0) for pid, spent in used().items())
    print(f"{what:44}{clock:6.2f} s, processor {processor:5.2f} s", flush=True)


def load(page: Page, url: str, name: str) -> None:
    with timed(name):
        page.goto(url + name)
        facts = page.evaluate(LOADED)
    print("   ", facts)


def read(browser: Browser, url: str) -> None:
    """One reader, whose cache is empty for the first page."""
    with browser.new_page() as page:
        for name in (LIGHT, HEAVY):
            load(page, url, name)
            figure = page.locator("[data-kind=explorer]").last
            figure.locator(".dl-reset:enabled").scroll_into_view_if_needed()
            with timed("    first move"):
                figure.evaluate(TIME_MOVES, 1)
        box = page.locator(".dl-exercise:has(input)").first
        box.scroll_into_view_if_needed()
        with timed("    first verdict"):
            box.locator("input").fill("1")
            box.locator("[name=check]").click()
            box.and_(page.locator("[data-state=right], [data-state=wrong]")).wait_for()


def main() -> None:
    site = Path(sys.argv[1]) if sys.argv[1:] else SITE
    if not (site / HEAVY).exists():
        raise SystemExit("There is no site to time. Build it: python run.py book --no-serve")
    with served(site) as url, chromium.launch() as browser:
        read(browser, url)
        with served(DOWNLOADS) as downloads, browser.new_page() as page:
            page.goto(downloads)
            with timed("Pyodide and NumPy as they are published"):
                page.evaluate(BARE, [f"pyodide-{PYODIDE}", WHEEL])
        with browser.new_page() as page:
            print("A step in the browser:", Worker(page, site, url).run(STEPS)["stdout"])
    with threadpool_limits(1), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(STEPS, {})
    print("Natively, on one core:", printed.getvalue())


if __name__ == "__main__":
    main()
