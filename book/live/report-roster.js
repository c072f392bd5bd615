// The class list: it gives students their full names, and shows who sent nothing. Its headings are dlzero/course/headings.py's.
import dsv from "d3-dsv";
import { newStudent } from "./report-class.js";

const { roles: ROLES, accounts: ACCOUNTS } = JSON.parse(document.getElementById("platforms-data").textContent);
const NOT_STUDENTS = ["", "Points Possible", "Student, Test"]; // rows that Canvas adds

const wordsOf = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Each row's { name, accounts }. An Error's message follows the file's name. */
export function readRoster(text) {
  const [first] = text.split("\n", 1);
  const [separator] = [",", ";", "\t"].sort((a, b) => first.split(b).length - first.split(a).length);
  const [header = [], ...rows] = dsv(separator).parseRows(text, (row) => row.map((cell) => cell.trim()));
  const roles = header.map((heading) => ROLES[heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "")]);
  const roster = rows.map((row) => {
    const cell = (role) => row[roles.indexOf(role)];
    const name = cell("full name") ?? ["first name", "name", "last name"].map(cell).filter(Boolean).join(" ");
    const participant = /^\D+(\d+)$/.exec(name === row[0] ? "" : row[0])?.[1]; // in Moodle's worksheet
    const accounts = [...row.filter((cell, i) => cell && ACCOUNTS.includes(roles[i])), ...(participant ? [participant] : [])];
    return { name: name || (accounts[0] ?? ""), accounts };
  });
  const students = roster.filter(({ name }) => !NOT_STUDENTS.includes(name));
  if (!students.length) throw new Error("is not a roster: it needs students under a heading such as Name, Student or ID");
  return students;
}

/** The class under the roster's names, with those who sent nothing. The family name may come first or last. */
export function withRoster({ students, unread, copies }, roster) {
  const spellings = (words) => words.map((_, i) => [...words.slice(i), ...words.slice(0, i)].join(""));
  const left = new Set(roster.map((row) => ({ ...row, names: spellings(wordsOf(row.name)), logins: row.accounts.map((x) => x.toLowerCase()) })));
  const byName = (row, { name }) => row.names.includes(name) || row.logins.includes(name);
  const byId = (row, { id }) => row.logins.includes(id);
  const named = new Map();
  // The surest matches go first, as a platform's number could by chance be somebody else's id.
  for (const fits of [(...pair) => byName(...pair) && byId(...pair), byName, byId])
    for (const student of students.filter((student) => !named.has(student))) {
      const plain = { name: wordsOf(student.name).join(""), id: student.id.toLowerCase() };
      const rows = [...left].filter((row) => fits(row, plain));
      if (rows.length !== 1) continue;
      named.set(student, { ...student, name: rows[0].name });
      left.delete(rows[0]);
    }
  const listed = (student) => named.get(student) ?? { ...student, notes: [...student.notes, "not found on the roster"] };
  const silent = [...left].map(({ name, accounts }) => ({ ...newStudent(name, accounts[0] ?? ""), notes: ["sent nothing"] }));
  return {
    students: [...students.map(listed), ...silent],
    unread: unread.map((file) => ({ ...file, student: file.student && listed(file.student) })),
    copies: copies.map((group) => group.map(listed)),
    silent: silent.length,
    unmatched: students.length - named.size,
  };
}
