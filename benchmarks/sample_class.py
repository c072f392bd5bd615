"""Make up a class's workbooks from the book's real exercises and mistakes, as Canvas gives them.

    python -m benchmarks.sample_class FOLDER [--students 120] [--chapter 4]

It writes submissions.zip and roster.csv.
"""

import argparse
import csv
import json
import random
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from dlzero.widgets.judging.function import Function
from dlzero.widgets.judging.judge import find
from tests.exercises.printed import NOTEBOOKS, boxes, cells

START, HOUR = 1_788_000_000_000, 3_600_000  # in milliseconds
EVIDENCE = "U = [[0.52, -1.37, 2.04],\n     [1.18, 0.33, -2.61]]\n\n" * 3  # for its length alone


@cache
def exercises(chapter: int) -> list[tuple[str, str, dict[str, str]]]:
    """Each box's name, its printed solution, and an answer for each of its mistakes."""

    def typed(check: object, wrong: object) -> str:
        if isinstance(check, Function):  # the checker holds its mistakes as functions, not as text
            return check.starter.replace("None", "0")
        return wrong if isinstance(wrong, str) else str(np.round(wrong, 4).tolist())

    found = []
    for name, printed in boxes(NOTEBOOKS[chapter]).items():
        check = find(name)
        mistakes = {words: typed(check, wrong) for words, wrong in check.mistakes.items()}
        found.append((name, printed.solution(name), mistakes))
    return found


@cache
def code_cells(chapter: int) -> list[tuple[str, str]]:
    return [(x.id, x.source) for x in cells(NOTEBOOKS[chapter]) if x.cell_type == "code"]


def workbook(rng: random.Random, chapter: int, effort: float) -> dict:
    """A student who opens each exercise up to this chapter with the probability `effort`."""
    book = {"dlzero_workbook": 1, "answers": {}, "solved": {}, "mistakes": {}, "cells": {}}
    for number in range(chapter + 1):
        at = START + number * 96 * HOUR + rng.randrange(72 * HOUR)
        for place, (name, solution, mistakes) in enumerate(exercises(number)):
            if rng.random() > effort ** (1 + place / 4):
                continue
            at += rng.randrange(HOUR)
            trap = random.Random(name).uniform(0.1, 0.6)  # the same for the whole class
            made = [words for i, words in enumerate(mistakes, 1) if rng.random() < trap / i]
            if made:
                book["mistakes"][name] = {x: {"at": at - 1, "text": mistakes[x]} for x in made}
            right = not made or rng.random() < 0.7
            text, mistake = (solution, "") if right else (mistakes[made[-1]], made[-1])
            verdict = {"text": text, "right": right, "message": mistake or "Right."}
            verdict |= {"mistake": mistake, "evidence": "" if right else EVIDENCE, "printed": ""}
            earlier, latest = rng.randbytes(4).hex(), rng.randbytes(4).hex()
            book["answers"][name] = {
                earlier: {"at": at - HOUR},
                latest: {"at": at, "text": text, "verdict": verdict},
            }
            if right:
                book["solved"][name] = {"at": at, "text": text}
        book["cells"][NOTEBOOKS[number].stem] = {
            id_: {"edit": {"at": at, "text": f"{source}\nprint(1)", "base": source}}
            for id_, source in rng.sample(code_cells(number), round(3 * effort))
        }
    return book


def write_class(folder: Path, students: int, chapter: int, full: bool = False) -> list[dict]:
    """Gives the workbooks. With `full`, every student has opened every exercise."""
    rng = random.Random(0)
    efforts = [1 if full else rng.betavariate(2.5, 0.7) for _ in range(students)]
    books = [workbook(rng, chapter, effort) for effort in efforts]
    roster = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"], ["    Points Possible"]]
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for i, book in enumerate(books, 1):
            late = "LATE_" if i % 9 == 0 else ""
            name = f"student{i:03}_{late}{1000 + i}_{70000 + i}_dlzero-workbook.json"
            archive.writestr(name, json.dumps(book, indent=1, ensure_ascii=False))
            roster.append([f"Student, {i:03}", 1000 + i, f"s{i:03}", f"login{i:03}", "Section 1"])
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(roster)
    return books


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=120)
    parser.add_argument("--chapter", type=int, default=4, choices=range(len(NOTEBOOKS)))
    asked = parser.parse_args()
    write_class(asked.folder, asked.students, asked.chapter)
    print(f"Wrote submissions.zip and roster.csv in {asked.folder}.")
