"""The trainer as a student uses it."""

import base64
import gzip
import json
import re
import shutil

import nbformat
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from coursekit.book.trainer.page import ASSETS
from coursekit.exams.kinds import KINDS
from tests.book.support import PHONE, ROOT, Visit, read_html, run_python

PAGE = "chapters/klausurtraining.html"
RECALL = {"form": "share", "value": 0.75, "tolerance": 0.001, "mistakes": [[6 / 7, "Precision"], [1.5, "FP"]]}
THIRDS = RECALL | {"value": 2 / 3}
COUNT = {
    "form": "count",
    "value": 1200,
    "tolerance": 0.5,
    "mistakes": [[27.5, "Anteil"], [40, "A"], [40, "B"]],
}
TYPED = [
    *(
        (RECALL, typed, "right", "")
        for typed in ["0,75", "0.75", ",75", "0,750", "0.750", " = 0,75 ", "7,5e-1"]
    ),
    *(
        (RECALL, typed, "right", "")
        for typed in ["75 %", "75%", "75,0\u00a0%", "75.000 %", "75 Prozent", "≈ 75 %"]
    ),
    *(
        (RECALL, typed, "right", "")
        for typed in ["3/4", "6 / 8", "1,5/2", "¾", "3:4", "900/1.200", "3 von 4", "6/8 = 0,75", "0,750…"]
    ),
    *((THIRDS, typed, "right", "") for typed in ["0,667", "0,666", "66,7 %", "0,6666667", "2/3"]),
    *(
        (COUNT, typed, "right", "")
        for typed in ["1200", "1.200", "1 200", "1200,0", "1.200 €", "1200,-", "2400/2"]
    ),
    (RECALL, "8/6", "wrong", "Zähler und Nenner"),
    *((RECALL, typed, "wrong", "Precision") for typed in ["0,857", "85,7 %", "6/7", "0,86", "86 %"]),
    *(
        (RECALL, typed, "wrong", "keiner")
        for typed in ["0,751", "0,749", "-0,75", "−3/4", "0,8", "0", "1.000"]
    ),
    *(
        (RECALL, typed, "unclear", "nicht als Zahl")
        for typed in ["x", "3/0", "0/0", "%", "0,7,5", "1/2/3", "1½"]
    ),
    *((RECALL, typed, "unclear", "nicht als Zahl") for typed in ["0x1", "Infinity", "1e999", "7 5 %", "3/"]),
    *((THIRDS, typed, "unclear", "Nachkommastellen") for typed in ["0,67", "67 %"]),
    *((COUNT, typed, "unclear", "ganze Zahl") for typed in ["1200,4", "1,200", "120000 %"]),
    (THIRDS, "0,7", "wrong", "keiner"),
    (RECALL, "1,5", "wrong", "FP"),
    (RECALL, "75", "unclear", "% dahinter"),
    (RECALL, "0,75 %", "unclear", "Prozentzeichen"),
    (RECALL, "  ", "empty", ""),
    (COUNT, "28", "wrong", "Anteil"),
    (COUNT, "40", "wrong", "A Oder: B"),
    (COUNT, "1201", "wrong", "keiner"),
]


def tasks_in(site):
    return json.loads(
        gzip.decompress(base64.b64decode(read_html(site / PAGE).select_one("#trainer-tasks").text))
    )


@pytest.fixture(scope="module")
def tasks(site):
    return tasks_in(site)


@pytest.fixture(scope="module")
def judge(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(path=ASSETS / "answers.js")
        yield lambda *pairs: page.evaluate(
            "json => JSON.parse(json).map(pair => Trainer.judge(...pair))", json.dumps(pairs)
        )


def shown_questions(page, tasks):
    attempt = page.evaluate("history.state.practice.attempt")
    kind = next(kind for kind in tasks["kinds"] if kind["name"] == attempt["name"])
    return kind["variants"][attempt["variant"]]["questions"]


def choose(page, name):
    page.get_by_label("Art der Aufgabe").select_option(name)


def answer_wrongly(page):
    choose(page, "fold_sizes")
    page.get_by_label("größte Fold").fill("1")
    page.keyboard.press("Enter")


def standing(page):
    return page.get_by_role("listitem").filter(has_text="Folds und Trainingsläufe").locator("span")


def test_typed_answers_are_read_in_every_spelling(judge):
    results = judge(*((question, typed) for question, typed, *_ in TYPED))
    misjudged = [
        (typed, result)
        for (_, typed, verdict, words), result in zip(TYPED, results, strict=True)
        if result["verdict"] != verdict or words not in result["text"]
    ]
    assert misjudged == []


def test_each_rounded_answer_is_right_and_each_rounded_mistake_is_named(judge, tasks):
    cases = [
        (question, f"{value:.{3 if question['form'] == 'share' else 0}f}".replace(".", ","), words)
        for kind in tasks["kinds"]
        for task in kind["variants"]
        for question in task["questions"]
        for value, words in [(question["value"], "Richtig."), *question["mistakes"]]
    ]
    results = judge(*(case[:2] for case in cases))
    assert [case for case, result in zip(cases, results, strict=True) if case[2] not in result["text"]] == []


def test_a_right_result_with_two_decimals_is_never_called_wrong(judge, tasks):
    questions = [q for kind in tasks["kinds"] for task in kind["variants"] for q in task["questions"]]
    cases = [(q, f"{q['value']:.2f}".replace(".", ",")) for q in questions if q["form"] == "share"]
    assert {result["verdict"] for result in judge(*cases)} == {"right", "unclear"}


def test_each_task_links_to_the_section_that_it_names(site, tasks):
    for kind, sent in zip(KINDS, tasks["kinds"], strict=True):
        assert ("#" in sent["link"]["href"]) == bool(kind.section.slug), kind.name
    links = {tuple(task["link"].values()) for kind in tasks["kinds"] for task in kind["variants"]}
    for href, text in links:
        page, _, anchor = href.partition("#")
        assert text.startswith(f"Kapitel {int(page[:2])}: ")
        assert f'<section id="{anchor}' in (site / "chapters" / page).read_text(encoding="utf-8").replace(
            ' class="tex2jax_ignore mathjax_ignore"', ""
        )
    assert len({href for href, _ in links if href.startswith("13-")}) == 6  # each leak's own section


def test_a_round_by_keyboard_is_remembered(visit, tasks):
    page = visit(PAGE)
    choose(page, "fold_sizes")
    value, why = shown_questions(page, tasks)[0]["mistakes"][0]
    page.get_by_label("Art der Aufgabe").press("Tab")
    page.keyboard.type(f"{value:g}\n")
    expect(page.locator(":focus")).to_have_accessible_description(re.compile(re.escape(why)))
    page.reload()
    expect(standing(page)).to_have_text("noch üben")

    choose(page, "weak")
    expect(page.locator("#trainer-title")).to_have_text("Folds und Trainingsläufe")
    page.get_by_label("Art der Aufgabe").press("Tab")
    for question in shown_questions(page, tasks):
        page.keyboard.type(f"{question['value']:g}\n")  # Enter moves on to the next open field
    expect(page.get_by_role("status")).to_have_text("Alles richtig.")
    expect(standing(page)).to_have_text("sitzt")
    page.keyboard.press("Enter")
    expect(page.locator("#trainer-title")).to_be_focused()
    expect(page.locator(".trainer-note")).to_contain_text("nichts als falsch vermerkt")


def test_no_numbers_return_before_all_were_shown(visit, tasks):
    page = visit(PAGE)
    choose(page, "matrix_from_story")
    rounds = len(tasks["kinds"][0]["variants"])
    click = """() => {
        document.querySelector("#trainer-next").click();
        return document.querySelector(".trainer-text").textContent;
    }"""
    assert len({page.evaluate(click) for _ in range(rounds)}) == rounds


def test_the_mix_favours_what_went_badly(visit):
    page = visit(PAGE)
    choose(page, "learning_curve")
    draws = page.evaluate(
        """() => {
        Trainer.memory.note("fold_sizes", { last: "wrong" });
        Trainer.memory.note("brier_score", { last: "right" });
        const picker = document.querySelector("#trainer-kind");
        const choose = (value) => {
            picker.value = value;
            picker.dispatchEvent(new Event("change"));
            return document.querySelector("#trainer-title").textContent;
        };
        const lots = 6 + 1 + 3 * (picker.length - 5); // less two modes, those two kinds and the one shown
        return Array.from({ length: lots }, (_, lot) => {
            Math.random = () => (lot + 0.5) / lots;
            choose("learning_curve");
            return choose("mixed");
        });
    }"""
    )
    titles = ["Folds und Trainingsläufe", "Das Datenleck finden", "Der Brier-Score", "Eine Lernkurve lesen"]
    assert [draws.count(title) for title in titles] == [6, 3, 1, 0]


def test_the_solution_counts_as_not_yet_and_back_returns_to_the_task(visit):
    page = visit(PAGE)
    choose(page, "fold_sizes")
    text = page.locator(".trainer-text").inner_text()
    page.get_by_label("größte Fold").fill("17")
    page.get_by_text("Lösungsweg", exact=True).click()
    page.locator(".trainer-solution a").click()
    page.wait_for_url("**/08-kreuzvalidierung.html#*")
    page.go_back()
    expect(page.locator(".trainer-text")).to_have_text(text)
    expect(page.get_by_label("größte Fold")).to_have_value("17")
    expect(standing(page)).to_have_text("noch üben")


def test_two_courses_on_one_host_keep_their_own_memory(browser, site):
    def serve(route):
        route.fulfill(path=site / route.request.url.partition("?")[0].split("/", 4)[4])

    with browser.new_context() as context:
        context.route("**/*", serve)
        page = context.new_page()
        page.goto(f"http://localhost/winter/{PAGE}")
        answer_wrongly(page)
        page.goto(f"http://localhost/sommer/{PAGE}")
        expect(standing(page)).to_have_text("offen")
        page.once("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Stand löschen").click()
        page.goto(f"http://localhost/winter/{PAGE}")
        page.once("dialog", lambda question: question.dismiss())
        page.get_by_role("button", name="Stand löschen").click()
        expect(standing(page)).to_have_text("noch üben")
        page.once("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Stand löschen").click()
        expect(standing(page)).to_have_text("offen")
        assert [key for key in page.evaluate("Object.keys(localStorage)") if "trainer" in key] == []


@pytest.mark.parametrize(
    ("storage", "is_kept"),
    [
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('blocked') } })",
            False,
        ),
        ("Storage.prototype.setItem = () => { throw new DOMException('full') }", False),
        ("localStorage.setItem('exam-trainer:' + new URL('..', location).pathname, '[1, {')", True),
    ],
    ids=["blocked", "full", "garbled"],
)
def test_it_works_whatever_the_storage_does(browser, site, storage, is_kept):
    with browser.new_context() as context:
        context.add_init_script(storage)
        page = context.new_page()
        page.goto(f"{site.as_uri()}/{PAGE}")
        answer_wrongly(page)
        expect(standing(page)).to_have_text("noch üben")
        expect(page.get_by_text("erlaubt dieser Seite nicht")).to_be_visible(visible=not is_kept)


def test_every_kind_is_typeset_accessible_and_fits_a_phone(visit):
    page = visit(PAGE, viewport=PHONE, color_scheme="dark")
    overflow = ".trainer-card, .trainer-card :is(p, .pst-scrollable-table-container)"
    for kind in KINDS:
        choose(page, kind.name)
        page.locator("#trainer summary").press("Enter")
        expect(page.locator(".trainer-solution a")).to_be_visible()
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, kind.name
        assert page.eval_on_selector_all(overflow, "all => all.every(e => e.scrollWidth <= e.clientWidth)"), (
            kind.name
        )
    choose(page, "mcnemar_test")
    page.get_by_label("strittigen").fill("x")
    page.get_by_label("gleich gut").check()
    page.get_by_role("button", name="Prüfen").click()
    page.get_by_role("button", name="Probeklausur ansehen").click()
    page.get_by_text("Lösungen", exact=True).click()
    options = {"resultTypes": ["violations"], "preload": False}
    violations = Axe().run(page, context=".trainer", options=options).response["violations"]
    assert [(violation["id"], violation["nodes"][0]["html"][:200]) for violation in violations] == []


def test_the_mock_exam_prints_on_a4_with_the_solutions_apart(visit, tmp_path):
    page = visit(PAGE, color_scheme="dark")
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.get_by_label("Nummer").select_option("7")
    page.get_by_role("button", name="Probeklausur drucken").click()
    page.wait_for_function("window.printed")
    page.pdf(path=tmp_path / "exam.pdf", prefer_css_page_size=True)
    sheets = PdfReader(tmp_path / "exam.pdf").pages
    assert {(round(sheet.mediabox.width), round(sheet.mediabox.height)) for sheet in sheets} == {(595, 842)}
    texts = [re.sub(r"Seite \d+", "", " ".join(sheet.extract_text().split())).strip() for sheet in sheets]
    first = next(
        index for index, text in enumerate(texts) if text.startswith("Lösungen zur Probeklausur Nr. 7")
    )
    questions, solutions = " ".join(texts[:first]), " ".join(texts[first:])
    headings = re.compile(r"Aufgabe \d+ \((\d+) Punkte\)")
    assert questions.startswith("Probeklausur Nr. 7 Sie haben 60 Minuten")
    assert sum(map(int, headings.findall(questions))) == 60
    assert headings.findall(solutions) == headings.findall(questions)
    assert solutions.count("Nachlesen") == len(headings.findall(solutions))
    assert not re.search("Nachlesen|Klausurtraining|Ihr Stand", questions)
    page.emulate_media(media="print")
    expect(page.locator(".exam-task p").first).to_have_css("color", "rgb(0, 0, 0)")


def test_the_zip_has_a_task_of_each_kind_and_the_first_mock_exam(unpacked, tasks):
    text = nbformat.read(unpacked / "chapters/klausurtraining.ipynb", 4).cells[0].source
    practice, exam = text.split("## Probeklausur")
    assert re.findall("### (.*)", practice) == [kind.title for kind in KINDS]
    assert practice.count("<details>") == practice.count("Nachlesen: [") == len(KINDS)
    points = {kind["name"]: kind["variants"][0]["points"] for kind in tasks["kinds"]}
    assert re.findall(r"### .*\((\d+)", exam) == [str(points[name]) for name in tasks["exams"][0]]


def test_it_outlives_removed_chapters_and_renamed_sections(browser, tmp_path):
    (tmp_path / "chapters").mkdir()
    shutil.copy(ROOT / "chapters/klausurtraining.md", tmp_path / "chapters")
    (tmp_path / "chapters/08-eigenes.md").write_text("# Folds `<b>` [neu]\n\n## Anders\n")
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes()) | {"course": {}}
    (tmp_path / "_config.yml").write_text(yaml.dump(config))
    toc = {
        "format": "jb-book",
        "root": "chapters/klausurtraining",
        "chapters": [{"file": "chapters/08-eigenes"}],
    }
    (tmp_path / "_toc.yml").write_text(yaml.dump(toc))
    build = run_python("from coursekit.book.build import preview; preview(course, Path('_build'))", tmp_path)
    assert build.returncode == 0, build.stderr

    visit = Visit(browser, (tmp_path / "_build/html" / PAGE).as_uri())
    with visit.page.context:
        link = visit.page.locator(".trainer-reading a")
        choose(visit.page, "fold_sizes")
        expect(link).to_have_text("Folds <b> [neu]")
        expect(link).to_have_attribute("href", "08-eigenes.html")
        choose(visit.page, "wilson_interval")
        expect(visit.page.locator(".trainer-text mjx-msqrt")).to_be_visible()
        expect(link).to_have_count(0)
        visit.page.get_by_role("button", name="Probeklausur ansehen").click()
        expect(visit.page.get_by_role("heading", name="Aufgabe 1 (")).to_be_visible()
        assert visit.faults == []
