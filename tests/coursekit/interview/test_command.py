"""`course interview` as a lecturer runs it: who gets a page, where it may be written, and how it prints."""

import io
import json
import shutil

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from coursekit.commands.interview import Order, interview
from coursekit.course.folder import load_course
from coursekit.course.update.shipped import files_of
from coursekit.errors import CourseError
from coursekit.interview.students import everyone_in, named
from coursekit.records.folder import open_results
from tests.coursekit.grading import answer, graded, notebook_of, run, save
from tests.coursekit.lms.made_up_lms import grade_moodle, row
from tests.coursekit.own_sheet import own_course, solution
from tests.coursekit.releases import FORMAT_1, FORMAT_3, release_of

VISIBLE = "assert total([1, 2, 4]) == 7"
HIDDEN = "### BEGIN HIDDEN TESTS\nsecret = [31, 41, 59]\nassert total(secret) == 131\n### END HIDDEN TESTS"
CELLS = [solution("a", "def total(items):", "return sum(items)"), graded("total", f"{VISIBLE}\n{HIDDEN}")]
LOOP = "def total(items):\n    n = 0\n    for item in items:\n        n += item\n    return n"
MARKUP = "<img src=x onerror=alert(1)>"
WITH_MARKUP = f"def total(items):\n    text = '</code>{MARKUP}' + str(len(items))\n    return text[7:]"
FULL_PAGE = LOOP.replace("n = 0", "n = 0" + f"\n    n = n + 0 * len(items)  # {'lang ' * 12}" * 35)
WITH_PAGES = ["Bea Page (1)", "Cem Page (2)", "Eva <b>Fett (7)", "Max Müller (3)", "Max Müller (4)"]


def handed_in(source):
    return json.dumps(notebook_of([answer("a", source), graded("total", VISIBLE)])).encode()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = own_course(tmp_path_factory.mktemp("kurs"), CELLS).root
    names = [
        "Bea Page",
        "Cem Page",
        "Max Müller",
        "Max Müller",
        "Otto Ohne",
        "Kai Kaputt",
        "Eva <b>Fett",
        "Lea Leer",
    ]
    rows = [row(11 + i, name, f"{i + 1}", group="A" * (i < 2)) for i, name in enumerate(names)]
    files = {
        "A_1": handed_in(LOOP),
        "Max Müller_13": handed_in(FULL_PAGE),
        "Max Müller_14": handed_in(LOOP),
        "Kai Kaputt_16": b"{",
        "Eva bFett_17": handed_in(WITH_MARKUP),
        "Lea Leer_18": handed_in("def total(items):\n    raise NotImplementedError()"),
    }
    grade_moodle(root, "own", files, rows)
    return root


@pytest.fixture(scope="module")
def everyone(course):
    """The command's output, and whether the results folder is as before."""
    before = files_of(course, ["results"])
    done = run(course, "interview", "results/own", "--out", "testat.html")
    assert done.returncode == 0, done.stderr
    return done.stdout, files_of(course, ["results"]) == before


def pages_in(path):
    page = BeautifulSoup(path.read_bytes(), "html.parser")
    return {article.h1.text: article for article in page.select(".student")}


def test_each_person_with_code_gets_a_page_and_the_others_are_named(course, everyone):
    printed, is_unchanged = everyone
    pages = pages_in(course / "testat.html")
    assert sorted(pages) == WITH_PAGES
    assert all(len(page.select("li")) == 3 and not page.select(".answer") for page in pages.values())
    assert "nothing handed in: Otto Ohne (5)" in printed
    assert "no readable notebook was graded: Kai Kaputt (6)" in printed
    assert "no answer in the notebook: Lea Leer (8)" in printed
    assert is_unchanged


def test_partners_get_their_common_code_with_other_questions(course, everyone):
    bea, cem = (pages_in(course / "testat.html")[name] for name in WITH_PAGES[:2])
    assert "gemeinsam abgegeben mit Cem Page" in bea.text
    assert bea.select_one(".listing") == cem.select_one(".listing")
    assert bea.ol != cem.ol


def test_a_students_text_stays_text(course, everyone):
    page = BeautifulSoup((course / "testat.html").read_bytes(), "html.parser")
    assert not page.select("img, script, b")
    assert MARKUP in page.select_one(".answers").text


def test_it_prints_one_page_each_and_then_the_answers(course, everyone, browser):
    tab = browser.new_page()
    tab.goto((course / "testat.html").as_uri())
    printed = [
        page.extract_text() for page in PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    ]
    tab.close()
    assert [text.partition("\n")[0] for text in printed[:6]] == [
        *pages_in(course / "testat.html"),
        "Antworten: nicht austeilen",
    ]


def test_a_sample_is_drawn_beside_the_named_and_gives_the_same_pages(course, everyone):
    done = run(course, "interview", "results/own", "--out=two.html", "--sample=1", "--student=page, bea")
    two, whole = pages_in(course / "two.html"), pages_in(course / "testat.html")
    assert len(two) == 2 and "Bea Page (1)" in two
    assert all(name in done.stdout and page == whole[name] for name, page in two.items())


def test_a_sample_larger_than_the_course_takes_everyone(course):
    done = run(course, "interview", "results/own", "--out=all.html", "--sample=50")
    assert sorted(pages_in(course / "all.html")) == WITH_PAGES
    assert "no more students" in done.stdout


def test_a_number_or_a_group_names_its_people_and_a_doubtful_name_is_refused(course):
    results = open_results(load_course(course), course / "results/own")

    def found(*names):
        return [student.name for student in named(names, results, everyone_in(results))]

    assert found("4", "A_1", "Bea Page") == ["Max Müller (4)", "Bea Page (1)", "Cem Page (2)"]
    with pytest.raises(CourseError, match=r"fits 2 people.*3, 4"):
        found("max mueller")
    with pytest.raises(CourseError, match=r"nobody .*`Erika`"):
        found("Erika")


@pytest.mark.parametrize(
    ("out", "students", "message"),
    [
        ("chapters/neu.html", [], "can reach students"),
        ("results/own/feedback/neu.html", [], "belongs to a sheet's results"),
        ("neu.pdf", [], "ends in .html"),
        ("neu.html", ["Otto Ohne"], "nothing handed in: Otto Ohne"),
    ],
)
def test_nothing_is_written_after_a_refusal(course, out, students, message):
    with pytest.raises(CourseError, match=message):
        interview(load_course(course), Order(course / "results/own", course / out, students=students))
    assert not (course / out).exists()


def test_a_changed_test_does_not_matter_but_other_tasks_call_for_grading(course, tmp_path):
    root = shutil.copytree(course, tmp_path / "kurs")
    command = "interview", "results/own", "--out=neu.html", "--student=4"
    own_course(root, [CELLS[0], graded("total", "assert total([2, 3, 3]) == 8")])
    assert run(root, *command).returncode == 0
    own_course(root, [CELLS[0], graded("sum", VISIBLE)])
    assert "the tasks or points of own have changed" in run(root, *command).stderr


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_3])
def test_the_results_of_an_earlier_release_will_do(release, tmp_path_factory, tmp_path):
    released = release_of(release, tmp_path_factory.mktemp("release"))
    own_course(tmp_path, CELLS)
    save(tmp_path / "in/erika/own.ipynb", handed_in(LOOP))
    released(tmp_path, "grade", "own", "in", "--out=out", "--jobs=1")
    done = run(tmp_path, "interview", "out", "--out=testat.html")
    assert done.returncode == 0, done.stderr
    page = pages_in(tmp_path / "testat.html")["erika"]
    assert "n += item" in page.text and "Was gibt total(" in page.text
