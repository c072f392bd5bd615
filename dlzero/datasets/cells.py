"""What one cell holds: a number, a missing value or text. And how a message shows it."""

import math
import re
from collections.abc import Sequence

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
# Most cells: a point that cannot be a thousands separator, and too few digits to overflow.
PLAIN_FRACTION = re.compile(r"-?[0-9]{1,20}\.([0-9]{1,2}|[0-9]{4,})")


def readings(cell: str) -> dict[str, float]:
    """The cell's finite value under each decimal mark that makes sense of it.

    "5,1" gives {",": 5.1}; "1,234" gives {".": 1234.0, ",": 1.234}; "setosa" gives {}.
    """
    if PLAIN_FRACTION.fullmatch(cell):
        return {".": float(cell)}
    if cell.isdecimal() and len(cell) <= 20:
        return {".": (whole := float(cell)), ",": whole}
    cell = cell if cell.isascii() else cell.translate(TO_ASCII)
    values = {}
    for mark, pattern in PATTERNS.items():
        if pattern.fullmatch(cell):
            plain = cell.replace("," if mark == "." else ".", "").replace(mark, ".")
            value = float(plain.replace(" ", "").replace("'", ""))
            if math.isfinite(value):
                values[mark] = value
    return values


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
