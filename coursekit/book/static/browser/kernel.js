// Python's life on the page: fetching it, starting it early, saying what it does, and ending a loop.
import { address, fetchAll } from "./site.js";
import { notice, showProgress, showPython } from "./view.js";

const SUSPICIOUS = 10; // seconds in one cell
const GRACE = 4; // seconds for an interrupt
const RESTARTED =
  "Python ließ sich nur durch einen Neustart anhalten. Ihr Code ist noch da, aber die Variablen sind vergessen. " +
  "Korrigieren Sie die Zelle und führen Sie das Blatt noch einmal von oben aus.";

let worker; // that of the present kernel
let fuse; // see python.js
let hasFailed = false;
let onCrash = () => {};

/** Starts Python now. JupyterLite gets that worker when it asks for one, and a new one at each restart. */
export function startPython(sheet) {
  const files = fetchFiles(sheet);
  // Where a host isolates its pages, JupyterLite would take another script and another working folder.
  Object.defineProperty(window, "crossOriginIsolated", { value: false });
  const BrowserWorker = Worker;
  const newWorker = () => {
    const made = new BrowserWorker(address("python.js"), { type: "module" });
    made.addEventListener("message", ({ data }) => {
      if (data.failure) failed(data.failure);
      if (data.hasCrashed && made === worker) onCrash();
    });
    made.addEventListener("error", (event) => event.message || failed("python.js did not load"));
    files.then((files) => made.postMessage({ files }), failed);
    return made;
  };
  const spare = [newWorker()];
  window.Worker = new Proxy(BrowserWorker, {
    construct(_target, [script, options]) {
      if (!String(script).includes(sheet.kernel.name)) return new BrowserWorker(script, options);
      worker = spare.pop() ?? newWorker();
      newFuse();
      worker.postMessage({ script: String(script) });
      return worker;
    },
  });
}

async function fetchFiles(sheet) {
  const { wasm, library, numpy, evalkit } = sheet.python;
  const small = [...sheet.data, ...sheet.files].filter((file) => !file.large);
  const wanted = [wasm, library, numpy, evalkit, ...small];
  const blobs = await fetchAll(wanted, showProgress);
  showProgress(null);
  const packed = [wasm, library, numpy];
  blobs.splice(0, packed.length, ...(await unpack(sheet, blobs.slice(0, packed.length))));
  const urlOf = (file) => {
    const blob = blobs[wanted.indexOf(file)];
    const type = file === wasm ? "application/wasm" : ""; // which not every server knows
    return blob ? URL.createObjectURL(blob.slice(0, blob.size, type)) : address(file.url);
  };
  const located = (file) => ({ ...file, url: urlOf(file) });
  return {
    runtime: address(sheet.runtime),
    wasm: urlOf(wasm),
    library: urlOf(library),
    archives: [numpy, evalkit].map(urlOf),
    data: sheet.data.map(located),
    folder: sheet.name,
    beside: sheet.files.map(located),
  };
}

/** The contents of xz files. A worker does it, since this thread is busy with the editor. */
function unpack(sheet, blobs) {
  const unpacker = new Worker(address("unpack.js"));
  unpacker.postMessage({ script: address(`${sheet.runtime}xz-decompress.js`), blobs });
  return new Promise((resolve, reject) => {
    unpacker.onmessage = ({ data }) => resolve(data);
    unpacker.onerror = reject;
  }).finally(() => unpacker.terminate());
}

function failed(error) {
  console.error(error);
  hasFailed = true;
  showPython("failed", "Python läuft nicht");
  const text = "Python ließ sich nicht starten. Prüfen Sie Ihre Verbindung. Ihre Arbeit bleibt erhalten.";
  notice("python", text, { "Seite neu laden": () => location.reload() });
}

/** Shows the kernel's state in the bar, makes every "interrupt" work, and restarts Python after a crash. */
export function watchKernel(context, tellCrash) {
  onCrash = () => {
    tellCrash();
    context.restartKernel();
  };
  let isStarting = true;
  let busySince = null;
  const show = () => {
    if (hasFailed) return;
    const status = context.session?.kernel?.status ?? "starting";
    if (status === "restarting") isStarting = true;
    if (status === "busy" || status === "idle") isStarting = false;
    busySince = status === "busy" ? (busySince ?? Date.now()) : null;
    const isLong = busySince && Date.now() - busySince > SUSPICIOUS * 1000;
    if (isStarting) showPython("starting", "Python startet …");
    else if (isLong) showPython("long", "Python rechnet lange. Eine Endlosschleife beenden Sie mit „Anhalten“.");
    else if (busySince) showPython("busy", "Python rechnet …");
    else showPython("ready", "Python ist bereit");
  };
  const takeOverInterrupt = () => {
    if (context.session?.kernel) context.session.kernel.interrupt = () => stop(context);
  };
  context.kernelChanged.connect(takeOverInterrupt);
  context.statusChanged.connect(show);
  setInterval(show, 1000);
  takeOverInterrupt();
  show();
}

/** Interrupts the cell. Code that catches the interrupt, or never returns to Python, ends with its worker. */
async function stop(context) {
  const { kernel } = context.session;
  if (kernel.status !== "busy") return;
  URL.revokeObjectURL(fuse);
  newFuse();
  const hasStopped = await new Promise((resolve) => {
    const onChange = () => resolve(true);
    kernel.statusChanged.connect(onChange);
    setTimeout(() => {
      kernel.statusChanged.disconnect(onChange);
      resolve(false);
    }, GRACE * 1000);
  });
  if (hasStopped) return;
  notice("python", RESTARTED, { Verstanden: () => {} });
  await context.restartKernel();
}

function newFuse() {
  fuse = URL.createObjectURL(new Blob(["intact"]));
  worker.postMessage({ fuse });
}
