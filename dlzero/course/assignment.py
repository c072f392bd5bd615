"""A teacher's notebook, read as an assignment. The first line of a cell says what it is."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

PACKAGE = Path(__file__).resolve().parents[1]
NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"
POINTS = r"(?P<points>\d+(\.\d+)?)"
MARKERS = {
    "TEACHER": "",
    "NUMBERS": "",
    "TEST": "",
    "STARTER": rf" +(?P<problem>{NAME})",
    "ANSWER": rf" +(?P<problem>{NAME})",
    "CHECK": rf" +(?P<problem>{NAME}) +{POINTS}",
    "WRITTEN": rf" +(?P<problem>{NAME}) +{POINTS}",
}
# A marker that is mistyped or out of place would hand its cell to the students.
STRAY_MARKER = re.compile(rf"^[ \t]*#+ *({'|'.join(MARKERS)})\b", re.MULTILINE)
LOOKS_MARKED = {
    "GIVEN": re.compile(r"###+ *\w+"),
    "TEXT": re.compile(rf"(?i)#+ *(teacher|written +{NAME} +{POINTS}( +points?)?) *$"),
}


class CourseError(ValueError):
    """Something that the teacher must put right. The message says what."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1
    kind: str  # a marker, or TEXT or GIVEN for unmarked Markdown or code
    source: str
    problem: str = ""
    points: float = 0


@dataclass(frozen=True)
class Assignment:
    name: str
    cells: list[Cell]

    def of_kind(self, *kinds: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind in kinds]

    @property
    def points(self) -> dict[str, float]:
        """Each problem's full marks, in order."""
        marked = self.of_kind("CHECK", "WRITTEN")
        return {
            answer.problem: sum(cell.points for cell in marked if cell.problem == answer.problem)
            for answer in self.of_kind("ANSWER", "WRITTEN")
        }


def bundled() -> dict[str, Path]:
    """The book's assignments. Students get the wheel, so they stay in the teacher's copy."""
    for book in (PACKAGE.parent, _installed_from(), Path.cwd()):
        if book and (book / "run.py").is_file() and (book / "assignments").is_dir():
            return {path.stem: path for path in sorted(book.glob("assignments/*.ipynb"))}
    raise CourseError(
        "the book's assignments were not found. They are in the folder assignments of its "
        "repository, not in the package or the students' archive. Run this command in a copy of "
        "the repository, or give the path of an assignment's .ipynb file."
    )


def _installed_from() -> Path | None:
    """`pip install .` records the folder."""
    for installed in distributions(name="dlzero", path=[str(PACKAGE.parent)]):
        url = urlsplit(json.loads(installed.read_text("direct_url.json") or "{}").get("url", ""))
        if url.scheme == "file":
            return Path(url2pathname(url.path))
    return None


def locate(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.suffix == ".ipynb":
        raise CourseError(f"there is no file {name}")
    if name in bundled():
        return bundled()[name]
    raise CourseError(f"{name} is neither a file nor one of {', '.join(bundled())}")


def read_assignment(path: Path, name: str | None = None) -> Assignment:
    import nbformat  # slow to import, and a quiz does without it

    name = name or path.stem
    if not re.fullmatch(NAME, name):
        raise CourseError(f"{path}: name the file with letters a to z, digits, - and _ only")
    try:
        notebook = nbformat.read(path, as_version=4)
        cells = [_cell(number, cell) for number, cell in enumerate(notebook.cells, 1)]
        kept = [cell for cell in cells if cell.source or cell.problem or _is_slot(cell, cells)]
        assignment = Assignment(name, kept)
        _check_problems(assignment)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path}: {error}") from None
    return assignment


def _is_slot(cell: Cell, cells: list[Cell]) -> bool:
    """An empty TEST cell right under an answer is where that answer's formulas are shown."""
    return cell.kind == "TEST" and cell.number > 1 and cells[cell.number - 2].kind == "ANSWER"


def _cell(number: int, cell: Any) -> Cell:
    is_code = cell.cell_type == "code"
    first, _, rest = cell.source.strip().partition("\n")
    found = Cell(number, "GIVEN" if is_code else "TEXT", cell.source.strip())
    for kind, pattern in MARKERS.items():
        if match := re.fullmatch(f"### {kind}{pattern}", first.strip()):
            if kind != "TEACHER" and is_code == (kind == "WRITTEN"):
                wanted = "Markdown" if is_code else "code"
                raise CourseError(f"cell {number}: {kind} needs a {wanted} cell")
            problem, points = (match.groupdict().get(key) for key in ("problem", "points"))
            source = "" if kind == "TEACHER" and not is_code else rest.strip()
            found = Cell(number, kind, source, problem or "", float(points or 0))
    mistyped = found.kind in LOOKS_MARKED and LOOKS_MARKED[found.kind].match(first)
    if mistyped or STRAY_MARKER.search(found.source):
        raise CourseError(
            f"cell {number}: a marker is the cell's first line, and one of ### TEACHER, NUMBERS, "
            "TEST, STARTER name, ANSWER name, CHECK name points, WRITTEN name points"
        )
    released_whole = found.kind in ("TEXT", "GIVEN", "TEST", "STARTER")
    if released_whole and re.search(r"SOLUTION|HIDDEN TESTS|\bcheck\.\w+\(", found.source):
        raise CourseError(f"cell {number} holds a solution or a check, but students would get it")
    return found


def _check_problems(assignment: Assignment) -> None:
    names = Counter(cell.problem for cell in assignment.of_kind("ANSWER", "WRITTEN"))
    if not names:
        raise CourseError("no cell starts with ### ANSWER or ### WRITTEN")
    for name, points in assignment.points.items():
        if names[name] > 1:
            raise CourseError(f"two problems are named {name}")
        if not points:
            raise CourseError(f"{name} has no points: add a cell ### CHECK {name} POINTS")
    answers = {cell.problem for cell in assignment.of_kind("ANSWER")}
    for cell in assignment.of_kind("CHECK", "STARTER"):
        if cell.problem not in answers:
            raise CourseError(f"cell {cell.number}: there is no cell ### ANSWER {cell.problem}")
