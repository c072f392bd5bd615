"""What the author of a question writes: a function from a ``Draw`` to an ``Ask``."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Draw:
    """Random numbers that are small enough to work with by hand. ``rng`` is NumPy's generator."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def pick(self, *choices: T) -> T:
        """One of the choices."""
        return choices[self.rng.integers(len(choices))]

    def whole(self, low: int, high: int, *, zero: bool = True) -> int:
        """A whole number from low to high, both included."""
        return int(self.wholes(low, high, 1, zero=zero)[0])

    def wholes(
        self, low: int, high: int, *shape: int, zero: bool = True, repeats: bool = True
    ) -> np.ndarray:
        """An array of them. With ``repeats=False`` no two are equal."""
        pool = [n for n in range(low, high + 1) if n or zero]
        return self.rng.choice(pool, shape, replace=repeats)


@dataclass
class Ask:
    """One question with its numbers filled in. All its words are Markdown, with maths in ``$``.

    ``answer`` is a number, a list, a matrix or words. ``mistakes`` maps what a student did wrong to
    the option that it leads to; three are shown, so list spares for draws in which two coincide.
    ``working`` is the solution, step by step. ``by_hand``, if given, is the answer computed a
    second way, and the two must agree. Numbers are rounded to ``places``, and followed by ``unit``.
    """

    text: str
    _: KW_ONLY
    answer: Any
    mistakes: Mapping[str, Any]
    working: str
    by_hand: Any = None
    places: int = 3
    unit: str = ""


Writer = Callable[[Draw], Ask | None]


@dataclass(frozen=True)
class Question:
    write: Writer
    chapter: int
    section: str
    vote: bool
    paper_only: bool = False

    @property
    def name(self) -> str:
        return f"{self.chapter}-{self.write.__name__.replace('_', '-')}"


def question(
    chapter: int, section: str = "", vote: bool = False, paper_only: bool = False
) -> Callable[[Writer], Question]:
    """Make a function a question on this chapter. It may return None, to have new numbers drawn.

    ``section`` is the heading under which the chapter teaches it. ``vote`` puts a bundled question
    on the chapter's slides. ``paper_only`` keeps one of your own out of quizzes on a platform.
    """
    if not isinstance(chapter, int):
        raise TypeError("question needs the chapter's number, as in @question(4)")
    return lambda write: Question(write, chapter, section, vote, paper_only)
