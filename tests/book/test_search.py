"""The search of the real book, from file://."""

import re

import pytest
from playwright.sync_api import expect

from coursekit.book.formula_text import formula_text
from tests.book.support import PHONE, Visit, read_html

RECALL = "04-recall-precision-accuracy.html#recall"
OUTCOMES = "02-vier-ausgaenge.html#die-vier-ausgange"
MATRIX = "03-konfusionsmatrix.html#aufbau-der-matrix"
FOLDS = "08-kreuzvalidierung.html#funf-folds-funf-runden"
FIRST_HITS = {
    RECALL: [
        "Recall",
        "Reclal",
        "Trefferquote",
        "Was ist Recall?",
        "Recall berechnen",
        "Recallwert",
        "Sensitivität",
        "sensitivitaet",
        "Sensitivtät",
    ],
    "04-recall-precision-accuracy.html#precision": ["Presicion", "Präzision", "PPV"],
    "04-recall-precision-accuracy.html#f1-wert": ["F1-Score", "f1", "F-Maß"],
    OUTCOMES: ["Fehlalarm", "Fehlalarme", "FP", "false positives", "Fehler 2. Art"],
    MATRIX: ["Konfusionsmatirx", "confusion matirx", "Wahrheitsmatrix", "Konfusion"],
    FOLDS: ["Kreuzvalidierungen", "crossvalidation", "cross validation", "k-fold"],
    "08-kreuzvalidierung.html#kreuzvalidierung-mit-keras": ["Keras Kreuzvalidierung"],
    "06-mehrere-klassen.html#gewichtetes-mittel": ["gewichteten Mittels", "weighted"],
    "09-roc-und-auc.html#score-und-schwelle": ["Schwellenwert", "treshold"],
    "12-unsicherheit.html": ["Kapitel 12", "Unsicherheit"],
    "uebungen.html#die-blatter": ["Blatt 1", "blatt3", "Übungsblatt 2"],
    "erste-schritte.html#python-einrichten": ["Installation", "Instalation"],
}


@pytest.fixture(scope="module")
def first_hits(browser, site):
    """Asks one loaded page many queries."""
    page = Visit(browser, f"{site.as_uri()}/search.html").page
    script = "all => Object.fromEntries(all.map(q => [q, Search.find(q).hits[0]?.place.url.slice(9)]))"
    with page.context:
        yield lambda queries: page.evaluate(script, list(queries))


@pytest.fixture(scope="module")
def glossary(site):
    """Each term of the glossary, and the place that its entry links first."""
    entries = read_html(site / "chapters/glossar.html").select("article p:has(> strong:first-child)")
    assert len(entries) > 50
    return {name: entry.a["href"] for entry in entries for name in entry.strong.text.split(", ")}


@pytest.mark.parametrize(("place", "queries"), FIRST_HITS.items(), ids=list(FIRST_HITS))
def test_the_first_hit_explains_the_term(first_hits, place, queries):
    assert first_hits(queries) == dict.fromkeys(queries, place)


def test_every_term_of_the_glossary_leads_where_its_entry_does(first_hits, glossary):
    assert first_hits(glossary) == glossary


@pytest.mark.parametrize("slip", [r"\1\3\4", r"\1\3\2\4", r"\1x\3\4", r"\1\2\2\3\4"])
def test_a_dropped_swapped_wrong_or_doubled_letter_is_forgiven(first_hits, glossary, slip):
    long_terms = {term: place for term, place in glossary.items() if re.match(r"\w{8}", term)}
    misspelt = {re.sub(r"(....)(.)(.)(.*)", slip, term): place for term, place in long_terms.items()}
    misspelt.pop("Testaten", None)  # "Testdaten" without its d is another word of the book
    assert first_hits(misspelt) == misspelt


def test_a_mended_query_is_named(visit):
    summary = visit("search.html?q=Presicion").locator(".search-summary")
    expect(summary).to_contain_text("Treffer zu „Precision“ (statt „Presicion“)")


def test_a_hit_in_the_glossary_leads_to_the_term(visit):
    page = visit("search.html?q=Softmax")
    page.get_by_role("link", name="Glossar › Softmax").click()
    expect(page.locator(":target")).to_contain_text("Softmax (softmax):")
    expect(page.locator(":target")).to_be_in_viewport()


def test_a_hit_lands_on_the_marked_word(visit):
    page = visit("search.html?q=Sensitivität", viewport=PHONE)
    page.locator("ul.search a").first.click()
    word = page.locator("#recall strong mark")
    expect(word).to_have_text("Sensitivität")
    expect(word).to_be_in_viewport()
    expect(page.locator("html")).to_have_css("scroll-behavior", "auto")  # else it may glide on past the word


def test_a_snippet_is_the_sentence_that_explains_with_its_formula(visit):
    snippet = visit("search.html?q=Recall").locator(".context").first
    expect(snippet).to_have_text(re.compile(r"^Der Recall ist .* Recall = TP/\(TP \+ FN\)"))
    expect(snippet.locator("mark").first).to_have_text("Recall")


def test_the_index_holds_no_latex(site):
    assert re.findall(r"\\\\[a-z]{3,}\{|\[Formel\]", (site / "searchindex.js").read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{\text{TP} + \text{TN}}{n}", "(TP + TN)/n"),
        (
            r"\text{Brier-Score} = \frac{1}{n} \sum_{i=1}^{n} (s_i - y_i)^2",
            "Brier-Score = 1/n Σᵢ₌₁ⁿ (sᵢ − yᵢ)²",
        ),
        (r"\frac{c_\text{FP}}{c_\text{FP} + c_\text{FN}}", "c(FP)/(c(FP) + c(FN))"),
        (r"\sqrt{\frac{x}{n} + 1} \approx 1{,}96", "√(x/n + 1) ≈ 1,96"),
        (r"\hat P + \hat{N}", "P̂ + N̂"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\begin{pmatrix} 1 & 2 \end{pmatrix}", "…"),
        (r"e^{-x}", "…"),
    ],
)
def test_a_formula_becomes_text_or_is_left_out(latex, text):
    assert formula_text(latex) == text


def test_a_word_is_found_in_compounds_but_an_abbreviation_is_not(visit):
    assert "Konfusionsmatrix" in visit("search.html?q=Matrix").locator("mark").all_text_contents()
    marked = visit("search.html?q=AUC").locator("mark").all_text_contents()
    assert "AUC" in marked
    assert "auch" not in marked


@pytest.mark.parametrize("query", ["<b>Xylophon</b> (", "???", "constructor __proto__"])
def test_a_query_stays_text(visit, query):
    summary = visit(f"search.html?q={query}").locator(".search-summary")
    expect(summary).to_contain_text(f"„{query}“")
    expect(summary.locator("*")).to_have_count(0)
