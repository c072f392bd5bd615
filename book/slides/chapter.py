"""Find what a slide names, in the chapter's built page."""

import ast
import re
from functools import cache
from itertools import accumulate
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup, Tag

from slides.comments import COMMENT, PAUSE, Slide, SlideError, read_slides


@cache
def read_page(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def displays_in(path: Path) -> list[Tag]:
    return read_page(path).select("div.math")


def numbers(text: str) -> set[str]:
    """Those with a decimal point or three digits, however their thousands are set apart."""
    text = re.sub(r"(?<=\d)(,|\{,\}|\\,|[\u2009\u202f])(?=\d{3}(?!\d))", "", text)
    return set(re.findall(r"\d+\.\d+|\d{3,}", text))


def sections(text: str) -> dict[str, range]:
    """The places that each heading's section covers, with its subsections."""
    blanked = re.sub(r"(?s)<!--.*?-->|```.*?```", lambda found: " " * len(found[0]), text)
    headings = list(re.finditer(r"^(#+) (.*)", blanked, re.MULTILINE))
    found: dict[str, range] = {}
    for n, heading in enumerate(headings, start=1):
        later = (other.start() for other in headings[n:] if len(other[1]) <= len(heading[1]))
        found.setdefault(heading[2], range(heading.start(), next(later, len(text))))
    return found


class Chapter:
    def __init__(self, notebook: Path, site: Path) -> None:
        self.name, self.pages = notebook.stem, site / "notebooks"
        self.page = read_page(self.pages / f"{self.name}.html")
        cells = nbformat.read(notebook, as_version=4).cells
        prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
        # The chapter as one text, in which everything has a place.
        texts = [c.source if c.cell_type == "markdown" else f"```{c.source}```" for c in cells]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        self.text = "\n".join(texts)
        self.sections = sections(self.text)
        self.slides = [
            slide
            for cell, start in zip(cells, starts, strict=False)
            if cell.cell_type == "markdown"
            for slide in read_slides(cell.source, start)
        ]
        self.title = self.page.select("article h1")[0].get_text().removesuffix("#")
        shown = [cell for cell in cells if "remove-cell" not in cell.metadata.get("tags", [])]
        code = [cell.source for cell in shown if cell.cell_type == "code"]
        self.cells = list(zip(code, self.page.select("article div.cell"), strict=True))
        printed = [output.get_text(" ") for output in self.page.select(".cell_output")]
        self.numbers = numbers(" ".join([*(COMMENT.sub("", text) for text in prose), *printed]))

    def check_numbers(self, words: str) -> None:
        # An equation of another chapter may be cited by its number.
        cited = {n for n in re.findall(r"\((\d+\.\d+)\)", words) if self.find_equation(n)}
        if strays := sorted(numbers(words) - self.numbers - cited):
            raise SlideError(
                f"neither the chapter's prose nor its outputs hold {', '.join(strays)}"
            )

    def places_shown(self, slide: Slide) -> list[int]:
        """Where the chapter has the equations and cells that a slide shows."""
        text = COMMENT.sub(lambda comment: " " * len(comment[0]), self.text)
        forms = {"@equation": r"\tag{%s}", "@output": "%s", "@figure": "%s", "@code": "%s"}
        marks = [forms[kind] % name for kind, name in slide.parts() if kind in forms]
        return [text.index(mark) for mark in marks if mark in text]

    def find_equation(self, number: str) -> Tag | None:
        chapter = number.partition(".")[0]
        pages = self.pages.glob(f"{chapter:0>2}_*.html") if chapter.isdigit() else []
        displays = (display for path in pages for display in displays_in(path))
        return next((tag for tag in displays if rf"\tag{{{number}}}" in tag.get_text()), None)

    def find_cell(self, text: str) -> Tag:
        found = [cell for source, cell in self.cells if text in source]
        if len(found) != 1:
            raise SlideError(f"{len(found)} code cells hold {text!r}, and exactly one must")
        return found[0]

    def find_definitions(self, names: list[str]) -> Tag:
        """The source of a cell, cut down to these functions or classes."""
        heads = [rf"^(def|class) {re.escape(name)}\b" for name in names]
        found = [c for c in self.cells if all(re.search(h, c[0], re.MULTILINE) for h in heads)]
        if len(found) != 1:
            raise SlideError(
                f"{len(found)} code cells define {' and '.join(names)}, and exactly one must"
            )
        [(source, cell)] = found
        kept: set[int] = set()
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
                first = min(part.lineno for part in [node, *node.decorator_list])
                kept |= {*range(first - bool(kept), (node.end_lineno or first) + 1)}
        # Pygments closes its tags at the end of every line.
        lines = cell.select(".cell_input pre")[0].decode_contents().split("\n")
        code = "\n".join(lines[number - 1] for number in sorted(kept))
        html = f'<div class="highlight"><pre>{code}</pre></div>'
        return BeautifulSoup(html, "html.parser").select("div")[0]

    def find(self, kind: str, name: str) -> list[Tag]:
        """The elements that a line such as `@figure draw.repairs` stands for."""
        selectors = {
            "@output": ".cell_output :is(img, pre, .dl-widget, table):not(.dl-widget *)",
            "@figure": ".cell_output img",
            "@code": ".cell_input .highlight",
        }
        if kind == "@equation":
            if equation := self.find_equation(name):
                return [equation]
            raise SlideError(f"the book has no equation ({name})")
        if kind == "@definition":
            return [self.find_definitions(re.split(r",\s*", name))]
        if kind not in selectors:
            kinds = ["@equation", *selectors, "@definition", PAUSE]
            raise SlideError(f"{kind} is none of {', '.join(kinds)}")
        if found := self.find_cell(name).select(selectors[kind]):
            return list(found)
        raise SlideError(f"the cell that holds {name!r} shows no {kind[1:]}")
