"""The built site as a host gets it."""

import json
import re

from tests.book.browser.released import STORAGE, moodle


def test_github_pages_is_told_to_keep_the_static_folder(site):
    assert (site / ".nojekyll").is_file()


def test_static_holds_what_its_stylesheets_name_and_little_else(site):
    static = site / "_static"
    assert sum(path.stat().st_size for path in static.rglob("*")) < 5e6
    fonts = [
        style.parent / name
        for style in static.rglob("*.css")
        for name in re.findall(r"url\(([^)]*\.woff2)\)", style.read_text(encoding="utf-8"))
    ]
    assert fonts
    assert [font for font in fonts if not font.is_file()] == []


def test_a_formula_can_still_load_mathjaxs_extensions(visit):
    page = visit("chapters/04-recall-precision-accuracy.html")
    typeset = "async (tex) => (await MathJax.tex2chtmlPromise(tex)).innerHTML"
    html = page.evaluate(typeset, r"\cancel{x} + \boldsymbol{y} + \mathfrak{z}")
    assert "menclose" in html
    assert "merror" not in html


def test_the_trainers_memory_from_the_released_site_follows_moodles_revisions(browser, site):
    def serve(route):
        route.fulfill(path=site / re.sub(r".*/content/\d+/|\?.*", "", route.request.url))

    def memory_at(folder):
        page.goto(f"http://localhost/{folder}chapters/klausurtraining.html")
        return page.evaluate("Trainer.memory.of('fold_sizes').last")

    with browser.new_context() as context:
        context.route("**/*", serve)
        page = context.new_page()
        assert memory_at(moodle(9, resource=4)) is None
        older = {f"exam-trainer:/{moodle(8)}": json.dumps({"fold_sizes": {"last": "right"}})}
        page.evaluate("(items) => { Object.assign(localStorage, items) }", STORAGE["local"] | older)
        assert memory_at(moodle(9, resource=4)) is None
        assert memory_at(moodle(12)) == "wrong"
        assert memory_at(moodle(13)) == "wrong"
        page.evaluate("Trainer.memory.forget()")
        assert memory_at(moodle(14)) is None
