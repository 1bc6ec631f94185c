// Starts a deck: typesets it, shrinks what is too long, makes the handout, and hands over to reveal.js.
"use strict";
window.MathJax = { options: { enableMenu: false }, chtml: { matchFontHeight: false } };
(() => {
  const SMALLEST = 0.5;
  const element = (name, properties, ...children) => {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  };
  const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

  /** For a lecturer's long slide, or a wide font. The shipped slides fit without it. */
  function shrinkToFit(board) {
    const boxes = [board, ...board.querySelectorAll("h2, .words, .picture")];
    for (let size = 0.95; size >= SMALLEST && boxes.some(overflows); size -= 0.05) {
      board.style.setProperty("--fit", size.toFixed(2));
    }
  }

  /** Copies of the slides for paper: figures as their still pictures, and the quizzes' answers at the end. */
  function handout(boards) {
    const answers = [];
    const copies = boards.map((board, index) => {
      const copy = board.cloneNode(true);
      copy.classList.replace("figure", "beside");
      for (const control of copy.querySelectorAll(".live, script, nav")) control.remove();
      for (const answer of copy.querySelectorAll(".answer")) {
        answer.firstElementChild.prepend(`Folie ${index + 1}: `);
        answers.push(...answer.children);
        answer.remove();
      }
      return element("div", { className: "frame" }, copy);
    });
    const key = element("div", { className: "key-to-quiz" }, element("h2", {}, "Lösungen"), ...answers);
    return element("div", { id: "handout" }, ...copies, answers.length ? key : "");
  }

  /** A presenter's remote sends these keys. They turn the slide even when a slider has the focus. */
  function leaveControl(event) {
    if (["PageDown", "PageUp"].includes(event.key)) document.activeElement.blur();
  }

  /** reveal.js would turn the slide on the keys with which a button is pressed or a matrix is explored. */
  function keepKeysInControl(event) {
    const isControlKey = event.key === " " || (event.key.startsWith("Arrow") && event.target.closest(".live"));
    if (isControlKey && event.target.matches("button")) event.stopPropagation();
  }

  addEventListener("load", async () => {
    await MathJax.startup?.promise;
    await document.fonts.ready;
    const deck = document.getElementById("deck");
    const boards = [...deck.querySelectorAll(".board")];
    boards.forEach(shrinkToFit);
    document.body.append(handout(boards));
    addEventListener("keydown", leaveControl, { capture: true });
    deck.addEventListener("keydown", keepKeysInControl);
    deck.classList.add("reveal"); // only now, since it hides the slides that were to be measured
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      hash: true,
      transition: "none",
      controlsTutorial: false,
      help: false, // it is English
      scrollActivationWidth: null,
      defaultTiming: 60, // turns on the pacing clock of the speaker view
      plugins: [RevealNotes],
    });
    for (const [side, label] of Object.entries({ left: "Zurück", right: "Weiter" })) {
      deck.querySelector(`.navigate-${side}`).ariaLabel = label;
    }
    deck.querySelector(".resume-button").textContent = "Fortsetzen";
    document.getElementById("print").onclick = () => print();
    document.getElementById("notes").onclick = () => Reveal.getPlugin("notes").open();
  });
})();
