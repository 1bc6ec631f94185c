// Shows the places that were found for the query in the page's address.
"use strict";
(() => {
  const { WORD, find, split, stem } = window.Search;
  const SNIPPET = { shortest: 120, longest: 280 };
  const sentences = (text) => text.split(/(?<=\S{3}[.?!]) (?=[\p{Lu}„])/u);

  function element(name, properties, ...children) {
    const node = Object.assign(document.createElement(name), properties);
    node.append(...children);
    return node;
  }

  const best = (items, merit) => items.reduce((a, b) => (merit(b) > merit(a) ? b : a));

  /** Whole sentences, from the one that introduces the term, or else has most of the words. */
  function snippet({ place, asked, alike }) {
    if (place.names) return place.paragraphs[0].text; // an entry of the glossary is short
    const count = (text, stems) =>
      new Set(
        split(text)
          .map(stem)
          .filter((each) => stems.includes(each)),
      ).size;
    const merit = (text) => 3 * count(text, asked) + Math.min(2, count(text, alike));
    const candidates = place.paragraphs.flatMap(({ text, introduces }) =>
      sentences(text).map((sentence, i, all) => ({
        merit: merit(sentence) + 2 * Math.max(0, ...introduces.filter((term) => sentence.includes(term)).map(merit)),
        sentence,
        before: all.slice(0, i),
        after: all.slice(i + 1),
      })),
    );
    if (!candidates.length) return "";
    const { sentence, before, after } = best(candidates, (candidate) => candidate.merit);
    let text = sentence;
    while (text.length < SNIPPET.shortest && after.length) text = `${text} ${after.shift()}`;
    if (text.length < SNIPPET.shortest / 2 && before.length) text = `${before.at(-1)} ${text}`;
    const end = text.indexOf(" ", SNIPPET.longest);
    return end < 0 ? text.replace(/:$/, " …") : `${text.slice(0, end)} …`;
  }

  function marked(text, { asked, alike }) {
    const parts = text.split(new RegExp(`(${WORD.source})`, "u"));
    const stems = parts.some((part) => asked.includes(stem(part))) ? asked : alike;
    return parts.map((part) => (stems.includes(stem(part)) ? element("mark", {}, part) : part));
  }

  /** The place's address, with the words that `found.js` is to mark there. */
  function address({ place }, context) {
    const words = new Set([...context.querySelectorAll("mark")].map((mark) => mark.textContent));
    if (place.names || !words.size) return place.url; // an entry of the glossary marks itself
    const [file, anchor] = place.url.split("#");
    return `${file}?${new URLSearchParams({ wort: [...words].join(" ") })}${anchor ? `#${anchor}` : ""}`;
  }

  function listItem(hit) {
    const { url, page, heading } = hit.place;
    const context = element("p", { className: "context" }, ...marked(snippet(hit), hit));
    const link = element("a", { href: address(hit, context) }, url.includes("#") ? `${page} › ${heading}` : page);
    return element("li", {}, link, context);
  }

  function summary(query, { mended, hits }) {
    if (!hits.length) return `Zu „${query}“ gibt es keinen Treffer. Versuchen Sie ein kürzeres oder ein anderes Wort.`;
    return `${hits.length} Treffer zu „${mended ?? query}“${mended ? ` (statt „${query}“)` : ""}`;
  }

  const query = (new URLSearchParams(location.search).get("q") ?? "").normalize().slice(0, 200);
  for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
  if (!query.trim()) return;
  const result = split(query).length ? find(query) : { hits: [] };
  document.querySelector("ul.search").append(...result.hits.map(listItem));
  document.querySelector(".search-summary").textContent = summary(query, result);
})();
