"""Cut the built pages into the passages that a search can find."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urldefrag

from bs4 import BeautifulSoup, Tag

HEADINGS = "h1, h2, h3, h4, h5, h6"
NOT_TEXT = (
    "script, style, template, [hidden], .headerlink, .viewcode-link, .toctree-wrapper, .cell_output"
)
# Marks in a block's text, which search-words.js reads. No page holds these characters.
MATHS, BOLD = "\ue000", "\ue001"


def _article(html: str) -> Tag:
    html = html[html.find("<article") : html.rfind("</article>")]
    html = re.sub(r"(?s)<svg.*?</svg>", "", html)
    # Most of a page's tags only colour its code, and parsing them is slow.
    html = re.sub(r"(?s)<pre\b.*?</pre>", lambda pre: re.sub("</?span[^>]*>", "", pre[0]), html)
    article = BeautifulSoup(html, "html.parser")
    for part in article.select(NOT_TEXT):
        part.extract()
    for maths in article.select("div.math"):
        maths.clear()
    for maths in article.select("span.math"):
        maths.string = MATHS + maths.get_text().strip()[2:-2] + MATHS
    for bold in article.select("strong"):
        bold.string = BOLD + bold.get_text() + BOLD
    for cell in article.select("td, th"):
        cell.append(" ")
    return article


def _text(element: Tag | None) -> str:
    return " ".join(element.get_text().split()) if element else ""


def _owner(element: Tag) -> Tag | None:
    """The section that holds an element, or its entry in the glossary or the package reference."""
    for parent in [element, *element.parents]:
        if parent.name == "section" or (parent.name == "dt" and parent.get("id")):
            return parent
        if parent.name == "dd" and (term := parent.find_previous_sibling("dt", id=True)):
            return term
    return None


def _names(owner: Tag, chapter: str) -> Iterator[str]:
    """What a reader may call this very passage."""
    heading = owner.select_one(HEADINGS)
    if owner.name == "dt" and "sig" in owner.get_attribute_list("class"):
        yield from (str(owner["id"]), re.sub(r"^dlzero\.", "dl.", str(owner["id"])))
    elif chapter and heading and heading.name == "h1":
        yield f"chapter {chapter}"
    elif chapter and owner.find_parent("section", id="exercises"):
        for number in re.findall(r"^(\d+)\. ", _text(heading)):
            yield f"exercise {chapter}.{number}"


def _explanation(page: str, term: Tag) -> str | None:
    """Where the first link in the last line of a glossary entry leads."""
    entry = term.find_next_sibling("dd")
    last_line = re.split(r"<br ?/?>|<p>", str(entry))[-1]
    for link in BeautifulSoup(last_line, "html.parser").select("a.internal[href]"):
        path, anchor = urldefrag(str(link["href"]))
        if path:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
            return f"{path}#{unquote(anchor)}" if anchor else path
    return None


def index(pages: dict[str, str]) -> dict[str, Any]:
    """From each page's HTML, by its path in the site."""
    passages: list[dict[str, Any]] = []
    terms: list[dict[str, Any]] = []
    equations, holders = {}, {}
    for page, html in pages.items():
        article = _article(html)
        title = _text(article.select_one("h1"))
        chapter = "".join(re.findall(r"^(\d+)\. ", title))
        numbers = {}  # of the passages, by the identity of their elements
        for owner in article.select("section, dt[id]"):
            numbers[id(owner)] = len(passages)
            heading = _text(owner if owner.name == "dt" else owner.select_one(HEADINGS))
            if "sig" in owner.get_attribute_list("class"):
                heading = str(owner["id"])
            passage = {"page": page, "anchor": owner.get("id", ""), "title": title}
            passages.append(
                passage | {"heading": heading, "names": [*_names(owner, chapter)], "blocks": []}
            )
            if str(owner.get("id")).startswith("term-"):
                terms.append({"entry": numbers[id(owner)], "link": _explanation(page, owner)})
        # Code comes last, so that an excerpt is of prose wherever prose fits as well.
        for element in [*article.select("p, tr, [id]:not(pre)"), *article.select("pre")]:
            if (number := numbers.get(id(_owner(element)))) is None:
                continue
            blocks, anchor = passages[number]["blocks"], element.get("id")
            folded = element.find_parent("details")  # an excerpt must not give away a solution
            if anchor:
                holders[f"{page}#{anchor}"] = number
            if tag := re.fullmatch(r"eq-(\w+)-(\w+)", str(anchor)):
                lead = blocks[-1] if blocks and not folded else ""
                equations[".".join(tag.groups())] = {"in": number, "anchor": anchor, "lead": lead}
            is_block = element.name in ("p", "tr", "pre") and not element.find_parent("tr")
            if is_block and not folded and (text := _text(element)):
                blocks.append(text)
    for term in terms:
        term["passage"] = holders.get(str(term["link"]))
    return {"passages": passages, "equations": equations, "terms": terms}
