"""Where the table lies in its file: titles, the header, the samples, footnotes."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, takewhile

from dlzero.datasets.cells import is_word, listed, quote, readings
from dlzero.datasets.column import Column
from dlzero.datasets.roles import ID_NAME, LABEL_NAME
from dlzero.datasets.rows import Row, TableError


def find_columns(rows: list[Row], label: str, notes: list[str], faults: list[str]) -> list[Column]:
    """The samples, cut into columns. Adds to the notes and the faults."""
    wide = [row for row in rows if len(row.cells) - row.cells.count("") > 1]
    if not wide:
        raise TableError("the file is empty, or has no commas, semicolons or tabs between cells.")
    width = Counter(row.width for row in wide[len(wide) // 2 :]).most_common(1)[0][0]
    comments = {r.line for r in rows if r.cells[0][:2] in ("#", "# ") and r.width != width}
    table = _without(rows, comments)
    header = _find_header(_without(wide, comments), label)
    start = header.line if header else next((r.line for r in table if not _is_title(r, width)), 0)
    names = header.cells if header else []
    samples = [row for row in table if row.line >= start and row.cells != names]
    while samples and len(samples[-1].filled) == 1 and is_word(samples[-1].filled[0]):
        samples.pop()  # a footnote
    if not samples:
        raise TableError("there are no rows of data.")
    notes.append(f"The header is line {start}." if header else "There is no header.")
    lines = [row.line for row in samples]
    if rest := [f"line {r.line} ({quote(r.filled[0])})" for r in _without(rows, {start, *lines})]:
        notes.append(f"Skipped, as not being samples: {listed(rest)}.")

    if len(names) == width - 1 and _have_row_names(samples):
        names = ["", *names]  # R's write.table has no heading above its row names
    most = len(names) or Counter(len(row.cells) for row in samples).most_common(1)[0][0]
    uneven = [row for row in samples if not width <= len(row.cells) <= most]
    if ragged := {r.line: len(r.cells) for r in uneven if r.width > most or len(r.cells) < width}:
        places = listed([f"line {line} has {count}" for line, count in ragged.items()])
        advice = "Mend the separators. With decimal commas, separate the cells with semicolons."
        faults.append(f"the table has {most} cells to a row, but {places}. {advice}")
        samples, lines = _without(samples, ragged), [n for n in lines if n not in ragged]
    if not samples:
        raise TableError(faults[-1])
    cells = _by_column(samples, most)
    columns = [Column(i + 1, names[i] if names else None, cells[i], lines) for i in range(most)]
    return [column for column in columns if column.name or column.filled]


def _without(rows: list[Row], lines: Collection[int]) -> list[Row]:
    return [row for row in rows if row.line not in lines] if lines else rows


def _by_column(rows: list[Row], width: int) -> list[list[str]]:
    """The cells of the first columns. A row that ends early gets empty ones."""
    even = (r.cells if len(r.cells) == width else (r.cells + [""] * width)[:width] for r in rows)
    cells = list(chain.from_iterable(even))
    return [cells[i::width] for i in range(width)]


def _have_row_names(rows: list[Row]) -> bool:
    return len({c for row in rows if (c := row.cells[0]).isdecimal() or is_word(c)}) == len(rows)


def _is_title(row: Row, width: int) -> bool:
    return len(row.filled) <= max(1, width / 2) and is_word(row.filled[0])


def _recurring(rows: list[Row], index: int) -> set[str]:
    """A column's cells that stand in rows which differ. The header may stand twice."""
    first: dict[str, list[str]] = {}
    return {c for r in rows if (c := r.cell(index)) and first.setdefault(c, r.cells) != r.cells}


def _find_header(rows: list[Row], label: str) -> Row | None:
    """The fullest row of names above the first sample."""
    body = rows[len(rows) // 2 :][:100]
    width = max((row.width for row in body), default=0)
    columns = [Column(i, None, cells, []) for i, cells in enumerate(_by_column(body, width))]
    columns = [column for column in columns if 2 * column.filled >= len(body)]
    numeric = [column.number for column in columns if not column.is_text]
    texts = {c.number: _recurring(rows, c.number) for c in columns if c.is_text}

    def recurs(row: Row) -> bool:
        return any(row.cell(i) in recurring for i, recurring in texts.items())

    def is_names(row: Row) -> bool:
        cells, new = [row.cell(i) for i in numeric], not recurs(row)
        words = sum(is_word(cell) and (new or cell[0].isalpha()) for cell in cells)
        known = ID_NAME.fullmatch(row.cells[0]) and not ID_NAME.fullmatch(body[0].cells[0])  # ID_1
        known = known or any(map(LABEL_NAME.fullmatch, row.cells))
        known = known or is_word(label) and label in row.cells
        return words > sum(map(bool, map(readings, cells))) or new and bool(known or not numeric)

    def full() -> Iterator[Row]:
        return (row for row in rows if not _is_title(row, len(columns)))

    if top := list(takewhile(is_names, full())):
        return max(top[::-1] if numeric else top, key=lambda row: len(set(row.filled)))
    if not (first := next(full(), None)):
        return None
    from_0, from_1 = ([str(n + k) for n in range(max(3, len(first.filled)))] for k in (0, 1))
    if first.filled == from_0 and not all(column.integers for column in columns):
        return first  # the header that pandas makes up
    odd = any(is_word(first.cell(i)) for i in texts) and not recurs(first)
    odd = odd and len(below := list(full())[1:]) > 3 and all(map(recurs, below))
    if odd or not numeric or len(first.filled) > 3 and first.filled in (from_0, from_1):
        raise TableError(
            f"line {first.line} could be the header or a sample. If it is the header, start "
            "each name with a letter. If it is a sample, put a header above it."
        )
    return None
