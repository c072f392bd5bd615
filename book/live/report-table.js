// Who has done what: a student to a row and a chapter to a column, sorted by any column.
import { make } from "./listing.js";
import { workOf } from "./report-counts.js";

const alphabet = new Intl.Collator(undefined, { numeric: true });
const byName = (a, b) => alphabet.compare(a.name, b.name) || alphabet.compare(a.id, b.id);

/** The day of the latest answer, on the teacher's clock, such as 2027-01-31. */
export const lastDay = ({ last }) => (last > 1e12 ? new Date(last).toLocaleDateString("sv") : "");

function workColumn(heading, title, boxes) {
  function cell(student) {
    if (!student.files) return make("td", {});
    const { solved, tried } = workOf(student, boxes);
    return make("td", { className: solved + tried ? "" : "dl-none", style: `--share: ${solved / boxes.length}` }, `${solved}`, tried && make("small", {}, ` +${tried}`));
  }
  function rank(student) {
    const { solved, tried } = workOf(student, boxes);
    return student.files ? solved + tried / (boxes.length + 1) : -1;
  }
  return { heading: [heading, make("small", {}, ` of ${boxes.length}`)], title, cell, rank };
}

function nameCell({ name, id, notes }) {
  return make("th", { scope: "row" }, name, id && make("small", {}, ` ${id}`), notes.length && make("small", { className: "dl-note" }, ` ${notes.join(", ")}`));
}

/** It starts with those who have done least in the chosen chapter. */
export function studentTable(students, chapters, chosen) {
  const named = students.toSorted(byName);
  const ofChapter = ({ short, title, boxes }) => workColumn(short, title, boxes);
  const columns = [
    { heading: "Student", cell: nameCell, rank: (student) => named.indexOf(student) },
    ofChapter(chosen),
    workColumn("All", "The whole book", chapters.flatMap(({ page, boxes }) => (page ? boxes : []))),
    { heading: "Last answer", cell: (student) => make("td", {}, lastDay(student)), rank: ({ last }) => last },
    ...chapters.filter((chapter) => chapter.started && chapter !== chosen).map(ofChapter),
  ];
  const rows = named.map((student) => ({ student, element: make("tr", {}, columns.map(({ cell }) => cell(student))) }));
  const heads = columns.map(({ heading, title = "" }, i) => make("th", { scope: "col" }, make("button", { title, onclick: () => sortBy(i) }, heading)));
  const body = make("tbody", {});

  function sortBy(i) {
    const sign = heads[i].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[i].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const ranked = rows.map(({ student, element }) => ({ element, rank: sign * columns[i].rank(student) }));
    body.replaceChildren(...ranked.sort((a, b) => a.rank - b.rank).map(({ element }) => element));
  }

  sortBy(1);
  return make("table", {}, make("thead", {}, make("tr", {}, heads)), body);
}
