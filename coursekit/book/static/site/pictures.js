// Enlarging and saving the plots.
"use strict";
(() => {
  function button(text, onclick) {
    return Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick });
  }

  /** Over the page. On a phone it is wider than the screen, to be moved about by finger. */
  function enlarge({ src, alt }) {
    const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: "Abbildung" });
    const frame = Object.assign(document.createElement("div"), { tabIndex: 0, role: "group", ariaLabel: "Ausschnitt" });
    frame.append(Object.assign(new Image(), { src, alt }));
    dialog.append(button("Schließen"), frame);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  // From file://, a browser shows a picture instead of saving it. The reader saves it from there.
  if (location.protocol === "file:") {
    for (const link of document.querySelectorAll(".picture-tools a")) {
      link.target = "_blank";
      link.removeAttribute("download");
      link.textContent = link.textContent.replace("speichern", "öffnen");
    }
  }

  for (const tools of document.querySelectorAll(".picture-tools")) {
    const picture = tools.previousElementSibling;
    if (!picture?.matches("img")) continue; // an interactive figure fits itself to the screen
    picture.addEventListener("click", () => enlarge(picture));
    tools.prepend(button("Vergrößern", () => enlarge(picture)));
  }
})();
