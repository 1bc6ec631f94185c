// What every page does: its keys, the state of the outputs, and remembering what the marker has unfolded.

const POLL_MS = 700;

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio])";

const isEdited = (form) => [...form.querySelectorAll(FIELDS)].some((field) => field.value !== field.defaultValue);

// A field that has the focus from the start leaves the page its keys, until there is something to lose.
const isTyping = (target) => target.matches(FIELDS) && (!target.matches("[data-keys]") || isEdited(target.form));

function keyName(event) {
  if (event.altKey) return "";
  return event.ctrlKey || event.metaKey ? `Ctrl+${event.key.toLowerCase()}` : event.key;
}

addEventListener("keydown", (event) => {
  // A held key must not settle what the marker has not seen.
  if (event.repeat && ["Enter", "Ctrl+z"].includes(keyName(event))) event.preventDefault();
  if (event.defaultPrevented || isTyping(event.target) || document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(keyName(event))}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});

document.querySelector("#show-keys").addEventListener("click", () => document.querySelector("#keys").showModal());

const outputs = document.querySelector("#outputs");

// Sending a form to a command that has ended would leave the browser's error page in place of the text.
// The request blocks, so that no key that was meant for the next screen gets into this form.
function isReachable() {
  const request = new XMLHttpRequest();
  request.open("GET", outputs.dataset.source, false);
  try {
    request.send();
  } catch {
    return false;
  }
  return request.status === 200;
}

function showUnreachable() {
  document.querySelector("header .notice")?.remove();
  document.querySelector("header").append(document.querySelector("#unreachable").content.cloneNode(true));
  scrollTo(0, 0);
}

let isSent = false;
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (isSent) return event.preventDefault();
  if (!isReachable()) {
    showUnreachable();
    return event.preventDefault();
  }
  isSent = true;
  event.submitter?.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const fold of document.querySelectorAll("details[id]")) {
  const remembered = sessionStorage.getItem(fold.id);
  if (remembered) fold.open = remembered === "open";
  fold.addEventListener("toggle", () => sessionStorage.setItem(fold.id, fold.open ? "open" : "closed"));
}

async function followOutputs(status) {
  while (status.dataset.state === "busy") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { state, text } = await fetch(status.dataset.source)
      .then((response) => response.json())
      .catch(() => ({ state: "failed", text: "The command has ended. All that was saved is kept." }));
    status.dataset.state = state;
    if (status.textContent !== text) status.textContent = text;
  }
}
followOutputs(outputs);
