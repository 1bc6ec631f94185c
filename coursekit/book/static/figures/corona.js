Figures.register("corona", "Ein Schnelltest, 1.000 Menschen", (data) => {
  const { html, matrix, metrics, number, percent, plain, slider, summary, svg, value, whole } = Figures;
  const COLUMNS = 40;
  const CELL = 10;
  // The filling says who is ill, as in `plots.population`, and the shape who tests positive.
  const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const square = (x, y, r) => `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
  const SHAPES = {
    fn: (x, y) => square(x, y, 3.8),
    tp: (x, y) => circle(x, y, 4.3),
    fp: (x, y) => circle(x, y, 3.3),
    tn: (x, y) => square(x, y, 2.6),
  };

  const control = (key, label) =>
    slider({ label, ...data[key], text: (share) => `${plain(100 * share)}\u00a0%`, onChange: update });
  const sliders = [
    control("prevalence", "Prävalenz"),
    control("sensitivity", "Sensitivität"),
    control("specificity", "Spezifität"),
  ];
  const crowd = svg("svg", {
    class: "crowd",
    viewBox: `0 0 ${COLUMNS * CELL} ${(data.people / COLUMNS) * CELL}`,
    role: "img",
  });
  const readout = html("div");
  const sentence = summary();

  function marks(counts) {
    let place = 0;
    return Object.entries(SHAPES).map(([key, shape]) => {
      let d = "";
      for (const end = place + counts[key]; place < end; place++) {
        d += shape(((place % COLUMNS) + 0.5) * CELL, (Math.floor(place / COLUMNS) + 0.5) * CELL);
      }
      return svg("path", { d, class: `person ${key}` });
    });
  }

  const legendMark = (key) =>
    svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, svg("path", { d: SHAPES[key](5, 5), class: "person" }));

  function verdict({ tp, fp }) {
    if (tp + fp === 0) return "Kein Test ist positiv. In dieser Gruppe ist die Precision 0 / 0, also undefiniert.";
    const tests = tp + fp === 1 ? "positivem Test" : "positiven Tests";
    return `Von ${number(tp + fp)} ${tests} ${tp === 1 ? "stimmt" : "stimmen"} ${number(tp)}.`;
  }

  function update() {
    const [prevalence, sensitivity, specificity] = sliders.map((each) => each.value());
    const ill = whole(data.people * prevalence);
    const tp = whole(ill * sensitivity);
    const tn = whole((data.people - ill) * specificity);
    const counts = { tp, fp: data.people - ill - tn, tn, fn: ill - tp };
    const hits = prevalence * sensitivity;
    const exact = hits / (hits + (1 - prevalence) * (1 - specificity));

    crowd.replaceChildren(...marks(counts));
    crowd.setAttribute(
      "aria-label",
      `${number(data.people)} Menschen. Krank: ${number(ill)}. Positiv getestet: ${number(tp + counts.fp)}.`,
    );
    readout.replaceChildren(
      matrix(counts, ["gesund", "krank"], ["negativ", "positiv"], legendMark),
      metrics(counts, { precision: "Precision", accuracy: "Accuracy" }),
    );
    sentence.replaceChildren(
      `${verdict(counts)} Ohne Rundung auf ganze Menschen ist die Precision `,
      value("exact", percent(exact)),
      ".",
    );
  }

  update();
  const legend = html("p", { class: "note" }, "Ausgefüllt: krank. Hohl: gesund. Rund: Test positiv.");
  return [
    html(
      "div",
      { class: "sliders" },
      sliders.map((each) => each.element),
    ),
    html("div", { class: "panels wide-first" }, html("div", {}, crowd, legend), readout),
    sentence,
  ];
});
