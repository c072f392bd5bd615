"""Give each answer box the section that taught_in.yml names, for the class report's links."""

from pathlib import Path

import yaml  # type: ignore[import-untyped]
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

TABLE = Path(__file__).with_suffix(".yml")


def headings() -> dict[str, str]:
    """For the name of each answer box, the heading of its passage."""
    topics = yaml.safe_load(TABLE.read_text("utf-8"))
    return {f"{topic}.{box}": boxes[box] for topic, boxes in topics.items() for box in boxes}


def note_passages(app: Sphinx, doctree: nodes.document) -> None:
    if not (boxes := app.env.metadata[app.env.docname].get("answer_boxes")):
        return
    app.env.note_dependency(str(TABLE))
    table = headings()
    passages: dict[str, dict[str, str]] = {}
    for section in doctree.findall(nodes.section):
        title = section[0].astext()  # Sphinx has curled its apostrophes
        passages.setdefault(title.replace("’", "'"), {"title": title, "anchor": section["ids"][0]})
    for box in boxes:
        box["passage"] = passages.get(table.get(box["name"], ""))
        if not box["passage"]:
            message = f"{TABLE.name} gives {box['name']} no heading of its chapter"
            logging.getLogger(__name__).warning(message, location=app.env.docname)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", note_passages, priority=600)  # after progress.py lists the boxes
    return {"parallel_read_safe": True}
