import { keepFitted } from "./fit.js";
import { offerPreviews } from "./previews.js";

// The theme leaves a drawer open when one of its links leads to a place on the same page.
addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog[id$=sidebar-modal]")?.close());

for (const icon of document.querySelectorAll("i.fa-solid, i.fas")) icon.setAttribute("aria-hidden", "true");

const article = document.querySelector("article.bd-article");
offerPreviews(article);
let untouched = performance.getEntriesByType("navigation")[0]?.type === "navigate";
for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, () => (untouched = false), { once: true, passive: true });

// Rearranging moves the place that the address names. A search finds its own place.
function returnToTarget() {
  if (untouched && article.querySelector(".rearranged") && !article.querySelector(".highlighted, mark"))
    article.querySelector(":target")?.scrollIntoView();
}

// MathJax's script may come before this one or after it.
addEventListener("DOMContentLoaded", async () => {
  await window.MathJax?.startup?.promise;
  article.offsetWidth; // a layout starts the fonts loading
  await document.fonts.ready;
  keepFitted(article, returnToTarget);
});
