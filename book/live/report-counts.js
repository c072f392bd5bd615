// A class's work, counted by students for each exercise and each mistake.
import { boxTitle } from "./listing.js";

const hasTouched = (student, { name }) => student.solved.has(name) || student.tried.has(name);

/** How many of these boxes one student has solved, and how many more they have tried. */
export function workOf(student, boxes) {
  const solved = boxes.filter(({ name }) => student.solved.has(name)).length;
  return { solved, tried: boxes.filter((box) => hasTouched(student, box)).length - solved };
}

function countBox(box, students) {
  const makers = new Map();
  for (const student of students)
    for (const [words, text] of student.mistakes.get(box.name) ?? []) {
      if (!makers.has(words)) makers.set(words, []);
      makers.get(words).push({ student, text, hasSolved: student.solved.has(box.name) });
    }
  const mistakes = [...makers].map(([words, made]) => ({ box, words, made, solved: made.filter(({ hasSolved }) => hasSolved).length }));
  const solved = students.filter((student) => student.solved.has(box.name)).length;
  const touched = students.filter((student) => hasTouched(student, box)).length;
  return { ...box, solved, tried: touched - solved, untouched: students.length - touched, mistakes: mistakes.sort(commonestFirst) };
}

export const commonestFirst = (a, b) => b.made.length - a.made.length || a.solved - b.solved;

/** The chapters that have answer boxes, with their counts. The last may hold what this release does not know. */
export function countChapters(listing, students) {
  const chapters = listing
    .filter(({ boxes }) => boxes.length)
    .map((chapter) => ({ ...chapter, short: `Ch. ${parseInt(chapter.id)}`, boxes: chapter.boxes.map((box) => ({ ...box, title: boxTitle(chapter, box) })) }));
  const unknown = new Set(students.flatMap(({ solved, tried }) => [...solved, ...tried]));
  for (const { boxes } of chapters) for (const { name } of boxes) unknown.delete(name);
  const others = [...unknown].slice(0, 500).map((name) => ({ name, title: name.slice(0, 200) })); // more than any release has
  if (others.length) chapters.push({ id: "other", short: "Other", title: "From another release of the book", boxes: others });
  return chapters.map((chapter) => ({
    ...chapter,
    size: students.length,
    started: students.filter((student) => chapter.boxes.some((box) => hasTouched(student, box))).length,
    boxes: chapter.boxes.map((box) => countBox(box, students)),
  }));
}

/** The latest that half the class has started, or else the latest that the most have. */
export function currentChapter(chapters) {
  const ours = chapters.filter(({ page }) => page);
  const most = Math.max(...ours.map(({ started }) => started));
  return most ? ours.findLast(({ started, size }) => started >= Math.min(most, size / 2)) : ours[0];
}
