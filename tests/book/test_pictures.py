"""Plots: sharp, small, enlarged on a phone, and saved under a telling name."""

import base64
import io
import re

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect

from coursekit.book.drawing import pictures
from coursekit.book.pictures import file_stem
from coursekit.book.refresh import refresh_notebook
from evalkit.plots.style import COLORS
from tests.book.support import CHAPTERS, PHONE, code, read_html, serving, write_notebook


def bars():
    figure = Figure(figsize=(4, 3), dpi=100)
    figure.subplots().bar(list(COLORS), [1, 2, 3, 4], color=list(COLORS.values()))
    return figure


def test_the_png_has_twice_the_pixels_of_its_place_and_keeps_the_colours():
    data, sizes = pictures(bars())
    png = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).convert("RGB")
    assert png.width // 2 == sizes["image/svg+xml"]["width"] > 300
    commonest = [bytes(color).hex().upper() for _, color in sorted(png.getcolors(), reverse=True)[:6]]
    assert {"FFFFFF", *(color[1:] for color in COLORS.values())} <= set(commonest)


def test_the_same_plot_gives_the_same_bytes_in_one_line():
    data, _ = pictures(bars())
    assert data == pictures(bars())[0]
    assert "\n" not in data["image/svg+xml"]


def test_a_cloud_of_points_stays_a_png():
    figure = Figure()
    figure.subplots().scatter(*np.random.default_rng(0).random((2, 5000)))
    assert list(pictures(figure)[0]) == ["image/png"]


def test_a_chapter_stores_both_formats_of_a_plot_and_of_an_interactive_figure(tmp_path):
    plot = code("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()")
    figure = code("from evalkit.plots import explore\nexplore.uncertainty(8, 10)")
    refresh_notebook(path := write_notebook(tmp_path / "chapters/kapitel.ipynb", plot, figure))
    for cell in nbformat.read(path, 4).cells:
        [output] = cell.outputs
        assert {"image/png", "image/svg+xml"} <= set(output.data)
        assert output.metadata["image/png"] == output.metadata["image/svg+xml"]


@pytest.mark.parametrize(
    ("heading", "stem"),
    [("Größe & Güte: 5 %?", "01-a_groesse-guete-5"), ("../Café", "01-a_cafe"), ("", "01-a")],
)
def test_a_name_is_safe_in_any_file_system(heading, stem):
    assert file_stem("01-a", heading) == stem


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_plot_can_be_saved_under_a_name_of_its_own(site, chapter):
    page = read_html(site / f"{chapter}.html")
    shown = [image["src"].rpartition("/")[2] for image in page.select(".cell_output img")]
    offered = [link["href"].rpartition("/")[2] for link in page.select(".picture-tools a[download]")]
    assert set(shown) <= set(offered)
    assert len(set(offered)) == len(offered)
    pattern = rf"{chapter.removeprefix('chapters/')}(_[a-z0-9-]+|-\d+)?\.(png|svg)"
    assert [name for name in offered if not re.fullmatch(pattern, name)] == []


@pytest.mark.parametrize("ending", ["png", "svg"])
def test_a_plot_is_saved_from_a_server(browser, site, ending):
    with serving(site) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}/chapters/09-roc-und-auc.html")
        with page.expect_download() as download:
            page.locator("#die-roc-kurve").get_by_role("link", name=f"{ending} speichern").first.click()
        assert download.value.suggested_filename == f"09-roc-und-auc_die-roc-kurve.{ending}"
        assert ending.encode() in download.value.path().read_bytes()[:200].lower()


def test_a_plot_opens_under_its_name_from_a_site_on_disk(visit):
    page = visit("chapters/09-roc-und-auc.html")
    with page.context.expect_page() as opened:
        page.locator("#die-roc-kurve").get_by_role("link", name="PNG öffnen").first.click()
    expect(opened.value).to_have_url(re.compile(r"/09-roc-und-auc_die-roc-kurve\.png$"))


def test_a_tap_enlarges_a_plot_and_every_corner_can_be_reached(visit):
    page = visit("chapters/09-roc-und-auc.html", viewport=PHONE, has_touch=True, is_mobile=True)
    plot, dialog = page.locator("#die-roc-kurve img").first, page.get_by_role("dialog")
    plot.tap()
    large = dialog.get_by_alt_text(plot.get_attribute("alt"))
    assert large.bounding_box()["width"] > 1.9 * plot.bounding_box()["width"]
    assert large.bounding_box()["x"] == 0
    dialog.get_by_role("group").evaluate("frame => frame.scrollTo(1e4, 0)")
    assert large.evaluate("image => image.getBoundingClientRect().right") == pytest.approx(
        PHONE["width"], abs=1
    )
    assert Axe().run(page, context="dialog", options={"preload": False}).response["violations"] == []
    dialog.get_by_role("button", name="Schließen").tap()
    expect(dialog).to_have_count(0)


def test_the_keyboard_enlarges_a_plot_and_returns_to_its_place(visit):
    page = visit("chapters/09-roc-und-auc.html")
    button = page.get_by_role("button", name="Vergrößern").first
    button.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
