// The kernel's worker. It starts Pyodide with NumPy, evalkit and the sheet's files while the editor still loads,
// and then hands over to JupyterLite's own worker script. Its messages come from kernel.js.
import { beginCell, flush, limitOutput } from "./output.js";

const HOME = "/home/pyodide";
const SIGINT = 2;
const ZIP_HEADER = 0x04034b50; // before each file
const LOOK_EVERY = 250; // milliseconds

let begin;
const started = new Promise((resolve) => {
  begin = resolve;
}).then(start);
started.catch((error) => postMessage({ failure: String(error) }));

/** JupyterLite's script takes this module for pyodide.js. */
export const loadPyodide = () => started;

limitOutput();

// After a fatal error the cell gets no reply, and would seem to run for ever.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    if (!(event.error ?? event.reason)?.pyodide_fatal_error) return;
    event.preventDefault();
    postMessage({ hasCrashed: true });
  });
}

let fuse = null; // the address of a blob, which the page revokes to interrupt
let held = null; // what JupyterLite sends before its script has loaded
addEventListener("message", async (event) => {
  const { files, script, fuse: newFuse } = event.data;
  if (files || script || newFuse || held) event.stopImmediatePropagation();
  if (files) begin(files);
  else if (newFuse) fuse = isIntact(newFuse) ? newFuse : null;
  else if (script) {
    held = [];
    await import(script).then(adaptKernel, (error) => postMessage({ failure: String(error) }));
    const waiting = held;
    held = null;
    for (const data of waiting) dispatchEvent(new MessageEvent("message", { data }));
  } else held?.push(event.data);
});

function adaptKernel({ PyodideComlinkKernel: { prototype } }) {
  const { execute } = prototype;
  prototype.execute = async function (request, parent) {
    beginCell();
    const reply = await execute.call(this, request, parent); // has shown the error
    // JupyterLite drops the waiting cells after any error, even in a cell tagged `raises-exception`.
    const goesOn = request.stop_on_error === false && !reply.ename?.includes("KeyboardInterrupt");
    return goesOn ? { ...reply, status: "ok" } : reply;
  };
}

async function start({ runtime, wasm, library, archives, data, folder, beside }) {
  // As .js, since many servers do not know what .mjs is.
  const [loader, core] = await Promise.all([import(`${runtime}pyodide.js`), import(`${runtime}pyodide.asm.js`)]);
  const fetchFromServer = fetch; // Pyodide has no option for this address
  self.fetch = (url, ...rest) => fetchFromServer(String(url).endsWith("pyodide.asm.wasm") ? wasm : url, ...rest);
  const pyodide = await loader.loadPyodide({
    indexURL: runtime,
    stdLibURL: library,
    createPyodideModule: core.default,
    env: { EVALKIT_BOOK: new URL("..", import.meta.url).href }, // for the links in its help
  });
  const sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(read(archive), "zip", { extractDir: sitePackages });
  for (const file of data) provide(pyodide, `${sitePackages}/${file.name}`, file);
  for (const file of beside) provide(pyodide, `${HOME}/${folder}/${file.name}`, file);
  pyodide.FS.chdir(`${HOME}/${folder}`);
  pyodide.pyimport("browser_startup");
  pyodide.setInterruptBuffer(interruptBuffer());
  return pyodide;
}

/** Python keeps asking this for a signal. Shared memory would need headers that a plain server does not send. */
function interruptBuffer() {
  let nextLook = 0;
  return {
    get 0() {
      if (Date.now() < nextLook) return 0;
      nextLook = Date.now() + LOOK_EVERY;
      flush(); // no timer runs while Python does
      if (!fuse || isIntact(fuse)) return 0;
      fuse = null;
      return SIGINT;
    },
    set 0(_signal) {},
  };
}

function isIntact(url) {
  try {
    return Boolean(read(url));
  } catch {
    return false;
  }
}

/** Makes a file that is fetched when Python first opens it. Most sheets never open MNIST's 11 MB. */
function provide({ FS, PATH, ERRNO_CODES }, path, { url, size, member }) {
  FS.mkdirTree(PATH.dirname(path));
  const node = FS.create(path, 0o666);
  const usual = node.stream_ops;
  node.usedBytes = size;
  node.stream_ops = {
    ...usual,
    open(stream) {
      try {
        const isOverwritten = node.usedBytes === 0;
        if (!isOverwritten) node.contents = member ? storedMember(read(url), member) : read(url);
      } catch {
        FS.closeStream(stream.fd);
        throw new FS.ErrnoError(ERRNO_CODES.ENETUNREACH);
      }
      node.usedBytes &&= node.contents.length;
      node.stream_ops = stream.stream_ops = usual;
    },
  };
}

/** A file that a ZIP holds without compression. Python cannot be asked for it: it waits inside `open`. */
function storedMember(zip, name) {
  const view = new DataView(zip.buffer);
  const short = (at) => view.getUint16(at, true);
  for (let header = 0; view.getUint32(header, true) === ZIP_HEADER; ) {
    const nameStart = header + 30;
    const nameEnd = nameStart + short(header + 26);
    const start = nameEnd + short(header + 28);
    const end = start + view.getUint32(header + 18, true);
    if (new TextDecoder().decode(zip.subarray(nameStart, nameEnd)) === name) return zip.slice(start, end);
    header = end;
  }
  throw new Error(`the ZIP lacks ${name}`);
}

function read(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false); // Python cannot wait for a promise
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url}: status ${request.status}`);
  return new Uint8Array(request.response);
}
