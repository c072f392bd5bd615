"""run.py: when it installs, and when a build fails or runs a chapter again."""

import argparse
import shutil
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
import run_ahead
from bs4 import BeautifulSoup
from jupyter_cache import get_cache
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run


def test_requirements_pin_every_dependency():
    lines = (run.ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for line in project["project"]["dependencies"] + project["dependency-groups"]["dev"]:
        wanted = Requirement(line)
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier


def test_installs_once_and_again_after_a_change_or_an_interruption(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "PYTHON", tmp_path / run.PYTHON.relative_to(run.ROOT))
    monkeypatch.setattr(run, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(run, "ROOT", tmp_path)
    (tmp_path / "pyproject.toml").touch()

    def install(requirements):
        (tmp_path / "requirements.txt").write_text(requirements)
        words = []
        monkeypatch.setattr(run, "call", lambda python, *arguments: words.extend(arguments))
        run.install()
        return words

    assert "requirements.txt" in install("a==1")
    assert install("a==1") == []
    assert "requirements.txt" in install("a==2")

    (tmp_path / "requirements.txt").write_text("a==3")
    monkeypatch.setattr(run, "call", lambda *arguments: sys.exit("cut short"))
    with pytest.raises(SystemExit):
        run.install()
    assert "--force-reinstall" in install("a==2")
    assert install("a==2") == []


def test_a_chapter_is_found_by_its_number():
    assert run.chapter("4") == run.chapter("04") == Path("notebooks/04_softmax.ipynb")
    with pytest.raises(argparse.ArgumentTypeError, match="number 99"):
        run.chapter("99")


@pytest.fixture
def build(tmp_path):
    """Builds a book of one page with the real configuration, and returns that page's HTML."""
    shutil.copy(run.ROOT / "_config.yml", tmp_path)
    shutil.copytree(run.ROOT / "book", tmp_path / "book", ignore=shutil.ignore_patterns("*.md"))
    (tmp_path / "_toc.yml").write_text("root: notebooks/page")
    (tmp_path / "notebooks").mkdir()
    if (downloads := run.SITE.parent / "downloads").exists():  # or each build would fetch them
        shutil.copytree(downloads, tmp_path / "_build" / "downloads")

    def build(prose, code):
        notebook = new_notebook(cells=[new_markdown_cell(f"# Page\n{prose}"), new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, tmp_path / "notebooks" / "page.ipynb")
        run.build(Path(sys.executable), tmp_path)
        return (tmp_path / "_build/html/notebooks/page.html").read_text(encoding="utf-8")

    return build


@pytest.mark.parametrize(
    ("prose", "code", "warning"),
    [("[(1.1)](page.ipynb#eq-1-1)", "", "eq-1-1"), ("", "1 / 0", "ZeroDivisionError")],
)
def test_a_link_to_no_equation_or_an_error_fails_the_build(build, capfd, prose, code, warning):
    with pytest.raises(SystemExit):
        build(prose, code)
    assert warning in capfd.readouterr().err


def test_a_chapter_runs_again_only_when_the_package_has_changed(build, tmp_path):
    runs = tmp_path / "runs"
    code = f"with open({str(runs)!r}, 'a') as file: file.write('x')"
    (tmp_path / "dlzero").mkdir()
    for source, expected in [("a = 1", "x"), ("a = 1", "x"), ("a = 2", "xx")]:
        (tmp_path / "dlzero" / "core.py").write_text(source)
        html = build(r"$$ a \\ b \tag{1.1} $$ [here](#eq-1-1), [there](page.ipynb#eq-1-1)", code)
        assert runs.read_text() == expected
    assert 'id="eq-1-1"' in html and html.count('href="#eq-1-1"') == 2


def test_a_line_that_is_printed_in_pieces_stays_one_line(build):
    html = build("", "print(1 + 1, end=' ', flush=True)\nprint(2 + 2)")
    assert "2 4" in BeautifulSoup(html, "html.parser").select_one(".cell_output").text.split("\n")


def test_a_cell_is_timed_apart_from_its_neighbours():
    cells = [new_code_cell("1"), new_markdown_cell(), new_code_cell("import time; time.sleep(1)")]
    seconds = run_ahead.execute(new_notebook(cells=cells), timeout=600)
    assert len(seconds) == 2 and seconds[1] >= 1
    assert cells[0].outputs[0].data["text/plain"] == "1"


def test_a_chapter_can_be_read_while_others_run_and_a_long_one_is_reported(tmp_path, monkeypatch):
    told, gate = [], tmp_path / "gate"
    monkeypatch.setattr(run_ahead.logger, "info", told.append)
    monkeypatch.setattr(run_ahead, "LONGEST_SILENCE", 0.05)
    monkeypatch.setattr(run_ahead.os, "cpu_count", lambda: 2)
    held = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.05)"
    codes = {"slow": held, "broken": "1 / 0", "quick": "1"}
    slow, broken, quick = paths = [tmp_path / f"{name}.ipynb" for name in codes]
    for path in paths:
        nbformat.write(new_notebook(cells=[new_code_cell(codes[path.stem])]), path)
    cache = get_cache(tmp_path / "cache")

    runs = run_ahead.Runs(paths, cache, timeout=120)
    runs.wait_for(quick)
    assert [Path(record.uri) for record in cache.list_cache_records()] == [quick]
    gate.touch()
    runs.wait_for(slow)
    assert sum("0 of 3 notebooks done. Running slow, broken" in line for line in told) > 1
    assert [*run_ahead.Runs(paths, cache, timeout=120).left] == [broken]
