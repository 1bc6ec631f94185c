// An SVG chart that is drawn at the size that figures.css gives it, so that its text keeps its size on a phone.
(() => {
  const { svg } = Figures;

  /** Maps `domain` onto `range`; `.invert` maps back. */
  function scale([from, to], [start, end], log = false) {
    const [warp, unwarp] = log ? [Math.log, Math.exp] : [Number, Number];
    const slope = (end - start) / (warp(to) - warp(from));
    const map = (x) => start + (warp(x) - warp(from)) * slope;
    return Object.assign(map, { start, end, invert: (pixel) => unwarp(warp(from) + (pixel - start) / slope) });
  }

  const label = (x, y, text, anchor = "middle", style = "") =>
    svg("text", { x, y, "text-anchor": anchor, class: style }, text);

  const line = (x1, y1, x2, y2, style) => svg("line", { x1, y1, x2, y2, class: style });

  const path = (points, style) =>
    svg("path", { d: `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`, class: style });

  const xAxis = (x, y, ticks, text, title) => [
    line(x.start, y.start, x.end, y.start, "axis"),
    ...ticks.map((tick) => line(x(tick), y.start, x(tick), y.start + 4, "axis")),
    ...ticks.map((tick) => label(x(tick), y.start + 17, text(tick), "middle", "tick")),
    label((x.start + x.end) / 2, y.start + 35, title),
  ];

  const yAxis = (x, y, ticks, text, title = "") => [
    ...ticks.map((tick) => line(x.start, y(tick), x.end, y(tick), "grid")),
    ...ticks.map((tick) => label(x.start - 6, y(tick) + 4, text(tick), "end", "tick")),
    label(0, 13, title, "start"),
  ];

  /**
   * `draw(width, height)` returns the chart's elements, and `xScale(width)` its horizontal scale if it can be dragged:
   * then `onDrag` gets the value under the pointer.
   */
  function chart({ description, draw, xScale, onDrag }) {
    const element = svg("svg", { class: "chart", role: "img", "aria-label": description });
    const redraw = () => {
      if (element.clientWidth) element.replaceChildren(...draw(element.clientWidth, element.clientHeight).flat());
    };
    new ResizeObserver(redraw).observe(element);
    if (onDrag) {
      const follow = (event) => {
        const { left, width } = element.getBoundingClientRect(); // on a slide, the chart is shown enlarged
        onDrag(xScale(element.clientWidth).invert(((event.clientX - left) * element.clientWidth) / width));
      };
      element.classList.add("draggable");
      // A finger that comes down may be about to scroll the page, so it counts once it taps or moves sideways.
      let downAt = 0;
      element.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        event.preventDefault();
        element.setPointerCapture(event.pointerId);
        downAt = event.clientX;
        if (event.pointerType !== "touch") follow(event);
      });
      element.addEventListener("pointermove", (event) => {
        if (!element.hasPointerCapture(event.pointerId)) return;
        if (event.pointerType === "touch" && Math.abs(event.clientX - downAt) < 8) return;
        downAt = Number.NEGATIVE_INFINITY;
        follow(event);
      });
      element.addEventListener("pointerup", (event) => {
        if (element.hasPointerCapture(event.pointerId)) follow(event);
      });
    }
    return { element, redraw };
  }

  /** The grip of a line that can be dragged. */
  const grip = (x, y) =>
    svg(
      "g",
      { class: "grip", transform: `translate(${x} ${y})` },
      svg("rect", { x: -15, y: -10, width: 30, height: 20, rx: 10 }),
      svg("path", { d: "M-3-5v10l-7-5zM3-5v10l7-5z" }),
    );

  Object.assign(Figures, { chart, grip, label, line, path, scale, xAxis, yAxis });
})();
