"""A question's Markdown as HTML. Any tag in it stays text."""

import html
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from dlzero.questions.variants import QuestionError

# Prices stay prices: one $ has no space inside it and no digit outside, and does not close at "(".
CODE_OR_MATHS = re.compile(
    r"(?P<code>(?P<ticks>`+).*?(?P=ticks)|\\.)"
    r"|(?:(?P<two>\$\$)|(?<!\d)\$(?!\s))(?P<latex>(?:\\.|[^$`\\])+)(?(two)\$\$|(?<![\s(])\$(?!\d))",
    re.DOTALL,
)
RELATIONS = set("=≈<>≤≥→")
TIGHT = set("/|‖∂∇")
ENDS_A_TERM = set(")]}|‖!′%⌋⌉⟩…")


def _renderer(maths: Callable[[str], str]) -> Callable[[str], str]:
    rules = MarkdownIt("js-default").disable(["code", "image"])
    rules.inline.ruler.before("escape", "maths", _read_maths)
    rules.add_render_rule("maths", lambda _, tokens, n, *rest: maths(tokens[n].content))

    def render(text: str) -> str:
        # A formula's next line may begin like a list, and so may a short option: "- b", "3. ".
        text = CODE_OR_MATHS.sub(lambda m: m[0] if m["code"] else " ".join(m[0].split()), text)
        return (rules.render if "\n" in text else rules.renderInline)(text).strip()

    return render


def _read_maths(state: StateInline, silent: bool) -> bool:
    found = CODE_OR_MATHS.match(state.src, state.pos, state.posMax)
    if not (found and found["latex"]):
        return False
    if not silent:
        state.push("maths", "", 0).content = found["latex"]
    state.pos = found.end()
    return True


def _mathml(latex: str) -> str:
    """In pieces, each up to a sign such as =, since a browser may not break a line inside one."""
    try:
        [row] = convert_to_element(latex.replace("{,}", r"\text{,}"))  # no gap in 10,000
    except Exception:  # the library's errors have no base class of their own
        raise QuestionError(f"the LaTeX in ${latex}$ is unfinished or wrong") from None
    for element in row.iter():
        element.text = html.unescape(element.text or "")  # the library writes entities as text
        if element.text.startswith("\\") and len(element.text) > 1 and element.tag == "mi":
            raise QuestionError(f"{element.text} in ${latex}$ is not a known LaTeX command")
    for element in row.iter():
        _space(element)
        if element.tag == "mover":
            element.set("accent", "true")  # or a hat is small, and far above its letter
    pieces = [Element("mrow")]  # without which Firefox stretches no bracket
    for element in row:
        pieces[-1].append(element)
        if element.tag == "mo" and element.text in RELATIONS:
            element.set("form", "infix")
            pieces.append(Element("mrow"))
    rows = (tostring(piece, "unicode", method="html") for piece in pieces if len(piece))
    return "<wbr>".join(f"<math>{row}</math>" for row in rows)


def _space(row: Element) -> None:
    """As TeX does: no gap after a negative number's sign or around / and |, a thin one at log."""
    if row.tag not in ("mrow", "mtd", "msqrt"):
        return
    shown = [element for element in row if len(element) or (element.text or "").strip()]
    for before, element, after in zip([None, *shown], shown, [*shown[1:], None], strict=False):
        opens = before is None or (before.tag == "mo" and before.text not in ENDS_A_TERM)
        head = element[0] if element.tag in ("msub", "msup") else element
        if element.text in ("−", "+") and opens:
            element.set("form", "prefix")
        elif element.text in TIGHT:
            element.attrib |= {"lspace": "0", "rspace": "0"}
        elif head.tag in ("mi", "mo") and re.fullmatch("[A-Za-z]{2,}", head.text or ""):
            head.tag = "mo"
            head.set("lspace", "0" if opens else "0.17em")
            head.set("rspace", "0" if after is None or after.text == "(" else "0.17em")


for_paper = _renderer(_mathml)
for_mathjax = _renderer(lambda latex: rf"\({html.escape(latex)}\)")
