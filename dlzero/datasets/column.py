"""One column of a table, and its cells as numbers."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import inf

from dlzero.datasets.cells import MISSING, NO_NUMBER, is_word, listed, quote, readings, value_name
from dlzero.datasets.rows import TableError

FEW = 10  # so many different whole numbers may be classes, where more are a quantity


@dataclass(eq=False)
class Column:
    number: int  # from 1, as a spreadsheet user counts
    name: str | None  # None if the table has no header
    cells: list[str]
    lines: list[int]
    categories: tuple[str, ...] = ()  # the classes or one-hot values; none if read as numbers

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
    def counts(self) -> Counter[str]:
        """How often each cell occurs, without those that are missing."""
        counts = Counter(self.cells)
        for cell in [cell for cell in counts if cell.casefold() in MISSING]:
            del counts[cell]
        return counts

    @cached_property
    def readings(self) -> dict[str, dict[str, float]]:
        """For each distinct cell that is a number, its value under each decimal mark."""
        return {cell: values for cell in self.counts if (values := readings(cell))}

    @cached_property
    def is_text(self) -> bool:
        if len(self.readings) == len(self.counts):
            return not self.counts
        words = [n for c, n in self.counts.items() if c not in self.readings and is_word(c)]
        if words and min(words) > 1 and len(self.counts) <= FEW:  # such as 1, 2 and 3+
            return True
        return not self.readings or sum(words) > sum(self.counts[cell] for cell in self.readings)

    @cached_property
    def integers(self) -> list[int]:
        """The column's numbers in order, if all are whole; else an empty list."""
        values = {}
        for cell, options in self.readings.items():
            value = next(iter(options.values()))
            if self.is_text or not value.is_integer():
                return []
            values[cell] = int(value)
        return [values[cell] for cell in self.cells if cell in values]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.integers) or self.counts)

    @property
    def repeats(self) -> bool:
        """Whether the values recur, as classes do and as names and measurements do not."""
        return self.distinct <= max(2, (0.75 if self.is_text else 0.5) * self.counts.total())

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that some cell proves: 5,1 proves the comma; 1,234 proves nothing."""
        return {next(iter(values)) for values in self.readings.values() if len(values) == 1}

    def gaps(self) -> set[int]:
        """The rows in which the cell is missing. A category, such as "NA", never is."""
        marks = MISSING if self.is_text else NO_NUMBER
        cells = {c for c in set(self.cells) if c.casefold() in marks} - set(self.categories)
        return {n for n, cell in enumerate(self.cells) if cell in cells} if cells else set()

    def values(self) -> tuple[str, ...]:
        """The different values, sorted with numbers first, each in its commonest spelling."""
        usual = {_folded(cell): value_name(cell) for cell, _ in self.counts.most_common()[::-1]}
        return tuple(sorted(usual.values(), key=lambda v: (readings(v).get(".", inf), v)))

    def codes(self) -> list[int]:
        """Each cell's place among the categories, or -1."""
        place = {spell(v): k for spell in (_folded, str) for k, v in enumerate(self.categories)}
        code = {c: place.get(value_name(c), place.get(_folded(c), -1)) for c in set(self.cells)}
        return [code[cell] for cell in self.cells]

    def numbers(self, table_marks: set[str], separator: str) -> list[float]:
        """Every cell's value. table_marks are the decimal marks proved anywhere in the table."""
        if words := [cell for cell in self.counts if cell not in self.readings]:
            raise TableError(f"{self.holds(words)}. Write plain numbers, or ignore the column.")
        if len(self.decimal_marks) == 2:
            proofs = [next(c for c in self.cells if list(self.readings[c]) == [m]) for m in ".,"]
            raise TableError(f"{self.holds(proofs)}, which differ in their decimal mark. Use one.")
        marks = self.decimal_marks or table_marks
        if len(marks) != 1:
            doubtful = [cell for cell, value in self.readings.items() if value["."] != value[","]]
            # Programs write 1.234 for a fraction: between commas, or in every cell of a column.
            plain = separator == "," or separator != ";" and len(doubtful) == len(self.readings)
            if doubtful := [cell for cell in doubtful if "," in cell or not plain]:
                small, large = sorted(self.readings[doubtful[0]].values(), key=abs)
                raise TableError(
                    f"{self.holds(doubtful[:1])}, which is ambiguous: {small:g} or {large:g}? "
                    "Save the numbers without thousands separators, or with four decimal places."
                )
        mark, values = "," if marks == {","} else ".", self.readings
        return [values[cell][mark] for cell in self.cells]


def _folded(cell: str) -> str:
    # Short values do differ by case: the letters A and a, the genotypes AA and Aa.
    return value_name(cell.casefold().rstrip(".") if len(cell) > 2 else cell)
