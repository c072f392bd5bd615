"""What each column is for: the label, a feature, or nothing."""

import re
from collections import Counter
from itertools import accumulate, pairwise
from operator import countOf, sub

from dlzero.datasets.cells import listed, quote
from dlzero.datasets.column import FEW, Column
from dlzero.datasets.rows import TableError, tidy

MOST_VALUES = 50  # of a text feature, each of which becomes a column of x
LABEL_NAME = re.compile("class|label|target|species", re.IGNORECASE)
ID_NAME = re.compile(
    r"(?i:#|(.*[ _.-])?id|id[ _.-].*|idx|index|n[or]\.|№|番号|序号|번호|unnamed: [\d.]+|\.\.\.1"
    r"|row ?names?|(row|sample|case|record|serial)[ _.]*(code )?(number|no\.?))|.*[a-z]I[dD]"
)
REMARK_NAME = re.compile("(comment|note|remark)s?", re.IGNORECASE)
DATE = re.compile(
    r"\d{1,4}([-/.])(\d\d?|[A-Za-z]{3})\1\d{1,4}(\b|T).*|\d\d?:\d\d.*|\d{4}-[01]\d"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|.*\b\d\d?\b.* (19|20)\d\d"
)
DATE_NAME = re.compile("(?<![a-z])(?i:date|timestamp)|Date")
DAY = re.compile(r"[0-3]?\d[./][01]\d\.?|[01]\d[./][0-3]\d")
WITH_UNIT = re.compile(r"-?[$€£¥]? ?-?\d[\d., ]*\D{0,8}")


def named_column(columns: list[Column], wanted: str | int) -> Column:
    """The column with this name in the header, or this number."""
    text = tidy(str(wanted))
    found = [column for column in columns if text == str(column.number)]
    if isinstance(wanted, str) and text:
        named = [column for column in columns if column.name == text] or [
            column for column in columns if (column.name or "").casefold() == text.casefold()
        ]
        found += [column for column in named if column not in found]
    if len(found) > 1:
        raise TableError(f"{quote(text)} could be {listed(found, 'or')}. Rename one.")
    if not found:
        raise TableError(f"there is no column {quote(text)}. There are {listed(columns)}.")
    return found[0]


def why_left_out(column: Column) -> str | None:
    """Why the column cannot be a feature, if so."""
    name = column.name or ""
    if not column.filled:
        return "it is empty"
    if ID_NAME.fullmatch(name) and (column.integers or column.is_text):
        return "its name marks it as an identifier"
    if column.name == "" and column.integers and (column.distinct > FEW or not column.repeats):
        return "it is an index with no name"
    # 10.01 is a day only beside one such as 09.01, or under a heading that says so.
    days = _mostly(column, DAY) and (name.lower() == "day" or re.match(r"0\d", min(column.present)))
    # A spreadsheet may save a date as its number of days since 1900.
    serial = DATE_NAME.search(name) and min(column.integers, default=0) > 10_000
    if days or serial or _mostly(column, DATE) or DATE_NAME.fullmatch(name):
        return "it holds dates or times"
    if holds_numbers(column):
        return None
    if REMARK_NAME.fullmatch(name) or 2 * column.filled < len(column.cells):
        return "it holds remarks, to judge by its name or its many empty cells"
    if not column.repeats or column.distinct > MOST_VALUES:
        return f"it holds {column.distinct:,} different texts, too many to give each a column"
    return "it is the same in every row" if column.distinct == 1 else None


def holds_numbers(column: Column) -> bool:
    """Whether it is meant for numbers. "5 cm" and "$5" are, and the reader must mend them."""
    varied = column.distinct > FEW or not column.repeats
    return not column.is_text or varied and _mostly(column, WITH_UNIT)


def could_be_classes(column: Column) -> bool:
    if column.is_text or not column.integers:
        return column.is_text and column.repeats
    low, high, name = min(column.integers), max(column.integers), (column.name or "label").lower()
    numbered = low in (0, 1) and high - low + 1 == column.distinct and name in ("label", "target")
    return column.repeats and (
        1 < column.distinct <= FEW or numbered or name in ("class", "species")
    )


def find_label(columns: list[Column], classes: tuple[str, ...]) -> Column:
    """The label's column, if it is certain."""
    named = [column for column in columns if LABEL_NAME.fullmatch(column.name or "")]
    given = [c for c in columns if classes and c.filled and set(c.values()) <= set(classes)]
    if len(named or given) == 1:
        return (named or given)[0]
    usable = [column for column in columns if not why_left_out(column)]
    rivals = named or [column for column in usable if could_be_classes(column)]
    if rivals and not named and usable[-1] not in rivals:
        first, last = usable[0], usable[-1]
        # In "sex, length, rings" and "bedrooms, area, price" it is the last column that is wanted.
        if rivals != [first] or first.name and (last.integers or max([0, *first.integers]) > 2):
            rivals.append(last)
    if len(rivals) == 1:
        return rivals[0]
    raise TableError(
        f"the label is not certain: it could be {listed(rivals or columns, 'or')}. "
        "Give its name or number: label= in Python, --label in a command."
    )


def counts_the_rows(column: Column) -> bool:
    """Whether its whole numbers look like row numbers: in order, shuffled, or with gaps."""
    values = column.integers
    if len(values) < 4 or (column.name or "").endswith((")", "]")):
        return False
    if len(values) < 8 or column.distinct < len(values):
        return countOf(map(sub, values[1:], values), 1) >= 0.95 * (len(values) - 1)
    return max(values) - min(values) + 1 <= 2 * len(values) or values == sorted(values)


def gives_away(column: Column, y: list[int]) -> bool:
    """Whether the classes come in a few runs when the rows are put in this column's order."""
    changes = sum(a[1] != b[1] for a, b in pairwise(sorted(zip(column.integers, y, strict=False))))
    by_chance = len(y) - sum(size**2 for size in Counter(y).values()) / len(y)
    return changes < max(len(set(y)), by_chance / 4)


def _mostly(column: Column, pattern: re.Pattern[str]) -> bool:
    cells = column.commonest(200)
    total = sum(n for _, n in cells)
    misses = accumulate((n for cell, n in cells if not pattern.fullmatch(cell)), initial=0)
    return all(total - missed > 0.8 * total for missed in misses)  # it stops at one miss too many
