// The files that a teacher dropped, taken out of their zips one at a time. book/report.md states the limits.
import { BlobReader, Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "zip.js";
import { senderOf } from "./report-senders.js";

const MB = 1e6;
const FILE_BYTES = 10 * MB;
const CLASS = { bytes: 1000 * MB, files: 5000 };
const STUDENT = { bytes: 50 * MB, files: 200 }; // each has their own, so one cannot use up the others' room
const DEPTH = 3;
const LITTER = /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;
const OTHER_KINDS = [
  [/\.ipynb$/i, "a notebook"],
  [/\.pdf$/i, "a PDF"],
  [/\.(docx?|odt|rtf|pages|xlsx?|pptx?)$/i, "an office document"],
  [/\.(png|jpe?g|heic|gif|webp)$/i, "a picture"],
  [/\.html?$/i, "a web page"],
  [/\.(7z|rar|tar|t?gz)$/i, "an archive of a kind other than zip"],
];
const READING = { useWebWorkers: false, checkCrc32: true, filenameValidation: "tolerant" };

const isZip = (name) => /\.zip$/i.test(name);
const startsWith = (bytes, text) => [...text].every((letter, i) => bytes[i] === letter.charCodeAt(0));

/** Notepad may save as UTF-16, and Excel in Windows's own encoding. */
export function decode(bytes) {
  const encoding = startsWith(bytes, "\xff\xfe") ? "utf-16le" : startsWith(bytes, "\xfe\xff") ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: encoding === "utf-8" }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Why a file is not worth unpacking, or "". */
function refusal({ path, size, encrypted }, room) {
  const [, kind] = OTHER_KINDS.find(([ending]) => ending.test(path)) ?? [];
  const most = !isZip(path) ? FILE_BYTES : limitsOf(path, room).bytes;
  if (kind) return `is ${kind}, not a workbook`;
  if (encrypted) return "is locked with a password";
  return size > most ? `is over ${most / MB} MB, which is too large` : "";
}

const roomFor = (limits) => ({ ...limits, limits });
const limitsOf = (path, room) => (path.includes("/") && senderOf(path) ? STUDENT : room.limits);

async function* members(path, reader, outer, depth) {
  if (depth >= DEPTH) return yield { path, fault: `is a zip inside ${DEPTH} others` };
  const limits = limitsOf(path, outer);
  const room = limits === outer.limits ? outer : roomFor(limits);
  const files = [];
  try {
    for await (const entry of new ZipReader(reader, READING).getEntriesGenerator()) {
      const name = entry.filename.replaceAll("\\", "/").replace(/^\.?\//, "");
      if (entry.directory || LITTER.test(name)) continue;
      // zip.js stops at the size that an entry declares, so a false one gains nothing.
      files.push({ path: `${path}/${name}`, size: entry.uncompressedSize, encrypted: entry.encrypted, read: () => entry.getData(new Uint8ArrayWriter()) });
      if (files.length > room.files) return yield { path, fault: `holds over ${limits.files} files` };
    }
  } catch {
    return yield { path, fault: "is not a whole zip file" };
  }
  const bytes = files.reduce((sum, file) => sum + (refusal(file, room) ? 0 : file.size), 0);
  if (!files.length) return yield { path, fault: "is an empty zip file" };
  if (files.every((file) => file.encrypted)) return yield { path, fault: "is locked with a password" };
  if (bytes > room.bytes) return yield { path, fault: `would unpack to over ${limits.bytes / MB} MB` };
  room.bytes -= bytes;
  room.files -= files.length;
  for (const file of files) yield* opened(file, room, depth + 1);
}

async function* opened(file, room, depth) {
  const { path } = file;
  const fault = refusal(file, room);
  if (fault) return yield { path, fault };
  const bytes = await file.read().catch(() => null);
  if (!bytes) yield { path, fault: "is damaged: it could not be unpacked or read" };
  else if (startsWith(bytes, "PK")) yield* members(path, new Uint8ArrayReader(bytes), room, depth);
  else if (startsWith(bytes, "%PDF")) yield { path, fault: "is a PDF, not a workbook" };
  else yield { path, text: decode(bytes) };
}

/** From each { path, file }, yields { path, text }, or { path, fault } with words that follow the file's name. */
export async function* unpack(dropped) {
  const room = roomFor(CLASS);
  for (const { path, file } of dropped.filter(({ path }) => !LITTER.test(path))) {
    // A zip may be full of PDFs, so a large one is left on the disk.
    if (isZip(path) && file.size > 100 * MB) yield* members(path, new BlobReader(file), room, 0);
    else yield* opened({ path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) }, room, 0);
  }
}

/** The { path, file } of everything in a drop. Safari unzips a download, so it may be a folder. */
export async function filesOfDrop({ items }) {
  async function within(entry) {
    if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
    const [reader, found] = [entry.createReader(), []];
    for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; )
      for (const child of batch) found.push(...(await within(child)));
    return found;
  }
  const filesOf = (entry, file) => (entry?.isDirectory ? within(entry) : [{ path: file.name, file }]);
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => filesOf(item.webkitGetAsEntry(), item.getAsFile()));
  return (await Promise.all(found)).flat();
}
