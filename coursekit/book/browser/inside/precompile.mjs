// Run by Node in the folder where the runtime is put together: hands that folder to precompile.py.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { loadPyodide } from "./package/pyodide.mjs";

const pyodide = await loadPyodide({ stdLibURL: resolve("library.zip") });
const sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync("numpy.zip")), "zip", { extractDir: sitePackages });
pyodide.mountNodeFS("/scratch", resolve("."));
pyodide.runPython(readFileSync("precompile.py", "utf8"));
