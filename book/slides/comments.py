"""Read the slides that a notebook's Markdown cells hold as HTML comments."""

import re
from dataclasses import dataclass

OPENING = re.compile(r"<!--\s*slide\b", re.IGNORECASE)
COMMENT = re.compile(rf"{OPENING.pattern}:?(.*?)(-->|\Z)", re.IGNORECASE | re.DOTALL)
PAUSE = "@pause"


class SlideError(Exception):
    """A fault in what a slide's author wrote."""


@dataclass
class Slide:
    title: str
    body: str
    notes: str
    comment: re.Match[str]
    start: int  # of its cell

    @property
    def place(self) -> int:
        """Where it begins in the chapter's text."""
        return self.start + self.comment.start()

    def check_form(self) -> None:
        if not self.comment[2] or "<!--" in self.comment[1]:
            raise SlideError("its comment is not closed with -->")
        before, after = self.comment.string.split(self.comment[0], 1)
        if before.rpartition("\n")[2] or after.partition("\n")[0].strip():
            raise SlideError("its comment must have its lines to itself, and no indent")
        if not self.title:
            raise SlideError("it has no title after 'slide:'")
        if not self.notes:
            raise SlideError("it has no 'notes:'")
        if "$$" in self.comment[1]:
            raise SlideError("it holds $$: name a numbered display with @equation")

    def parts(self) -> list[tuple[str, str]]:
        """The body in order: ("text", Markdown) or, for example, ("@equation", "4.8")."""
        parts = []
        for piece in re.split(r"^[ \t]*(@.*)$", self.body, flags=re.MULTILINE):
            if piece.startswith("@"):
                kind, _, name = piece.partition(" ")
                parts.append((kind, name.strip()))
            elif piece.strip():
                parts.append(("text", piece))
        return parts


def read_slides(markdown: str, start: int) -> list[Slide]:
    slides = []
    for comment in COMMENT.finditer(markdown):
        title, _, rest = comment[1].partition("\n")
        body, *notes = re.split(r"^notes:", rest, maxsplit=1, flags=re.MULTILINE | re.IGNORECASE)
        slides.append(Slide(title.strip(), body, "".join(notes).strip(), comment, start))
    return slides
