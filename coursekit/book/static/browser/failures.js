// Brings a failure into view: the cell at which a run of several stopped, or the help under a failed test.
import { endNotice, notice } from "./view.js";

const STOPPED =
  "Python hat bei der rot markierten Zelle angehalten. Korrigieren Sie sie und führen Sie dann alles noch einmal aus.";
const CRASHED =
  "Python ist bei der rot markierten Zelle abgestürzt und startet neu. Meist ruft sich eine Funktion endlos selbst " +
  "auf, oder der Speicher ist voll. Ihr Code ist noch da, aber die Variablen sind vergessen.";
const MARK = "stopped-here";

/** Follows the cells that the panel runs. Returns the function to call when Python has crashed. */
export function watchFailures(panel) {
  const context = panel.sessionContext;
  const waiting = new Map(); // the ids of the cells that Python has not answered yet, by request
  let isAlone = true; // whether the present run is of one cell
  const cellWith = (id) => panel.content.widgets.find((cell) => cell.model.id === id);

  function begin(request, id) {
    waiting.set(request, id);
    isAlone = waiting.size === 1;
    if (!isAlone) return;
    endNotice("stopped");
    for (const cell of panel.content.widgets) cell.removeClass(MARK);
  }

  function end(request, status) {
    const id = waiting.get(request);
    if (!waiting.delete(request)) return;
    if (status === "error" && waiting.size) stopAt(id, STOPPED);
    else if (isAlone) revealError(cellWith(id));
  }

  function stopAt(id, text) {
    waiting.clear();
    const cell = cellWith(id);
    cell?.addClass(MARK);
    notice("stopped", text, { "Zur Zelle": () => reveal(cell) });
    if (cell) panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
    reveal(cell);
  }

  function onMessage(_kernel, { msg: { header, parent_header, metadata, content } }) {
    if (header.msg_type === "execute_request" && metadata.cellId) begin(header.msg_id, metadata.cellId);
    if (header.msg_type === "execute_reply") end(parent_header.msg_id, content.status);
  }

  const follow = () => context.session?.kernel?.anyMessage.connect(onMessage);
  context.kernelChanged.connect(follow);
  context.statusChanged.connect((_context, status) => {
    if (status === "restarting") waiting.clear();
  });
  follow();
  return () => stopAt([...waiting.values()][0], CRASHED);
}

/** Jupyter has moved on to the next cell before the test's result is there. */
function revealError(cell) {
  afterDrawing(() => {
    const hasFailed = cell?.model.outputs?.toJSON().some((output) => output.output_type === "error");
    if (hasFailed) showTopOf(cell.outputArea.node);
  });
}

/** The cell's start if all of it fits, and else its output. */
function reveal(cell) {
  afterDrawing(() => {
    if (!cell) return;
    cell.node.scrollIntoView({ block: "start" });
    showTopOf(cell.outputArea.node);
  });
}

/** Scrolls as little as possible. Of something higher than the view, it shows the start. */
function showTopOf(node) {
  const view = node.closest(".jp-WindowedPanel-outer");
  node.scrollIntoView({ block: node.offsetHeight > view.clientHeight ? "start" : "nearest" });
}

/** Jupyter draws an output, and scrolls by itself, a moment after the reply. */
const afterDrawing = (step) => setTimeout(step, 200);
