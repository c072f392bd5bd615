"""The decks that the site's build makes, in Chromium."""

import re
import sys
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from dlzero.questions import question
from dlzero.questions.bank import bundled
from dlzero.questions.variants import LETTERS, variants
from dlzero.widgets import bridge
from dlzero.widgets.judging.judge import find
from run import ROOT

sys.path += [str(ROOT / "book"), str(ROOT / "book/extensions")]  # as Sphinx does

from slides import displays, votes  # noqa: E402
from slides.chapter import Chapter, read_page  # noqa: E402
from slides.decks import write_deck  # noqa: E402

CHAPTERS = [path.stem for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text("utf-8")
SLIDE_MOVES = Path(__file__).with_name("slide_moves.js").read_text("utf-8")
SAMPLE = ["07_backpropagation", "14_better_steps"]
SCREENS = [(1280, 720), (1024, 768)]


@pytest.fixture
def screen(browser, site_url):
    """A projector on which slides are scaled up. A console error or outside request fails it."""
    faults = []
    with browser.new_context(viewport={"width": 1600, "height": 1000}) as context:
        context.route(
            lambda url: not url.startswith(site_url),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        yield page
    assert not faults


def open_deck(screen, site_url, name):
    screen.goto(f"{site_url}slides/{name}.html")
    screen.wait_for_selector(".reveal.ready")


def turn_to(screen, selector):
    """Show the first slide that holds such an element, and return the slide."""
    slide = screen.locator(f"section:has({selector})").first
    slide.evaluate("(slide) => Reveal.slide(Reveal.getIndices(slide).h, 0, -1)")
    return slide


def deck_faults(screen):
    each = f"Reveal.getSlides().map((_, index) => (Reveal.slide(index), ({SLIDE_FAULTS})()))"
    slides = enumerate(screen.evaluate(each), start=1)
    return [f"slide {number}: {fault}" for number, faults in slides for fault in faults]


def use_this_python(screen, site, site_url):
    """Answer the widgets' calls here, which spares each deck two slow starts of Pyodide."""

    @cache
    def data(asset):
        return bridge.unpack((site / asset.removeprefix(site_url)).read_bytes()) if asset else {}

    screen.expose_function("reply", lambda *call: bridge.reply(call[0], call[1], data(call[2])))
    screen.add_init_script("""Worker = class {
        constructor() { setTimeout(() => this.onmessage({ data: { status: "" } })) }
        async postMessage({ id, entry, request, asset }) {
            this.onmessage({ data: { id, reply: await reply(entry, request, asset) } });
        }
    }""")


def resize(screen, width, height):
    screen.set_viewport_size({"width": width, "height": height})
    filled = "(({ width, height }) => width >= innerWidth - 1 && height >= innerHeight - 1)"
    screen.wait_for_function(f"{filled}(Reveal.getSlidesElement().getBoundingClientRect())")


def faults_after_moves(screen):
    """Work every explorer, and give every answer box each of its typical mistakes."""
    for widget in screen.locator(".dl-widget[data-kind]").all():
        number = widget.evaluate("""(widget) => {
            const { h } = Reveal.getIndices(widget.closest("section"));
            return Reveal.slide(h, 0, 99), h + 1;
        }""")
        if widget.get_attribute("data-kind") == "explorer":
            widget.locator(".dl-reset:enabled").wait_for()
            moves = f"(form) => ({SLIDE_MOVES})(form, {SLIDE_FAULTS})"
            faults = widget.locator("form").evaluate(moves)
        else:
            box, faults = widget.locator(".dl-exercise"), []
            for wrong in find(box.get_attribute("data-exercise")).mistakes.values():
                box.get_by_role("textbox").fill(str(np.asarray(wrong).tolist()))
                box.get_by_role("button", name="Check").click()
                expect(box).to_have_attribute("data-state", "wrong")
                faults += screen.evaluate(SLIDE_FAULTS)
        yield from (f"slide {number}, after a move: {fault}" for fault in dict.fromkeys(faults))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.sweep] * (n not in SAMPLE)) for n in CHAPTERS]
)
def test_deck_is_legible_on_both_screens_and_after_every_move(screen, site, site_url, name):
    use_this_python(screen, site, site_url)
    screen.set_viewport_size({"width": 1280, "height": 720})
    open_deck(screen, site_url, name)
    faults = []
    for size in SCREENS:
        resize(screen, *size)
        faults += [f"{size} {f}" for f in [*deck_faults(screen), *faults_after_moves(screen)]]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", CHAPTERS)
def test_deck_has_its_notes_explorers_votes_and_cited_equations(site, name):
    deck = read_page(site / f"slides/{name}.html")
    notes = [note.text.strip() for note in deck.select("section > .notes")]
    assert all(notes) and len(notes) == len(deck.select("section")) >= 14
    assert f'href="{name}.html"' in (site / "slides/index.html").read_text("utf-8")
    assert len(deck.select(".vote")) == 2
    shown, entries = (
        [tag["data-entry"] for tag in page.select("[data-kind=explorer]")]
        for page in (deck, read_page(site / f"notebooks/{name}.html"))
    )
    for entry in entries:
        assert shown.count(entry) >= entries.count(entry), f"the deck lacks {entry}"
    for sheet in deck.select(".sheet"):
        words = " ".join(part.text for part in sheet.select("h2, .text, .equation"))
        cited = re.findall(r"(?<![\w}])\((\d+\.\d\d?)\)", re.sub(r"\\\(.*?\\\)", "", words))
        in_view = re.findall(r"\\tag\{(.*?)\}", words)
        in_view += [label.text.strip("()") for label in sheet.select(".reminder b")]
        assert {*cited} <= {*in_view}, sheet.h2.text


@pytest.mark.parametrize(
    "planted, fault",
    [
        ("<p>A point</p>" * 15, "text is shrunk"),
        ("<p>A point</p>" * 60, "body overflows"),
        (r"<p>\(\nosuchmacro\)</p>", "maths error"),
    ],
    ids=["crowded", "overflowing", "bad maths"],
)
def test_a_planted_fault_is_found(screen, site, site_url, planted, fault):
    html = (site / "slides/04_softmax.html").read_text("utf-8")
    html = html.replace('<div class="text">', f'<div class="text">{planted}', 1)
    screen.route("**/04_softmax.html", lambda to: to.fulfill(body=html, content_type="text/html"))
    open_deck(screen, site_url, "04_softmax")
    assert f"slide 2: {fault}" in "\n".join(deck_faults(screen))


@pytest.mark.parametrize(
    "rest, cause",
    [
        ("@equation 4.99\nnotes: Ask.\n-->", "no equation (4.99)"),
        ("@output no such line\nnotes: Ask.\n-->", "0 code cells hold"),
        ("@code softmax\nnotes: Ask.\n-->", "and exactly one must"),
        ("@figure def plain_softmax\nnotes: Ask.\n-->", "shows no figure"),
        ("@picture draw.shares\nnotes: Ask.\n-->", "@picture is none of"),
        ("It is 0.705, not 0.7051\nnotes: Ask.\n-->", "outputs hold 0.7051"),
        ("A point\nnotes: Say 12,345.\n-->", "outputs hold 12345"),
        ("@definition nothing\nnotes: Ask.\n-->", "0 code cells define nothing"),
        ("A point\n@pause\nnotes: Ask.\n-->", "nothing follows a @pause"),
        ("@pause cells\nA point\nnotes: Ask.\n-->", "no table follows"),
        ("@pause now\nA point\nnotes: Ask.\n-->", "not before 'now'"),
        ("A point\n-->", "no 'notes:'"),
        ("A point\nnotes: Ask.", "not closed"),
        ("A --> B\nnotes: Ask.\n-->", "its lines to itself"),
    ],
)
def test_a_bad_slide_is_named_with_its_cause(site, tmp_path, rest, cause):
    notebook = nbformat.read(ROOT / "notebooks/04_softmax.ipynb", as_version=4)
    notebook.cells.insert(0, new_markdown_cell(f"<!-- slide: Planted\n{rest}"))
    nbformat.write(notebook, path := tmp_path / "04_softmax.ipynb")
    [fault] = write_deck(Chapter(path, site), tmp_path)
    assert fault.startswith("04_softmax.ipynb, slide 2 (Planted): ") and cause in fault


@pytest.mark.parametrize(
    "rows, results",
    [
        (r"a &= b + c && \text{by (1.1)} \\[4pt] &= d \\ &= e .", ["a = b + c = e"]),
        (r"a &= b \\ &\le c \\ &= d", [r"a = b \le c = d"]),
        (r"a &= b , \\ c &= d \\ & \quad + e .", ["a = b", "c = d + e"]),
        (
            r"a &= \begin{cases} 1 & b \\ 0 \end{cases}",
            [r"a = \begin{cases} 1 & b \\ 0 \end{cases}"],
        ),
    ],
)
def test_a_reminder_keeps_the_results_of_a_derivation(rows, results):
    found = displays.results(rf"\[\begin{{aligned}} {rows} \end{{aligned}} \tag{{9.9}}\]")
    assert [" ".join(result.split()) for result in found] == results


def test_a_definition_is_shown_without_its_neighbours(site):
    [code] = Chapter(ROOT / "notebooks/01_perceptron.ipynb", site).find("@definition", "learn")
    assert code.text.startswith("def learn(") and code.text.endswith("return np.array(path)")


def test_a_vote_follows_its_section_or_names_the_missing_heading(site, tmp_path, monkeypatch):
    write = next(one for one in bundled() if one.chapter == 4).write
    asked = [question(4, section, vote=True)(write) for section in ["Temperature", "Nowhere"]]
    monkeypatch.setattr(votes, "bundled", lambda: asked)
    [fault] = write_deck(Chapter(ROOT / "notebooks/04_softmax.ipynb", site), tmp_path)
    assert "no heading 'Nowhere'" in fault
    titles = [title.text for title in read_page(tmp_path / "04_softmax.html").select("h2")]
    assert titles[titles.index("Vote") - 1] == "Low and high temperatures"


def test_a_clicker_steps_derivations_answers_and_votes_and_nothing_jumps(screen, site_url):
    def clicks(slide, selector):
        """How many such parts are in view at each click, until the slide turns."""
        parts, counts, places = slide.locator(selector), [], []
        while "present" in slide.get_attribute("class"):
            counts.append(parts.filter(visible=True).count())
            places.append(
                parts.evaluate_all("(all) => all.map((e) => e.getBoundingClientRect().y)")
            )
            screen.keyboard.press("PageDown")
        assert all(place == places[0] for place in places)
        return counts

    open_deck(screen, site_url, "01_perceptron")
    # (1.9), and then (1.10), whose second line runs over two rows
    slide = turn_to(screen, "h2:has-text('Norms multiply out')")
    assert clicks(slide, ".equation:first-child, .equation + .equation mjx-mtd mjx-mtr")[-3:] == [
        2,
        4,
        5,
    ]
    assert clicks(turn_to(screen, "h2:has-text('Is there a bug?')"), ".printed") == [1, 2]
    slide = turn_to(screen, ".question")
    assert slide.locator("h2").inner_text().endswith("What must change?")
    assert clicks(slide, ".title, .equation, table") == [0, 2, 2, 3]

    slide = turn_to(screen, ".vote")
    asked = [variants(one, "slides", 1)[0] for one in bundled() if one.vote and one.chapter == 1]
    right = slide.locator(".right").evaluate("(li) => [...li.parentNode.children].indexOf(li)")
    assert right in [variant.right for variant in asked]
    expect(slide.locator(".notes li").nth(right)).to_have_text(f"{LETTERS[right]}: Right.")
    looks = "(all) => new Set(all.map((li) => getComputedStyle(li).backgroundColor)).size"
    assert slide.locator(".options li").evaluate_all(looks) == 1
    assert clicks(slide, ".options li, .working") == [4, 5]
    assert slide.locator(".options li").evaluate_all(looks) == 2


def test_a_handout_has_four_slides_to_a_page_with_every_step_and_no_answers(screen, site_url):
    screen.add_init_script("print = () => (window.printed = true)")
    screen.goto(f"{site_url}slides/index.html")
    screen.get_by_role("link", name="Print a handout of 7.").click()
    screen.wait_for_function("window.printed")
    turn_to(screen, ".vote")
    screen.keyboard.press("PageDown")
    pages = len(re.findall(rb"/Type /Page\b", screen.pdf(prefer_css_page_size=True)))
    assert pages == -(-screen.locator("section").count() // 4)
    screen.emulate_media(media="print")
    expect(screen.locator(".working, .notes").filter(visible=True)).to_have_count(0)
    expect(screen.locator(".right").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    steps = screen.locator(".sheet:not(.vote) .fragment:not(.question)")
    assert steps.filter(visible=True).count() == steps.count() > 10


def test_the_chapters_pages_hold_no_slide(site):
    for name in CHAPTERS:
        assert "<!-- slide" not in (site / f"notebooks/{name}.html").read_text("utf-8")


def test_widgets_work_and_keep_their_keys(screen, site_url):
    open_deck(screen, site_url, "04_softmax")
    slide = turn_to(screen, "[name=T]")
    slide.locator("[name=T]:enabled").press("ArrowRight")
    expect(slide.locator(".dl-readout")).to_contain_text("T = 1.2")
    slide.get_by_role("button", name="Reset").press("Space")
    expect(slide.locator(".dl-readout")).to_contain_text("(0.705, 0.259, 0.035)")
    expect(slide).to_contain_class("present")
    slide.locator("[name=T]").press("Escape")
    assert screen.evaluate("document.activeElement === document.body && !Reveal.isOverview()")
    slide.locator("[name=T]").press("PageDown")
    expect(slide).to_contain_class("past")

    slide = turn_to(screen, "[data-exercise='softmax.by_hand']")
    slide.locator("input:enabled").press_sequentially("1/8, 3/8, 4/8\n")
    expect(slide.locator(".dl-exercise")).to_have_attribute("data-state", "right")
    expect(slide.locator(".dl-verdict")).to_be_in_viewport(ratio=1)


def test_a_digit_drawn_by_finger_is_read_and_does_not_turn_the_slide(screen, site_url):
    open_deck(screen, site_url, "13_conv_net")
    slide = turn_to(screen, "[data-drag]")
    pad = slide.locator("[data-drag][tabindex]").bounding_box()
    finger = screen.context.new_cdp_session(screen)
    for n, (x, y) in enumerate([(0.25, 0.25), (0.5, 0.25), (0.75, 0.25), (0.6, 0.5), (0.45, 0.8)]):
        point = {"x": pad["x"] + x * pad["width"], "y": pad["y"] + y * pad["height"]}
        touch = {"type": "touchMove" if n else "touchStart", "touchPoints": [point]}
        finger.send("Input.dispatchTouchEvent", touch)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(slide.locator(".dl-readout")).to_contain_text("The CNN reads 7")
    expect(slide).to_contain_class("present")
    assert not screen.evaluate(SLIDE_FAULTS)


def test_the_speaker_sees_the_notes(screen, site_url):
    open_deck(screen, site_url, "04_softmax")
    slide = turn_to(screen, ".notes math")
    with screen.expect_popup() as popup:
        screen.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text(slide.locator(".notes").text_content())
    expect(notes.locator("math").first).to_be_visible()
