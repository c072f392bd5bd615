// One chapter of the class report: its commonest mistakes, and each exercise.
import { address, make } from "./listing.js";
import { commonestFirst } from "./report-counts.js";

const COMMONEST = 5;
const MOST_FOR_A_BOX = 30; // a checker names about ten

export const fullName = ({ name, id }) => (id ? `${name} (${id})` : name);

// A new tab, as leaving this page would lose the report.
const link = (chapter, { title, anchor }) => (chapter.page ? make("a", { href: address(chapter, anchor), target: "_blank" }, title) : make("span", {}, title));

function passage(chapter, { passage }) {
  return passage && make("span", {}, "Builds on: ", link(chapter, passage));
}

/** A fold that is filled when it is first opened. */
function fold(summary, fill) {
  const ontoggle = ({ target }) => target.children.length === 1 && target.append(fill());
  return make("details", { ontoggle }, make("summary", {}, summary));
}

function mistakeItem(chapter, { words, made, solved }, where) {
  const answer = ({ student, text, hasSolved }) => make("li", {}, fullName(student), hasSolved ? ", solved" : ", not solved", make("pre", {}, text));
  const answers = () => make("ul", { className: "dl-answers", tabIndex: 0 }, made.toSorted((a, b) => a.hasSolved - b.hasSolved).map(answer));
  return make(
    "li",
    {},
    make("p", { className: "dl-count" }, make("b", {}, `${made.length} of ${chapter.size}:`), ` ${words}`),
    where,
    fold(`${solved} of them ${solved === 1 ? "has" : "have"} solved it. See answers`, answers),
  );
}

export function commonestMistakes(chapter) {
  const mistakes = chapter.boxes.flatMap(({ mistakes }) => mistakes).sort(commonestFirst).slice(0, COMMONEST);
  const where = (box) => make("p", { className: "dl-where" }, make("span", {}, "Exercise ", link(chapter, box)), passage(chapter, box));
  if (!mistakes.length) return make("p", {}, "No workbook has a named mistake in this chapter.");
  return make("ul", {}, mistakes.map((mistake) => mistakeItem(chapter, mistake, where(mistake.box))));
}

export function exercises(chapter) {
  const states = ["solved", "tried", "untouched"];
  const item = (box) => {
    const { length } = box.mistakes;
    const all = () => make("ul", {}, box.mistakes.slice(0, MOST_FOR_A_BOX).map((mistake) => mistakeItem(chapter, mistake)));
    return make(
      "li",
      {},
      make("p", { className: "dl-line" }, link(chapter, box), make("span", { className: "dl-states" }, states.map((state) => `${box[state]} ${state}`).join(", "))),
      make("div", { className: "dl-bar" }, states.map((state) => make("span", { className: `dl-is-${state}`, style: `flex: ${box[state]}` }))),
      box.passage && make("p", { className: "dl-where" }, passage(chapter, box)),
      length && fold(`${length} named ${length > 1 ? "mistakes" : "mistake"}`, all),
    );
  };
  return make("ul", {}, chapter.boxes.map(item));
}
