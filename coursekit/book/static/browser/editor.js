// Starts JupyterLite on this page and opens one notebook in it.
import { configuration } from "./settings.js";
import { address, get } from "./site.js";

// Shortcuts that would close the notebook, or seem to save a copy of it.
const LEAVING = /^(application:close|filemenu:close-and-cleanup|docmanager:save-as)$/;
// Outside the editor, a stray r, m or digit would turn an answer into text that does not run.
const RETYPING = /^notebook:change-cell-to-(raw|markdown|heading-\d)$/;
const BOOK_PAGE = /\/(chapters\/[^/]+)\.(?:ipynb|md|html)$/;

/** The notebook's panel. */
export async function openEditor(sheet, notebook) {
  const app = await startJupyter(sheet);
  const execute = app.commands.execute.bind(app.commands);
  const isRefused = (command) => LEAVING.test(command) || (RETYPING.test(command) && isSheetsCell(app));
  app.commands.execute = async (command, args) => (isRefused(command) ? undefined : execute(command, args));
  // The path is that in the ZIP, so that Jupyter finds a picture beside the notebook in `files/`.
  const path = `exercises/${sheet.name}/${sheet.notebook}`;
  const { contents } = app.serviceManager;
  for (const folder of ["exercises", `exercises/${sheet.name}`]) await contents.save(folder, { type: "directory" });
  await contents.save(path, { type: "notebook", format: "json", content: forThisKernel(notebook) });
  const options = { path, factory: "Notebook", kernel: { name: "python" }, options: { ref: "_noref" } };
  const panel = await app.commands.execute("docmanager:open", options);
  await panel.context.ready;
  await panel.sessionContext.ready; // a cell that is run from now on waits for Python
  app.shell.collapseTop();
  new ResizeObserver(() => app.shell.update()).observe(app.shell.node);
  panel.node.addEventListener("click", openBookInNewTab, { capture: true });
  return panel;
}

function isSheetsCell(app) {
  const cells = app.shell.currentWidget?.content?.selectedCells ?? [];
  return cells.some((cell) => cell.model.getMetadata("nbgrader"));
}

async function startJupyter(sheet) {
  document.getElementById("jupyter-config-data").textContent = JSON.stringify(configuration(sheet));
  const bundle = `${sheet.runtime}build/notebooks/bundle.js`;
  await get(bundle); // says so if it is missing
  document.head.append(Object.assign(document.createElement("script"), { src: address(bundle) }));
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 20));
  await window.jupyterapp.started;
  return window.jupyterapp;
}

/** Of a notebook that names no kernel or another, Jupyter would ask which one to take. */
function forThisKernel(notebook) {
  const kernelspec = { name: "python", display_name: "Python", language: "python" };
  return structuredClone({ ...notebook, metadata: { ...notebook.metadata, kernelspec } });
}

export function replaceNotebook(panel, notebook) {
  panel.model.fromJSON(forThisKernel(notebook));
  panel.model.sharedModel.clearUndoHistory();
  const hasStarted = ["idle", "busy"].includes(panel.sessionContext.session?.kernel?.status);
  if (hasStarted) panel.sessionContext.restartKernel(); // its variables belong to the notebook that is gone
}

export function markCells(panel, ids) {
  const cells = panel.content.widgets.filter((cell) => ids.includes(cell.model.id));
  for (const cell of cells) cell.addClass("corrected");
  if (cells.length) panel.content.scrollToCell(cells[0], "start");
}

/** A sheet links to a chapter's notebook, as it lies in the ZIP. Here the chapter is a page of the site. */
function openBookInNewTab(event) {
  const link = event.target.closest("a[href]");
  const page = link?.origin === location.origin && BOOK_PAGE.exec(link.pathname);
  if (!page) return;
  event.preventDefault();
  event.stopPropagation();
  open(address(`../${page[1]}.html${sectionId(link.hash)}`), "_blank", "noopener");
}

/** Jupyter's anchor of a heading as docutils writes it: "#Größe-(1)" becomes "#grosze-1". */
function sectionId(hash) {
  const ascii = decodeURIComponent(hash)
    .toLowerCase()
    .replaceAll("ß", "sz")
    .normalize("NFKD")
    .replace(/[^ -~]/g, "");
  const id = ascii.replace(/[^a-z0-9]+/g, "-").replace(/^[-0-9]+|-+$/g, "");
  return id && `#${id}`;
}
