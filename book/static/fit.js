// Fit formulas and tables to the page: as written if they can be, or else rearranged, then smaller.
import { reflow } from "./reflow.js";

const SLIGHTLY = 0.9; // a shrinking that is better than rearranging
const SMALLEST = 11; // pixels; what needs less than this scrolls
// Within a line of text, scrollWidth would count a slanted letter's overhang.
const needed = (box) => (box.matches("span:not(.rearranged)") ? box.querySelector("mjx-container").offsetWidth : box.scrollWidth);
const room = (box) => (needed(box) > box.clientWidth + 1 ? box.clientWidth / needed(box) : 1);
const size = (box) => parseFloat(getComputedStyle(box).fontSize);

function rearrangeFormula(box) {
  if (!box.querySelector(".reflowed")) {
    const [formula] = MathJax.startup.document.getMathItemsWithin(box);
    const pieces = formula && reflow(formula.math, formula.display);
    if (!pieces) return;
    pieces.style.setProperty("--maths-size", formula.typesetRoot.style.fontSize);
    box.append(pieces);
  }
  box.classList.add("rearranged");
}

// Each row becomes a list, whose entries repeat their columns' headings.
function rearrangeTable(box) {
  const headings = box.querySelector("thead tr")?.cells ?? [];
  if (!box.querySelector(".column-name"))
    for (const cell of box.querySelectorAll("tbody :is(td, th)")) {
      if (!cell.textContent.trim() && !cell.querySelector(":not(p)")) continue; // an empty cell needs no name
      const name = Object.assign(document.createElement("span"), { className: "column-name", ariaHidden: "true" });
      name.innerHTML = headings[cell.cellIndex]?.innerHTML ?? "";
      name.querySelectorAll("[tabindex], a").forEach((stop) => (stop.tabIndex = -1));
      cell.prepend(name);
    }
  box.classList.add("rearranged");
}

// All are measured before any is changed, since each change costs a layout of the page.
const tooWide = (boxes) => boxes.map((box) => [box, room(box), size(box)]).filter(([, share]) => share < 1);

function shrink(boxes, least = 0) {
  for (const [box, share, pixels] of tooWide(boxes))
    if (share >= least) box.style.fontSize = `${Math.max(SMALLEST, 0.98 * share * pixels)}px`;
}

function fitEach(boxes, rearrange, least) {
  for (const box of boxes) {
    box.classList.remove("rearranged");
    box.style.fontSize = "";
  }
  shrink(boxes, least);
  const wide = tooWide(boxes).map(([box]) => box);
  for (const box of wide) {
    box.style.fontSize = "";
    rearrange(box);
  }
  if (wide.length) window.MathJax?.chtmlStylesheet?.(); // adds the rules for any new characters
  shrink(wide);
  shrink(wide); // margins did not shrink with the type
  for (const [box] of tooWide(wide)) box.tabIndex = 0;
}

export function fit(root) {
  const all = (selector) => [...root.querySelectorAll(selector)];
  fitEach(all(".pst-scrollable-table-container"), rearrangeTable, 0.8);
  fitEach(all(":is(div, span).math:has(mjx-container):not(.column-name *)"), rearrangeFormula, SLIGHTLY);
}

export function keepFitted(article, afterwards) {
  let width = article.clientWidth;
  const refit = () => (fit(article), afterwards(), requestAnimationFrame(afterwards));
  refit();
  new ResizeObserver(() => {
    if (width !== (width = article.clientWidth)) requestAnimationFrame(refit);
  }).observe(article);
  article.addEventListener("toggle", ({ target }) => target.open && fit(target), true);
  document.fonts.addEventListener("loadingdone", refit);
}
