// Pure functions on notebooks. Her work is `{ notebook, base }`: what she has, and the sheet that she began with.
import { Refusal } from "./site.js";

const NO_NOTEBOOK = "Diese Datei ist kein Notebook. Wählen Sie eine Datei mit der Endung .ipynb.";

const keyOf = (cell) => cell.metadata.nbgrader?.grade_id ?? cell.id;
const isAnswer = (cell) => Boolean(cell.metadata.nbgrader?.solution);
const isLocked = (cell) => cell.metadata.editable === false;
const byKey = (notebook) => new Map([...notebook.cells].reverse().map((cell) => [keyOf(cell), cell]));
const wording = (notebook) => JSON.stringify(notebook.cells.map((cell) => [keyOf(cell), cell.source]));

export const begin = (sheet) => ({ notebook: sheet, base: sheet });
export const isTouched = (work) => wording(work.notebook) !== wording(work.base);
export const isOutdated = (work, sheet) => wording(work.base) !== wording(sheet);
export const readTheSame = (one, other) => wording(one) === wording(other);

/** With an id for each cell and its source as one string. No output counts as trusted, so none runs a script. */
export function normalized(notebook) {
  const cells = notebook.cells.map((cell, index) => {
    const { trusted: _trusted, ...metadata } = cell.metadata ?? {};
    const source = [cell.source].flat().join("").replaceAll("\r\n", "\n");
    return { ...cell, id: cell.id ?? `zelle-${index}`, metadata, source };
  });
  return { ...notebook, metadata: notebook.metadata ?? {}, nbformat_minor: 5, cells };
}

/** The file's text. It names the sheet's own kernel, so that any Jupyter opens it. */
export function asFile({ notebook, base }) {
  const { kernelspec, language_info } = base.metadata;
  const metadata = { ...notebook.metadata, kernelspec, language_info };
  return `${JSON.stringify({ ...normalized(notebook), metadata }, null, 1)}\n`;
}

/** Her work from a file's text, which must belong to this sheet, in this version or an earlier one. */
export function fromFile(text, sheet) {
  const notebook = parse(text);
  const hers = byKey(notebook);
  const answers = sheet.cells.filter(isAnswer);
  const telling = answers.length ? answers : sheet.cells;
  if (telling.filter((cell) => hers.has(keyOf(cell))).length * 2 < telling.length) {
    throw new Refusal("Diese Datei gehört nicht zu diesem Blatt. Öffnen Sie zuerst das passende Blatt im Buch.");
  }
  // The sheet that she began with is not in the file. Its locked cells are, and they tell whether it was this one.
  const cells = sheet.cells.flatMap((cell) => {
    const her = hers.get(keyOf(cell));
    if (isLocked(cell)) return her ?? [];
    return her || !isAnswer(cell) ? cell : [];
  });
  const current = byKey(sheet);
  cells.push(...[...hers.values()].filter((cell) => isLocked(cell) && !current.has(keyOf(cell))));
  return { notebook, base: { ...sheet, cells } };
}

function parse(text) {
  try {
    const notebook = JSON.parse(text);
    const isCell = (cell) => (cell.cell_type === "code" ? Array.isArray(cell.outputs) : isText(cell));
    const isText = (cell) => ["markdown", "raw"].includes(cell.cell_type);
    if (notebook.nbformat === 4 && notebook.cells.every(isCell)) return normalized(notebook);
  } catch {
    // refused below
  }
  throw new Refusal(NO_NOTEBOOK);
}

/** The corrected sheet with all that she wrote, and the ids of the cells that the correction changed. */
export function carryOver({ notebook, base }, sheet) {
  const [before, now, hers] = [base, sheet, notebook].map(byKey);
  const answers = new Map();
  const ownAfter = new Map();
  let place = null;
  for (const cell of notebook.cells) {
    const key = hers.get(keyOf(cell)) === cell ? keyOf(cell) : null; // a copy of a cell is one of her own
    if (now.has(key)) place = key;
    if (before.get(key)?.source === cell.source) continue;
    if (now.has(key) && isAnswer(now.get(key))) answers.set(key, cell);
    else ownAfter.set(place, [...(ownAfter.get(place) ?? []), asOwn(cell)]);
  }
  const isChanged = (cell) => before.get(keyOf(cell))?.source !== cell.source;
  const cells = sheet.cells.flatMap((cell) => {
    const answer = answers.get(keyOf(cell));
    const filled = answer?.cell_type === cell.cell_type;
    return [
      ...(filled && isChanged(cell) ? [newTemplate(cell)] : []),
      filled ? { ...cell, source: answer.source, attachments: answer.attachments } : cell,
      ...(answer && !filled ? [asOwn(answer)] : []),
      ...(ownAfter.get(keyOf(cell)) ?? []),
    ];
  });
  return {
    work: { notebook: { ...sheet, cells: [...(ownAfter.get(null) ?? []), ...cells] }, base: sheet },
    changed: sheet.cells.filter(isChanged).map((cell) => cell.id),
  };
}

const newId = () => `eigene-${Math.random().toString(36).slice(2, 12)}`;
const asOwn = (cell) => ({ ...cell, id: newId(), metadata: {} });

function newTemplate(cell) {
  const indented = cell.source.replace(/^/gm, "    ");
  const source = `**Die Vorlage für die nächste Antwort hat sich geändert.** Sie lautet jetzt:\n\n${indented}`;
  return asOwn({ cell_type: "markdown", source });
}
