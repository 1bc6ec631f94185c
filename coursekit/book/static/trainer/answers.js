// Reads a typed number and compares it with those that evalkit computed. No metric is computed here.
// Plain scripts rather than modules, because browsers refuse modules from file://.
window.Trainer = {};

Trainer.judge = (() => {
  const GROUPED = /^[1-9]\d{0,2}([. ']\d{3})+(,\d*)?$/;
  const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/;
  const PERCENT = /\s*(%|prozent)$/;
  const NOISE = 1e-7;
  const HALF_A_HUNDREDTH = 0.005 + NOISE;

  /** `grouping` says whether 1.200 is twelve hundred. */
  function readNumber(text, grouping) {
    const digits = grouping && GROUPED.test(text) ? text.replace(/[. ']/g, "") : text;
    return DECIMAL.test(digits) ? Number(digits.replace(",", ".")) : Number.NaN;
  }

  /** The value, or NaN, and the number of decimals that it was rounded to. */
  function read(typed, form) {
    const tidy = typed
      .replace(/^.*\d.*[=≈]/, "") // a whole calculation: its result counts
      .replace(/(…|\.\.\.|,[-–])\s*$/, "")
      .replace(/(\d)(?=[¼-¾⅐-⅞²³])/, "$1+") // 1½ must not become 11/2
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replace(/^\s*(=|≈|~|ca\.?|etwa)?\s*\+?|\s*(€|euro?)?\s*$/g, "");
    const isPercent = PERCENT.test(tidy);
    const factor = (tidy.startsWith("-") ? -1 : 1) * (isPercent ? 0.01 : 1);
    const bare = tidy.replace(PERCENT, "").replace(/^-\s*/, "");
    const parts = bare.split(/\s*(?:[/⁄:÷]|von)\s*/);
    if (parts.length === 2) {
      return { value: (factor * readNumber(parts[0], true)) / readNumber(parts[1], true), decimals: Infinity };
    }
    const decimals = (bare.match(/[.,](\d+)$/)?.[1].length ?? 0) + (isPercent ? 2 : 0);
    return { value: factor * readNumber(bare, form === "count"), decimals, isPercent };
  }

  const right = () => ({ verdict: "right", text: "Richtig." });
  const wrong = (text) => ({ verdict: "wrong", text: `Leider falsch. ${text}` });
  /** A slip in the form of an answer, which does not count against the reader. */
  const unclear = (text) => ({ verdict: "unclear", text });

  function mistakeWithin(question, value, distance) {
    const causes = question.mistakes.filter(([result]) => Math.abs(result - value) <= distance);
    return causes.length > 0 && wrong(causes.map(([, why]) => why).join(" Oder: "));
  }

  const unknown = () => wrong("Zu dieser Zahl führt keiner der typischen Fehler. Rechnen Sie noch einmal nach.");

  function judgeCount(question, { value, isPercent }) {
    if (isPercent) return unclear("Gesucht ist eine ganze Zahl, kein Anteil.");
    if (Math.abs(value - question.value) < NOISE) return right();
    return (
      mistakeWithin(question, value, question.tolerance) ||
      (Number.isInteger(value) ? unknown() : unclear("Gesucht ist eine ganze Zahl."))
    );
  }

  function judgeShare(question, { value, decimals, isPercent }) {
    const near = question.tolerance - NOISE;
    const rounding = decimals === 2 ? HALF_A_HUNDREDTH : 0;
    const isOff = (meant) => Math.abs(meant - question.value) > near;
    if (!isOff(value)) return right();
    // Before the mistakes: the right result, rounded too far, may happen to equal one of theirs.
    if (decimals <= 2 && Math.abs(value - question.value) <= HALF_A_HUNDREDTH) {
      return unclear("Fast. Geben Sie drei Nachkommastellen an, in Prozent eine.");
    }
    const mistake = mistakeWithin(question, value, near);
    if (mistake) return mistake;
    if (value > 1 && !isPercent) {
      if (decimals === Infinity && !isOff(1 / value)) return wrong("Sie haben Zähler und Nenner vertauscht.");
      return unclear("Gesucht ist eine Zahl von 0 bis 1. Falls Sie Prozent meinen, schreiben Sie % dahinter.");
    }
    if (isPercent && !isOff(100 * value)) return unclear("Fast. Das Prozentzeichen ist zu viel.");
    return mistakeWithin(question, value, rounding) || unknown();
  }

  /** The verdict (right, wrong, unclear or empty) on what was typed or chosen, and the words for it. */
  return (question, typed) => {
    if (!typed.trim()) return { verdict: "empty", text: "" };
    const answer = read(typed, question.form);
    if (!Number.isFinite(answer.value)) {
      const example = question.form === "share" ? "0,75 oder 75\u00a0% oder 3/4" : "120";
      return unclear(`Das lässt sich nicht als Zahl lesen. Schreiben Sie zum Beispiel ${example}.`);
    }
    return question.form === "share" ? judgeShare(question, answer) : judgeCount(question, answer);
  };
})();
