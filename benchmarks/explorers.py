"""Time the site's explorers in Chromium: Python's load, and then from a move to its picture.

Build the site with python run.py book --no-serve. Then: python -m benchmarks.explorers
"""

import statistics

from book.cell_check import SITE, served
from book.printing import browser as chromium

MOVES, TARGET = 40, 100  # the target is in milliseconds

# Each time runs from the event until the browser has painted the new picture.
TIME_MOVES = """async (figure, moves) => {
  const parts = ["[type=range]", ".dl-play", ".dl-pointer[data-drag]", "button[name]"];
  const [slider, play, pen, button] = parts.map((part) => figure.querySelector(part));
  const press = (key) => pen.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true }));
  const times = [];
  for (let move = 0; move < moves; move++) {
    const drawn = new Promise((done) =>
      new MutationObserver(done).observe(figure.querySelector(".dl-picture"), { childList: true }));
    const start = performance.now();
    if (slider) slider.value = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
    if (play && !slider) move || play.click();
    else if (pen && !slider) press(move % 8 < 4 ? "ArrowDown" : "ArrowUp");
    else if (button && !slider) button.click();
    else figure.querySelector("form").dispatchEvent(new Event("input"));
    await drawn;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    times.push(performance.now() - start);
  }
  figure.querySelector(".dl-reset").click();
  return times;
}"""


def main() -> None:
    chapters = sorted(SITE.glob("notebooks/*.html"))
    if not chapters:
        raise SystemExit("There is no site to time. Build it: python run.py book --no-serve")
    print(f"{'explorer':34}{'first move':>12}{'median':>10}{'slowest':>10}  (target {TARGET} ms)")
    with served(SITE) as url, chromium.launch() as browser:
        for chapter in chapters:
            page = browser.new_page()  # with an empty cache, so its first move loads Python
            page.goto(f"{url}notebooks/{chapter.name}")
            page.evaluate("async () => { await window.MathJax?.startup.promise }")
            for figure in page.locator("[data-kind=explorer]").all():
                figure.locator(".dl-reset:enabled").scroll_into_view_if_needed()
                first, *times = figure.evaluate(TIME_MOVES, 1 + MOVES)
                name = (figure.get_attribute("data-entry") or "").split(".")[-2]
                median, slowest = statistics.median(times), max(times)
                print(f"{name:34}{first / 1000:10.2f} s{median:7.0f} ms{slowest:7.0f} ms")
            page.close()


if __name__ == "__main__":
    main()
