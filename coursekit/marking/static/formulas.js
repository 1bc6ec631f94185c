// Typesets formulas. MathJax gets no package that could make a link, set a style or load a file.

const formulas = document.querySelectorAll(".formula");
const packages = ["ams", "boldsymbol", "cancel", "color", "newcommand", "textmacros"];

function typeset() {
  for (const formula of formulas) {
    const tex = formula.textContent;
    try {
      MathJax.texReset();
      const drawing = MathJax.tex2svg(tex, { display: formula.matches(".display") }).querySelector("svg");
      drawing.setAttribute("aria-label", tex);
      formula.replaceChildren(drawing);
    } catch (error) {
      formula.title = error.message; // its source stays readable
    }
  }
}

if (formulas.length) {
  window.MathJax = {
    loader: { load: ["input/tex-base", "output/svg", ...packages.map((name) => `[tex]/${name}`)] },
    tex: {
      packages: ["base", ...packages],
      formatError: (_, error) => {
        throw error;
      },
    },
    startup: { pageReady: typeset },
  };
  const script = document.createElement("script");
  script.src = document.body.dataset.mathjax;
  document.head.append(script);
}
