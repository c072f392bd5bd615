"""From a file to rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import ZipFile

MAX_BYTES = 10_000_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# What spreadsheets write. A table has few letters to judge by, so a short list is judged better.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
]
RESAVE = 'Open it in a spreadsheet, and save it as "CSV UTF-8".'


class TableError(ValueError):
    """A table that cannot be read without guessing. The message gives the place and the fix."""


@dataclass(slots=True)
class Row:
    line: int  # in the file, from 1
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def width(self) -> int:
        """The number of cells, without the empty ones at the end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


def read_rows(path: Path, separators: str = "".join(SEPARATORS)) -> tuple[list[Row], str, str]:
    """A text file's or workbook's rows that are not blank, their separator, and a note."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TableError(f"the file is over the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows.")
    rows, separator, note = _workbook(data) if data[:4] == b"PK\3\4" else _text(data, separators)
    return [row for row in rows if any(row.cells)], separator, note


def _workbook(data: bytes) -> tuple[list[Row], str, str]:
    import openpyxl

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > 5 * MAX_BYTES:
            raise ValueError("it is over the limit of about a million cells")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = book.worksheets[0]
            sheet.reset_dimensions()  # some programs record them wrongly
            rows = [Row(n, list(map(_cell_text, row))) for n, row in enumerate(sheet.values, 1)]
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise TableError(f"this cannot be read as an .xlsx workbook: {error}. {RESAVE}") from None
    width = max((row.width for row in rows), default=0)
    rows = [Row(row.line, [row.cell(i) for i in range(width)]) for row in rows if row.width]
    return rows, ",", f"Read the workbook's first sheet, {sheet.title!r}."


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # 1.234 could be a thousand and more, but 1.2340 cannot
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
    return "" if value is None else tidy(str(value))


def _text(data: bytes, separators: str) -> tuple[list[Row], str, str]:
    import chardet

    encoding = chardet.detect(
        data, include_encodings=ENCODINGS, max_bytes=MAX_BYTES, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise TableError(f"this is neither a text file nor an .xlsx workbook. {RESAVE}")
    try:
        text = re.sub(r"\r\n?", "\n", data.decode(encoding)).removeprefix("# ")  # np.savetxt's mark
    except UnicodeDecodeError as error:
        raise TableError(f"the text is damaged at byte {error.start:,}. {RESAVE}") from None
    if control := re.search(r"[\x00-\x08\x0e-\x19\x1b-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise TableError(f"line {line} holds the control character {control[0]!r}. {RESAVE}")
    rows, line, tidied = [], 1, cache(tidy)
    try:
        separator, width = _separator(text, separators)
        a_row = max(2, width - 1)  # so many separators
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for cells in reader:
            joined = "".join(cells)
            if "\n" in joined and any("\n" in c and c.count(separator) >= a_row for c in cells):
                raise csv.Error("a cell runs on over other rows")
            if not (joined.isascii() and joined.isprintable()) or " " in joined:
                cells = list(map(tidied, cells))
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"line {line}: {error}. Is a quotation mark left open?") from None
    note = f"Read as {encoding} text, separated by {SEPARATORS[separator]}."
    if not encoding.lower().startswith(("ascii", "utf")):
        note += ' If any name looks garbled, save the file as "CSV UTF-8".'
    return rows, separator, note


def _separator(text: str, separators: str) -> tuple[str, int]:
    """The separator that cuts the most lines into equally many cells, and that number of cells."""
    lines = [line for line in text.split("\n") if line.strip()][-100:]
    votes: Counter[tuple[str, int]] = Counter({(",", 1): 0})
    for mark in separators:
        for line in lines:
            width = len(next(csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=True)))
            if width > 1:  # a space counts for less, since titles and names have them too
                votes[mark, width] += 1 if mark == " " else 2
    return votes.most_common(1)[0][0]


def tidy(cell: str) -> str:
    """One spelling for the same text: composed accents, plain widths, no invisible padding."""
    if not cell.isascii():
        # NFKC would also turn 10² into 102, so only the full- and half-width forms get it.
        cell = re.sub("[\uff01-\uffee]+", lambda run: unicodedata.normalize("NFKC", run[0]), cell)
        cell = unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b\u200e\u200f"))
    return " ".join(cell.split())
