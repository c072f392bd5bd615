// What is wrong with the look of the present slide, in words.
() => {
  const sheet = document.querySelector("section.present .sheet");
  const faults = [];
  const scale = (element) => (element.getBoundingClientRect().width / element.offsetWidth / Reveal.getScale()) * element.currentCSSZoom;
  for (const box of sheet.querySelectorAll("h2, .body, .body > :not(.live), .exercise > .dl-widget, .dl-controls, .dl-readout, .dl-evidence")) {
    const tall = box.matches(".body, .dl-widget, .dl-readout, .dl-evidence") ? box.scrollHeight - box.clientHeight : 0;
    const excess = Math.max(tall, box.scrollWidth - box.clientWidth);
    if (excess > 1) faults.push(`${box.classList[0] ?? "title"} overflows by ${excess} px`);
  }
  const least = { ".text": 24, ".equation": 21, ".reminder": 20, ".code": 18, ".printed": 18 };
  for (const [selector, pixels] of Object.entries(least))
    for (const box of sheet.querySelectorAll(selector)) {
      const size = parseFloat(getComputedStyle(box).fontSize);
      if (size < pixels) faults.push(`${selector.slice(1)} is shrunk to ${size.toFixed(1)} px, under ${pixels}`);
    }
  // What is live is measured in the screen's pixels. A subscript or an exponent may be smaller than its label.
  const painted = {};
  const note = (what, element, factor) => (painted[what] = Math.min(painted[what] ?? Infinity, parseFloat(getComputedStyle(element).fontSize) * factor));
  for (const label of sheet.querySelectorAll(".dl-explorer svg text")) note("a label", label, Math.hypot(label.getScreenCTM().a, label.getScreenCTM().b));
  for (const box of sheet.querySelectorAll(".dl-controls, .dl-readout, .dl-exercise")) note(box.classList[0], box, scale(box) * Reveal.getScale());
  // The convolution explorer has three pictures, and numbers that must fit the cells of its grids.
  const floor = (what) => (what === "a label" && sheet.querySelector("[data-entry*='.convolution:']") ? 14 : 16);
  for (const [what, size] of Object.entries(painted))
    if (size < floor(what) - 0.05) faults.push(`${what} is painted at ${size.toFixed(1)} px, under ${floor(what)}`);
  for (const image of sheet.querySelectorAll(".figure img")) {
    const width = Math.min(image.width, (image.height * image.naturalWidth) / image.naturalHeight);
    const height = (width * image.naturalHeight) / image.naturalWidth;
    if (!(width >= 700 || height >= 380)) faults.push(`figure is shrunk to ${Math.round(width)} × ${Math.round(height)} px`);
  }
  for (const error of sheet.querySelectorAll("mjx-merror")) faults.push(`maths error: ${error.dataset.mjxError}`);
  if (sheet.querySelector(":is(.math, .equation):not(:has(mjx-container))")) faults.push("maths is not typeset");
  return faults;
}
