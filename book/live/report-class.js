// A class: each student's files as one record of their work, and the files that could not be read.
import { nameFromPath, readReceipt, senderOf } from "./report-senders.js";
import { readBook } from "./workbook-format.js";

const LONGEST = 2000; // of an answer or a mistake that is kept to show

/** Names from a file are keys of a Map, where "__proto__" is a name like any other. */
export const newStudent = (name, id) => ({ name, id, files: 0, last: 0, solved: new Set(), tried: new Set(), mistakes: new Map(), notes: [] });

// Only what is counted is kept, as 500 whole workbooks would fill a small computer's memory.
function addWork(student, { answers, solved, mistakes }) {
  const times = [];
  const note = (name, record) => {
    times.push(`${name} ${record.at}`);
    student.last = Math.max(student.last, record.at);
    if (record.text?.trim() || record.verdict) student.tried.add(name);
  };
  for (const [name, drafts] of Object.entries(answers)) for (const draft of Object.values(drafts)) note(name, draft);
  for (const [name, attempt] of Object.entries(solved)) {
    note(name, attempt);
    student.solved.add(name);
  }
  for (const [name, made] of Object.entries(mistakes)) {
    if (!student.mistakes.has(name)) student.mistakes.set(name, new Map());
    for (const [mistake, attempt] of Object.entries(made).filter(([mistake]) => mistake)) {
      note(name, attempt);
      student.mistakes.get(name).set(mistake.slice(0, LONGEST), attempt.text.slice(0, LONGEST));
    }
  }
  student.files++;
  return times.join();
}

/** Moodle numbers a student afresh in each download. Maps each later record to the first, which takes its work. */
function joinDownloads(downloads) {
  const firsts = new Map();
  for (const student of downloads.keys()) {
    const namesakes = [...downloads.keys()].filter(({ name }) => name === student.name);
    const [first] = namesakes;
    if (first === student || new Set(namesakes.map((each) => downloads.get(each))).size < namesakes.length) continue;
    for (const part of ["solved", "tried"]) for (const name of student[part]) first[part].add(name);
    for (const [name, made] of student.mistakes) first.mistakes.set(name, new Map([...(first.mistakes.get(name) ?? []), ...made]));
    Object.assign(first, { files: first.files + student.files, last: Math.max(first.last, student.last) });
    firsts.set(student, first);
  }
  return firsts;
}

function bookIn({ text, fault }) {
  if (fault) throw new Error(fault);
  try {
    return readBook(text);
  } catch (error) {
    throw /"nbformat": *\d/.test(text) ? new Error("is a notebook, not a workbook") : error;
  }
}

/** { students, unread, copies }. An unread file has its path, its fault and, if known, its student. */
export async function readClass(files, onfile) {
  const [students, unread, receipts, holders, downloads] = [new Map(), [], new Map(), new Map(), new Map()];
  for await (const file of files) {
    await onfile();
    const sender = senderOf(file.path);
    if (sender && !students.has(sender.key)) students.set(sender.key, newStudent(sender.name, sender.id));
    let student = students.get(sender?.key);
    if (sender?.isMoodle) downloads.set(student, file.path.replace(/[^/]*_assignsubmission_.*/i, ""));
    if (sender?.isReceipt) {
      receipts.set(Object.assign(student, readReceipt(file.text ?? "")), file.path);
      continue;
    }
    let book;
    try {
      book = bookIn(file);
    } catch (error) {
      unread.push({ student, path: file.path, fault: error.message });
      continue;
    }
    if (!student) students.set(Symbol(), (student = newStudent(nameFromPath(file.path), "")));
    const times = addWork(student, book);
    // Answers from releases before the workbook have no real times, so they show nothing.
    if (/ \d{10}/.test(times)) holders.set(times, (holders.get(times) ?? new Set()).add(student));
  }
  for (const [student, path] of receipts)
    if (!student.files && !unread.some((file) => file.student === student)) unread.push({ student, path, fault: "is a receipt, and no file came with it" });
  const firsts = joinDownloads(downloads);
  const joined = (student) => firsts.get(student) ?? student;
  for (const [key, student] of students) if (firsts.has(student)) students.delete(key);
  for (const file of unread) file.student = joined(file.student);
  const copies = [...holders.values()].map((group) => [...new Set([...group].map(joined))]).filter((group) => group.length > 1);
  for (const student of students.values()) if (!student.files) student.notes.push("no readable workbook");
  for (const student of new Set(copies.flat())) student.notes.push("same workbook as another");
  return { students: [...students.values()], unread, copies };
}
