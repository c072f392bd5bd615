// What is solved: a mark beside each chapter in the contents, and the page "Your workbook".
import { address, boxTitle, fetchChapters, make } from "./listing.js";
import { lookUp } from "./workbook-format.js";
import { workbook } from "./workbook.js";

const page = document.querySelector(".dl-progress");
const isSolved = ({ name }) => Boolean(lookUp(workbook.book, "solved", name));
const unfolded = new Set();
let listing;
let drawn;

function fold(key, summary, ...children) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(key) : unfolded.delete(key));
  return make("details", { open: unfolded.has(key), ontoggle }, make("summary", {}, summary), ...children);
}

function markContents(chapters) {
  for (const link of document.querySelectorAll("nav.bd-links a.internal")) {
    const boxes = chapters.find((chapter) => address(chapter).pathname === link.pathname)?.boxes ?? [];
    const solved = boxes.filter(isSolved).length;
    link.querySelector(".dl-mark")?.remove();
    if (!solved) continue;
    const label = `${solved} of ${boxes.length} solved`;
    const mark = make("span", { className: "dl-mark", title: label }, solved === boxes.length ? "✓" : `${solved}/${boxes.length}`);
    mark.setAttribute("role", "img");
    mark.setAttribute("aria-label", label);
    link.append(mark);
  }
}

function versions(key, { text, earlier }, label) {
  const listed = (text) => make("pre", { tabIndex: 0 }, text);
  if (text === null && !earlier.length) return null;
  const others = earlier.length ? [make("p", {}, "Your other versions:"), ...earlier.map(listed)] : [];
  return fold(key, label, text !== null && listed(text), others);
}

function exerciseItem(box, heading) {
  const answer = workbook.answer(box.name);
  const mistakes = Object.keys(lookUp(workbook.book, "mistakes", box.name) ?? {});
  const state = answer.solved ? "✓ Solved" : answer.text !== null || answer.earlier.length ? "Started" : "Not started";
  return make(
    "li",
    {},
    make("div", { className: "dl-row" }, heading, make("span", { className: answer.solved ? "dl-done" : "" }, state)),
    mistakes.map((mistake) => make("p", { className: "dl-mistake" }, make("b", {}, "A mistake on the way: "), mistake)),
    versions(box.name, answer, "Your answer"),
  );
}

function cellItems(chapter, home) {
  return Object.keys(lookUp(workbook.book, "cells", chapter) ?? {}).flatMap((id) => {
    const cell = workbook.cell(chapter, id);
    const start = (cell.text ?? cell.earlier[0])?.trim().split("\n")[0].slice(0, 60);
    if (start === undefined) return [];
    const heading = home ? make("a", { href: address(home, `cell-${id}`) }, "Cell: ", make("code", {}, start)) : make("span", {}, `A cell of ${chapter}`);
    const row = make("div", { className: "dl-row" }, heading, make("span", {}, cell.text === null ? "Reset" : "Edited"));
    return make("li", {}, row, versions(`${chapter}/${id}`, cell, "Your code"));
  });
}

function chapterFold(chapter) {
  const { id, title, boxes } = chapter;
  const cells = cellItems(id, chapter);
  if (!boxes.length && !cells.length) return [];
  const items = boxes.map((box) => exerciseItem(box, make("a", { href: address(chapter, box.anchor) }, boxTitle(chapter, box))));
  const [solved, edited] = [boxes.filter(isSolved).length, Object.keys(workbook.cells(id)).length];
  const count = [boxes.length && `${solved} of ${boxes.length} solved`, edited && `${edited} ${edited > 1 ? "cells" : "cell"} edited`].filter(Boolean).join(", ");
  const summary = [make("b", {}, title), make("span", { className: solved && solved === boxes.length ? "dl-done" : "" }, count)];
  return fold(id, make("span", { className: "dl-row" }, summary), make("ul", {}, items, cells));
}

function fillPage(chapters) {
  const { answers, solved, mistakes, cells } = workbook.book;
  const boxes = chapters.flatMap((chapter) => chapter.boxes);
  const unknown = [
    ...Object.keys({ ...answers, ...solved, ...mistakes })
      .filter((name) => !boxes.some((box) => box.name === name))
      .map((name) => exerciseItem({ name }, make("span", {}, name))),
    ...Object.keys(cells)
      .filter((id) => !chapters.some((chapter) => chapter.id === id))
      .flatMap((id) => cellItems(id)),
  ];
  page.querySelector(".dl-total").textContent = `You have solved ${boxes.filter(isSolved).length} of ${boxes.length}. ${workbook.trouble}`;
  page.querySelector(".dl-chapters").replaceChildren(...chapters.flatMap(chapterFold));
  if (unknown.length) page.querySelector(".dl-chapters").append(fold("", make("b", {}, "From another release of the book"), make("ul", {}, unknown)));
}

async function draw() {
  const state = JSON.stringify(page ? [workbook.book, workbook.trouble] : Object.keys(workbook.book.solved));
  if (state === (drawn ?? "[]")) return;
  drawn = state;
  listing ??= fetchChapters();
  const chapters = await listing.catch(() => null);
  if (chapters) markContents(chapters);
  if (chapters && page) fillPage(chapters);
  else if (page) page.querySelector(".dl-total").textContent = "The list of exercises did not arrive. Reload the page to try again.";
}

if (page) {
  const [save, bringIn] = page.querySelectorAll("button");
  const [chooser, outcome] = [page.querySelector("input"), page.querySelector("[role=status]")];
  save.disabled = bringIn.disabled = false;
  save.onclick = () => workbook.saveToFile();
  bringIn.onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files.length) outcome.textContent = await workbook.bringIn(chooser.files[0]);
    chooser.value = "";
  };
}
workbook.subscribe(draw);
draw();
