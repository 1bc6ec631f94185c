// The bar above the notebook, its notices, and the dialog. All text goes in as text.

export const part = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

export function showSheet(sheet) {
  document.title = part("title").textContent = sheet.title;
  part("back").href = sheet.back;
  if (sheet.practice) {
    part("download").textContent = "Herunterladen";
    part("hand-in").textContent = "Dieses Blatt ist zum Üben. Sie müssen es nicht abgeben.";
  }
}

export function showEditor() {
  part("cover").hidden = true;
  part("bar").hidden = false;
  for (const control of part("bar").querySelectorAll("button")) control.disabled = false;
}

/** How much of Python has arrived, from 0 to 1; null once the wait has no measure. */
export function showProgress(share) {
  for (const bar of document.querySelectorAll("#loading progress, #python progress")) {
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
}

export function showPython(state, text) {
  part("python").dataset.state = state;
  const status = part("python").querySelector("span");
  if (status.textContent !== text) status.textContent = text; // else a screen reader repeats it
}

export function showSaved(isSaved) {
  part("saved").textContent = isSaved ? "Gespeichert." : "Nicht gespeichert!";
  part("saved").className = isSaved ? "" : "bad";
}

/** One notice for each topic. Each of `actions`, by its label, ends it. */
export function notice(topic, text, actions = {}) {
  endNotice(topic);
  const buttons = Object.entries(actions).map(([label, act]) =>
    button(label, () => {
      endNotice(topic);
      act();
    }),
  );
  const box = element("div", { id: `notice-${topic}`, className: "notice row" }, element("p", {}, text), ...buttons);
  part("notices").append(box);
}

export const endNotice = (topic) => part(`notice-${topic}`)?.remove();

/** The label of the choice that is taken, or "" if the dialog is closed. The first choice is the main one. */
export function ask(title, body, choices) {
  const dialog = part("dialog");
  const buttons = choices.map((label, index) => button(label, () => dialog.close(label), index ? "" : "main"));
  const content = typeof body === "string" ? element("p", {}, body) : body;
  dialog.replaceChildren(
    element("h1", { id: "question" }, title),
    content,
    element("div", { className: "row" }, ...buttons),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export function download(name, text) {
  // Under a type that they know, some browsers add .json or .txt to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}
