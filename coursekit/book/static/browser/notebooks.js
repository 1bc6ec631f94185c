// Pure functions on notebooks. A student's work is `{ notebook, base }`: the present state, and the sheet it began as.

export const gradeId = (cell) => cell.metadata.nbgrader?.grade_id;
export const keyOf = (cell) => gradeId(cell) ?? cell.id;
export const isAnswer = (cell) => Boolean(cell.metadata.nbgrader?.solution);
export const isLocked = (cell) => cell.metadata.editable === false;
export const byKey = (notebook) => new Map([...notebook.cells].reverse().map((cell) => [keyOf(cell), cell]));
export const joined = (source) => [source].flat().join("").replace(/\r\n?/g, "\n");
const wording = (notebook) => JSON.stringify(notebook.cells.map((cell) => [keyOf(cell), cell.source]));

export const begin = (sheet) => ({ notebook: sheet, base: sheet });
export const isTouched = (work) => wording(work.notebook) !== wording(work.base);
export const isOutdated = (work, sheet) => wording(work.base) !== wording(sheet);
export const readTheSame = (one, other) => wording(one) === wording(other);

/** With an id for each cell and its source as one string. No output counts as trusted, so none runs a script. */
export function normalized(notebook) {
  const cells = notebook.cells.map((cell, index) => {
    const { trusted: _trusted, ...metadata } = cell.metadata ?? {};
    return { ...cell, id: cell.id ?? `zelle-${index}`, metadata, source: joined(cell.source) };
  });
  return { ...notebook, metadata: notebook.metadata ?? {}, nbformat_minor: 5, cells };
}

/** The file's text. It names the sheet's own kernel, so that any Jupyter opens it. */
export function asFile({ notebook, base }) {
  const { kernelspec, language_info } = base.metadata;
  const metadata = { ...notebook.metadata, kernelspec, language_info };
  return `${JSON.stringify({ ...normalized(notebook), metadata }, null, 1)}\n`;
}

/** The corrected sheet with all that the student wrote, and the ids of the cells that the correction changed. */
export function carryOver({ notebook, base }, sheet) {
  const [before, now, own] = [base, sheet, notebook].map(byKey);
  const answers = new Map();
  const ownAfter = new Map();
  let place = null;
  for (const cell of notebook.cells) {
    const key = own.get(keyOf(cell)) === cell ? keyOf(cell) : null; // a copy of a cell is one of the student's own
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

export const newId = () => `eigene-${Math.random().toString(36).slice(2, 12)}`;
const asOwn = (cell) => ({ ...cell, id: newId(), metadata: {} });

function newTemplate(cell) {
  const indented = cell.source.replace(/^/gm, "    ");
  const source = `**Die Vorlage für die nächste Antwort hat sich geändert.** Sie lautet jetzt:\n\n${indented}`;
  return asOwn({ cell_type: "markdown", source });
}
