// One task at a time: picks it, checks the answers, and shows how far the reader has come.
Trainer.practice = (root, { kinds }) => {
  const { judge, memory } = Trainer;
  const { element, block, reading, fill, points, randomBelow, kept, keepForReturn } = Trainer.view;
  const STANDINGS = {
    wrong: { label: "noch üben", weight: 6 },
    new: { label: "offen", weight: 3 },
    right: { label: "sitzt", weight: 1 },
  };
  const find = (selector) => root.querySelector(selector);
  const [picker, form, fold] = ["select", "form", "details"].map(find);
  let attempt; // { name, variant, settled }: only its first outcome is remembered

  const kindNamed = (name) => kinds.find((kind) => kind.name === name);
  const currentTask = () => kindNamed(attempt.name).variants[attempt.variant];
  const answers = () => currentTask().questions.map((_, index) => form.elements[`answer-${index}`].value);
  const standing = (kind) => ["wrong", "right"].find((last) => last === memory.of(kind.name).last) ?? "new";
  const weakKinds = () => kinds.filter((kind) => standing(kind) === "wrong");

  function pickKind() {
    const pool = picker.value === "weak" && weakKinds().length ? weakKinds() : kinds;
    const others = pool.filter((kind) => kind.name !== attempt?.name || pool.length === 1);
    const lots = others.flatMap((kind) => Array(STANDINGS[standing(kind)].weight).fill(kind));
    return kindNamed(picker.value) ?? lots[randomBelow(lots.length)];
  }

  /** Goes round a kind's variants, so that none returns before all have been seen. */
  function next() {
    const { name, variants } = pickKind();
    const last = memory.of(name).variant;
    const variant = variants[last] ? (Number(last) + 1) % variants.length : randomBelow(variants.length);
    memory.note(name, { variant });
    show({ name, variant, settled: false });
  }

  function show(shown, typed = []) {
    attempt = shown;
    const [kind, task] = [kindNamed(attempt.name), currentTask()];
    const isAllWell = picker.value === "weak" && !weakKinds().length;
    fold.open = false;
    find("#trainer-title").textContent = kind.title;
    find(".trainer-note").textContent =
      `${isAllWell ? "Zurzeit ist nichts als falsch vermerkt, deshalb geht es gemischt weiter. " : ""}` +
      `In der Klausur: ${points(task.points)}`;
    fill(find(".trainer-text"), [block(task.text)]);
    fill(find(".trainer-solution"), []);
    find(".trainer-questions").replaceChildren(...task.questions.map(field));
    find(".trainer-reading").replaceChildren(...reading(kind.link));
    find(".trainer-status").textContent = "";
    for (const [index, value] of typed.entries()) form.elements[`answer-${index}`].value = value;
    keep();
    showProgress();
  }

  function field(question, index) {
    const [name, said] = [`answer-${index}`, `feedback-${index}`];
    const feedback = element("p", { id: said, class: "trainer-feedback", "aria-live": "polite" });
    const input = (attributes) => element("input", { name, "aria-describedby": said, ...attributes });
    if (question.form === "choice") {
      const options = question.options.map((text, value) =>
        element("label", {}, input({ type: "radio", value }), text),
      );
      return element("fieldset", {}, element("legend", {}, question.label), options, feedback);
    }
    // A phone's decimal keys lack % and /.
    const inputmode = question.form === "count" ? "numeric" : "text";
    const box = input({ id: name, type: "text", inputmode, autocapitalize: "off", spellcheck: "false" });
    return element("div", {}, element("label", { for: name }, question.label), box, feedback);
  }

  function mark(row, { verdict, text }) {
    row.dataset.verdict = verdict;
    row.querySelector(".trainer-feedback").textContent = text;
    for (const input of row.querySelectorAll("input")) input.ariaInvalid = ["wrong", "unclear"].includes(verdict);
  }

  function check() {
    const rows = [...find(".trainer-questions").children];
    const results = answers().map((typed, index) => judge(currentTask().questions[index], typed));
    for (const [index, row] of rows.entries()) mark(row, results[index]);
    const open = rows.filter((row) => row.dataset.verdict !== "right");
    if (results.some(({ verdict }) => verdict === "wrong")) settle("wrong");
    if (!open.length) settle("right");
    const tally = open.length ? `${rows.length - open.length} von ${rows.length} richtig.` : "Alles richtig.";
    const isBlank = results.every(({ verdict }) => verdict === "empty");
    find(".trainer-status").textContent = isBlank ? "Tragen Sie zuerst eine Antwort ein." : tally;
    (open[0]?.querySelector(":checked") ?? open[0]?.querySelector("input") ?? find("#trainer-next")).focus();
  }

  function settle(last) {
    if (attempt.settled) return;
    attempt.settled = true;
    memory.note(attempt.name, { last });
    keep();
    showProgress();
  }

  function keep() {
    keepForReturn({ practice: { attempt, typed: answers(), picked: picker.value } });
  }

  function showProgress() {
    for (const [index, label] of root.querySelectorAll(".trainer-standing").entries()) {
      label.dataset.verdict = standing(kinds[index]);
      label.textContent = STANDINGS[label.dataset.verdict].label;
    }
    find("#trainer-kept").hidden = !memory.isKept();
    find("#trainer-not-kept").hidden = memory.isKept();
  }

  function nextAndFocus() {
    next();
    find("#trainer-title").focus();
  }

  for (const kind of kinds) {
    picker.append(new Option(kind.title, kind.name));
    const button = element("button", { type: "button" }, kind.title);
    button.addEventListener("click", () => {
      picker.value = kind.name;
      nextAndFocus();
    });
    find(".trainer-progress ul").append(element("li", {}, button, element("span", { class: "trainer-standing" })));
  }
  picker.addEventListener("change", next);
  find("#trainer-next").addEventListener("click", nextAndFocus);
  find("#trainer-forget").addEventListener("click", () => {
    if (!confirm("Ihren Stand bei allen Aufgabenarten löschen? Das lässt sich nicht rückgängig machen.")) return;
    memory.forget();
    showProgress();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  form.addEventListener("input", ({ target }) => {
    mark(target.closest(".trainer-questions > *"), { verdict: "empty", text: "" });
    find(".trainer-status").textContent = "";
  });
  form.addEventListener("change", keep);
  fold.addEventListener("toggle", () => {
    if (fold.open) fill(find(".trainer-solution"), [block(currentTask().solution), ...reading(currentTask().link)]);
  });
  // Not on "toggle", which printing causes too. A student with all answers right only compares methods.
  find("summary").addEventListener("click", () => {
    const isSolved = answers().every((typed, at) => judge(currentTask().questions[at], typed).verdict === "right");
    settle(isSolved ? "right" : "wrong");
  });
  addEventListener("hashchange", keep); // a link within the page starts a new entry of the history
  addEventListener("storage", showProgress);

  const left = kept.practice;
  const leftTask = kindNamed(left?.attempt.name)?.variants[left.attempt.variant]; // gone, if the site was updated
  if (leftTask && leftTask.questions.length === left.typed.length) {
    picker.value = left.picked;
    show(left.attempt, left.typed);
  } else {
    next();
  }
};
