"""Cells in the site's worker. `python -m book.cell_check` compares the other chapters too."""

import ast
import zlib
from pathlib import Path

import pytest

import dlzero
from book.cell_check import Cell, Worker, built_cells, chapters, check
from dlzero.widgets.cells import names


@pytest.fixture
def worker(page, site, site_url):
    return Worker(page, site, site_url)


@pytest.fixture(scope="module")
def shared(browser, site, site_url):
    with browser.new_page() as page:
        yield Worker(page, site, site_url)


@pytest.mark.parametrize("chapter", [*range(1, 10), 12, 19])
def test_a_chapter_prints_what_the_build_printed(worker, site, chapter):
    report = check(worker, built_cells(chapters(site)[chapter]))
    assert not report.faults, "\n\n".join(report.faults)
    assert not report.skipped


def test_a_count_of_billions_survives_the_32_bits_of_an_integer(worker, site):
    cells = built_cells(chapters(site)[17])
    costs = next(cell for cell in cells if cell.source.startswith("def cost("))
    worker.run("import numpy as np")
    assert not check(worker, [costs]).faults


def test_another_output_and_an_error_are_faults(shared):
    cells = [Cell("print(0.25)", "0.25\n"), Cell("print(0.25)", "0.35\n"), Cell("1 / 0", "")]
    cells += [Cell("print(1)", "2", guard="assert True"), Cell("print(1)", "2", guard="assert 0")]
    assert [fault[:6] for fault in check(shared, cells).faults] == ["cell 2", "cell 3", "cell 5"]


def test_every_import_of_every_chapter_works(shared, site):
    cells = [cell for notebook in chapters(site).values() for cell in built_cells(notebook)]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    imports = {ast.unparse(node) for node in nodes if isinstance(node, names.IMPORTS)}
    result = shared.run("\n".join(sorted(imports)), original="edited, so only known gaps may pass")
    assert result["outcome"] == "ran", result["traceback"]


def test_the_start_compiles_no_source(worker):
    source = """
import importlib, sys
names = ["dlzero.formulas", "dlzero.widgets.judging.judge", "lark", "numpy", "inspect"]
specs = [importlib.import_module(name).__spec__ for name in names]
compiled = []
sys.addaudithook(lambda event, what: event == "compile" and compiled.append(str(what[1])))
codes = [spec.loader.get_code(spec.name) for spec in specs]
all(codes), sys.dont_write_bytecode, [name for name in compiled if name.endswith(".py")]"""
    assert worker.run(source)["value"] == "(True, True, [])"


def test_every_data_file_arrives_whole(shared):
    package = Path(dlzero.__file__).parent
    code = {".py", ".pyc"}
    files = [path for name in ("datasets", "experiments") for path in (package / name).rglob("*.*")]
    shared.run("import dlzero, pathlib, zlib\npackage = pathlib.Path(dlzero.__file__).parent")
    for path in (path for path in files if path.suffix not in code):
        source = f"zlib.crc32((package / {path.relative_to(package).as_posix()!r}).read_bytes())"
        assert shared.run(source)["value"] == str(zlib.crc32(path.read_bytes())), path


def test_printing_comes_line_by_line_and_a_flood_is_cut(shared):
    heard = shared.run("import sys; print(1); print(2, file=sys.stderr); print(3, end='')")["heard"]
    printed = [(part["stream"], part["text"]) for part in heard if "stream" in part]
    assert printed == [("stdout", "1\n"), ("stderr", "2\n"), ("stdout", "3")]
    flood = shared.run("for n in range(30_000): print(n)")
    assert flood["stdout"].endswith("(the rest is left out)\n")
    assert len(flood["heard"]) < 2000


@pytest.mark.parametrize(
    "source",
    [
        "def f(): f()\nf()",
        "def f(x): sorted([x], key=f)\nf(1)",
        "class A:\n def __repr__(self): return repr(self)\nA()",
        "import numpy as np\nclass A:\n def __array_ufunc__(self, f, _, *x): f(*x)\nnp.exp(A())",
    ],
)
def test_endless_recursion_is_an_error(shared, source):
    assert "RecursionError" in shared.run(source)["traceback"]


@pytest.mark.parametrize("link", ["[x]", "(x,)", "{1: x}", "Link(x)", "Row([x])"])
def test_a_long_chain_is_freed_to_its_end(shared, link):
    source = f"""import weakref
class Row(list): pass
class Link:
    def __init__(self, x): self.x = x
x = Link(0)
end = weakref.ref(x)
for _ in range(50_000): x = {link}
del x
end() is None"""
    assert shared.run(source)["value"] == "True"


def test_data_is_fetched_when_it_is_read_and_again_after_a_failure(worker, page):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    worker.run("import dlzero as dl\ndl.datasets.iris()")
    assert not any("/data/" in url for url in asked)

    page.context.route("**/data/*", lambda route: route.fulfill(status=404))
    assert "MNIST did not arrive" in worker.run("dl.datasets.mnist()")["traceback"]
    page.context.unroute("**/data/*")
    result = worker.run("len(dl.datasets.mnist()[1].y)")
    assert result["value"] == "10000"
    statuses = [part["status"] for part in result["heard"]]
    assert len({text for text in statuses if text.startswith("Fetching MNIST… ")}) > 10
    assert statuses[-1] == ""
    assert {"mnist"} == {url.split("/")[-1].split("-")[0] for url in asked if "/data/" in url}


@pytest.mark.parametrize(
    "source",
    [
        "import torch\ntorch.ones(1)",
        "from PIL import Image\nImage.new",
        "import dlzero as dl\ndl.datasets.read_images(dl.datasets.PICTURES / 'drawings', size=8)",
        "from urllib.request import urlopen\nurlopen('{site_url}')",
    ],
)
def test_what_the_browser_lacks_skips_the_cell(shared, site_url, source):
    assert shared.run(source.format(site_url=site_url))["outcome"] == "skipped"
