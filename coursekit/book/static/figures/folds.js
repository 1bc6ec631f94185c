Figures.register("folds", "Was landet in welchem Fold?", (data, memory) => {
  const { html, number, percent, slider, summary, svg, value } = Figures;
  const { names, everything } = data;
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const size = (fold) => sum(fold.negatives) + sum(fold.positives);
  const share = (fold) => sum(fold.positives) / size(fold);

  function checkbox(label) {
    const input = html("input", { type: "checkbox" });
    input.addEventListener("change", update);
    return { input, element: html("label", { class: "checkbox" }, input, label) };
  }

  const k = slider({ label: "Anzahl der Folds k", ...data.k, text: number, onChange: update });
  const shuffled = checkbox("mischen");
  const stratified = checkbox("stratifizieren");
  const again = html("button", { type: "button", class: "action" }, "neu mischen");
  memory.seed ??= 0;
  again.addEventListener("click", () => {
    if (shuffled.input.checked) memory.seed = (memory.seed + 1) % data.seeds;
    shuffled.input.checked = true;
    update();
  });

  /** The file from its first row to its last. A bar is as tall as the fold's share of that stretch. */
  function origin(fold) {
    const bars = fold.positives.flatMap((positives, x) => {
      const rows = everything.positives[x] + everything.negatives[x];
      const taken = positives + fold.negatives[x];
      const bar = { y: 1 - taken / rows, height: taken / rows };
      return [
        svg("rect", { ...bar, x, width: 1, class: "negative" }),
        svg("rect", { ...bar, x, width: positives / (taken || 1), class: "positive" }),
      ];
    });
    const viewBox = `0 0 ${fold.positives.length} 1`;
    const description = `${number(size(fold))} Zeilen`;
    return svg("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": description }, bars);
  }

  const row = (title, fold, name) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, title),
      html("td", {}, origin(fold)),
      html("td", {}, html("div", { class: "mix", style: `--share: ${100 * share(fold)}%` })),
      html(
        "td",
        {},
        value(`${name}-share`, percent(share(fold))),
        html("small", { "data-value": `${name}-count` }, `${number(sum(fold.positives))} von ${number(size(fold))}`),
      ),
    );

  const body = html("tbody");
  const sentence = summary();

  function update() {
    const splitter = stratified.input.checked ? "stratified" : "plain";
    const folds = data.splits[splitter][k.index()][shuffled.input.checked ? 1 + memory.seed : 0];
    const shares = folds.map(share);
    body.replaceChildren(row("alle", everything, "all"), ...folds.map((fold, i) => row(`Fold ${i + 1}`, fold, "fold")));
    sentence.replaceChildren(
      `Der Anteil „${names[1]}“ reicht je nach Fold von `,
      value("lowest", percent(Math.min(...shares))),
      " bis ",
      value("highest", percent(Math.max(...shares))),
      ".",
    );
  }

  update();
  const head = html(
    "tr",
    {},
    html("td"),
    html("th", { scope: "col" }, "Lage in der Datei"),
    html("th", { scope: "col", colspan: 2 }, `Anteil „${names[1]}“`),
  );
  const table = html(
    "table",
    { class: "folds", style: `--overall: ${100 * share(everything)}%` },
    html("thead", {}, head),
    body,
  );
  const key = (style, text) => html("span", { class: `key ${style}` }, text);
  return [
    html(
      "div",
      { class: "sliders" },
      k.element,
      html("div", { class: "switches" }, shuffled.element, stratified.element, again),
    ),
    html(
      "p",
      { class: "note" },
      key("positive", names[1]),
      key("negative", names[0]),
      key("overall", "Anteil insgesamt"),
    ),
    table,
    sentence,
  ];
});
