"""`course quiz`: the bank, and what Moodle makes of a typed answer."""

import base64
import html
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from nbformat import v4

from coursekit.exams.kinds import KINDS
from coursekit.exams.moodle.cloze import RIGHT, TOO_ROUND, UNKNOWN, cloze
from coursekit.exams.notation import figure
from coursekit.exams.private import private_variants
from coursekit.exams.tasks import Task, choice, count, share
from tests.book.support import ROOT, code, write_notebook


def gaps(text):
    """Return each gap's weight and its alternatives as (is right, answer, feedback), as Moodle cuts them."""
    found = []
    for weight, body in re.findall(r"\{(\d+):(?:NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}", text):
        parts = [re.fullmatch(r"(=|%0%)(.*?)(?<![\\&])#(.*)", part).groups() for part in body.split("~")]
        found.append((int(weight), [(mark == "=", shown(answer), shown(why)) for mark, answer, why in parts]))
    return found


def shown(text):
    return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")


def verdict(alternatives, typed):
    number = float(typed.removesuffix(" %").replace(",", ".").replace("−", "-"))
    for is_right, answer, feedback in alternatives:
        value, _, leeway = answer.partition(":")
        if answer == "*" or abs(number - float(value)) <= float(leeway) + 1e-12:
            return is_right, feedback


def categories(path):
    """Return the questions by their category's names below the top."""
    found = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", question.findtext("category/text"))[2:]
            questions = found[tuple(name.replace("//", "/") for name in names)] = []
        else:
            questions.append(question)
    return found


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_the_right_answer_earns_its_points_and_each_mistake_is_named(kind):
    for task in private_variants(kind, 10, "moodle"):
        for question, (weight, alternatives) in zip(task.questions, gaps(cloze(task)), strict=True):
            assert weight == question.points
            if question.options:
                assert [answer for _, answer, _ in alternatives] == list(question.options)
                assert [place for place, each in enumerate(alternatives) if each[0]] == [question.value]
                assert all(why == alternatives[place][2] for why, place in question.mistakes.items())
                continue
            assert verdict(alternatives, figure(question.value).replace(".", "")) == (True, RIGHT)
            for why, wrong in question.mistakes.items():
                is_right, feedback = verdict(alternatives, f"{wrong:.7f}")
                assert not is_right and (why in feedback or feedback == TOO_ROUND)


@pytest.mark.parametrize(
    ("question", "typed", "outcome"),
    [
        (share("", 2 / 3, "", {}), "0,666", (True, RIGHT)),
        (share("", 2 / 3, "", {}), "66,7 %", (True, RIGHT)),
        (share("", 2 / 3, "", {"Vertauscht.": 0.67}), "0,67", (False, TOO_ROUND)),
        (share("", 0.75, "", {}), "0,751", (False, UNKNOWN)),
        (share("", 0.005, "", {}), "0,5", (False, UNKNOWN)),
        (share("", 0.02, "", {"Nicht geteilt.": 2}), "2", (False, "Nicht geteilt.")),
        (count("", 1980, "", {}), "1.980", (True, RIGHT)),
        (count("", 2000, "", {}), "2", (False, UNKNOWN)),
        (count("", 30, "", {"Vertauscht.": 37.5}), "38", (False, "Vertauscht.")),
        (count("", 20, "", {}), "20,4", (False, UNKNOWN)),
    ],
)
def test_a_typed_number(question, typed, outcome):
    ((_, alternatives),) = gaps(cloze(Task("", [question])))
    assert verdict(alternatives, typed) == outcome


def test_signs_that_moodle_reads_as_syntax_stay_text():
    text = "a} ~ #b <c> &amp; \\"
    ((_, alternatives),) = gaps(cloze(Task("", [choice("", {"ja": "", text: text}, "ja")])))
    assert alternatives == [(True, "ja", RIGHT), (False, html.escape(text), html.escape(text))]


def test_the_bank_has_a_category_for_each_kind_and_each_chapter(course):
    for path in ROOT.glob("chapters/1[345]-*.ipynb"):
        shutil.copy(path, "chapters")
    assert "kinds of task: 2, private questions: 6, for practice: 8" in course(
        "quiz --out t.xml --chapters 13-14 --variants 3"
    )
    bank = {names[1:]: questions for names, questions in categories("t.xml").items() if questions}
    assert [(*names, len(questions))[::2] for names, questions in bank.items()] == [
        *[("Test (geheim)", 3)] * 2,
        *[("Übung (Antworten öffentlich)", 4)] * 2,
    ]
    curve = bank["Test (geheim)", "14 Eine Lernkurve lesen (5 Punkte)"][0]
    assert "@@PLUGINFILE@@/bild1.svg" in curve.findtext("questiontext/text")
    assert base64.b64decode(curve.findtext("questiontext/file")).startswith(b"<svg")
    assert "drei Nachkommastellen" in curve.findtext("questiontext/text")
    assert "Gegenstück zur Fehlerrate" in curve.findtext("generalfeedback/text")


def test_a_lecturers_own_quiz_and_title_arrive_whole(course):
    settings = Path("_config.yml")
    title = r'title: "/KI & <ML>/R ]]> \a"'
    settings.write_text(settings.read_text().replace("title: Modelle bewerten", title))
    glued = code("glue('n', 12)", "remove-cell")
    data, metadata = {"text/plain": "12"}, {"scrapbook": {"name": "n", "mime_prefix": ""}}
    glued.outputs = [v4.new_output("display_data", data, metadata=metadata)]
    quiz = """````{note}
```{quiz}
question: 'Gilt a<b für {glue:text}`n` [Bilder](02-vier-ausgaenge.ipynb)? $x^2$ ![Skizze](skizze.png)'
options: [{text: '0.70', why: Nein.}, {text: '`a & b`', why: Darum., correct: true}]
```
````"""
    write_notebook(Path("chapters/01-warum-bewerten.ipynb"), "# Ja/Nein", glued, quiz)
    assert "skizze.png" in course("quiz --out t.xml --chapters 1", status=1)
    Path("chapters/skizze.png").write_bytes(b"PNG")
    assert "nothing for a graded test" in course("quiz --out t.xml --chapters 1")

    *_, (names, (question,)) = categories("t.xml").items()
    assert names[0].strip().startswith("/ KI & ‹ML›/R ]]› – t (") and names[2] == "01 Ja/Nein"
    text = question.findtext("questiontext/text")
    assert "Gilt a&lt;b für 12 Bilder?" in text and r"\(x^2\)" in text
    assert base64.b64decode(question.findtext("questiontext/file")) == b"PNG"
    assert b"<![CDATA[<p>Gilt" in Path("t.xml").read_bytes()  # else Moodle drops spaces between tags
    answers = [(each.get("fraction"), each.findtext("text").strip()) for each in question.iter("answer")]
    assert answers == [("0", "<p>0.70</p>"), ("100", "<p><code>a &amp; b</code></p>")]


def test_a_rerun_gives_the_same_bank_and_another_goes_into_its_own_category(course):
    course("quiz --out test.xml --chapters 8")
    first = Path("test.xml").read_bytes()
    assert "do not import it again" in course("quiz --out test.xml --chapters 8")
    assert Path("test.xml").read_bytes() == first
    course("quiz --out resit/test.xml --chapters 8")
    assert not categories("test.xml").keys() & categories("resit/test.xml").keys()


def test_a_file_from_elsewhere_is_not_replaced(course):
    Path("export.xml").write_text("<quiz/>")
    assert "not from this command" in course("quiz --out export.xml --chapters 8", status=1)
    assert Path("export.xml").read_text() == "<quiz/>"
