"""Turn a slide's comment, or a question to vote on, into what deck.html shows."""

from dataclasses import dataclass
from html import escape

from bs4 import Tag
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from dlzero.questions.asking import Question
from dlzero.questions.variants import on_slides
from slides import displays
from slides.chapter import Chapter
from slides.comments import PAUSE, Slide, SlideError
from slides.steps import Block, Steps
from slides.votes import vote_notes


def for_mathjax(latex: str, options: dict[str, bool]) -> str:
    return (r"\[%s\]" if options["display_mode"] else r"\(%s\)") % escape(latex)


WORDS = (
    MarkdownIt("js-default", {"typographer": True})
    .disable("replacements")
    .use(dollarmath_plugin, renderer=for_mathjax)
)
# The speaker's window has no MathJax.
NOTES = MarkdownIt("js-default").use(dollarmath_plugin, renderer=lambda latex, _: convert(latex))


@dataclass
class Sheet:
    title: str
    blocks: list[Block]
    notes: str
    question: str = ""  # the title until `answer_step`
    answer_step: int = 0
    is_vote: bool = False


def block(element: Tag) -> Block:
    if element.name == "img":
        return Block("figure", str(element))
    if kind := element.get("data-kind"):
        return Block(f"live {kind}", str(element))
    if "math" in element.get_attribute_list("class"):
        return Block("equation", escape(element.get_text()), f"${element.get_text()}$")
    return Block({"pre": "printed", "table": "text"}.get(element.name, "code"), str(element))


def reminders(blocks: list[Block], title: str, pauses: list[int], chapter: Chapter) -> list[Block]:
    """A strip of the equations that are cited and not shown, if there are any."""
    sources = [(title, 0), *((block.source, block.step) for block in blocks)]
    recalled: dict[str, str] = {}
    steps = []
    for source, step in sources:
        for number in displays.citations(source):
            is_shown = any(rf"\tag{{{number}}}" in block.source for block in blocks)
            if not is_shown and (display := chapter.find_equation(number)):
                results = displays.results(display.get_text().replace(r"\frac", r"\dfrac"))
                first, *rest = (for_mathjax(one, {"display_mode": False}) for one in results)
                parts = [f"<b>({number})</b> {first}", *rest]
                recalled[number] = "".join(f"<span>{part}</span>" for part in parts)
                steps.append(step)
    if not recalled:
        return []
    since = max((pause for pause in pauses if pause <= min(steps)), default=0)
    return [Block("reminder", "".join(recalled.values()), step=since)]


def compose(slide: Slide, chapter: Chapter) -> Sheet:
    slide.check_form()
    steps, words = Steps(), [slide.title, slide.notes]
    for kind, content in slide.parts():
        if kind == "text":
            words.append(content)
            steps.add(Block("text", WORDS.render(content), content))
        elif kind == PAUSE:
            steps.pause(content)
        else:
            for element in chapter.find(kind, content):
                steps.add(block(element))
    steps.check(title_pauses=PAUSE in slide.title)
    chapter.check_numbers("\n".join(words))
    question, _, title = (WORDS.renderInline(t.strip()) for t in slide.title.rpartition(PAUSE))
    blocks = steps.blocks + reminders(steps.blocks, slide.title, steps.pauses, chapter)
    return Sheet(title, blocks, NOTES.render(slide.notes), question, min(steps.pauses, default=0))


def compose_vote(question: Question, chapter: Chapter) -> Sheet:
    if question.section not in chapter.sections:
        raise SlideError(f"the chapter has no heading {question.section!r}")
    variant = on_slides(question)
    right = ' class="right fragment custom" data-fragment-index="1"'
    options = "".join(
        f"<li{right * (not option.mistake)}><div>{WORDS.renderInline(option.text)}</div></li>"
        for option in variant.options
    )
    blocks = [
        Block("text", WORDS.render(variant.text), variant.text),
        Block("text options", f"<ol>{options}</ol>", " ".join(o.text for o in variant.options)),
        Block("text working", WORDS.render(variant.working), variant.working, step=1),
    ]
    blocks += reminders(blocks, "", [1], chapter)
    return Sheet("Vote", blocks, NOTES.render(vote_notes(variant)), is_vote=True)
