// The kernel's worker. It starts Pyodide with NumPy, evalkit and the sheet's files while the editor still loads,
// and then hands over to JupyterLite's own worker script. Its messages come from kernel.js.
import { beginCell, flush, limitOutput } from "./output.js";

const HOME = "/home/pyodide";
const SIGINT = 2;
const LOOK_EVERY = 250; // milliseconds

let begin;
const started = new Promise((resolve) => {
  begin = resolve;
}).then(start);
started.catch((error) => postMessage({ failure: String(error) }));

/** JupyterLite's script takes this module for pyodide.js. */
export const loadPyodide = () => started;

limitOutput();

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
function provide({ FS, PATH, ERRNO_CODES }, path, { url, size }) {
  FS.mkdirTree(PATH.dirname(path));
  const node = FS.create(path, 0o666);
  const usual = node.stream_ops;
  node.usedBytes = size;
  node.stream_ops = {
    ...usual,
    open(stream) {
      try {
        if (node.usedBytes) node.contents = read(url); // unless she overwrites it
      } catch {
        FS.closeStream(stream.fd);
        throw new FS.ErrnoError(ERRNO_CODES.ENETUNREACH);
      }
      node.usedBytes &&= node.contents.length;
      node.stream_ops = stream.stream_ops = usual;
    },
  };
}

function read(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false); // Python cannot wait for a promise
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url}: status ${request.status}`);
  return new Uint8Array(request.response);
}
