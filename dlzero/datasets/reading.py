"""From a table's columns to x and y, gathering every fault on the way."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from dlzero.datasets import roles
from dlzero.datasets.cells import listed, quote
from dlzero.datasets.column import FEW, Column
from dlzero.datasets.layout import find_columns
from dlzero.datasets.rows import TableError, read_rows

MOST_LOST = 0.25  # the share of the rows that may be left out as incomplete
HOW_TO_IGNORE = "ignore= in Python, --ignore in a command"


class Reading:
    """Choose a file's label and features, or copy another file's choice; then encode them."""

    def __init__(self, path: Path, label: str | int | None) -> None:
        rows, self.separator, note = read_rows(path)
        self.notes = [note]
        self.cautions: list[str] = []
        self.faults: list[str] = []
        self.columns = find_columns(rows, str(label or ""), self.notes, self.faults)
        self.marks = {mark for c in self.columns if not c.is_text for mark in c.proofs}

    def choose(
        self, label: str | int | None, classes: tuple[str, ...] | None, ignore: list[str | int]
    ) -> None:
        ignored = [self._attempt(roles.named_column, self.columns, name) for name in ignore]
        kept = [column for column in self.columns if column not in ignored]
        if left_out := [column for column in self.columns if column in ignored]:
            self.notes.append(f"Ignored, as you asked: {listed(left_out)}.")
        if label is None:
            target = self._attempt(roles.find_label, kept, classes or ()) if kept else None
        else:
            target = self._attempt(roles.named_column, self.columns, label)
        reasons = {c: roles.why_left_out(c) for c in kept if c is not target}
        self.cautions += [f"Left out {column}: {why}." for column, why in reasons.items() if why]
        features = [column for column, why in reasons.items() if not why]
        if not features:
            self.faults.append(" ".join(["no column is left to be a feature.", *self.cautions]))
        targets = [replace(target, categories=classes or ())] if target else []
        complete = self._complete(features + targets)
        self.features = complete[: len(features)]
        for column, whole in zip(self.features, features, strict=True):
            column.categories = () if roles.holds_numbers(whole) else column.values()
        self.label = complete[-1] if target else None
        if self.label and classes is None:
            self._attempt(_find_classes, self.label, target)
        y = self.label.codes().tolist() if self.label and self.label.categories else []
        for column, whole in zip(self.features, features, strict=True):
            if roles.counts_the_rows(whole):
                self._question_row_numbers(column, y)

    def copy(self, first: "Reading") -> None:
        places = {(column.number, column.name): column for column in self.columns}
        columns = []
        for old in filter(None, [*first.features, first.label]):
            new = places.get((old.number, old.name))
            new = new or self._attempt(roles.named_column, self.columns, old.name or old.number)
            columns.append(new and replace(new, categories=old.categories))
        self._raise_faults()
        *self.features, self.label = self._complete(columns)

    def encode(self) -> tuple[np.ndarray, np.ndarray]:
        columns = list(filter(None, [*self.features, self.label]))
        arrays = [self._attempt(self._encoded, column) for column in columns]
        self._raise_faults()
        label, y = columns[-1], arrays[-1]
        lone = [k for k, n in Counter(y.tolist()).items() if n == 1] if label.categories else []
        numbers = [a for a, c in zip(arrays, columns, strict=True) if not c.categories]
        if len(y) > 3 and numbers and (y[-1] in lone or not label.categories):
            _refuse_summary_row(numbers, label.lines[-1], means_too=bool(lone))
        if lone and len(y) >= 3 * len(label.categories):
            names = listed([quote(label.categories[k]) for k in lone], "or")
            self.cautions.append(f"Only one row has the class {names}. Check the spelling.")
        self.notes.append(_label_note(label))
        self.notes.append(f"Rows used: {len(y):,}. Features: {listed(self.features)}.")
        if texts := [column for column in self.features if column.categories]:
            self.notes.append(f"Made one-hot, with a column of x for each value: {listed(texts)}.")
        return np.column_stack(arrays[:-1]), y

    def _attempt(self, function: Callable[..., Any], *arguments: object) -> Any:
        """The function's result; or None, with its TableError kept for later."""
        try:
            return function(*arguments)
        except TableError as error:
            self.faults.append(str(error))

    def _raise_faults(self) -> None:
        if self.faults:
            heading = [f"{len(self.faults)} things to mend:"] if len(self.faults) > 1 else []
            raise TableError("\n- ".join(heading + self.faults))

    def _complete(self, columns: list[Column]) -> list[Column]:
        """The columns, without the rows in which any of them has a missing cell."""
        gaps = {column: rows for column in columns if (rows := column.gaps())}
        lines, lost = self.columns[0].lines, set().union(*gaps.values())
        if not lost:
            return columns
        worst = sorted(gaps, key=lambda column: -len(gaps[column]))
        blame = "Cells are missing: " + listed([f"{len(gaps[c]):,} in {c}" for c in worst])
        share = f"{len(lost):,} of the {len(lines):,} rows"
        places = listed([f"line {lines[n]}" for n in sorted(lost)])
        self.cautions.append(f"Left out {share} as incomplete: {places}. {blame}.")
        kept = [n not in lost for n in range(len(lines))]
        if not any(kept) or len(lost) > max(1, MOST_LOST * len(lines)):
            advice = f"Fill them in, or leave those columns out: {HOW_TO_IGNORE}."
            self.faults.append(f"{share} are incomplete, too many to lose. {blame}. {advice}")
        if not any(kept):
            self._raise_faults()
        lines = list(compress(lines, kept))
        return [replace(c, cells=list(compress(c.cells, kept)), lines=lines) for c in columns]

    def _question_row_numbers(self, column: Column, y: list[int]) -> None:
        advice = (
            f"If it only numbers them, leave it out: {HOW_TO_IGNORE}. If it is a measurement, "
            'end its name with a unit in brackets, as in "age (years)".'
        )
        self.cautions.append(f"Kept {column}, though it counts the rows. {advice}")
        if y and roles.gives_away(column, y):
            leak = "which are sorted by class, so it could give the answer away"
            self.faults.append(f"{column} counts the rows, {leak}. {advice}")

    def _encoded(self, column: Column) -> np.ndarray:
        if not column.categories:
            return column.numbers(self.marks, self.separator)
        codes = column.codes()
        new = sorted({column.cells[n] for n in np.flatnonzero(codes < 0)})
        if column is self.label:
            if new:
                raise TableError(
                    f"{column.holds(new)}. Its classes are {listed(column.categories)}."
                )
            return codes
        if new:
            self.cautions.append(f"New, and so 0 in every one-hot column: {column.holds(new)}.")
        return (codes[:, np.newaxis] == np.arange(len(column.categories))).astype(float)


def _find_classes(label: Column, whole: Column) -> None:
    """Give the label its classes, unless it is a quantity."""
    if roles.could_be_classes(whole) or not roles.holds_numbers(whole):
        label.categories = label.values()
    if label.distinct < 2 or len(label.categories) == 1:
        raise TableError(f"{label} holds one value only. Choose another label.")
    if len(label.categories) > FEW and not label.repeats:
        raise TableError(f"{label} would make a class of nearly every row. Choose another label.")


def _label_note(label: Column) -> str:
    if not label.categories:
        other = "If they are classes, list them: classes= in Python, --classes in a command."
        return f"The label is {label}, a quantity: y holds its numbers. {other}"
    other = " If they are amounts, say so: classes=[] in Python, --quantity in a command."
    names = listed([quote(name) for name in label.categories])
    return f"The label is {label}, with the classes {names}." + other * bool(label.integers)


def _refuse_summary_row(columns: list[np.ndarray], line: int, means_too: bool) -> None:
    """A last row of totals or means, in any language, would pass for a sample."""
    table = np.transpose(columns)
    above, last = table[:-1], table[-1]
    for kind, summary in [("totals", above.sum(0)), ("means", above.mean(0))][: 1 + means_too]:
        if np.allclose(last, summary, rtol=0.01, atol=0.05 * above.std(0)):
            raise TableError(f"line {line} holds the columns' {kind}. Delete it.")
