// The page "The class report". It keeps what it reads in memory only.
import { fetchChapters, make } from "./listing.js";
import { commonestMistakes, exercises, fullName } from "./report-chapter.js";
import { readClass } from "./report-class.js";
import { countChapters, currentChapter } from "./report-counts.js";
import { mistakeRows, saveCsv, studentRows } from "./report-csv.js";
import { decode, filesOfDrop, unpack } from "./report-files.js";
import { readRoster, withRoster } from "./report-roster.js";
import { studentTable } from "./report-table.js";

const page = document.querySelector(".dl-report");
const find = (selector) => page.querySelector(selector);
const [choose, chooser, status, menu] = [".dl-drop button", "input", "[role=status]", "select"].map(find);
const some = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const isRoster = ({ path }) => /^[^/]*\.(csv|tsv)$/i.test(path);
let handedIn, roster;

function section(selector, items) {
  find(selector).hidden = !items.length;
  find(`${selector} ul`).replaceChildren(...items);
}

function showFaults({ unread, copies }) {
  const item = ({ student, path, fault }) =>
    make("li", {}, student && make("b", {}, `${fullName(student)}: `), make("code", {}, path.replace(/^[^/]*\//, "")), ` ${fault}.`, student?.files && " Another file of theirs was counted.");
  section("#unread", unread.toSorted((a, b) => Boolean(a.student?.files) - Boolean(b.student?.files)).map(item));
  section("#copies", copies.map((group) => make("li", {}, group.map(fullName).join(", "))));
}

function show(listing) {
  const everyone = roster ? withRoster(handedIn, roster) : handedIn;
  const { students, unread, copies, silent, unmatched } = everyone;
  const counted = students.filter(({ files }) => files);
  const chapters = countChapters(listing, counted);
  menu.replaceChildren(...chapters.map(({ title, started }) => make("option", {}, `${title} (${started} started)`)));
  menu.selectedIndex = chapters.indexOf(currentChapter(chapters));
  menu.onchange = () => {
    const chapter = chapters[menu.selectedIndex];
    find(".dl-commonest").replaceChildren(commonestMistakes(chapter));
    find(".dl-exercises").replaceChildren(exercises(chapter));
    find(".dl-students").replaceChildren(studentTable(students, chapters, chapter));
  };
  menu.onchange();
  showFaults(everyone);
  find(".dl-results").hidden = !counted.length;
  find("[name=students]").onclick = () => saveCsv("class-students.csv", studentRows(students, chapters));
  find("[name=mistakes]").onclick = () => saveCsv("class-mistakes.csv", mistakeRows(chapters));
  return [
    `Read the work of ${some(counted.length, "student")}.`,
    silent && ` ${silent} on the roster sent nothing.`,
    unmatched && ` ${some(unmatched, "sender was", "senders were")} not found on the roster.`,
    unread.length && [" ", make("a", { href: "#unread" }, `${some(unread.length, "file")} could not be read`), "."],
    copies.length && [" ", make("a", { href: "#copies" }, `${new Set(copies.flat().map(fullName)).size} students sent the same workbook as another`), "."],
  ].flat();
}

/** Tells how far the reading is, and lets the page draw it, a few times a second. */
function counter() {
  let [count, told] = [0, performance.now()];
  return async () => {
    count++;
    if (performance.now() - told < 300) return;
    status.textContent = `Reading file ${count}…`;
    if (!document.hidden) await new Promise((resume) => setTimeout(resume)); // a hidden tab's timers are slow
    told = performance.now();
  };
}

async function take(dropped, listing) {
  const [rosters, others] = [dropped.filter(isRoster), dropped.filter((file) => !isRoster(file))];
  const [lists, refusals] = [[], []];
  for (const { path, file } of rosters)
    try {
      if (file.size > 10e6) throw new Error("is too large to be a roster");
      lists.push(readRoster(decode(new Uint8Array(await file.arrayBuffer()))));
    } catch (error) {
      refusals.push(`${path} ${error.message}. `);
    }
  if (lists.length) roster = lists.flat();
  if (others.length) handedIn = await readClass(unpack(others), counter());
  return [...refusals, ...(handedIn ? show(listing) : [roster && `The roster has ${some(roster.length, "student")}. `, "Now choose the workbooks."])];
}

function start(listing) {
  let queue = Promise.resolve(); // the roster may be dropped while the zip is being read
  const read = (dropped) =>
    (queue = queue.then(async () => {
      status.textContent = "Reading…";
      const said = await Promise.resolve(dropped).then((files) => take(files, listing)).catch((error) => [`The files could not be read: ${error.message}`]);
      status.replaceChildren(make("span", {}, said));
    }));
  choose.disabled = false;
  choose.onclick = () => chooser.click();
  chooser.onchange = () => {
    read([...chooser.files].map((file) => ({ path: file.name, file })));
    chooser.value = "";
  };
  // The whole page takes a drop, as a browser would leave it to open a file that missed.
  for (const type of ["dragover", "dragleave", "drop"])
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      page.classList.toggle("dl-over", type === "dragover");
      if (type === "drop") read(filesOfDrop(event.dataTransfer));
    });
  status.textContent = "";
}

fetchChapters().then(start, () => (status.textContent = "The list of exercises did not arrive. Reload the page to try again."));
