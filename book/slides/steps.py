"""Decide at which click each part of a slide appears. Step 0 is there from the start."""

from dataclasses import dataclass, field

from bs4 import BeautifulSoup

from slides import displays
from slides.comments import SlideError


@dataclass
class Block:
    kind: str  # its class in deck.css
    html: str
    source: str = ""  # its Markdown or LaTeX, which may cite equations
    step: int = 0
    row_steps: list[int] = field(default_factory=list)  # deck.js gives them to MathJax's rows


class Steps:
    """A slide's blocks so far."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.pauses: list[int] = []
        self.step = 0
        self.after_display = self.by_cells = False

    def pause(self, how: str) -> None:
        if how not in ("", "cells"):
            raise SlideError(f"@pause stands alone or before 'cells', and not before {how!r}")
        self.by_cells = how == "cells"
        if not self.by_cells:
            self.step += 1
            self.pauses.append(self.step)
            self.after_display = False

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        if block.kind == "figure":  # it explains the equations, so it does not wait for them
            block.step = max(self.pauses, default=0)
            return
        block.step = self.step = self.step + self.after_display
        self.after_display = block.kind == "equation"
        if block.kind == "equation":
            block.row_steps = [self.step]
            for row in displays.rows(block.source.strip("$"))[1:]:
                self.step += not displays.runs_on(row)
                block.row_steps.append(self.step)
        if self.by_cells:
            self.hold_last_column(block)

    def hold_last_column(self, block: Block) -> None:
        html = BeautifulSoup(block.html, "html.parser")
        for cell in html.select("td:last-child"):
            self.step += 1
            cell.attrs |= {"class": "fragment custom", "data-fragment-index": str(self.step)}
            self.by_cells = False
        block.html = str(html)

    def check(self, title_pauses: bool) -> None:
        if self.by_cells:
            raise SlideError("no table follows '@pause cells'")
        if title_pauses and not self.pauses:
            raise SlideError("its title has a @pause, so its body needs one too")
        if {*self.pauses[title_pauses:]} - {block.step for block in self.blocks}:
            raise SlideError("nothing follows a @pause")
