"""One column of a table, and its cells as numbers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import inf

import numpy as np

from dlzero.datasets.cells import (
    MISSING,
    NO_NUMBER,
    all_readings,
    grouped,
    listed,
    quote,
    readings,
    value_name,
)
from dlzero.datasets.rows import TableError

FEW = 10  # so many different whole numbers may be classes, where more are a quantity


@dataclass(eq=False)
class Column:
    number: int  # from 1, as a spreadsheet user counts
    name: str | None  # None if the table has no header
    cells: list[str]
    lines: list[int]
    categories: tuple[str, ...] = ()  # the classes or one-hot values; none if read as numbers

    def __post_init__(self) -> None:
        # Each different cell is judged once. Indexing by places gives the result to all its rows.
        self.different, self.places = grouped(self.cells)
        self.readings = all_readings(self.different)
        self.fits = ~np.isnan(self.readings)  # which decimal marks make sense of each
        self.is_number = self.fits[0] | self.fits[1]
        self.sizes = np.bincount(self.places)
        # The cells that are neither numbers nor missing, and how often each occurs.
        self.texts: dict[str, int] = {}
        for k in np.flatnonzero(~self.is_number).tolist():
            if self.different[k].casefold() in MISSING:
                self.sizes[k] = 0
            else:
                self.texts[self.different[k]] = int(self.sizes[k])
        self.filled = int(self.sizes.sum())  # the number of cells that are not missing

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({quote(self.name)})" if self.name else "")

    def feature_names(self) -> list[str]:
        name = self.name or str(self)
        return [f"{name}={value}" for value in self.categories] or [name]

    def holds(self, cells: list[str]) -> str:
        """A phrase that points at the first line on which each of these cells stands."""
        line = dict(zip(self.cells[::-1], self.lines[::-1], strict=True))
        return f"{self} holds " + listed([f"{quote(cell)} on line {line[cell]}" for cell in cells])

    @cached_property
    def present(self) -> list[str]:
        """The different cells, without those that are missing."""
        return list(compress(self.different, self.sizes.tolist()))

    def commonest(self, most: int | None = None) -> list[tuple[str, int]]:
        """Cells that are not missing, and how often each occurs."""
        order = np.argsort(-self.sizes, kind="stable")[: np.count_nonzero(self.sizes)][:most]
        cells = map(self.different.__getitem__, order.tolist())
        return list(zip(cells, self.sizes[order].tolist(), strict=True))

    @cached_property
    def is_text(self) -> bool:
        words = [n for cell, n in self.texts.items() if cell.casefold() not in NO_NUMBER]
        if words and min(words) > 1 and len(self.present) <= FEW:  # such as 1, 2 and 3+
            return True
        numbers = self.filled - sum(self.texts.values())
        return not numbers or sum(words) > numbers

    @cached_property
    def integers(self) -> list[int]:
        """The column's numbers in order, if all are whole; else an empty list."""
        values = np.where(self.fits[0], *self.readings)
        if self.is_text or (values != np.floor(values))[self.is_number].any():
            return []
        whole = np.array(list(map(int, np.where(self.is_number, values, 0).tolist())), object)
        return whole[self.places[self.is_number[self.places]]].tolist()

    @cached_property
    def distinct(self) -> int:
        return len(set(self.integers)) or int(np.count_nonzero(self.sizes))

    @property
    def repeats(self) -> bool:
        """Whether the values recur, as classes do and as names and measurements do not."""
        return self.distinct <= max(2, (0.75 if self.is_text else 0.5) * self.filled)

    @cached_property
    def proofs(self) -> dict[str, str]:
        """The first cell that proves each decimal mark: 5,1 proves the comma; 1,234 nothing."""
        proves = zip(".,", self.fits & ~self.fits[::-1], strict=True)
        return {mark: self.different[cells.argmax()] for mark, cells in proves if cells.any()}

    def gaps(self) -> set[int]:
        """The rows in which the cell is missing. A category, such as "NA", never is."""
        marks, named = MISSING if self.is_text else NO_NUMBER, set(self.categories)
        missing = ~self.is_number
        others = compress(self.different, missing.tolist())
        missing[~self.is_number] = [c.casefold() in marks and c not in named for c in others]
        return set(np.flatnonzero(missing[self.places]).tolist())

    def values(self) -> tuple[str, ...]:
        """The different values, sorted with numbers first, each in its commonest spelling."""
        usual = {_folded(cell): value_name(cell) for cell, _ in self.commonest()[::-1]}
        return tuple(sorted(usual.values(), key=lambda v: (readings(v).get(".", inf), v)))

    def codes(self) -> np.ndarray:
        """Each cell's place among the categories, or -1."""
        place = {spell(v): k for spell in (_folded, str) for k, v in enumerate(self.categories)}
        codes = [place.get(value_name(c), place.get(_folded(c), -1)) for c in self.different]
        return np.array(codes)[self.places]

    def numbers(self, table_marks: set[str], separator: str) -> np.ndarray:
        """Every cell's value. table_marks are the decimal marks proved anywhere in the table."""
        if self.texts:
            raise TableError(
                f"{self.holds([*self.texts])}. Write plain numbers, or ignore the column."
            )
        if len(self.proofs) == 2:
            proofs = self.holds([*self.proofs.values()])
            raise TableError(f"{proofs}, which differ in their decimal mark. Use one.")
        marks, (point, comma) = set(self.proofs) or table_marks, self.readings
        if len(marks) != 1:
            doubtful = list(compress(self.different, point != comma))
            # Programs write 1.234 for a fraction: between commas, or in every cell of a column.
            plain = separator == "," or separator != ";" and len(doubtful) == len(self.different)
            if doubtful := [cell for cell in doubtful if "," in cell or not plain]:
                small, large = sorted(readings(doubtful[0]).values(), key=abs)
                raise TableError(
                    f"{self.holds(doubtful[:1])}, which is ambiguous: {small:g} or {large:g}? "
                    "Save the numbers without thousands separators, or with four decimal places."
                )
        return (comma if marks == {","} else point)[self.places]


def _folded(cell: str) -> str:
    # Short values do differ by case: the letters A and a, the genotypes AA and Aa.
    return value_name(cell.casefold().rstrip(".") if len(cell) > 2 else cell)
