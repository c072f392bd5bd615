"""Draw a question's numbers until its options differ, and shuffle the options."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from textwrap import dedent
from typing import Any

import numpy as np

from dlzero.questions.asking import Ask, Draw, Question
from dlzero.questions.printing import num

LETTERS = "ABCD"
DRAWS = 200  # in a row that give nothing new, before a question counts as used up
CLOSE = 0.02  # options that differ by less might be told apart by rounding alone
# What Python makes of \frac, \times or \nabla in a string with no r before it.
LOST_BACKSLASH = re.compile(r"[\0-\b\v-\x1f]|[^\n\t] *\t[a-z]|\n(abla|eq)(?![a-z])")


class QuestionError(ValueError):
    """A fault in what a question's author wrote."""


@dataclass(frozen=True)
class Option:
    text: str
    mistake: str  # empty for the right option


@dataclass(frozen=True)
class Variant:
    question: Question
    text: str
    options: tuple[Option, ...]
    working: str
    ask: Ask = field(compare=False, repr=False)

    @property
    def right(self) -> int:
        return next(n for n, option in enumerate(self.options) if not option.mistake)

    @property
    def gist(self) -> str:
        """Two variants count as one if they ask the same and have the same answer."""
        return f"{self.text}\n{self.options[self.right].text}"


def variants(question: Question, seed: str, count: int) -> list[Variant]:
    """So many different variants, or all that there are. One seed always gives the same ones."""
    found = list(islice(all_variants(question, seed), count))
    if not found:
        raise QuestionError(
            f"question {question.name}: in {DRAWS} draws it never had {len(LETTERS) - 1} mistakes "
            "that differ from the answer and from each other"
        )
    return found


def on_slides(question: Question) -> Variant:
    """The variant that the public slides show, and that no quiz may therefore ask."""
    return variants(question, "slides", 1)[0]


def all_variants(question: Question, seed: str) -> Iterator[Variant]:
    """Each is drawn only when it is asked for."""
    digest = hashlib.sha256(f"{seed}\n{question.name}".encode()).digest()
    rng = np.random.default_rng(list(digest))
    seen, idle = set(), 0
    while (idle := idle + 1) <= DRAWS:
        with np.errstate(all="ignore"):  # a mistake may well divide by 0
            ask = question.write(Draw(rng))
        if ask is None:
            continue
        _check(question, ask)
        options = _distinct_options(ask)
        gist = ask.text, options[0].text
        if len(options) == len(LETTERS) and gist not in seen:
            seen.add(gist)
            idle = 0
            shuffled = tuple(options[n] for n in rng.permutation(len(options)))
            text, working = dedent(ask.text).strip(), dedent(ask.working).strip()
            yield Variant(question, text, shuffled, working, ask)


def _check(question: Question, ask: Ask) -> None:
    if not isinstance(ask, Ask):
        raise QuestionError(f"question {question.name} must return an Ask, got {ask!r}")
    if not isinstance(ask.mistakes, Mapping):
        raise QuestionError(f'question {question.name}: write mistakes={{"What went wrong.": 3}}')
    if not all(isinstance(words, str) and words.strip() for words in ask.mistakes):
        raise QuestionError(f"question {question.name}: each mistake needs a few words")
    if not (isinstance(ask.text, str) and ask.text.strip() and isinstance(ask.working, str)):
        raise QuestionError(f"question {question.name}: its text and working must be words")
    for words in ask.text, ask.working, ask.answer, *ask.mistakes, *ask.mistakes.values():
        if isinstance(words, str) and LOST_BACKSLASH.search(words):
            raise QuestionError(
                f"question {question.name}: a backslash was lost in {words!r}. "
                "Put r before the string's first quotation mark"
            )
    if not _is_printable(ask.answer):
        raise QuestionError(f"question {question.name}: its answer is {ask.answer}")
    if ask.by_hand is not None and not _alike(ask.answer, ask.by_hand, 1e-4, 1e-6):
        raise QuestionError(
            f"question {question.name}: its answer is {ask.answer}, but by hand {ask.by_hand}"
        )


def _distinct_options(ask: Ask) -> list[Option]:
    """The answer, then the first mistakes that could not be taken for an option above them."""
    kept = {"": ask.answer}
    for mistake, value in ask.mistakes.items():
        same = (_alike(value, other, CLOSE, 1.5 * 10.0**-ask.places) for other in kept.values())
        if len(kept) < len(LETTERS) and _is_printable(value) and not any(same):
            kept[mistake] = value
    return [Option(_printed(value, ask), mistake) for mistake, value in kept.items()]


def _is_printable(value: Any) -> bool:
    return isinstance(value, str) or (value is not None and bool(np.isfinite(value).all()))


def _alike(a: Any, b: Any, share: float, least: float) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return str(a) == str(b)
    a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
    if a.shape != b.shape or ((a % 1 == 0).all() and (b % 1 == 0).all()):  # counts are exact
        return np.array_equal(a, b)
    return bool((abs(a - b) <= np.maximum(share * np.maximum(abs(a), abs(b)), least)).all())


def _printed(value: Any, ask: Ask) -> str:
    return value if isinstance(value, str) else f"${num(value, ask.places)}${ask.unit}"
