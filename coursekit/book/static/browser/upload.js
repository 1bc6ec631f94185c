// Reads a student's file, whichever program saved it, and finds the sheet's cells in it.
import { byKey, gradeId, isAnswer, isLocked, joined, keyOf, newId, normalized } from "./notebooks.js";
import { Refusal } from "./site.js";

const NO_NOTEBOOK = "Diese Datei ist kein Notebook. Wählen Sie eine Datei mit der Endung .ipynb.";
const OTHER_SHEET = "Diese Datei gehört nicht zu diesem Blatt. Öffnen Sie zuerst das passende Blatt im Buch.";
const KINDS = { code: "code", markdown: "markdown", heading: "markdown", raw: "raw" };
const OUTPUT_NEEDS = { stream: "text", display_data: "data", execute_result: "data", error: "traceback" };
const ENCODINGS = { 255: "utf-16le", 254: "utf-16be" }; // by the first byte; Windows' shell writes these
const DEFINITION = /^(?:def|class) +(\w+)|^(\w+) *=(?!=)/gm;
const MARIMOS_IMPORT = "import marimo as mo";

/** The work in a file's bytes, which must belong to this sheet, in this version or an earlier one. */
export function fromFile(bytes, sheet) {
  const notebook = withSheetsCells(parse(bytes), sheet);
  const inFile = byKey(notebook);
  const answers = sheet.cells.filter(isAnswer);
  const telling = answers.length ? answers : sheet.cells;
  const found = telling.filter((cell) => inFile.has(keyOf(cell))).length;
  if (!found || found * 2 < Math.min(telling.length, notebook.cells.length)) throw new Refusal(OTHER_SHEET);

  // The sheet that the student began with is not in the file. Its locked cells are, and tell whether it was this one.
  const cells = sheet.cells.flatMap((cell) => {
    const counterpart = inFile.get(keyOf(cell));
    if (isLocked(cell)) return counterpart ?? [];
    return counterpart || !isAnswer(cell) ? cell : [];
  });
  const current = byKey(sheet);
  cells.push(...[...inFile.values()].filter((cell) => isLocked(cell) && !current.has(keyOf(cell))));
  return { notebook, base: { ...sheet, cells } };
}

/** As lenient as the grader: a cell needs no more than its type. */
function parse(bytes) {
  try {
    const text = new TextDecoder(ENCODINGS[bytes[0]] ?? "utf-8").decode(bytes);
    const stored = JSON.parse(asStrictJson(text));
    const cells = (stored.cells ?? stored.worksheets.flatMap((worksheet) => worksheet.cells)).map(readCell);
    const written = cells.filter((cell) => cell.source.trim() !== MARIMOS_IMPORT); // the browser has no marimo
    return normalized({ nbformat: 4, metadata: objectOr(stored.metadata, {}), cells: written });
  } catch {
    throw new Refusal(NO_NOTEBOOK);
  }
}

/** Without padding at the end, and with the raw tabs and line breaks that an editor left in a string escaped. */
function asStrictJson(text) {
  const escaped = (character) => JSON.stringify(character).slice(1, -1);
  const unpadded = text.slice(0, text.lastIndexOf("}") + 1);
  return unpadded.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/gs, (string) => string.replace(/\p{Cc}/gu, escaped));
}

function readCell(stored) {
  const kind = stored.cell_type.trim().toLowerCase();
  const lines = [stored.source ?? stored.input ?? ""].flat();
  if (!Object.hasOwn(KINDS, kind) || lines.some((line) => typeof line !== "string")) throw new Error("no cell");
  const metadata = objectOr(stored.metadata, {});
  const id = [stored.id, metadata.id].find((name) => typeof name === "string") ?? newId(); // Colab has the second
  const cell = { cell_type: KINDS[kind], id, metadata, source: joined(lines) };
  if (kind !== "code") return { ...cell, attachments: objectOr(stored.attachments, undefined) };
  const outputs = [stored.outputs].flat().filter((output) => output?.[OUTPUT_NEEDS[output.output_type]]);
  const count = Number.isInteger(stored.execution_count) ? stored.execution_count : null;
  return { ...cell, outputs, execution_count: count };
}

const objectOr = (value, otherwise) => (value?.constructor === Object ? value : otherwise);

/** Gives the sheet's ids and metadata back to cells that have lost them, as in an export from marimo. */
function withSheetsCells(notebook, sheet) {
  const cells = withUniqueIds(notebook.cells);
  const place = (original) =>
    cells.findIndex((cell) => (gradeId(original) ? gradeId(cell) === gradeId(original) : cell.id === original.id));
  const unmarked = new Set(sheet.cells.filter((cell) => !gradeId(cell)).map((cell) => cell.id));
  const isFree = (cell) => !gradeId(cell) && !unmarked.has(cell.id);
  const isNextAfter = (before, cell) => before && place(before) >= 0 && cells[place(before) + 1] === cell;

  // The surest sign first
  const signs = [
    (original, cell) => original.id === cell.id,
    (original, cell) => !isAnswer(original) && gist(original) !== "" && gist(original) === gist(cell),
    (original, cell) => isAnswer(original) && defined(original).some((name) => defined(cell).includes(name)),
    (original, cell, before) => isAnswer(original) && isNextAfter(before, cell),
  ];
  for (const fits of signs) {
    for (const [index, original] of sheet.cells.entries()) {
      if (place(original) >= 0) continue;
      const at = cells.findLastIndex(
        (cell) => isFree(cell) && cell.cell_type === original.cell_type && fits(original, cell, sheet.cells[index - 1]),
      );
      if (at >= 0) cells[at] = restored(cells[at], original);
    }
  }
  return { ...notebook, cells };
}

function withUniqueIds(cells) {
  const ids = cells.map((cell) => cell.id);
  return cells.map((cell, index) => (ids.indexOf(cell.id) === index ? cell : { ...cell, id: newId() }));
}

function restored(cell, original) {
  const isOnlyReformatted = isLocked(original) && gist(cell) === gist(original);
  const source = isOnlyReformatted ? original.source : cell.source;
  return { ...cell, id: original.id, metadata: original.metadata, source };
}

/** A cell's text without what marimo changes: comments, spacing, quotes, brackets, and `_x` or `x_1` for `x`. */
function gist({ cell_type, source }) {
  const text = cell_type === "code" ? source.replace(/#.*/g, "") : source;
  return text.replace(/_\d+\b|[\s_'"(),]/g, "");
}

function defined({ cell_type, source }) {
  if (cell_type !== "code") return [];
  return [...source.matchAll(DEFINITION)].map(([, definition, variable]) => definition ?? variable);
}
