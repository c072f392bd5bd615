// Who handed a file in, by the name that the platform gave it. The patterns are those of dlzero/course/senders.py.
const { patterns } = JSON.parse(document.getElementById("platforms-data").textContent);
const [MOODLE, BLACKBOARD, CANVAS, ANONYMOUS] = ["MOODLE", "BLACKBOARD", "CANVAS", "CANVAS_ANONYMOUS"].map((name) => new RegExp(`^${patterns[name]}`, "i"));

// A name with a date can look like a platform's, and a whole class would then be one student.
// So Canvas's second number must be too long for a month or, if this may hold the class, for a year.
function named(part, mayBeClass) {
  const [moodle, anonymous] = [MOODLE, ANONYMOUS].map((pattern) => pattern.exec(part));
  const canvas = CANVAS.exec(part)?.[0].match(mayBeClass ? /\d{5}_$/ : /\d{3}_$/) && CANVAS.exec(part);
  const blackboard = !part.startsWith("gradebook_") && BLACKBOARD.exec(part); // that is the whole download
  if (moodle) {
    const { who, number = "" } = moodle.groups;
    return { key: `moodle/${who}/${number}`, name: who, id: number, isMoodle: true };
  }
  if (anonymous) {
    const id = anonymous[0].split("_").at(-3);
    return { key: `anonymous/${id}`, name: "Anonymous", id };
  }
  if (blackboard && (blackboard.groups.word === "attempt" || !(canvas || mayBeClass))) {
    const { who } = blackboard.groups; // the assignment's title, then the user name
    return { key: `blackboard/${who}`, name: who.slice(who.indexOf("_") + 1), id: "", isReceipt: part === `${blackboard[0]}.txt` };
  }
  return canvas && { key: `canvas/${canvas.groups.who}/${canvas.groups.account}`, name: canvas.groups.who, id: canvas.groups.account };
}

/** { key, name, id, isReceipt, isMoodle }, or undefined if no platform named the file. */
export function senderOf(path) {
  const [dropped, ...parts] = path.normalize().split("/");
  // The outermost name is the platform's, and the rest are the student's own. What was dropped may be either.
  return [...parts.map((part) => named(part, false)), named(dropped, parts.length > 0)].find(Boolean);
}

/** Blackboard's receipt begins "Name: Student One (one)", in the teacher's language. */
export function readReceipt(text) {
  const [, name, id] = /^[^:\n]{1,40}: *(.{1,200}) \(([^()\n]+)\)\s*$/.exec(text.split("\n", 1)[0]) ?? [];
  return name ? { name, id } : {};
}

/** A file that no platform named goes by its path, less what every workbook is called. */
export const nameFromPath = (path) => path.normalize().replace(/^[^/]*\/(?!dlzero-workbook[^/]*$)/, "").replace(/(\/dlzero-workbook)?\.(json|txt)$/i, "");
