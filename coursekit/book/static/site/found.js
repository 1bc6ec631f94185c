// After a click on a hit of the search: marks its words in the section, and scrolls to them.
"use strict";
(() => {
  const words = new URLSearchParams(location.search).get("wort")?.split(" ");
  const section = document.getElementById(location.hash.slice(1)) ?? document.querySelector("article section");
  if (!words || !section) return;
  const UNSEARCHED = ".math, .quiz, .cell_output, .tag_hide-input, .headerlink";

  const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    if (text.parentElement.closest("section") !== section || text.parentElement.closest(UNSEARCHED)) continue;
    const parts = text.data.split(/([\p{L}\p{N}]+)/u);
    if (!parts.some((part) => words.includes(part))) continue;
    const mark = (word) => Object.assign(document.createElement("mark"), { textContent: word });
    text.replaceWith(...parts.map((part) => (words.includes(part) ? mark(part) : part)));
  }

  // The book prints a term in bold where it explains it.
  const first = ["strong mark", ":is(p, pre) mark"].map((place) => section.querySelector(place)).find(Boolean);
  if (!first || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return; // Back keeps its place
  for (let fold = first.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise; // formulas move the text
    first.scrollIntoView({ block: "center" });
  });
})();
