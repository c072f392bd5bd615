"""A Sphinx extension that makes a reveal.js deck for each chapter, once the site is written."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from slides.comments import OPENING
from slides.decks import write_decks


def drop_comments(app: Sphinx, doctree: nodes.document) -> None:
    """Keep the slides' words out of the chapter's page and the search index."""
    for raw in list(doctree.findall(nodes.raw)):
        if OPENING.match(raw.astext()):
            raw.parent.remove(raw)


def finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.name == "html":
        logging.getLogger(__name__).info("writing the slides...")
        notebooks = sorted(Path(app.srcdir).glob("notebooks/*.ipynb"))
        if faults := write_decks(notebooks, Path(app.outdir)):
            for fault in faults:
                logging.getLogger(__name__).error(fault)
            app.statuscode = 1


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", drop_comments)
    app.connect("build-finished", finish)
    return {"parallel_read_safe": True}
