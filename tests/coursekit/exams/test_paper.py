"""What the PDFs and the Word file show, for every kind of task."""

import re
from io import BytesIO
from xml.etree.ElementTree import fromstring

import docx
import pytest
from pypdf import PdfReader

from coursekit.exams.kinds import KINDS
from coursekit.exams.notation import figure, one_line
from coursekit.exams.paper.formulas import parse_formula
from coursekit.exams.paper.omml import omml
from coursekit.exams.paper.pages import MARKING_RULES, RULES, Paper, markers_copy, students_copy
from coursekit.exams.paper.pdf import as_pdf
from coursekit.exams.paper.word import as_docx
from coursekit.exams.private import private_variants
from tests.book.test_spelling import misspelt

TITLE = 'C# & <b>R</b>: #panic("x") $a_b$ *c* [d] \\ @e // f \x07'


@pytest.fixture(scope="module")
def paper():
    tasks = [(kind, private_variants(kind, 1, "paper")[0]) for kind in KINDS]
    return Paper(one_line(TITLE), "B", 120, tasks, "1A2B")


def squeezed(text):
    return "".join(text.split())


def pages_of(document):
    return [squeezed(page.extract_text()) for page in PdfReader(BytesIO(as_pdf(document))).pages]


def test_the_students_get_a_title_page_and_whole_tasks_but_no_solution(paper):
    cover, *pages = pages_of(students_copy(paper))
    table = "".join(f"{place}{task.points}" for place, (_, task) in enumerate(paper.tasks, start=1))
    for words in (
        TITLE[:-1],
        "Gruppe B",
        "Name",
        "Matrikelnummer",
        "120 Minuten",
        f"{table}Summe{paper.points}",
    ):
        assert squeezed(words) in cover
    for place, (_, task) in enumerate(paper.tasks, start=1):
        (page,) = [page for page in pages if re.search(f"Aufgabe{place}{task.points}Punkte", page)]
        for question in task.questions:
            assert all(squeezed(text) in page for text in (question.label, *question.options))
            assert not any(squeezed(text) in page for text in (*question.mistakes, *question.steps))


def test_the_marker_gets_each_step_and_each_mistakes_number(paper):
    text = "".join(pages_of(markers_copy(paper))[1:])
    tasks = re.split(r"Aufgabe\d+:", text)[1:]
    for (_, task), printed in zip(paper.tasks, tasks, strict=True):
        assert sum(map(int, re.findall(r"•(\d)P\.", printed))) == task.points
        for question in task.questions:
            assert question.options or f"dasErgebnis{figure(question.value)}" in printed
            for why, wrong in question.mistakes.items():
                answer = question.options[int(wrong)] if question.options else figure(wrong)
                assert re.search(
                    f"{re.escape(squeezed(answer))}{question.points_despite(why)}(.*Oder:)?{re.escape(squeezed(why))}",
                    printed,
                )


def test_a_mistake_earns_the_steps_that_it_leaves_right(paper):
    tasks = {kind.name: task for kind, task in paper.tasks}
    brier, baseline = tasks["brier_score"].questions
    undivided = "Teilen Sie die Summe noch durch 5."
    assert [q.points_despite(why) for q in (brier, baseline) for why in q.mistakes if why == undivided] == [
        2,
        1,
    ]
    assert [brier.points_despite(why) for why in brier.mistakes if "vertauscht" in why] == [0]


def test_the_word_file_has_real_formulas_tables_and_figures(paper):
    file = docx.Document(BytesIO(as_docx(students_copy(paper))))
    texts = "\n".join(task.text for _, task in paper.tasks)
    body = file.element.body
    assert len(body.xpath(".//m:oMath")) == texts.count("$") // 2
    assert len(file.inline_shapes) == texts.count("<img") == 1
    assert sum(table.style.name == "Table Grid" for table in file.tables) == texts.count("| :--") + 1
    assert not re.search(
        r"[$|\\]|<br", "".join(body.xpath(".//w:t/text() | .//m:t/text()")).replace(paper.course, "")
    )
    assert file.paragraphs[1].text == TITLE[:-2]
    assert sum(each.style.name == "Heading 1" for each in file.paragraphs) == len(KINDS)


@pytest.mark.parametrize(
    ("tex", "tree"),
    [
        (r"z = 1{,}96", "z=1,96"),
        (r"\dfrac{x + z^2/2}{n}", "f(num(x+sSup(e(z)sup(2))/2)den(n))"),
        (r"2 \sqrt{\bar d - 1}", "2rad(deg()e(bar(e(d))−1))"),
        (r"\left(1 + \left(c_\text{FP}\right)\right) \cdot 3", "d(e(1+d(e(sSub(e(c)sub(FP))))))⋅3"),
        (r"\displaystyle\sum_{i=0}^{u} \binom{d}{i}", "nary(sub(i=0)sup(u)e(d(e(f(num(d)den(i))))))"),
    ],
)
def test_a_formula_keeps_its_structure_in_word(tex, tree):
    def outline(element):
        name, inner = element.tag.rpartition("}")[2], "".join(map(outline, element))
        if name.endswith("Pr"):
            return ""
        return {"t": element.text, "r": inner, "oMath": inner}.get(name, f"{name}({inner})")

    assert outline(fromstring(omml(parse_formula(tex)))) == tree


def test_the_rules_are_spelt_right():
    assert misspelt(" ".join([*RULES, *MARKING_RULES])) == []
