"""Find the section of its chapter that teaches each exercise, for the class report's links.

It is one that the exercise, its hint or its solution cites. Among several, or if there is none,
it is the one whose words are most like the exercise's.
"""

from typing import Any

from docutils import nodes
from sklearn.feature_extraction.text import TfidfVectorizer
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

NO_LESSON = {"summary", "going-further", "where-to-read-on"}


def own_parts(section: nodes.section) -> list[Any]:
    return [child for child in section.children if not isinstance(child, nodes.section)]


def words(section: nodes.section) -> str:
    """Its prose, mathematics and code. The heading says most, so it counts three times."""
    kinds = (nodes.paragraph, nodes.math_block, nodes.literal_block)
    blocks = [x for part in own_parts(section) for x in part.findall(lambda x: type(x) in kinds)]
    return " ".join(block.astext() for block in [*blocks, *[section[0]] * 3])


def anchors(section: nodes.section) -> set[str]:
    inside = [element for part in own_parts(section) for element in part.findall(nodes.Element)]
    return {anchor for element in [section, *inside] for anchor in element["ids"]}


def passages(chapter: nodes.document, name: str, exercises: set[str]) -> dict[str, dict[str, Any]]:
    """For the anchor of each exercise, its passage's title and anchor, and whether it is cited."""
    sections = {section["ids"][0]: section for section in chapter.findall(nodes.section)}
    lessons = [
        section
        for anchor, section in list(sections.items())[1:]  # the first is the chapter's opening
        if anchor not in NO_LESSON and "exercises" not in (anchor, *section.parent["ids"])
    ]
    held = [anchors(lesson) for lesson in lessons]
    weights = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    vectors = weights.fit_transform(map(words, lessons))
    found = {}
    for anchor in exercises:
        links = sections[anchor].findall(pending_xref)
        targets = {link.get("reftargetid") for link in links if link["reftarget"] == name}
        cited = [i for i, own in enumerate(held) if own & targets]
        likeness = (vectors @ weights.transform([words(sections[anchor])]).T).toarray()[:, 0]
        best = lessons[max(cited or range(len(lessons)), key=lambda i: likeness[i])]
        found[anchor] = {"title": best[0].astext(), "anchor": best["ids"][0], "cited": bool(cited)}
    return found


def note_passages(app: Sphinx, doctree: nodes.document) -> None:
    if boxes := app.env.metadata[app.env.docname].get("answer_boxes"):
        found = passages(doctree, app.env.docname, {box["anchor"] for box in boxes})
        for box in boxes:
            box["passage"] = found[box["anchor"]]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", note_passages, priority=600)  # after progress.py lists the boxes
    return {"parallel_read_safe": True}
