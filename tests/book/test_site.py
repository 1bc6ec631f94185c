"""The real book, as a reader gets it."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from coursekit.course.folder import load_course
from coursekit.sheets.leaks import find_leaks
from tests.book.links import dead_links_of_site, local_file
from tests.book.support import CHAPTERS, LAPTOP, PAGES, PHONE, ROOT, Visit, read_html

ADDRESSES = [*(f"{page}.html" for page in PAGES), "search.html?q=Recall"]
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}  # preloading fails from file://
UNFOLD_ALL = "document.querySelectorAll('article details').forEach(box => box.open = true)"


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_page_is_light_self_contained_typeset_and_accessible(browser, site, address):
    visit = Visit(browser, f"{site.as_uri()}/{address}", color_scheme="light")
    with visit.page.context:
        assert_accessible_and_fitting(visit.page, "light", LAPTOP)
        assert visit.faults == []
        assert sum(local_file(url).stat().st_size for url in visit.requests if url.startswith("file:")) <= 3e6
        assert visit.page.locator(".math:not(:has(mjx-container)), mjx-merror").all_text_contents() == []
        assert re.findall(r".*(?:\\[a-z(\[]{3}|\$|\{glue|\*\*[A-Z]).*", prose_of(visit.page)) == []


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_page_is_accessible_on_a_dark_phone_too(visit, address):
    assert_accessible_and_fitting(visit(address, color_scheme="dark", viewport=PHONE), "dark", PHONE)


def prose_of(page):
    page.evaluate("document.querySelectorAll('pre, code').forEach(code => code.remove())")
    return page.locator("main").inner_text()


def assert_accessible_and_fitting(page, scheme, viewport):
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.evaluate(UNFOLD_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    # The theme would scroll a wide article within the page, and so hide that it is too wide.
    assert page.locator(".bd-article-container").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    cut_off = "all => all.filter(code => code.scrollWidth > code.clientWidth).map(code => code.textContent)"
    assert page.locator("article pre").evaluate_all(cut_off) == []
    violations = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    grave = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    assert [(violation["id"], node["html"][:200]) for violation in grave for node in violation["nodes"]] == []


def test_no_solution_or_hidden_test_is_in_the_site_or_its_zip(site):
    assert find_leaks(load_course(ROOT), [site]) == []


def test_every_internal_link_leads_somewhere(site):
    assert len(list(site.glob("chapters/*.html"))) == len(PAGES)
    assert dead_links_of_site(site) == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_picture_has_a_description(site, chapter):
    descriptions = [
        image.get("alt", "") for image in read_html(site / f"{chapter}.html").select("article img")
    ]
    assert descriptions
    assert [text for text in descriptions if len(text.split()) < 4] == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_cell_shows_what_a_drawing_call_returned(site, chapter):
    outputs = [
        output.text for output in read_html(site / f"{chapter}.html").select(".cell_output .text_plain")
    ]
    assert [text for text in outputs if re.match(r"\s*\[?(Text\(|<(Axes|Figure|matplotlib))", text)] == []


def test_formulas_are_drawn_in_their_own_font_and_can_be_read_aloud(visit):
    page = visit("chapters/formeln.html")
    expect(page.locator("mjx-mfrac").first).to_be_visible()
    assert page.locator("mjx-assistive-mml").count() == page.locator("mjx-container").count()
    assert page.evaluate("[...document.fonts].some(f => f.family.includes('MJX') && f.status === 'loaded')")


@pytest.mark.parametrize("name", ["formeln", "17-von-der-tabelle-zum-bericht"])
def test_on_a_phone_no_table_is_cut_off_without_a_word(visit, name):
    page = visit(f"chapters/{name}.html", viewport=PHONE)
    cut_off = "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className)"
    assert page.locator(".pst-scrollable-table-container").evaluate_all(cut_off) == []
    page.locator("article .table").first.evaluate("table => { table.style.minWidth = '50rem' }")
    page.set_viewport_size(PHONE | {"width": 380})
    box = page.locator(".pst-scrollable-table-container.too-wide")
    assert "wischen" in box.evaluate("box => getComputedStyle(box, '::before').content")


def test_the_phone_menu_leads_to_a_chapter(visit):
    page = visit("chapters/start.html", viewport=PHONE, has_touch=True)
    link = page.get_by_role("navigation", name="Kapitel").get_by_role("link", name="Konfusionsmatrix")
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Menü").tap()
    link.tap()
    page.wait_for_url("**/03-konfusionsmatrix.html")


@pytest.mark.parametrize(("button", "side"), [("Auf dieser Seite", "secondary"), ("Menü", "primary")])
def test_a_drawer_closes_after_a_tap_and_stays_closed_after_back(visit, button, side):
    page = visit(f"{CHAPTERS[3]}.html", viewport=PHONE, has_touch=True)
    link = page.locator(f".bd-sidebar-{side} nav a").nth(2)
    page.get_by_role("button", name=button).tap()
    link.tap()
    page.wait_for_url(lambda url: not url.endswith(f"{CHAPTERS[3]}.html"))
    expect(link).not_to_be_in_viewport()
    page.go_back()
    expect(page.locator(f"#pst-{side}-sidebar-checkbox")).not_to_be_checked()


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_magnifier_stands_before_the_first_letter(visit, viewport):
    page = visit("chapters/start.html", viewport=viewport)
    page.get_by_role("button", name="Suche").click()
    gap = """form => {
      const [icon, field] = [form.querySelector("i"), form.querySelector("input")];
      const text = field.getBoundingClientRect().left + parseFloat(getComputedStyle(field).paddingLeft);
      return text - icon.getBoundingClientRect().right;
    }"""
    assert page.locator(".search-button__wrapper form").evaluate(gap) > 2
    assert visit("search.html", viewport=viewport).locator(".bd-search-container form").evaluate(gap) > 2


@pytest.mark.parametrize("margin", ["0.4in", "0.5in"], ids=["as Chromium", "as Firefox"])
def test_the_formula_sheet_is_one_page_with_room_for_five_more(visit, margin):
    page = visit("chapters/formeln.html")
    page.locator("article tbody").last.evaluate("""rows => {
      const tallest = [...rows.children].reduce((a, b) => (b.offsetHeight > a.offsetHeight ? b : a));
      rows.append(...Array.from({ length: 5 }, () => tallest.cloneNode(true)));
    }""")
    pdf = page.pdf(format="A4", margin=dict.fromkeys(["top", "right", "bottom", "left"], margin))
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1


@pytest.mark.parametrize("name", ["chapters/formeln", CHAPTERS[3]])
def test_dark_mode_prints_black_on_white(visit, name):
    page = visit(f"{name}.html", color_scheme="dark")
    page.emulate_media(media="print")
    page.evaluate("document.getAnimations().forEach(transition => transition.finish())")
    colors = """all => all.filter(node => node.checkVisibility())
      .map(node => `${getComputedStyle(node).color} on ${getComputedStyle(node).backgroundColor}`)"""
    assert set(page.locator("article *").evaluate_all(colors)) == {"rgb(0, 0, 0) on rgba(0, 0, 0, 0)"}
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_plots_keep_a_white_ground_in_dark_mode(visit):
    picture = visit(f"{CHAPTERS[1]}.html", color_scheme="dark").locator(".cell_output img").first
    expect(picture).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_there_is_one_way_to_search(visit, viewport):
    page = visit("chapters/start.html", viewport=viewport)
    page.get_by_role("button", name="Suche").click()
    page.keyboard.type("Kreuzvalidierung\n")
    page.locator("ul.search a").first.click()
    page.wait_for_url("**/08-kreuzvalidierung.html?wort=*")
