// node bytecode.mjs PYODIDE SCRIPT OUT WHEEL: run a script in Pyodide, and keep the bytes it ends with.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, script, out, wheel] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(module));
const pyodide = await loadPyodide();
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel");
writeFileSync(out, pyodide.runPython(readFileSync(script, "utf8")).toJs());
