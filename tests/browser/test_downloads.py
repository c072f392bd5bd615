"""A chapter, downloaded from the site, on a Jupyter service that has never heard of dlzero."""

import importlib
import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from run import ROOT

CHAPTER, CELL = "04_softmax", "a811976a"
LACKING = "drawsvg"  # all else that the chapter needs, the host borrows from this Python


@pytest.fixture
def downloads(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "book/extensions")
    return importlib.import_module("downloads")


def download(page, site_url, path, button="source"):
    page.goto(f"{site_url}notebooks/{CHAPTER}.html")
    page.get_by_role("button", name="Download this page").press("Enter")
    with page.expect_download() as started:
        page.locator(f".btn-download-{button}{'-button' * (button == 'source')}").click()
    started.value.save_as(path / started.value.suggested_filename)
    return path / started.value.suggested_filename


class Host:
    """A Python without dlzero, whose pip has one wheel to offer and reaches no index."""

    def __init__(self, folder):
        self.home, self.shelf, self.prefix = (folder / name for name in ["home", "shelf", "env"])
        self.home.mkdir(), self.shelf.mkdir()
        venv.create(self.prefix, symlinks=True)
        self.packages = Path(sysconfig.get_path("purelib", vars={"base": self.prefix}))
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if LACKING not in path.name and "dlzero" not in path.name:
                (self.packages / path.name).symlink_to(path)
        library = distribution(LACKING)
        with zipfile.ZipFile(
            self.shelf / f"{LACKING}-{library.version}-py3-none-any.whl", "w"
        ) as wheel:
            for file in library.files:
                if file.suffix != ".pyc":
                    wheel.write(file.locate(), file)

    def run(self, *code):
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PIP_", "PYTHONPATH"))
        }
        pip = {
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(self.shelf),
            "PIP_CONFIG_FILE": os.devnull,
        }
        done = subprocess.run(
            [self.prefix / "bin/python", "-c", "\n".join(code)],
            env=kept | pip | {"HOME": str(self.home), "MPLBACKEND": "agg", "no_proxy": "*"},
            cwd=self.home,
            capture_output=True,
            text=True,
        )
        return done.stdout + done.stderr


@pytest.fixture
def host(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the stand-in for a host is made of symbolic links")
    return Host(tmp_path)


def code_of(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def test_a_download_installs_what_it_needs_and_runs_with_the_readers_edit(page, site_url, host):
    page.goto(f"{site_url}notebooks/{CHAPTER}.html")
    book = nbformat.read(ROOT / f"notebooks/{CHAPTER}.ipynb", as_version=4)
    [source] = (cell.source for cell in book.cells if cell.id == CELL)
    edit = """async (edit) => {
        const script = document.querySelector("script[src*='download.js']").src;
        const { workbook } = await import(new URL("workbook.js", script));
        workbook.editCell(...edit);
    }"""
    page.evaluate(edit, [CHAPTER, CELL, f"{source}\nprint('``` mine', u[0])", source])
    chapter = download(page, site_url, host.home)
    text = chapter.read_text("utf-8")
    assert "your edits from the site, in 1 cell" in text
    assert not any(word in text for word in ["@SITE@", "<!--", "remove-cell"])
    assert f"({site_url}notebooks/05_cross_entropy.html" in text

    before = set(host.packages.iterdir())
    (host.home / "notation.ipynb").write_text("mine")
    first, *rest = code_of(chapter)
    printed = host.run(first, *rest, "print('the end', dl.__file__)")
    assert "``` mine 2.0" in printed and f"the end {host.home}" in printed, printed
    assert {path.name.split("-")[0] for path in set(host.packages.iterdir()) ^ before} == {LACKING}
    assert (host.home / "notation.ipynb").read_text() == "mine"
    assert f"{site_url}notebooks/{CHAPTER}.html#" in (host.home / "glossary.ipynb").read_text(
        "utf-8"
    )

    unreachable = first.replace(site_url, f"{site_url}gone/")
    assert host.run(unreachable, unreachable) == "Ready.\nReady.\n"


def test_out_of_reach_it_asks_for_the_wheel_and_then_finds_it(page, site_url, host):
    first = code_of(download(page, site_url, host.home))[0].replace(site_url, f"{site_url}gone/")
    printed = host.run(first)
    assert "404" in printed and f"Upload it to {host.home}" in printed

    wheel = download(page, site_url, host.home, "wheel")
    assert wheel.name in printed and not any(
        "assignments" in x for x in zipfile.ZipFile(wheel).namelist()
    )
    wheel.rename(wheel.with_name(f"{wheel.stem} (1).whl"))  # as a browser names a second download
    # pip refuses to write here, as in a Python that the system manages.
    refuse = "import os, sys\nif {'pip', '--prefix'} & {*sys.orig_argv} == {'pip'}: os._exit(1)"
    (host.packages / "sitecustomize.py").write_text(refuse)
    before = set(host.packages.glob("*-info"))
    printed = host.run(first, f"import {LACKING}; print({LACKING}.__file__)")
    assert f"Ready.\n{host.home}" in printed and set(host.packages.glob("*-info")) == before


def test_it_upgrades_nothing_of_the_hosts(downloads, host, site, site_url):
    with zipfile.ZipFile(host.shelf / "pushy-1-py3-none-any.whl", "w") as wheel:
        about = "Metadata-Version: 2.1\nName: pushy\nVersion: 1\nRequires-Dist: ipywidgets>=99"
        wheel.writestr("pushy-1.dist-info/METADATA", about)
        wheel.writestr("pushy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
    cell = downloads.FIRST_CELL.read_text("utf-8")
    (host.home / ".dlzero/kept").mkdir(parents=True)

    def ask(need, digest="kept"):
        return host.run(
            cell, f"get_ready({site_url!r}, {downloads.WHEEL!r}, {digest!r}, [{need!r}])"
        )

    assert "this Jupyter has 2." in (printed := ask("numpy>=99")) and "Installing" not in printed
    assert "not the file that this copy was made for" in ask("numpy", digest="another")
    assert "conflicting dependencies" in ask("pushy")  # with the pin; with none, it is "not found"


def test_what_a_chapter_needs_follows_from_its_imports(downloads):
    def names(code):
        return {need.split(">")[0].split("=")[0] for need in downloads.requirements_of(code)}

    assert names("import math, dlzero") == {"numpy", "threadpoolctl", "tqdm"}
    assert {"scikit-learn", "torch"} <= names("import torch\nfrom dlzero.experiments import iris")
    assert "openpyxl" in names("import dlzero as dl\ndl.datasets.read_table('a.xlsx')")
    assert names("try:\n import torch\nexcept ImportError:\n pass") == set()
    with pytest.raises(LookupError, match="imports unheard_of"):
        names("import unheard_of")


def test_colab_buttons_lead_to_the_branch_that_the_workflow_fills(downloads, monkeypatch):
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    assert downloads.colab_address(CHAPTER) is None
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.com")
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/book")
    address = f"github/owner/book/blob/{downloads.COLAB_BRANCH}/{CHAPTER}.ipynb"
    assert downloads.colab_address(CHAPTER) == f"https://colab.research.google.com/{address}"
    workflow = (ROOT / ".github/workflows/book.yml").read_text("utf-8")
    assert f"HEAD:refs/heads/{downloads.COLAB_BRANCH}" in workflow and downloads.ADDRESS in workflow


def test_a_saved_notebook_shows_first_frames_and_no_error(lab):
    page = lab.open(
        "from dlzero.explorers.softmax import temperature\n"
        "from dlzero.figures import exercise, explore\n"
        "explore(temperature)\nexercise('softmax.batch')"
    )
    stills = page.locator(".dl-still:visible")
    expect(page.locator(".dl-widget[data-kind]:visible")).to_have_count(2)
    expect(stills).to_have_count(0)
    lab.command("docmanager:save")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    untrusted = json.loads(lab.path.read_bytes())
    untrusted["metadata"]["title"] = "not as it was signed"
    for trusted in [True, False]:
        if not trusted:
            lab.path.write_text(json.dumps(untrusted))
        page.reload()
        lab.wait_for_kernel()
        if trusted:
            expect(page.get_by_text("model not found")).to_have_count(2)  # JupyterLab has given up
        expect(stills).to_have_count(2)
        expect(stills.last).to_contain_text("run the cells down to this one")
        expect(stills.locator("img")).to_have_js_property("naturalWidth", 360)
        assert "Error" not in page.locator(".jp-OutputArea").inner_text()
