"""What a lecturer may write in a deck, and what a build and an update make of it."""

import shutil

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat import v4

from coursekit.book.slides.deck import make_deck, source_of
from coursekit.book.slides.parts import Picture, parts_of
from coursekit.book.slides.render import Renderer
from coursekit.commands import update
from coursekit.course.folder import load_course
from coursekit.course.update.shipped import files_of, save_base, snapshot
from tests.book.links import dead_links_of_site
from tests.book.support import ROOT, Visit, code, notebook, read_html, run_python
from tests.coursekit.grading import save

QUIZ = """```{quiz}
question: Wie hoch ist der Recall?
options:
  - {text: Eins, why: Zu viel.}
  - {text: $0$, why: Nichts gefunden., correct: true}
```"""
TEXT = "# Titel\n\n$$a < b.$$\n\n| Wert |\n|---|\n| {glue:text}`anteil` |\n\n- erstens\n- zweitens\n\n" + QUIZ
RECALL = "04-recall-precision-accuracy"


def chapter():
    glued = code("glue('anteil', '<i>80 %')", "remove-cell")
    glued.outputs = [v4.new_output("display_data", {"text/plain": "'<i>80 %'"})]
    glued.outputs[0].metadata["scrapbook"] = {"name": "anteil", "mime_prefix": ""}
    printing = code("print(1 < 2)")
    printing.outputs = [v4.new_output("stream", text="<wahr>\n")]
    plots = [code("plot()", mystnb={"image": {"alt": f"Eine {name} Kurve"}}) for name in ("steile", "flache")]
    return notebook(TEXT, glued, printing, *plots)


@pytest.fixture
def deck_of(tmp_path):
    def make(source, shipped_source=None, shipped_chapter=b"ours"):
        own, shipped = tmp_path / "kurs/chapters/eins.ipynb", tmp_path / "release/chapters/eins.ipynb"
        save(own, b"ours")
        save(source_of(own), source if isinstance(source, bytes) else source.encode())
        if shipped_source:
            save(shipped, shipped_chapter)
            save(source_of(shipped), shipped_source.encode())
        pictures = {3: Picture("<img id=steil>", shape=1), 4: Picture("<img id=flach>", shape=3)}
        pages = {"zwei": "../chapters/zwei.html"}
        return make_deck(
            Renderer(own, source_of(own), chapter(), parts_of(chapter(), pictures), pages), shipped
        )

    return make


def text_of(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Es sind {glue:text}`anteil`.", "Es sind <i>80 %."),
        ("@formula a < b", r"\[ a < b \]"),
        ("@table Wert", "Wert <i>80 %"),
        ("@List:  ERSTENS", "erstens zweitens"),
        ("@output wahr", "<wahr>"),
        ("@code print", "print ( 1 < 2 )"),
        ("@quiz", r"Wie hoch ist der Recall? A Eins B \(0\) B ist richtig. Nichts gefunden."),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("```\n## kein Titel\n@cache\nNotes: keine\n```", "## kein Titel @cache Notes: keine"),
    ],
)
def test_a_slide_borrows_from_its_chapter_and_text_stays_text(deck_of, written, shown):
    _, slide = deck_of(f"## Folie\n\n{written}").slides
    assert text_of(slide.steps[0]) == shown


@pytest.mark.parametrize(
    "source",
    [
        "Frage\n\n## Kopf\n\n- Punkt\n\n@picture steile\n\n. . .\n\nMehr\n\nNotes (2.5 min): Erst\n\ndann\n",
        "\ufeffFrage\r\n---\r\n## Kopf\r\n- Punkt\r\n@picture Steile \r\n"
        "...\r\nMehr\r\nnotes(2,5 Min.):Erst\r\ndann",
    ],
)
def test_a_deck_reads_the_same_however_it_is_spaced_and_saved(deck_of, source):
    title, slide = deck_of(source).slides
    assert title.steps == ["<p>Frage</p>\n"]
    assert (slide.heading, slide.picture, slide.layout) == ("Kopf", "<img id=steil>", "beside")
    assert list(map(text_of, slide.steps)) == ["Punkt", "Mehr"]
    assert (slide.minutes, text_of(slide.notes)) == (2.5, "Erst dann")


@pytest.mark.parametrize(
    ("written", "line", "message"),
    [
        ("@picture runde", 3, 'the chapter has no picture with the words "runde"'),
        ("@picture Kurve", 3, "fits 2 places"),
        ("@bild steile", 3, "@bild is unknown"),
        ("@code glue", 3, "has no code"),  # of a removed cell
        ("Text\nund {glue:text}`fehlt`", 4, "no cell glues 'fehlt'"),
        ("{glue:text}`anteil:.2f`", 3, "does not fit"),
        ("@picture steile\n@picture flache", 4, "room for one picture"),
        ("Notes (bald): Text", 3, "notes start like"),
        ("Notes: Text\n@quiz", 4, "belongs above"),
        ("![Bild](https://example.org/bild.png)", 3, "not a picture file within chapters/"),
        ("![Bild](../../solutions/bild.png)", 3, "not a picture file within chapters/"),
        ("![Bild](../eins.ipynb)", 3, "not a picture file"),
        ("[Datei](daten.csv)", 3, "not to daten.csv"),
        ("Größe", 3, "UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(deck_of, tmp_path, written, line, message):
    save(tmp_path / "kurs/solutions/bild.png", b"geheim")
    [fault] = deck_of(f"## Folie\n\n{written}".encode("latin-1")).faults
    assert fault.line == line
    assert message in str(fault)


def test_a_link_leads_to_the_site_or_becomes_text(deck_of):
    _, slide = deck_of("## Folie\n[da](../zwei.ipynb#die-ausgänge) [fort](../drei.md)").slides
    assert slide.steps == ['<p><a href="../chapters/zwei.html#die-ausgange">da</a> <a>fort</a></p>\n']


@pytest.mark.parametrize(
    ("slide", "shipped_chapter", "is_left_out"),
    [
        ("## Alt", b"before the edit", True),
        ("## Meine", b"before the edit", False),
        ("## Alt", b"ours", False),
    ],
)
def test_only_our_slide_of_an_edited_chapter_is_left_out(deck_of, slide, shipped_chapter, is_left_out):
    deck = deck_of(f"## Neu\n{slide}\n@quiz fort", "## Alt\n@quiz fort", shipped_chapter)
    assert (len(deck.left_out), len(deck.faults)) == ((1, 0) if is_left_out else (0, 1))


def test_an_update_brings_slides_to_a_course_without_and_keeps_edits(tmp_path, monkeypatch):
    release, course, deck = tmp_path / "release", tmp_path / "kurs", f"chapters/folien/{RECALL}.md"
    for name in ("_config.yml", "_toc.yml"):
        save(release / name, (ROOT / name).read_bytes())
    save_base(shutil.copytree(release, course), snapshot(files_of(release)))
    monkeypatch.setattr(update, "template", lambda: release)
    ours = (ROOT / deck).read_bytes()
    save(release / deck, ours)
    update.update(load_course(course), ())
    assert (course / deck).read_bytes() == ours

    def edited(text):
        return text.replace(b"## Rechnen Sie selbst", b"## Partnerarbeit") + b"\n## Termine\n"

    save(course / deck, edited(ours))
    save(release / deck, newer := ours.replace(b"## Zwei nutzlose Tests", b"## Zwei Extreme"))
    update.update(load_course(course), ())
    assert len({ours, newer, edited(ours), edited(newer)}) == 4
    assert (course / deck).read_bytes() == edited(newer)


def test_a_lecturers_course_builds_with_what_it_names_and_a_slip_is_named(tmp_path, browser):
    def build(*pages):
        toc = {"format": "jb-book", "root": "chapters/start", "chapters": [{"file": page} for page in pages]}
        (tmp_path / "_toc.yml").write_text(yaml.dump(toc))
        return run_python(
            "from coursekit.book.build import preview; preview(course, Path('_build'))", tmp_path
        )

    settings = yaml.safe_load((ROOT / "_config.yml").read_bytes()) | {"course": {"published": []}}
    (tmp_path / "_config.yml").write_text(yaml.dump(settings))
    decks, site = (
        shutil.copytree(ROOT / "chapters/folien", tmp_path / "chapters/folien"),
        tmp_path / "_build/html",
    )
    edited = nbformat.read(ROOT / f"chapters/{RECALL}.ipynb", 4)
    edited.cells = [cell for cell in edited.cells if "Suchmaschine" not in cell.source]
    nbformat.write(edited, tmp_path / f"chapters/{RECALL}.ipynb")
    for name in ("start", "ohne", "mein kapitel"):
        save(tmp_path / f"chapters/{name}.md", f"# Seite {name}\n\n{QUIZ}\n".encode())
    own = "## Bild\n![Ein Logo](logo.svg)\n## Lang\n" + "- Punkt\n" * 11 + "## Frage\n@quiz Recall\n"
    for name in ("logo.svg", "privat.svg"):
        shutil.copy(ROOT / "coursekit/book/static/site/favicon.svg", decks / name)
    for name in ("mein kapitel.md", "vertippt.md"):
        save(decks / name, own.encode())

    result = build(f"chapters/{RECALL}", "chapters/ohne", "chapters/mein kapitel")
    assert result.returncode == 0, result.stderr
    assert 'no quiz with the words "Eine Suchmaschine", so this slide is left out' in result.stderr
    assert "vertippt.md is not built" in result.stderr
    shipped = [path.name.split("-")[-1] for path in sorted(site.glob("folien/**/*.*"))]
    assert shipped == ["accuracy.html", "logo.svg", "mein kapitel.html"]
    assert "Suchmaschine" not in (site / f"folien/{RECALL}.html").read_text(encoding="utf-8")
    assert not read_html(site / "chapters/ohne.html").select(".to-slides")
    assert dead_links_of_site(site) == []
    visit = Visit(
        browser, f"{(site / 'folien/mein kapitel.html').as_uri()}#/2", viewport={"width": 1280, "height": 720}
    )
    with visit.page.context:
        last = visit.page.locator(".reveal.ready .present li").last.bounding_box()
        assert last["y"] + last["height"] < 680  # a long slide shrinks
        assert visit.faults == []

    save(decks / "mein kapitel.md", b"## Frage\n\n@quiz Precision")
    result = build("chapters/mein kapitel")
    assert result.returncode != 0
    assert "chapters/folien/mein kapitel.md, line 3: the chapter has no quiz" in result.stderr
    assert list(site.glob("folien/*")) == []
