// In the kernel's worker: bundles what a cell prints, and cuts it off at a limit. Each message costs the page some
// milliseconds, so a loop that prints would freeze it, and with it the button that ends the loop.

const AT_ONCE = 20; // a cell's first messages, so that a line shows before a long wait
const MAX_OUTPUTS = 200;
const MAX_CHARACTERS = 50_000;
const CUT_OFF = "\n[Die Zelle gibt sehr viel aus. Der Rest wird nicht angezeigt.]\n";
const OUTPUTS = ["stream", "display_data", "update_display_data", "clear_output"];

const post = self.postMessage.bind(self);
let cell;
let waiting = null;

export function beginCell() {
  cell = { messages: 0, outputs: 0, characters: 0, stream: null, isCutOff: false };
}

export function flush() {
  if (waiting) post({ _kernelMessage: waiting });
  waiting = null;
}

export function limitOutput() {
  beginCell();
  setInterval(flush, 250);
  self.postMessage = (data, ...rest) => {
    if (OUTPUTS.includes(data._kernelMessage?.type)) return take(data._kernelMessage);
    flush();
    post(data, ...rest);
  };
}

function take(message) {
  if (cell.isCutOff) return;
  const stream = message.type === "stream" ? message.bundle.name : null;
  if (!stream || stream !== cell.stream) {
    flush();
    Object.assign(cell, { stream, outputs: cell.outputs + 1 });
  }
  if (stream) {
    const { text } = message.bundle;
    message.bundle.text = (waiting?.bundle.text ?? "") + text.slice(0, MAX_CHARACTERS - cell.characters);
    cell.characters += text.length;
  }
  waiting = message;
  cell.messages += 1;
  cell.isCutOff = cell.outputs >= MAX_OUTPUTS || cell.characters >= MAX_CHARACTERS;
  if (cell.messages <= AT_ONCE || cell.isCutOff) flush();
  if (cell.isCutOff)
    post({ _kernelMessage: { ...message, type: "stream", bundle: { name: "stderr", text: CUT_OFF } } });
}
