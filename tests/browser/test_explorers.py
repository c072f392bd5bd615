"""Explorers as a reader meets them: on the site, where Python is Pyodide, and in JupyterLab."""

import pkgutil
import re
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import dlzero as dl
from dlzero.widgets import Button, Play, Pointer, Select, Text, bridge, numbers
from run import ROOT
from tests.explorers.sweep import EXPLORERS

CHAPTERS = [f"notebooks/{path.stem}.html" for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
FIRST_LOOK, SOFTMAX = "notebooks/00_first_look.html", "notebooks/04_softmax.html"
FIGURES, PICTURE = "[data-kind=explorer]", ".dl-picture svg"
HEAVY = re.compile(r"pyodide|worker\.js|\.zip$|\.npz$")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")


def figure_named(page, name):
    return page.locator(f"{FIGURES}[data-entry$=':{name}.answer']").first


def move(figure, name, value):
    """Put a slider of one of chapter 4's figures at a value."""
    position = EXPLORERS["softmax.temperature"].controls[name].position(value)
    figure.locator(f"[name={name}]").fill(str(position))


def expect_softmax(figure, u, T=1):
    y = dl.softmax(np.array(u) / T)
    expect(figure.locator(".dl-readout")).to_contain_text(numbers(y, 3))
    expect(figure.locator("svg")).to_contain_text(f"{y[0]:.3f}")


def numbers_in(html):
    text = BeautifulSoup(html, "html.parser").get_text().replace("−", "-")
    return [float(found) for found in NUMBER.findall(text)]


def requests_of(page):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    return urls


def test_every_first_frame_is_whole_without_javascript_and_fits_a_phone(browser, site_url):
    shown = set()
    with browser.new_context(
        java_script_enabled=False, viewport={"width": 390, "height": 800}
    ) as c:
        page = c.new_page()
        for name in CHAPTERS:
            page.goto(site_url + name)
            for figure in page.locator(FIGURES).all():
                entry = figure.get_attribute("data-entry")
                shown.add(entry.removeprefix("dlzero.explorers.").removesuffix(".answer"))
                assert figure.locator("svg text").count() and figure.locator(PICTURE).is_visible()
                assert figure.locator(".dl-readout").inner_text()
                assert not figure.locator("input:enabled, select:enabled").count()
                picture, controls = (
                    figure.locator(s).bounding_box() for s in [PICTURE, ".dl-controls"]
                )
                assert picture["width"] > 320
                assert controls["y"] + controls["height"] - picture["y"] < 660, entry
            page.emulate_media(media="print")
            assert page.locator(f"{PICTURE}:visible").count() == page.locator(FIGURES).count()
            page.emulate_media(media="screen")
    assert shown == {name.replace(".", ":") for name in EXPLORERS}


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_explorer_gives_the_packages_numbers_under_pyodide(page, site, site_url, name):
    urls = requests_of(page)
    page.goto(site_url + name)
    expect(page.locator(f"{FIGURES} .dl-reset:disabled")).to_have_count(0)
    page.locator(FIGURES).last.scroll_into_view_if_needed()
    assert not [*filter(HEAVY.search, urls)], "fetched before it was wanted"

    for figure in page.locator(FIGURES).all():
        explorer = pkgutil.resolve_name(figure.get_attribute("data-entry")).__self__
        asset = figure.get_attribute("data-asset")
        data = bridge.unpack((site / "_static/live" / asset).read_bytes()) if asset else {}
        state = figure.locator("form").get_attribute("data-state")
        given = figure.locator("[type=range], input:checked, select").all()
        positions = {field.get_attribute("name"): int(field.input_value()) for field in given}
        for box in figure.locator("textarea").all():
            positions[box.get_attribute("name")] = box.input_value()
        for key, control in explorer.controls.items():
            field, press = figure.locator(f"[name={key}]").last, {}
            if isinstance(control, Play):
                continue  # how far it gets depends on the clock: see test_large_explorers.py
            if isinstance(control, Pointer):
                left, top, width, height = control.area
                middle = [round(left + width / 2, 1), round(top + height / 2, 1)]
                press = {key: {"points": [middle], "pressed": True, "new": True}}
                figure.locator(".dl-pointer").press("Enter")
            elif isinstance(control, Select):
                positions[key] = (positions[key] + 1) % len(control.options)
                field.select_option(index=positions[key])
            elif isinstance(control, Text):
                positions[key] = positions[key][:-1]
                field.fill(positions[key])
            elif isinstance(control, Button):
                press = {key: 1}
                field.click()
            elif field.get_attribute("type") == "radio":
                positions[key] = (positions[key] + 1) % len(control.options)
                figure.locator(f"[name={key}]").nth(positions[key]).check()
            else:
                positions[key] = (positions[key] + len(control.options) // 3 + 1) % len(
                    control.options
                )
                field.fill(str(positions[key]))
            expect(figure.locator("form")).to_have_attribute("aria-busy", "false")
            assert not figure.get_by_role("status").inner_text()
            frame = explorer.answer({"positions": positions | press, "state": state}, **data)
            state = frame["state"]
            shown = numbers_in(figure.locator(".dl-readout").inner_html())
            assert shown == pytest.approx(numbers_in(frame["readout"]), rel=2e-3, abs=1.1e-3), key
    assert any(url.endswith(".wasm") for url in urls)
    assert all(url.startswith(site_url) for url in urls)


def test_a_visit_by_touch_and_keyboard_on_a_network_that_fails_at_first(browser, site_url):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as context:
        page = context.new_page()
        page.goto(site_url + SOFTMAX)
        figure, other = figure_named(page, "temperature"), figure_named(page, "jacobian")
        status, untouched = figure.get_by_role("status"), other.locator(".dl-readout").inner_text()

        context.route("**/*.wasm", lambda route: route.abort())
        move(figure, "u1", 0)
        expect(status).to_contain_text("Python could not load")
        context.unroute("**/*.wasm")

        held = []
        context.route("**/*.wasm", lambda route: held.append(route))
        figure.get_by_role("button", name="Try again").tap()
        expect(status).to_contain_text(re.compile(r"Loading Python… \d+%"))
        move(figure, "T", 2)  # while it loads
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        expect_softmax(figure, [0, 1, -1], T=2)
        expect(status).to_be_empty()

        figure.get_by_role("slider", name="temperature").press("ArrowRight")
        expect_softmax(figure, [0, 1, -1], T=3)
        expect(figure.locator("[name=T]")).to_have_attribute("aria-valuetext", "3.0")

        slider = figure.locator("[name=u2]")
        slider.scroll_into_view_if_needed()
        box, finger = slider.bounding_box(), context.new_cdp_session(page)
        for n, part in enumerate(np.linspace(0.6, 1.05, 25)):
            point = {"x": box["x"] + part * box["width"], "y": box["y"] + box["height"] / 2}
            touch = {"type": "touchMove" if n else "touchStart", "touchPoints": [point]}
            finger.send("Input.dispatchTouchEvent", touch)
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect_softmax(figure, [0, 5, -1], T=3)

        assert other.locator(".dl-readout").inner_text() == untouched
        move(other, "u3", 2)
        expect(other.locator(".dl-readout")).to_contain_text(numbers(dl.softmax([2, 1, 2]), 3))
        figure.get_by_role("button", name="Reset").press("Enter")
        expect_softmax(figure, [2, 1, -1])
        expect(figure.locator("[name=T]")).to_have_attribute("aria-valuetext", "1.0")


def test_lost_data_and_an_error_in_the_function_are_said_in_the_figure(page, site_url):
    page.goto(site_url + FIRST_LOOK)
    figure = figure_named(page, "digit")
    page.context.route("**/*.npz", lambda route: route.fulfill(status=404))
    figure.locator("[name=n]").fill("5")
    expect(figure.get_by_role("status")).to_contain_text("data did not arrive")

    too_few = EXPLORERS["first_look.digit"].sample() | {"labels": np.array([4, 4])}
    page.context.route("**/*.npz", lambda route: route.fulfill(body=bridge.pack(too_few)))
    figure.get_by_role("button", name="Try again").click()
    expect(figure.get_by_role("status")).to_contain_text("IndexError")
    figure.locator("[name=n]").fill("1")
    expect(figure.locator(".dl-readout")).to_contain_text("The label is 4")
    expect(figure.get_by_role("status")).to_be_empty()


def test_a_figure_follows_the_dark_theme(page, site_url):
    page.emulate_media(color_scheme="dark")
    page.goto(site_url + SOFTMAX)
    figure = figure_named(page, "temperature")
    ink = page.locator("article p").first.evaluate("(p) => getComputedStyle(p).color")
    expect(figure.locator("svg text").first).to_have_css("fill", ink)
    expect(figure.locator("..")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_page_opened_as_a_file_says_why_it_cannot_move(page, site):
    page.goto((site / SOFTMAX).as_uri())
    figure = figure_named(page, "temperature")
    expect(figure.get_by_role("status")).to_contain_text("opened as a file")
    expect_softmax(figure, [2, 1, -1])


def test_the_site_has_the_trained_network_and_only_a_little_of_mnist(site):
    [asset] = re.findall(r'data-asset="(.+?)"', (site / FIRST_LOOK).read_text(encoding="utf-8"))
    data = bridge.unpack((site / "_static/live" / asset).read_bytes())
    assert len(data["images"]) <= 300
    assert data["model"].score(data["images"], data["labels"]) > 0.95
    [sources] = site.glob("_static/live/*/dlzero.zip")
    with zipfile.ZipFile(sources) as archive:
        sizes = [file.compress_size for file in archive.filelist if file.filename[-4:] != ".pyc"]
    assert sum(sizes) < 1_000_000  # MNIST's smaller set of images is larger


COUNTER = """
from dlzero.widgets import Button, Frame, Picture, Slider, explorer

@explorer("Count", by=Slider("by", [1, 0]), add=Button("Add"))
def counter(by, add, state):
    total = (state or 0) + add / by
    return Frame(Picture(20), f"total {total}", total)

explore(counter)
explore(counter)
"""


def test_in_jupyterlab(lab):
    page = lab.open(
        "from dlzero.explorers.softmax import temperature\nfrom dlzero.figures import explore",
        "explore(temperature)",
        COUNTER,
    )
    figure, one, two = (page.locator(FIGURES).nth(n) for n in range(3))
    move(figure, "u1", -3)
    figure.locator("[name=T]").press("ArrowRight")
    expect_softmax(figure, [-3, 1, -1], T=1.2)

    one.get_by_role("button", name="Add").click(click_count=3)
    two.get_by_role("button", name="Add").click()
    expect(one.locator(".dl-readout")).to_have_text("total 3.0")
    expect(two.locator(".dl-readout")).to_have_text("total 1.0")
    two.get_by_role("slider").press("End")
    expect(two.get_by_role("status")).to_contain_text("ZeroDivisionError")

    lab.command("notebook:run-all-cells")
    expect_softmax(figure, [2, 1, -1])
    expect(page.locator(FIGURES)).to_have_count(3)
    lab.command("docmanager:save")
    assert "widget-view" in lab.path.read_text(encoding="utf-8")
    assert lab.path.stat().st_size < 100_000  # first frames, but no scripts or fonts

    page.reload()
    move(figure, "u3", 4)
    expect_softmax(figure, [2, 1, 4])
