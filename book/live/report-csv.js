// The class report as spreadsheets.
import dsv from "d3-dsv";
import { make } from "./listing.js";
import { workOf } from "./report-counts.js";
import { lastDay } from "./report-table.js";

// A spreadsheet would run these as formulas. Set to another language, it starts a cell at a semicolon too.
const asText = (cell) => (typeof cell === "string" ? cell.replace(/(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "'") : cell);

export function saveCsv(download, rows) {
  const text = dsv(",").formatRows(rows.map((row) => row.map(asText)));
  const href = URL.createObjectURL(new Blob(["\uFEFF", text, "\n"], { type: "text/csv" })); // the mark tells Excel that it is UTF-8
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function studentRows(students, chapters) {
  const header = ["student", "id", "note", "last answer", ...chapters.flatMap(({ short, boxes }) => [`${short} solved (of ${boxes.length})`, `${short} tried`])];
  const work = (student) => chapters.flatMap(({ boxes }) => (student.files ? Object.values(workOf(student, boxes)) : ["", ""]));
  return [header, ...students.map((student) => [student.name, student.id, student.notes.join(", "), lastDay(student), ...work(student)])];
}

export function mistakeRows(chapters) {
  const header = ["chapter", "exercise", "solved", "tried", "untouched", "mistake", "made it", "made it and solved"];
  const rowsOf = (chapter, { title, solved, tried, untouched, mistakes }) => {
    const endings = mistakes.map(({ words, made, solved }) => [words, made.length, solved]);
    return (endings.length ? endings : [["", "", ""]]).map((ending) => [chapter.title, title, solved, tried, untouched, ...ending]);
  };
  return [header, ...chapters.flatMap((chapter) => chapter.boxes.flatMap((box) => rowsOf(chapter, box)))];
}
