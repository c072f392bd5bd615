"""The assignments' checks pass every right answer, and no wrong one.

The mutants of most assignments are left to `python run.py sweep`. This tries everything, with the
numbers of 30 students and not one: `STUDENTS=30 pytest tests/course/test_checks.py -m ""`.
"""

import ast
import json
import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from dlzero.course.assignment import bundled, read_assignment
from dlzero.course.handout import handout
from dlzero.course.marking import mark
from dlzero.course.solutions import Solutions
from dlzero.course.submission import parse
from dlzero.course.survivors import survivors
from dlzero.course.trial import Trial

SEEDS = range(int(os.environ.get("STUDENTS", 1)))
SAMPLE = {"1-units", "6-new-layers"}  # whose mutants every run tries
HEADING = re.compile(r"^### (RIGHT|WRONG) (\w+): (.*)\n", re.MULTILINE)
FORMULAS_ONLY = {"vague_delta", "beta_slope", "best_step", "recursion", "pooled_variance"}
FORMULAS_ONLY |= {"direction", "line", "ceiling", "paths", "penalty"}
ABOUT_PRECISION = {"plan", "pool", "speed_limit"}  # the last has a float32 answer of its own

# Put under a solution, this makes it compute in float32, or give lists in place of arrays.
CONVERTED = """
def each(change, value):
    if isinstance(value, list | tuple):
        return type(value)(each(change, part) for part in value)
    return change(value) if isinstance(value, np.ndarray | np.generic | float) else value

def single(x):
    return np.float32(x) if np.asarray(x).dtype == float else x

def in_float32(thing):
    if not callable(thing):
        return each(single, thing)
    return lambda *given: each(single, thing(*each(single, given)))

def as_lists(thing):
    if not callable(thing):
        return each(lambda x: np.asarray(x).tolist(), thing)
    return lambda *given: as_lists(thing(*given))

for name in {names}:
    if isinstance(thing := globals()[name], type):
        thing.forward, thing.backward = {convert}(thing.forward), {convert}(thing.backward)
    else:
        globals()[name] = {convert}(thing)
"""


@cache
def student(name, seed):
    return Solutions(read_assignment(bundled()[name]), seed)


def answers(name):
    """Each answer's verdict, problem, description and source."""
    parts = HEADING.split((Path(__file__).parent / f"answers/{name}.txt").read_text("utf-8"))
    found = [tuple(parts[start : start + 4]) for start in range(1, len(parts), 4)]
    for cell in student(name, 0).assignment.of_kind("ANSWER"):
        body = ast.parse(cell.source).body
        names = [getattr(node, "name", None) or node.targets[0].id for node in body]
        ways = ["as_lists"] + ["in_float32"] * (cell.problem not in ABOUT_PRECISION)
        for way in ways * (cell.problem not in FORMULAS_ONLY):
            source = cell.source + CONVERTED.format(names=names, convert=way)
            found.append(("RIGHT", cell.problem, way, source))
    return found


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.sweep] * (name not in SAMPLE)) for name in bundled()],
)
def test_every_mutant_loses_marks(name):
    faults, tried = survivors(read_assignment(bundled()[name]), SEEDS)
    assert not faults, "\n".join(faults)
    assert tried > 50


@pytest.mark.parametrize("name", bundled())
def test_right_answers_earn_full_marks_and_wrong_ones_do_not(name):
    cases, faults = answers(name), Counter()
    for solutions in (student(name, seed) for seed in SEEDS):
        for cell in solutions.assignment.of_kind("ANSWER"):
            trial = Trial(solutions, cell, limited=False)
            own = [case for case in cases if case[1] == cell.problem]
            assert sum(case[0] == "RIGHT" for case in own) >= 3, cell.problem
            for verdict, problem, how, source in own:
                trial.run(source)  # a wrong answer must not fail for a slip of ours
                if bool(fault := trial.fault(source)) == (verdict == "RIGHT"):
                    faults[f"{problem}, {how}: {fault or 'full marks'}"] += 1
    assert not faults, "\n".join(f"{count} × {fault}" for fault, count in faults.items())


@pytest.mark.parametrize(
    ("name", "how"),
    [("3-step-size", "as Fractions"), ("6-new-layers", "as a subclass of the book's Layer")],
)
def test_answers_that_meet_the_sandbox_differently(name, how, sandbox):
    solutions = student(name, 0)
    typed = {problem: source for _, problem, way, source in answers(name) if way == how}
    notebook = handout(solutions, "0", solved=True)
    for cell in notebook.cells:
        cell.source = typed.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    solved, blank = (parse(json.dumps(n).encode()) for n in (notebook, handout(solutions, "0")))
    marks, _ = mark(solved, blank, solutions, sandbox)
    assert typed
    assert {p: marks[p].points for p in typed} == {p: solutions.assignment.points[p] for p in typed}
