// Pyodide, NumPy and dlzero, off the page's thread. book/extensions/live.py writes runtime.js.
import { freeChainsInSteps } from "./deep-chains.js";
import runtime from "./runtime.js";

const address = (path) => new URL(path, import.meta.url).href;
const fail = (error) => postMessage({ failure: error.message.trim().split("\n").at(-1) });

// Pyodide reports no progress and waits for ever on a failed download, so watch its fetches.
const plainFetch = fetch;
let received = 0;
async function watchedFetch(url, options) {
  try {
    const response = await plainFetch(url, options);
    if (!response.ok) throw new Error();
    const reader = response.clone().body.getReader();
    for (let part; !(part = await reader.read()).done; ) {
      const percent = Math.floor((100 * (received += part.value.length)) / runtime.bytes);
      postMessage({ status: percent < 100 ? `Loading Python… ${percent}%` : "Starting Python…" });
    }
    return response;
  } catch {
    fail(new Error(`${String(url).split("/").at(-1)} did not arrive`));
    return new Promise(() => {}); // the page ends this worker
  }
}

// Python holds this thread while it runs, so a data file has to be fetched without awaiting.
function fetchNow(path) {
  const request = new XMLHttpRequest();
  request.open("GET", address(path), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return;
  }
  if (request.status === 200) return request.response;
}

// What one call prints. A burst goes out line by line; a flood goes in batches, and is cut off.
class Printing {
  static BURST = 200; // messages
  static PAUSE = 50; // milliseconds between batches
  static MOST = 100_000; // characters
  waiting = [];
  length = 0;
  allowance = Printing.BURST;
  time = performance.now();
  decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };

  constructor(id) {
    this.id = id;
  }

  write(stream, bytes) {
    const room = Printing.MOST - this.length;
    if (room < 0) return bytes.length;
    const text = this.decoders[stream].decode(bytes, { stream: true });
    this.length += text.length;
    if (this.waiting.at(-1)?.stream !== stream) this.waiting.push({ stream, text: "" });
    this.waiting.at(-1).text += text.slice(0, room);
    if (text.length > room) this.waiting.push({ stream, text: "\n... (the rest is left out)\n" });
    const now = performance.now();
    this.allowance = Math.min(this.allowance + (now - this.time) / Printing.PAUSE, Printing.BURST);
    this.time = now;
    if (this.allowance >= 1 || text.length > room) this.send();
    return bytes.length;
  }

  send() {
    this.allowance--;
    for (const part of this.waiting.splice(0)) postMessage({ id: this.id, ...part });
  }
}
let printing = new Printing();

const SETUP = `
import json, sys
from dlzero.widgets import bridge
from dlzero.widgets.cells.data import DataFiles

def reply(*arguments):
    try:
        return bridge.reply(*arguments)
    finally:
        for stream in (sys.__stdout__, sys.__stderr__):
            if not stream.closed:
                stream.flush()

def prepare(files, fetch_now, say):
    get = lambda path: (buffer := fetch_now(path)) and buffer.to_bytes()
    sys.addaudithook(DataFiles(json.loads(files), get, say))
    sys.stdout.reconfigure(line_buffering=True)
    return reply, lambda buffer: bridge.unpack(buffer.to_bytes()), {}

prepare`;

async function start() {
  self.fetch = watchedFetch;
  const archives = runtime.archives.map(async (path) => (await fetch(address(path))).arrayBuffer());
  const { loadPyodide } = await import(address(runtime.pyodide));
  const pyodide = await loadPyodide({ stdLibURL: address(runtime.stdlib) });
  for (const archive of archives) pyodide.unpackArchive(await archive, "wheel");
  self.fetch = plainFetch;
  freeChainsInSteps(pyodide);
  pyodide.setStdin({ error: true });
  pyodide.setStdout({ write: (bytes) => printing.write("stdout", bytes) });
  pyodide.setStderr({ write: (bytes) => printing.write("stderr", bytes) });
  const prepare = pyodide.runPython(SETUP, { globals: pyodide.toPy({}) }); // __main__ is the cells'
  const say = (status) => postMessage({ status });
  const python = prepare(JSON.stringify(runtime.data), fetchNow, say).toJs({ depth: 1 });
  say("");
  return python;
}

const started = start().catch((error) => new Promise(() => fail(error)));
const assets = new Map();

onmessage = async ({ data: { id, entry, asset, request, cell, plan } }) => {
  if (cell || plan) {
    entry = `dlzero.widgets.cells.worker:${cell ? "cell" : "plan"}`;
    request = JSON.stringify(cell ?? plan);
  }
  const [reply, unpack, nothing] = await started;
  try {
    if (asset && !assets.has(asset)) {
      const contents = await fetch(asset).then((file) => file.ok && file.arrayBuffer()).catch(() => {});
      if (!contents) return postMessage({ id, reply: '{"error": "The figure’s data did not arrive."}' });
      assets.set(asset, unpack(contents));
    }
    printing = new Printing(id);
    const answer = reply(entry, request, assets.get(asset) ?? nothing);
    printing.send();
    postMessage({ id, reply: answer });
  } catch (error) {
    fail(error);
  }
};
