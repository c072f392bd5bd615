// Lay each slide out as large as it fits, then start reveal.js.
const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
const best = (choices, merit) => choices.map((choice) => [choice, merit(choice)]).sort((a, b) => b[1] - a[1])[0][0];
const squarish = matchMedia("(max-aspect-ratio: 29/20)");

// Set a scale of deck.css as high as `tight` allows, from `low` to 1, by halving. Return it.
function shrink(element, property, tight, low = 0.4) {
  const fits = (scale) => (element.style.setProperty(property, scale), !tight());
  if (fits(1)) return 1;
  for (let high = 1; high - low > 0.02; ) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  fits(low);
  return low;
}

// Fit a slide's body in its present layout, and return the smallest scale that this took.
function fit(body) {
  const each = (selector, measure) => [...body.querySelectorAll(selector)].map(measure);
  let own;
  const whole = shrink(body, "--fit", () => {
    own = each(".equation, .code, .printed, .text, .reminder", (box) => shrink(box, "--own", () => box.scrollWidth > box.clientWidth + 1));
    return overflows(body);
  });
  return Math.min(whole * Math.min(1, ...own), ...each(".dl-widget", fitWords));
}

// An answer box and an explorer's readout are fitted again whenever their words change.
const CHANGING = ".dl-readout, .exercise > .dl-widget";
const fitWords = (box) => shrink(box, "--own", () => overflows(box));

// Give an explorer the layout in which its smallest picture is largest, and then the largest controls.
function layOutExplorer(body) {
  const pictures = [...body.querySelectorAll(".dl-picture > svg, .dl-more > svg")];
  const { width, height } = pictures[0].viewBox.baseVal;
  body.style.setProperty("--stage", `${Math.min(760, (body.clientHeight * width) / height)}px`);
  const merit = ([layout, zoom]) => {
    body.dataset.layout = layout;
    body.style.setProperty("--zoom", zoom);
    if (overflows(body) || overflows(body.querySelector(".dl-controls"))) return -zoom;
    const scales = pictures.map(({ clientWidth, clientHeight, viewBox: { baseVal } }) => Math.min(clientWidth / baseVal.width, clientHeight / baseVal.height));
    const painted = Math.min(...scales) * (squarish.matches ? 0.8 : 1);
    return painted + (painted > 1.45 ? 0.15 : 0.01) * zoom; // small labels give up nothing to the controls
  };
  const layouts = pictures.length > 1 ? ["abreast", "pictures-first", "columns", "three"] : ["side", "under"];
  const zooms = squarish.matches ? [1.45, 1.65, 1.9] : [1.2, 1.45, 1.65]; // at least 16 px on 1024 × 768 and 1280 × 720
  merit(best(layouts.flatMap((layout) => zooms.map((zoom) => [layout, zoom])), merit));
  fitWords(body.querySelector(".dl-readout"));
}

function layOut(sheet) {
  const [title, body] = sheet.children;
  shrink(title, "--own", () => title.offsetHeight > 70, 0.82);
  if (body.querySelector(".explorer")) return layOutExplorer(body);
  const figures = body.querySelectorAll(".figure img");
  if (figures.length !== 1 || body.children.length === 1) return fit(body);
  // The rest goes above or beside a figure, whichever leaves both larger.
  const [image] = figures;
  const merit = (layout) => {
    body.dataset.layout = layout;
    return fit(body) ** 1.5 * Math.min(image.width / image.naturalWidth, image.height / image.naturalHeight);
  };
  merit(best(["above", "beside", "halves"], merit));
}

// Lay out every slide for the screen's shape, and return a slide's height.
function layOutAll() {
  const [deck, height] = [document.querySelector(".reveal"), squarish.matches ? 960 : 720];
  deck.style.setProperty("--height", `${height}px`);
  deck.classList.add("measuring");
  document.querySelectorAll(".sheet:not(.cover)").forEach(layOut);
  deck.classList.remove("measuring");
  return height;
}

// MathJax has made the rows by now. One that waits for its step keeps its place.
function stepRows(equation) {
  const steps = JSON.parse(equation.dataset.rowSteps);
  const rows = equation.querySelector("mjx-mlabeledtr mjx-mtr").parentNode.children;
  steps.forEach((step, n) => {
    if (step === steps[0]) return;
    rows[n].classList.add("fragment");
    rows[n].dataset.fragmentIndex = step;
  });
}

// A widget keeps the keys while it has the focus, except Esc and those that a presenter's clicker sends.
const inWidget = () => document.activeElement.closest(".dl-widget");
function leaveWidget(event) {
  if (!inWidget() || !/^(PageUp|PageDown|Escape)$/.test(event.key)) return;
  document.activeElement.blur();
  if (event.key === "Escape") event.stopPropagation(); // or reveal.js would open its overview
}
addEventListener("keydown", leaveWidget, true);

addEventListener("load", async () => {
  await window.MathJax?.startup.promise;
  document.querySelector(".reveal").classList.add("measuring");
  document.body.offsetWidth; // a layout starts the fonts loading
  await document.fonts.ready;
  document.querySelectorAll("[data-row-steps]").forEach(stepRows);
  for (const box of document.querySelectorAll(CHANGING))
    new MutationObserver(() => fitWords(box)).observe(box, { childList: true, subtree: true });
  await Reveal.initialize({
    width: 1280,
    height: layOutAll(),
    margin: 0,
    maxScale: 8,
    center: false,
    controls: false,
    hash: true,
    transition: "none",
    scrollActivationWidth: null,
    keyboardCondition: () => !inWidget(),
    plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", () => {
    document.activeElement.blur();
    Reveal.getCurrentSlide().querySelectorAll(CHANGING).forEach(fitWords);
  });
  // While the browser prints, the shape is the paper's.
  squarish.onchange = () => matchMedia("screen").matches && Reveal.configure({ height: layOutAll() });
  if (new URLSearchParams(location.search).has("handout")) {
    history.replaceState(null, "", location.pathname);
    print();
  }
});
