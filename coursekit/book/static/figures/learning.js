Figures.register("learning", "Mehr Daten oder mehr Kapazität?", (data) => {
  const { chart, grip, html, line, number, path, percent, scale, slider, summary, svg, value } = Figures;
  const { xAxis, yAxis } = Figures;
  const [TOP, BOTTOM] = [36, 150];
  const [LOWEST, MEAN, HIGHEST] = [0, 1, 2];
  const SETS = ["train", "validation"];

  const size = slider({ label: "Trainingsbeispiele", ...data.size, text: number, onChange: update });
  const capacity = slider({ label: data.name, ...data.capacity, text: number, onChange: update });

  // One scale for every setting, so that a curve which moves on screen has really moved.
  const worst = Math.max(0.01, ...SETS.flatMap((set) => data[set].flat(2)));
  const step = [0.01, 0.02, 0.05, 0.1, 0.25].find((each) => 4 * each >= worst);
  const ticks = Array.from({ length: Math.ceil(worst / step) + 1 }, (_, i) => i * step);
  const y = scale([0, ticks.at(-1)], [BOTTOM, TOP]);

  /** The errors along one slider while the other stands still; `cut` picks them from a set's grid. */
  function panel(control, stops, title, cut) {
    const xScale = (width) => scale([stops[0], stops.at(-1)], [46, width - 20], true);
    return chart({
      description: `Trainingsfehler und Validierungsfehler, aufgetragen über: ${title}`,
      xScale,
      onDrag: control.moveNear,
      draw(width) {
        const x = xScale(width);
        const here = x(control.value());
        const curves = SETS.flatMap((set) => {
          const bands = cut(data[set]);
          const edge = (side) => bands.map((band, i) => [x(stops[i]), y(band[side])]);
          const dot = set === "train" ? "point hollow" : "point";
          return [
            path([...edge(LOWEST), ...edge(HIGHEST).toReversed()], `band ${set}`),
            path(edge(MEAN), `curve ${set}`),
            svg("circle", { cx: here, cy: y(bands[control.index()][MEAN]), r: 5, class: dot }),
          ];
        });
        const labelled = stops.filter((_, i) => i % Math.ceil((34 * stops.length) / (x.end - x.start)) === 0);
        return [
          yAxis(x, y, ticks, (tick) => percent(tick, 0), "Fehlerrate"),
          xAxis(x, y, labelled, number, title),
          line(here, TOP - 6, here, BOTTOM, "guide"),
          curves,
          grip(here, TOP - 10),
        ];
      },
    });
  }

  const panels = [
    panel(size, data.size.stops, "Trainingsbeispiele", (grid) => grid[capacity.index()]),
    panel(capacity, data.capacity.stops, data.name, (grid) => grid.map((row) => row[size.index()])),
  ];
  const sentence = summary();

  function update() {
    const [train, validation] = SETS.map((set) => data[set][capacity.index()][size.index()]);
    for (const each of panels) each.redraw();
    sentence.replaceChildren(
      "Der Trainingsfehler beträgt ",
      value("train", percent(train[MEAN])),
      ", der Validierungsfehler ",
      value("validation", percent(validation[MEAN])),
      ", je nach Fold zwischen ",
      value("lowest", percent(validation[LOWEST])),
      " und ",
      value("highest", percent(validation[HIGHEST])),
      ".",
    );
  }

  update();
  const key = (style, text) => html("span", { class: `key ${style}` }, text);
  return [
    html("div", { class: "sliders" }, size.element, capacity.element),
    html(
      "div",
      { class: "panels" },
      panels.map((each) => each.element),
    ),
    html("p", { class: "note" }, key("ring", "Training (gestrichelt)"), key("dot", "Validierung")),
    sentence,
  ];
});
