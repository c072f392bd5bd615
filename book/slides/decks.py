"""Write the decks, their index and all that they load into the site's slides/ folder."""

import shutil
from pathlib import Path

import runtime
from jinja2 import Environment, FileSystemLoader

from dlzero.questions.variants import QuestionError
from slides.chapter import Chapter, displays_in, read_page
from slides.comments import OPENING, Slide, SlideError
from slides.composing import compose, compose_vote
from slides.votes import with_votes

HERE = Path(__file__).parent
REVEAL = "6.0.2"
REVEAL_SHA256 = "2f0c20bfb02447a198a1ebe8a8c097a5437d035caa38f2820bf4ba887a3eac91"
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"]
# What a deck takes from its chapter's page: MathJax, the widgets' runtime and the code's colours.
BORROWED = "script[src*='/mathjax/'], script[src*='/live/'], link[href*='/live/'], [href*=pygments]"

TEMPLATES = Environment(loader=FileSystemLoader(HERE), autoescape=True)


def write_deck(chapter: Chapter, folder: Path) -> list[str]:
    """Write the chapter's sound slides, and return a message for each of the others."""
    slides, faults = [], []
    for number, item in enumerate(with_votes(chapter), start=2):
        try:
            if isinstance(item, Slide):
                slides.append(compose(item, chapter))
            else:
                slides.append(compose_vote(item, chapter))
        except (SlideError, QuestionError) as error:
            name = item.title if isinstance(item, Slide) else f"the vote {item.name}"
            faults.append(f"{chapter.name}.ipynb, slide {number} ({name}): {error}")
    scripts = chapter.page.select("script")
    settings = [script for script in scripts if script.text.startswith("window.MathJax")]
    head = "\n".join(map(str, [*settings, *chapter.page.select(BORROWED)]))
    html = TEMPLATES.get_template("deck.html").render(chapter=chapter, slides=slides, head=head)
    (folder / f"{chapter.name}.html").write_text(html, "utf-8")
    return faults


def write_decks(notebooks: list[Path], site: Path) -> list[str]:
    """Write a deck for each notebook that has slides, and return the slides' faults."""
    read_page.cache_clear()
    displays_in.cache_clear()
    chapters = [Chapter(path, site) for path in notebooks if has_slides(path)]
    if not chapters:
        return []
    folder = site / "slides"
    shutil.copytree(HERE / "static", folder, dirs_exist_ok=True)
    cache = site.parent / "downloads"
    runtime.unpack_npm(f"reveal.js@{REVEAL}", REVEAL_SHA256, REVEAL_FILES, cache, folder / "reveal")
    decks = [(chapter, 1 + len(with_votes(chapter))) for chapter in chapters]
    index = TEMPLATES.get_template("index.html").render(decks=decks)
    (folder / "index.html").write_text(index, "utf-8")
    return [fault for chapter in chapters for fault in write_deck(chapter, folder)]


def has_slides(notebook: Path) -> bool:
    return bool(OPENING.search(notebook.read_text("utf-8")))
