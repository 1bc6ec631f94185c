Figures.register("uncertainty", "Wie sicher ist die Zahl?", (data) => {
  const { chart, grip, html, label, line, number, path, percent, scale, slider, summary, svg, value } = Figures;
  const { whole, xAxis, yAxis } = Figures;
  const sizes = data.n.stops;

  function wilson(share, n) {
    const z2 = data.z ** 2;
    const centre = (share + z2 / (2 * n)) / (1 + z2 / n);
    const radius = (data.z * Math.sqrt((share * (1 - share)) / n + z2 / (4 * n * n))) / (1 + z2 / n);
    return [Math.max(0, centre - radius), Math.min(1, centre + radius)];
  }

  const size = slider({ label: "Testfälle n", ...data.n, text: number, onChange: update });
  const rate = slider({ label: "Anteil der Erfolge", ...data.share, text: percent, onChange: update });

  function measured() {
    const n = size.value();
    const successes = whole(n * rate.value());
    const [low, high] = wilson(successes / n, n);
    return { n, successes, share: successes / n, low, high };
  }

  const sizeScale = (width) => scale([sizes[0], sizes.at(-1)], [48, width - 22], true);
  const funnel = chart({
    description: "Das Konfidenzintervall wird schmaler, je mehr Testfälle es gibt",
    xScale: sizeScale,
    onDrag: size.moveNear,
    draw(width) {
      const { n, share, low, high } = measured();
      const x = sizeScale(width);
      const [lowest, highest] = wilson(rate.value(), sizes[0]);
      const [from, to] = [Math.max(0, Math.floor(lowest * 10)), Math.min(10, Math.ceil(highest * 10))];
      const y = scale([from / 10, to / 10], [246, 40]);
      const pixels = Array.from({ length: 81 }, (_, i) => x.start + ((x.end - x.start) * i) / 80);
      const edge = (side) => pixels.map((pixel) => [pixel, y(wilson(rate.value(), x.invert(pixel))[side])]);
      const shares = Array.from({ length: to - from + 1 }, (_, i) => (from + i) / 10);
      const powers = [1, 10, 100, 1e3, 1e4, 1e5].filter((tick) => sizes[0] <= tick && tick <= sizes.at(-1));
      const here = x(n);
      const [labelX, anchor] = here < width - 80 ? [here + 12, "start"] : [here - 12, "end"];
      return [
        yAxis(x, y, shares, (tick) => percent(tick, 0), "95-%-Konfidenzintervall nach Wilson"),
        path([...edge(0), ...edge(1).toReversed()], "band"),
        line(x.start, y(rate.value()), x.end, y(rate.value()), "guide"),
        xAxis(x, { start: 278 }, powers, number, "Testfälle n (logarithmisch)"),
        line(here, y(low), here, 278, "guide"),
        line(here, y(low), here, y(high), "interval"),
        [low, high].map((end) => line(here - 8, y(end), here + 8, y(end), "interval")),
        svg("circle", { cx: here, cy: y(share), r: 4, class: "point" }),
        label(labelX, y(high) - 5, percent(high), anchor, "strong halo"),
        label(labelX, y(low) + 14, percent(low), anchor, "strong halo"),
        grip(here, 272),
      ];
    },
  });

  const sentence = summary();

  function update() {
    const { n, successes, share, low, high } = measured();
    funnel.redraw();
    sentence.replaceChildren(
      value("count", `${number(successes)} von ${number(n)}`),
      ", also ",
      value("share", percent(share)),
      ". Das Intervall reicht von ",
      value("low", percent(low)),
      " bis ",
      value("high", percent(high)),
      " und ist ",
      value("width", number(100 * (high - low), 1)),
      " Prozentpunkte breit.",
    );
  }

  update();
  return [html("div", { class: "sliders" }, size.element, rate.element), funnel.element, sentence];
});
