"""An examination or its key, as one HTML file that needs no network and no script."""

import re

from jinja2 import Environment, PackageLoader

from dlzero.course.quiz.markup import for_paper
from dlzero.questions.variants import LETTERS, Variant

PAGES = Environment(loader=PackageLoader(__package__, ""), autoescape=True, trim_blocks=True)
PAGES.filters["words"] = for_paper


def page(
    title: str, version: str, asked: list[Variant], *, key: bool, written: bool = False
) -> bytes:
    """With no version, it is the key to a platform's quiz, where options have no fixed letters."""
    blank = [written and _stands_alone(variant) for variant in asked]
    questions = list(zip(range(1, len(asked) + 1), asked, blank, strict=True))
    names = {"title": title, "version": version, "key": key, "LETTERS": LETTERS}
    return PAGES.get_template("paper.html").render(names, questions=questions).encode()


def _stands_alone(variant: Variant) -> bool:
    """Its answer is a number, and it does not ask "which", to which there may be many answers."""
    asks_which = re.search(r"(?is)\bwhich\b((?!\.\s).)*\?", variant.text)
    return not (isinstance(variant.ask.answer, str) or asks_which)
