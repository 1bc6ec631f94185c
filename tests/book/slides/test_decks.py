"""The shipped decks, as a lecturer shows and prints them."""

import io
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from coursekit.book.slides.source import read_slides
from tests.book.support import CHAPTERS, DECKS, ROOT, box_once_drawn, read_html

SCREEN = {"width": 1280, "height": 720}
RECALL, ROC = "folien/04-recall-precision-accuracy", "folien/09-roc-und-auc"
# By the boxes of what is drawn, which is not how the deck itself measures. Some shrinking is left to fonts.
OVERFLOWS = """() => {
  const board = Reveal.getCurrentSlide().querySelector(".board");
  const floor = board.querySelector("footer").getBoundingClientRect().top + 4;
  const isOutside = (part) => {
    const box = part.getBoundingClientRect();
    const isCut = part.matches("pre") && part.scrollWidth > part.clientWidth;
    return box.height > 0 && (isCut || box.top < 0 || box.left < 0 || box.right > 1280 || box.bottom > floor);
  };
  const parts = board.querySelectorAll("h1, h2, p, li, pre, table, mjx-math, .live > *");
  const isShrunk = Number(getComputedStyle(board).getPropertyValue("--fit")) < 0.9;
  return isShrunk || [...parts].some(isOutside);
}"""
OVERFLOWING_SLIDES = f"""() => Reveal.getSlides().flatMap((_, index) => {{
  Reveal.slide(index);
  return ({OVERFLOWS})() ? [index + 1] : [];
}})"""
EXTREMES = f"""() => {{
  const figure = Reveal.getCurrentSlide();
  for (const end of ["min", "max"]) {{
    for (const slider of figure.querySelectorAll("[type=range]")) {{
      slider.value = slider[end];
      slider.dispatchEvent(new Event("input"));
      if (({OVERFLOWS})()) return `a slider at its ${{end}}`;
    }}
  }}
  for (const button of figure.querySelectorAll("th button, tr:last-child button")) {{
    button.click();
    if (({OVERFLOWS})()) return button.ariaLabel;
  }}
}}"""
GO_TO = "(part) => Reveal.slide(Reveal.getSlides().findIndex((slide) => slide.querySelector(part)))"


@pytest.fixture
def show(visit):
    def open_deck(deck, at=".title", viewport=SCREEN):
        page = visit(f"{deck}.html", viewport=viewport)
        page.locator(".reveal.ready").wait_for()
        page.evaluate(GO_TO, at)
        return page

    return open_deck


def slides_of(chapter):
    return read_slides((ROOT / f"{chapter.replace('/', '/folien/')}.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_is_typeset_and_asks_no_third_party(show, deck):
    page = show(deck)
    assert page.evaluate(OVERFLOWING_SLIDES) == []
    expect(page.locator(".math:not(:has(mjx-container)), mjx-merror")).to_have_count(0)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    for words in page.locator("#deck .words, #deck .notes").all_text_contents():
        assert not re.search(r"\{glue|\*\*|^@|\$", words, re.MULTILINE)
    if page.locator("#deck .explore").count():
        page.evaluate(GO_TO, ".explore")
        expect(page.locator(".present .live")).to_be_visible()
        assert page.evaluate(EXTREMES) is None


@pytest.mark.parametrize("addition", ["<p>Zeile</p>" * 12, f"<pre>{'breit ' * 30}</pre>"])
def test_a_slide_that_overflows_is_caught(show, addition):
    page = show(RECALL)
    words = page.locator("#deck .words").nth(1)
    words.evaluate("(words, html) => words.insertAdjacentHTML('beforeend', html)", addition)
    assert page.evaluate(OVERFLOWING_SLIDES) == [2]


def test_every_chapter_links_its_deck_which_uses_the_chapters_files(site):
    for chapter, deck in zip(CHAPTERS, DECKS, strict=True):
        page, slides = read_html(site / f"{chapter}.html"), read_html(site / f"{deck}.html")
        assert page.select_one("h1 + .to-slides a")["href"] == f"../{deck}.html"
        assert {image["src"] for image in slides("img")} <= {image["src"] for image in page("img")}
        assert len(slides.select(".explore")) == len(page.select(".explore"))
    assert {path.suffix for path in (site / "folien").iterdir()} == {".html"}


def test_a_quiz_shows_its_answer_only_after_the_vote(show):
    page = show(RECALL, at=".quiz")
    options, answer = page.locator(".present .quiz li"), page.locator(".present .answer")
    looks = "all => new Set(all.map(getComputedStyle).map((s) => s.color + s.background + s.border)).size"
    expect(options).to_have_count(3)
    expect(answer).to_be_hidden()
    assert options.evaluate_all(looks) == 1
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(answer).to_contain_text("A ist richtig. Gefunden wurden 15 von 60")
    assert options.evaluate_all(looks) == 2


def test_a_figure_follows_the_pointer_on_a_large_screen_and_lets_the_remote_go_on(show):
    page = show(ROC, at=".explore", viewport={"width": 1920, "height": 1080})
    slide, slider = page.evaluate("Reveal.getIndices().h"), page.locator(".present").get_by_role("slider")
    tick = box_once_drawn(page.locator(".present .draggable"), "text", "0,75")
    page.mouse.click(tick["x"] + tick["width"] / 2, tick["y"] - 40)
    expect(slider).to_have_attribute("aria-valuetext", "0,75")
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "0,76")
    assert page.evaluate("Reveal.getIndices().h") == slide
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == slide + 1


def test_the_speaker_view_shows_the_notes_with_their_minutes(show):
    page = show(RECALL, at=".beside")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Minute 3 bis 6 von", timeout=30_000)
    current = opened.value.frame_locator("#current-slide iframe").locator(".present h2")
    expect(current).to_contain_text("Recall:", timeout=30_000)
    page.keyboard.press("ArrowRight")
    expect(notes).to_contain_text("Minute 6 bis 9 von", timeout=30_000)


def test_the_handout_has_three_slides_a_page_still_pictures_and_the_answers_last(show):
    page = show(RECALL)
    count = page.evaluate("Reveal.getTotalSlides()")
    pages = [
        paper.extract_text() for paper in PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    ]
    assert count / 3 <= len(pages) <= count / 3 + 2
    slides, key = " ".join(" ".join(pages).split()).split("Lösungen")
    assert "Eine Suchmaschine" in slides
    assert "87,5" in slides  # which appears on a key press
    assert "ist richtig." not in slides
    assert "Minute" not in slides
    assert "Folie 7: A ist richtig." in key
    page.emulate_media(media="print")
    expect(page.locator("#handout .explore img")).to_be_visible()


@pytest.mark.parametrize("part", [".title", ".quiz", ".explore"])
def test_a_slide_is_accessible(show, part):
    options = {"preload": False, "resultTypes": ["violations"]}
    audit = Axe().run(show(RECALL, at=part), context="section.present", options=options)
    assert [(found["id"], found["nodes"][0]["html"]) for found in audit.response["violations"]] == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_slide_has_notes_with_minutes_and_few_words_of_its_own(chapter):
    for slide in slides_of(chapter):
        words = " ".join(block.text for block in slide.blocks if block.kind == "text")
        assert slide.minutes > 0 and slide.notes[0].text, slide.heading
        assert len(re.findall(r"[^\s|>*-]+", words)) <= 40, slide.heading


def test_the_plan_has_every_chapter_and_sheet_once_with_the_minutes_of_the_notes():
    plan = (ROOT / "docs/slides.md").read_text(encoding="utf-8")
    lectures = re.findall(r"^\| \d+ \|(.*)\|(.*)\|(.*)\|$", plan, re.MULTILINE)
    planned = []
    for chapters, _, rest in lectures:
        planned += re.findall(r"(\d+) \((\d+)\)", chapters)
        assert sum(map(int, re.findall(r"\((\d+)\)", chapters + rest))) == 90
    minutes = [sum(slide.minutes for slide in slides_of(chapter)) for chapter in CHAPTERS]
    assert [(int(number), int(length)) for number, length in planned] == list(enumerate(minutes, start=1))
    sheets = [f"blatt{sheet.strip()}" for _, sheet, _ in lectures if sheet.strip()]
    assert sheets == sorted(path.name for path in ROOT.glob("solutions/blatt*"))
