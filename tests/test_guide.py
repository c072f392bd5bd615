"""The teaching guide names only settings, exercises and assignments that the book has."""

import re
from urllib.parse import parse_qsl

import nbformat
import numpy as np
import pytest

import dlzero as dl
from dlzero.explorers.playground import playground
from run import ROOT

LESSONS = (ROOT / "book/lessons.md").read_text(encoding="utf-8")
PLAN = (ROOT / "book/routes.md").read_text(encoding="utf-8")
GRADING = (ROOT / "book/grading.md").read_text(encoding="utf-8")
PROJECTS = (ROOT / "book/projects.md").read_text(encoding="utf-8")
CHAPTERS = sorted(ROOT.glob("notebooks/*.ipynb"))

TEXTS = ["\n".join(cell.source for cell in nbformat.read(path, 4).cells) for path in CHAPTERS]
NEEDS = [
    {int(n) for n in re.findall(r"\[chapter (\d+)\]", re.search(r"\*\*You need:.*", text)[0])}
    for text in TEXTS
]


def row_of(chapter):
    """What the map's table says that a chapter needs, and its exercises for the lab."""
    return re.search(rf"^\| \[{chapter}\. [^|]+\|([^|]*)\|([^|]+)\|$", PLAN, re.MULTILINE).groups()


def all_needs(chapter):
    return NEEDS[chapter].union(*map(all_needs, NEEDS[chapter]))


def test_the_map_agrees_with_what_each_chapter_says_that_it_needs():
    assert [{*map(int, re.findall(r"\d+", row_of(n)[0]))} for n in range(len(NEEDS))] == NEEDS
    drawn = re.findall(r'"from-(\d+)-to-(\d+)"', (ROOT / "book/chapter-map.svg").read_text("utf-8"))
    assert {(int(start), int(end)) for start, end in drawn} == {
        (start, end)
        for end, needs in enumerate(NEEDS)
        for start in needs.difference(*map(all_needs, needs))  # an arrow that no others imply
    }


@pytest.mark.parametrize(("route", "goal"), [("A GPT in one term", 22), ("A slower course", 13)])
def test_a_route_teaches_nothing_and_asks_for_nothing_too_early(route, goal):
    weeks = re.findall(r"^\| \d+ \|(.*)\|$", PLAN.split(f"## {route}")[1].split("\n## ")[0], re.M)
    taught = set()
    for *lectures, _, due in (week.split("|") for week in weeks):
        for chapter in map(int, re.findall(r"(\d+)\. ", " ".join(lectures))):
            assert NEEDS[chapter] <= taught
            taught.add(chapter)
        for work in re.findall(r"A(\d)", due):
            assert int(re.search(rf"^\| `{work}-.*?(\d+) \|$", GRADING, re.M)[1]) in taught
    assert len(weeks) == 14 and goal in taught


def test_every_link_to_the_playground_asks_for_settings_that_it_offers():
    queries = re.findall(r'href="\.\./notebooks/10_iris\.html\?([^"#]+)#the-playground"', LESSONS)
    assert 0 < len(queries) == LESSONS.count(".html?")
    for query in queries:
        for name, text in parse_qsl(query.replace("&amp;", "&"), strict_parsing=True):
            assert text in map(str, playground.controls[name].options), query


@pytest.mark.parametrize("chapter", range(len(CHAPTERS)))
def test_the_weeks_lab_exercises_mark_themselves(chapter):
    lab = row_of(chapter)[1]
    source = TEXTS[chapter]
    exercises = dict(re.findall(r"^### (\d+)\. (.*?)(?=^##)", source, re.MULTILINE | re.DOTALL))
    numbers = re.findall(r"\d+", lab)
    assert numbers and [n for n in numbers if 'exercise("' not in exercises[n]] == []


def test_the_guide_names_every_assignment():
    named = re.findall(r"^\| `(\d-.+)` \|", GRADING, re.MULTILINE)
    assert named == sorted(path.stem for path in ROOT.glob("assignments/*.ipynb"))


def test_every_chapter_has_a_lesson_note_under_its_own_title():
    titles = [nbformat.read(path, 4).cells[0].source.splitlines()[0] for path in CHAPTERS]
    assert re.findall(r"^#(# \d+\. .*)", LESSONS, re.MULTILINE) == titles


def test_the_third_projects_starting_cell_is_the_plain_cell():
    names, rng = {}, np.random.default_rng(0)
    exec(re.search(r"```python\n(.*?)```", PROJECTS, re.DOTALL)[1], names)
    cell, plain = names["Cell"](3, 4, rng), dl.RNN(3, 4, rng=rng, dtype=float)
    plain.params["W"] = np.hstack([cell.params["W"], cell.params["V"]])
    x = rng.normal(size=(2, 5, 3))
    assert np.allclose(cell.forward(x), plain.forward(x))
    assert dl.check_gradients(cell, x) < 1e-6
