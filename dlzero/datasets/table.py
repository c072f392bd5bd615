"""The reader's own table."""

import gc
import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from dlzero.datasets.cells import value_name
from dlzero.datasets.dataset import Dataset
from dlzero.datasets.reading import Reading
from dlzero.datasets.rows import TableError, tidy


class TableWarning(UserWarning):
    """A judgement about a table that its owner should check. Each is also in Table.notes."""


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """A Dataset read from a file. If the label is a quantity, y is floats and classes is empty.

    Attributes:
        notes: Sentences that say which rows and columns were used, and which were not and why.
    """

    notes: list[str]
    _reading: Reading

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.notes])

    def read_like(self, path: str | os.PathLike[str]) -> "Table":
        """Read a second file, such as a test set, with this table's label, features and classes.

        Its columns may stand in any order. A new text gets 0 in each of its one-hot columns.
        """
        label = self._reading.label.name if self._reading.label else None
        return _read(path, label, lambda reading: reading.copy(self._reading))


def read_table(
    path: str | os.PathLike[str],
    label: str | int | None = None,
    classes: Iterable[object] | None = None,
    ignore: str | int | Iterable[str | int] = (),
) -> Table:
    """Read a CSV, another text table or an .xlsx workbook, of up to 10 MB: one sample to a row.

    x is (N, features) float64, with a one-hot column for each value of a text feature.
    Incomplete rows, ids, dates and remarks are left out, with a TableWarning.

    Args:
        path: The file, as a spreadsheet, R or pandas saves it.
        label: The column to predict: its name in the header, or its number counted from 1.
            Needed unless the table makes it certain.
        classes: The class names in the order to number them, or ``[]`` if the label is a
            quantity. By default text and a few recurring whole numbers are classes, sorted.
        ignore: Columns to leave out, by name or number.

    Raises:
        TableError: The table cannot be read without guessing. It is a ValueError.
    """
    names = None if classes is None else tuple(value_name(tidy(str(c))) for c in classes)
    if isinstance(classes, str) or names and len(set(names)) < len(names):
        raise ValueError(f"classes must be a list of different names, not {classes!r}.")
    ignored = [ignore] if isinstance(ignore, str | int) else list(ignore)
    return _read(path, label, lambda reading: reading.choose(label, names, ignored))


def _read(
    path: str | os.PathLike[str], label: str | int | None, choose: Callable[[Reading], None]
) -> Table:
    # The garbage collector would search all the cells again and again, for a third of the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        reading = Reading(Path(path).expanduser(), label)
        choose(reading)
        x, y = reading.encode()
    except TableError as error:
        raise TableError(f"{os.fspath(path)}: {error}") from None
    finally:
        if collecting:
            gc.enable()
    for caution in reading.cautions:
        warnings.warn(f"{os.fspath(path)}: {caution}", TableWarning, stacklevel=3)
    assert reading.label
    features = [name for column in reading.features for name in column.feature_names()]
    notes = reading.notes + reading.cautions
    return Table(x, y, features, list(reading.label.categories), notes, reading)
