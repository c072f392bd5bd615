"""Read the site's pages, and rewrite for paper whatever needs a screen."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

from bs4 import BeautifulSoup, Tag

HOME = "book/index.html"
SCREEN_ONLY = (
    ".headerlink, a:has(> .viewcode-link), .toctree-wrapper, .start, script, .dl-pointer,"
    " .dl-progress, .dl-report"
)


@dataclass
class Page:
    path: Path
    part: str
    title: str
    article: Tag
    head: Tag

    @property
    def url(self) -> str:
        return self.path.as_uri()

    @property
    def name(self) -> str:
        """Its id in the book, and the prefix of the ids within it."""
        return f"{self.path.parent.name}-{self.path.stem}"


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def one(within: Tag, selector: str) -> Tag:
    if (found := within.select_one(selector)) is None:
        raise LookupError(f"Nothing matches {selector!r} in {str(within)[:200]}")
    return found


def table_of_contents(site: Path) -> dict[Path, str]:
    """Each page's file and part, in the order of the sidebar, which is that of _toc.yml."""
    home = site.resolve() / HOME
    parts, part = {home: ""}, ""
    for entry in parse(home.read_text("utf-8")).select("nav.bd-links :is(.caption, a.internal)"):
        if entry.name != "a":
            part = entry.get_text()
        elif target := urlsplit(str(entry["href"])).path:
            parts[(home.parent / url2pathname(target)).resolve()] = part
    return parts


def read(path: Path, part: str) -> Page:
    soup = parse(path.read_text("utf-8"))
    article = one(soup, "article.bd-article")
    for element in article.select(SCREEN_ONLY):
        element.extract()
    for term in article.select("a.term-link"):
        term.unwrap()
    if not part:  # the landing page, whose title and contents have pages of their own
        one(article, "h1").string = "Preface"
        one(article, "#contents > h2").string = "Beyond these chapters"
    for image in article.select("img"):
        image["src"] = urljoin(path.as_uri(), str(image["src"]))
    for details in article.select("details"):
        unfold(details)
    for controls in article.select(".dl-controls"):
        write_settings(controls)
    for box in article.select(".dl-exercise"):
        write_question(box)
    return Page(path, part, one(article, "h1").get_text(), article, one(soup, "head"))


def unfold(details: Tag) -> None:
    summary = one(details, "summary")
    details.name = summary.name = "div"
    if "hide" in details.get_attribute_list("class"):  # a code cell, behind "Show code"
        summary.extract()
    else:
        details["class"], summary["class"] = "unfolded", "label"


def write_settings(controls: Tag) -> None:
    """Replace an explorer's controls with the values that its first frame shows."""
    rows = ""
    for control in controls.select(".dl-slider, .dl-choice, .dl-select, .dl-text"):
        label = one(control, "span").decode_contents()
        value = one(control, ".dl-value, [checked] + span, [selected], textarea").decode_contents()
        rows += f"<div><span>{label}</span> <b>{value}</b></div>"
    controls.replace_with(parse(f'<div class="settings">{rows}</div>'))


def write_question(box: Tag) -> None:
    """Replace an answer box with what it asks for: a function, a formula or numbers."""
    ask = f"<b>{one(box, '.dl-ask').decode_contents()}.</b>"
    # What follows the first sentence is about typing.
    form = re.split(r"(?<=\.) (?=Arithmetic|Examples)", one(box, ".dl-help").decode_contents())[0]
    if editor := box.select_one("textarea"):
        ask += f"<pre>{editor.decode_contents().rstrip()}</pre>"
    elif quantity := box.select_one(".dl-formula math"):
        ask = f"<b>Your formula.</b> {quantity} …… {form}"
    else:
        ask += f" {form}"
    box.replace_with(parse(f'<div class="question">{ask}</div>'))


def join_links(pages: list[Page]) -> None:
    """Make ids unique and links internal. A link that would lead nowhere becomes plain text."""
    targets = {}
    for page in pages:
        targets[page.url, ""] = page.name
        for element in page.article.select("[id]:not(svg *)"):
            old = str(element["id"])
            element["id"] = targets[page.url, old] = f"{page.name}-{old}"
    for page in pages:
        for link in page.article.select("a[href]"):
            address, fragment = urldefrag(urljoin(page.url, str(link["href"])))
            if target := targets.get((address.partition("?")[0], fragment)):
                link["href"] = f"#{target}"
            elif urlsplit(address).hostname in (None, "localhost", "127.0.0.1"):
                link.unwrap()
