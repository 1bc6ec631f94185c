// Keeps what the marker has typed and not saved, for as long as the tab is open: through a reload, the Back
// button, or saving another form. A draft returns only to the form with the same subject (see guarded.py).

const SENT = "sent form";
const keyOf = (form) => `draft ${form.elements.form.value}`;
const isTick = (field) => field.type === "checkbox";
const textOf = (field) => (isTick(field) && !field.checked ? "" : field.value);
const ticksIn = (form) => [...form.querySelectorAll("[type=checkbox][name]")];

const forms = [...document.querySelectorAll("form[method=post]")].filter((form) => form.elements.was.value !== "{}");
const isRefused = "refused" in document.body.dataset;
let isOver = false; // this page must store nothing more

function draftOf(form) {
  const { shown, was } = form.elements;
  const typed = {};
  for (const [name, saved] of Object.entries(JSON.parse(was.value))) {
    const text = textOf(form.elements[name]);
    if (text !== saved) typed[name] = text;
  }
  if (!Object.keys(typed).length) return null;
  const ticks = Object.fromEntries(ticksIn(form).map((tick) => [tick.value, tick.checked]));
  return { typed, ticks, shown: shown.value, was: was.value };
}

function restore(form, draft) {
  const saved = JSON.parse(form.elements.was.value);
  const typed = Object.entries(draft.typed).filter(([name, text]) => name in saved && text !== saved[name]);
  if (!typed.length) return;
  const wasThen = JSON.parse(draft.was);
  for (const [name, text] of typed) {
    const field = form.elements[name];
    if (isTick(field)) field.checked = Boolean(text);
    else field.value = text;
    saved[name] = wasThen[name];
  }
  for (const tick of ticksIn(form)) if (!(tick.name in saved)) tick.checked = draft.ticks[tick.value] ?? false;
  // It was typed in view of the page as it was then, so the server must judge it by that.
  form.elements.shown.value = draft.shown;
  form.elements.was.value = JSON.stringify(saved);
  const note = form.querySelector(".draft");
  note.hidden = false;
  note.querySelector("button").addEventListener("click", () => {
    forms.splice(forms.indexOf(form), 1);
    sessionStorage.removeItem(keyOf(form));
    location.reload();
  });
}

const sent = sessionStorage.getItem(SENT);
sessionStorage.removeItem(SENT);
if (sent && !isRefused) sessionStorage.removeItem(sent);

for (const form of forms) {
  const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
  // A refused form comes back from the server with its text.
  if (draft && !(isRefused && keyOf(form) === sent)) restore(form, draft);
}
if (isRefused) history.replaceState(null, ""); // so that a reload does not send the form again

addEventListener("submit", (event) => {
  if (!event.defaultPrevented && forms.includes(event.target)) sessionStorage.setItem(SENT, keyOf(event.target));
});

addEventListener("pagehide", () => {
  if (isOver) return;
  isOver = true; // the browser may bring this page back for a moment, with text that has been saved since
  for (const form of forms) {
    const draft = draftOf(form);
    if (draft) sessionStorage.setItem(keyOf(form), JSON.stringify(draft));
    else sessionStorage.removeItem(keyOf(form));
  }
});
