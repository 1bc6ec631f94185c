// What the theme leaves undone for keyboards, phones and printers.
"use strict";
(() => {
  /** Says so if a formula, table or listing is wider than the page, and lets the keyboard scroll it. */
  function markScrollable() {
    const boxes = "div.math, article pre, .pst-scrollable-table-container, .cell_output div:has(> table)";
    for (const box of document.querySelectorAll(boxes)) {
      const isWide = box.scrollWidth > box.clientWidth + 1;
      box.classList.toggle("too-wide", isWide);
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    }
  }

  const watcher = new ResizeObserver(markScrollable);
  for (const article of document.querySelectorAll("article")) watcher.observe(article);
  addEventListener("load", () => window.MathJax?.startup?.promise.then(markScrollable));

  // On a phone the side bars are drawers, which would go on covering the place that a link in them leads to.
  // On a wide screen the same checkbox folds the menu away; then none of its links is on the screen.
  for (const side of ["primary", "secondary"]) {
    document.querySelector(`.bd-sidebar-${side}`)?.addEventListener("click", ({ target }) => {
      if (target.closest("a")) document.getElementById(`pst-${side}-sidebar-checkbox`).checked = false;
    });
  }

  // Back would bring the search box up again, over the page.
  addEventListener("pagehide", () => document.querySelector(".search-button__wrapper")?.classList.remove("show"));

  addEventListener("beforeprint", () => {
    const folded = document.querySelectorAll("details.fold:not([open])");
    const setOpen = (open) => {
      for (const box of folded) box.open = open;
    };
    setOpen(true);
    addEventListener("afterprint", () => setOpen(false), { once: true });
  });
})();
