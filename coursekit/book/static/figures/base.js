// What the interactive figures share: elements, German numbers, controls and read-outs.
// Plain scripts rather than modules, because browsers refuse modules from file://.
window.Figures = (() => {
  const UNDEFINED = "undefiniert";
  const OUTCOMES = { tn: "richtig negativ", fp: "falsch positiv", fn: "falsch negativ", tp: "richtig positiv" };
  let lastId = 0;

  const newId = () => `explore-${++lastId}`;

  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.flat());
    return element;
  }

  const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  /** "10.000" or "0,83". An exact half goes to the even digit, as in Python and so in the book's prose. */
  function number(x, digits = 0) {
    const isTie = (x * 2 ** (digits + 1)) % 2 === 1;
    const rounded = isTie ? (2 * Math.round((x * 10 ** digits) / 2)) / 10 ** digits : x;
    const [whole, fraction] = rounded.toFixed(digits).split(".");
    return whole.replace(/\B(?=(\d{3})+$)/g, ".") + (fraction ? `,${fraction}` : "");
  }

  /** A number with just the decimals that it has: "2", "0,5". */
  const plain = (x) => x.toLocaleString("de-DE", { maximumFractionDigits: 6 });

  const percent = (x, digits = 1) => (Number.isNaN(x) ? UNDEFINED : `${number(100 * x, digits)}\u00a0%`);

  /** To whole people, halves upward, also where floating point lands just short of the half. */
  const whole = (x) => Math.floor(x + 0.5 + 1e-9);

  /** A number that the figure reports, named so that tests can read it. */
  const value = (name, text) => html("b", { "data-value": name }, text);

  /** A range input that moves through `stops`. They may be unevenly spaced, so its own value is an index. */
  function slider({ label, stops, start, text, onChange }) {
    const id = newId();
    const input = html("input", { id, type: "range", min: 0, max: stops.length - 1, step: 1 });
    const shown = html("b", { "aria-hidden": "true" });
    const control = {
      element: html("div", { class: "slider" }, html("label", { for: id }, label), shown, input),
      index: () => input.valueAsNumber,
      value: () => stops[input.valueAsNumber],
      moveNear(target) {
        const distances = stops.map((stop) => Math.abs(stop - target));
        input.value = distances.indexOf(Math.min(...distances));
        input.focus({ preventScroll: true });
        input.dispatchEvent(new Event("input"));
      },
    };
    function describe() {
      shown.textContent = text(control.value());
      input.setAttribute("aria-valuetext", shown.textContent);
    }
    input.value = stops.indexOf(start);
    describe();
    input.addEventListener("input", describe);
    input.addEventListener("input", onChange);
    return control;
  }

  /** Rows are the actual class and columns the predicted one, as everywhere in the book. */
  function matrix(counts, actual, predicted = actual, mark = () => []) {
    const cell = (key) =>
      html(
        "td",
        { class: `outcome ${key}` },
        html("span", {}, mark(key), html("abbr", { title: OUTCOMES[key] }, key.toUpperCase())),
        value(key, number(counts[key])),
      );
    const head = (scope, role, name) => html("th", { scope }, html("small", {}, role), ` ${name}`);
    return html(
      "table",
      { class: "matrix", "aria-label": "Konfusionsmatrix" },
      html("tr", {}, html("td"), head("col", "vorhergesagt", predicted[0]), head("col", "vorhergesagt", predicted[1])),
      html("tr", {}, head("row", "tatsächlich", actual[0]), cell("tn"), cell("fp")),
      html("tr", {}, head("row", "tatsächlich", actual[1]), cell("fn"), cell("tp")),
    );
  }

  /** The chosen metrics, each beside the fraction that it comes from. */
  function metrics({ tp, fp, tn, fn }, labels) {
    const fractions = {
      recall: [tp, tp + fn],
      precision: [tp, tp + fp],
      fpr: [fp, fp + tn],
      accuracy: [tp + tn, tp + fp + tn + fn],
    };
    const rows = Object.entries(labels).map(([key, label]) => {
      const [part, total] = fractions[key];
      const share = part / total;
      return html(
        "tr",
        { style: `--share: ${100 * (share || 0)}%` },
        html("th", { scope: "row" }, label),
        html("td", {}, `${number(part)} / ${number(total)}`),
        html("td", {}, value(key, percent(share))),
      );
    });
    return html("table", { class: "metrics", "aria-label": "Kennzahlen" }, rows);
  }

  /** Returns a function that cuts the picture with a given index out of the sheet of pictures. */
  function pictures({ png, width, height, columns, tiles }) {
    const sheet = new Image();
    sheet.src = `data:image/png;base64,${png}`;
    const ready = sheet.decode();
    const tileOf = new Map(tiles.map((index, tile) => [index, tile]));
    return (index, label) => {
      const canvas = html("canvas", { width, height, role: "img", "aria-label": label, "data-index": index });
      const tile = tileOf.get(index);
      const [left, top] = [(tile % columns) * width, Math.floor(tile / columns) * height];
      ready.then(() => canvas.getContext("2d").drawImage(sheet, -left, -top));
      return canvas;
    };
  }

  /** The sentence that sums up the state; screen readers announce its changes. */
  const summary = () => html("p", { class: "summary", role: "status" });

  /** What the reader had set on leaving the page, if Back or Forward has now led to it again. */
  function recall(key) {
    try {
      const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
      return (isReturn && JSON.parse(sessionStorage.getItem(key))) || {};
    } catch {
      return {}; // storage is switched off, so the figure starts afresh
    }
  }

  /** A browser would put the controls back by itself, but without an event, so beside the starting numbers. */
  function keepAcrossVisits(live, key, memory) {
    const controls = [...live.querySelectorAll("input, select")];
    const property = (control) => (["checkbox", "radio"].includes(control.type) ? "checked" : "value");
    controls.forEach((control, i) => {
      control.autocomplete = "off";
      if (!memory.controls) return;
      control[property(control)] = memory.controls[i];
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
    });
    addEventListener("pagehide", () => {
      memory.controls = controls.map((control) => control[property(control)]);
      try {
        sessionStorage.setItem(key, JSON.stringify(memory));
      } catch {
        // See `recall`.
      }
    });
  }

  /**
   * Builds every figure of this kind. Its static picture gives way only once that has worked.
   * `build(data, memory)` keeps in `memory` whatever state no input holds.
   */
  function register(kind, title, build) {
    document.addEventListener("DOMContentLoaded", () => {
      for (const [place, figure] of document.querySelectorAll(`.explore[data-figure="${kind}"]`).entries()) {
        const json = figure.querySelector("script").textContent;
        const key = [location.pathname, kind, place, json.length].join(" ");
        const memory = recall(key);
        const id = newId();
        const heading = html("p", { id, class: "heading" }, html("small", {}, "Zum Ausprobieren"), ` ${title}`);
        const content = build(JSON.parse(json), memory);
        const live = html("div", { class: "live", role: "group", "aria-labelledby": id }, heading, content);
        keepAcrossVisits(live, key, memory);
        figure.append(live);
        figure.classList.add("ready");
      }
    });
  }

  return {
    html,
    matrix,
    metrics,
    newId,
    number,
    percent,
    pictures,
    plain,
    register,
    slider,
    summary,
    svg,
    value,
    whole,
  };
})();
