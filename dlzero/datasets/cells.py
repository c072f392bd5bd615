"""What one cell holds: a number, a missing value or text. And how a message shows it."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count

import numpy as np

# How spreadsheets, R, pandas and people write "no value", in lower case.
MISSING = {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "#n/a", "#div/0!", "#value!"}
# These also stand for a missing number, but may well be the name of a class.
NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none", "missing", "inf", "+inf", "-inf"}

TO_ASCII = str.maketrans("−\u00a0\u202f\u2009’", "-   '")


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(\d+|(?!0)\d{{1,3}}([{grouping} ']\d{{3}})+)"
    bare = r"|\d+\." if mark == "." else ""  # NumPy prints 5.0 as "5."
    return re.compile(rf"[+-]?({whole}([{mark}]\d+)?|[{mark}]\d+{bare})([eE][+-]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# The patterns tell 0 from the other digits, and no more: 51.7 and 28.4 both have the form 11.1.
TO_FORM = str.maketrans("23456789", "11111111")


def readings(cell: str) -> dict[str, float]:
    """The cell's finite value under each decimal mark that makes sense of it.

    "5,1" gives {",": 5.1}; "1,234" gives {".": 1234.0, ",": 1.234}; "setosa" gives {}.
    """
    cell = cell if cell.isascii() else cell.translate(TO_ASCII)
    values = {mark: float(_plain(cell, mark)) for mark in ".," if PATTERNS[mark].fullmatch(cell)}
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def all_readings(cells: list[str]) -> np.ndarray:
    """Many cells' readings, (2, N): under the point, then the comma. NaN where there is none."""
    text = "\n".join(cells).translate(TO_ASCII)
    forms, places = grouped(text.translate(TO_FORM).split("\n"))
    values = np.full((2, len(cells)), np.nan)
    for row, (mark, pattern) in zip(values, PATTERNS.items(), strict=True):
        if (fits := np.array([bool(pattern.fullmatch(form)) for form in forms])[places]).any():
            row[fits] = list(map(float, compress(_plain(text, mark).split("\n"), fits.tolist())))
    return np.where(np.isfinite(values), values, np.nan)


def _plain(text: str, mark: str) -> str:
    """Numbers as Python writes them: with a decimal point, and no thousands separators."""
    text = text.replace("," if mark == "." else ".", "").replace(mark, ".")
    return text.replace(" ", "").replace("'", "")


def grouped(cells: list[str]) -> tuple[list[str], np.ndarray]:
    """The different cells in the order in which they first stand, and each cell's place there."""
    place: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(place.__getitem__, cells), np.intp, len(cells))
    return list(place), places


def is_word(cell: str) -> bool:
    """Whether this is text that could not stand for a missing number."""
    return cell.casefold() not in NO_NUMBER and not readings(cell)


def value_name(cell: str) -> str:
    """One name for each way to write a class: 1, 1.0 and 1,0 are all "1"."""
    values = set(readings(cell).values())
    if len(values) != 1 or len(cell) > 15 and cell.isdigit():  # a float would round a long code
        return cell
    return repr(values.pop() + 0.0).removesuffix(".0")


def quote(cell: str) -> str:
    """The cell as a message shows it: short, with control characters made visible."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")


def listed(items: Sequence[object], conjunction: str = "and") -> str:
    """The items as a phrase, cut short if there are many."""
    shown = [str(item) for item in items[:12]]
    if len(items) > 12:
        shown.append(f"{len(items) - 12:,} more")
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
