Figures.register("costs", "Welche Schwelle ist die günstigste?", (data) => {
  const { chart, html, label, line, newId, number, path, plain, scale, slider, summary, svg, value } = Figures;
  const { xAxis, yAxis } = Figures;
  const [TOP, BOTTOM] = [46, 250];
  // From the highest threshold down. The first, null, lies above every score and flags nothing.
  const points = data.thresholds.map((threshold, i) => ({
    threshold,
    name: data.names[i],
    fp: data.fp[i],
    fn: data.fn[i],
  }));
  const at = (threshold) => points.findLast((point) => (point.threshold ?? Number.POSITIVE_INFINITY) >= threshold);
  const usual = at(0.5);

  const price = (key, text) => slider({ label: text, ...data[key], text: plain, onChange: update });
  const costFp = price("cost_fp", "Preis eines Fehlalarms (FP)");
  const costFn = price("cost_fn", "Preis eines übersehenen Falls (FN)");
  const cost = ({ fp, fn }) => fp * costFp.value() + fn * costFn.value();
  const cheapest = () => points.reduce((best, point) => (cost(point) < cost(best) ? point : best));

  /** Round steps up to a height that shows the valley; the steep ends may leave the picture. */
  function costTicks() {
    const wanted = Math.max(2.5 * cost(cheapest()), 1.1 * cost(usual)) || 1;
    const unit = 10 ** Math.floor(Math.log10(wanted / 5));
    const step = unit * [1, 2, 5, 10].find((factor) => 5 * factor * unit >= wanted);
    return Array.from({ length: Math.ceil(wanted / step) + 1 }, (_, i) => i * step);
  }

  const [clip, stripes] = [newId(), newId()];
  const curves = chart({
    description: "Gesamtkosten je Schwelle, aufgeteilt in Fehlalarme und übersehene Fälle",
    draw(width) {
      const ticks = costTicks();
      const best = cheapest();
      const x = scale([0, 1], [50, width - 16]);
      const y = scale([0, ticks.at(-1)], [BOTTOM, TOP]);
      const place = (point) => point.threshold ?? 1;
      // Each point's counts hold from its threshold down to just above the next.
      const steps = (height) =>
        points.flatMap((point, i) => [
          [x(place(point)), y(height(point))],
          [x(points[i + 1] ? place(points[i + 1]) : 0), y(height(point))],
        ]);
      const total = steps(cost);
      const missed = steps(({ fn }) => fn * costFn.value());
      const missedArea = path([...missed, [x(0), BOTTOM], [x(1), BOTTOM]], "");
      missedArea.setAttribute("fill", `url(#${stripes})`);
      const bestX = x(place(best));
      return [
        svg("clipPath", { id: clip }, svg("rect", { x: 0, y: TOP, width, height: BOTTOM - TOP })),
        svg(
          "pattern",
          { id: stripes, width: 8, height: 8, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
          svg("rect", { width: 8, height: 8, class: "zone fn" }),
          svg("rect", { width: 1.2, height: 8, class: "bar fn" }),
        ),
        yAxis(x, y, ticks, plain, "Gesamtkosten"),
        svg(
          "g",
          { "clip-path": `url(#${clip})` },
          path([...total, ...missed.toReversed()], "area fp"),
          missedArea,
          path(total, "curve"),
        ),
        xAxis(x, y, [0, 0.25, 0.5, 0.75, 1], (tick) => number(tick, 2), "Schwelle"),
        svg("circle", { cx: x(0.5), cy: y(cost(usual)), r: 5, class: "point hollow" }),
        line(bestX, TOP - 6, bestX, BOTTOM, "marker"),
        svg("circle", { cx: bestX, cy: y(cost(best)), r: 7, class: "point" }),
        label(Math.min(bestX, width - 48), TOP - 12, "beste Schwelle", "middle", "strong"),
      ];
    },
  });

  const body = html("tbody");
  const sentence = summary();
  const row = (name, mark, title, threshold, point) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("span", { class: `key ${mark}` }, title)),
      Object.entries({ threshold, fp: number(point.fp), fn: number(point.fn), cost: plain(cost(point)) }).map(
        ([key, text]) => html("td", {}, value(`${name}-${key}`, text)),
      ),
    );

  function update() {
    const best = cheapest();
    curves.redraw();
    body.replaceChildren(row("best", "dot", "beste", best.name, best), row("usual", "ring", "übliche", "0,5", usual));
    const sum = `${number(best.fp)} · ${plain(costFp.value())} + ${number(best.fn)} · ${plain(costFn.value())}`;
    sentence.replaceChildren(
      `Die beste Schwelle liegt ${best.threshold === null ? "" : "bei "}${best.name}. Die Fehler kosten dort `,
      html("span", { class: "formula" }, `${sum} = ${plain(cost(best))}.`),
    );
  }

  update();
  const head = ["Schwelle", "FP", "FN", "Kosten"].map((title) => html("th", { scope: "col" }, title));
  const key = (style, text) => html("span", { class: `key ${style}` }, text);
  return [
    html("div", { class: "sliders" }, costFp.element, costFn.element),
    curves.element,
    html("p", { class: "note" }, key("fp", "Kosten der Fehlalarme"), key("fn striped", "Kosten der übersehenen Fälle")),
    html("table", { class: "comparison" }, html("thead", {}, html("tr", {}, html("td"), head)), body),
    sentence,
  ];
});
