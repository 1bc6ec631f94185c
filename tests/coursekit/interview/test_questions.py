"""The questions on one student's code, and their answers, on a small sheet with two probes."""

import ast
import html
import re

import pytest

from coursekit.grader.grader import open_grader
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.trial import as_handed_in
from coursekit.interview.cases import material_of
from coursekit.interview.excerpts import PAGE_ROWS, excerpts_of, rows_of
from coursekit.interview.inputs import inputs_by_function
from coursekit.interview.talk import talk_about
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import answer, code, graded, save
from tests.coursekit.own_sheet import own_course, solution

HEAD = "def count_high(scores, limit):\n"
LOOP = "    n = 0\n    for s in scores:\n        if s >= limit:\n            n += 1\n"
RIGHT = HEAD + LOOP + "    return n"
MODEL = "return sum(1 for score in scores if score >= limit)"
TESTS = """assert count_high([3, 8, 5, 1], 5) == 2
### BEGIN HIDDEN TESTS
cases = [7, 2, 9, 4], [6, 6, 1, 2]
for scores in cases:
    assert count_high(scores, 4) in (2, 3)
### END HIDDEN TESTS"""
CELLS = [
    code("import numpy as np"),
    solution("a", HEAD.strip(), MODEL),
    graded("count_high", TESTS),
]
ANSWERS = """[count_high]
function = "count_high"
probes = "probes = [([3, 8, 5, 1], 5), ([7, 2, 9, 4], 4)]"
[[count_high.wrong]]
name = "strict"
says = "Gleichstand zählt nicht."
edits = [{ ">=" = ">" }]
"""


class Asked:
    def __init__(self, question):
        self.text, self.answer, self.help = (
            html.unescape(re.sub("<[^>]+>", "", part))
            for part in (question.text, question.answer, question.help)
        )
        self.quoted = [html.unescape(each) for each in re.findall("<code>(.*?)</code>", question.text)]
        self.line = int(found[1]) if (found := re.search(r"Zeile (\d+)", self.text)) else 0


class Tutor:
    def __init__(self, grader):
        self.grader = grader
        [(_, inputs)] = grader.run(inputs_by_function, [grader.prepared])
        self.material = material_of(grader.prepared, inputs)

    def sections(self, program, seed="0", files=None):
        prepared = self.grader.prepared
        notebook = Notebook(prepared.sheet, as_handed_in(prepared.sheet.cells, {"a": program}))
        return talk_about(notebook, files or {}, prepared, self.material, self.grader.sandboxes[0], seed)

    def asks(self, program, seed="0", files=None):
        questions = [Asked(q) for section in self.sections(program, seed, files) for q in section.questions]
        assert len({question.text for question in questions}) == len(questions) == 3
        return questions


def tutor_of(course):
    with open_grader(course, load_sheet(course, "own"), 1, confined=True) as grader:
        yield Tutor(grader)


@pytest.fixture(scope="module")
def tutor(tmp_path_factory):
    yield from tutor_of(own_course(tmp_path_factory.mktemp("own"), CELLS, ANSWERS))


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """Of a sheet whose calls are all hidden, and whose other task never ends if it is used up."""
    endless = solution("b", "def naturals():", "n = 0\nwhile True:\n    yield n\n    n += 1")
    cells = [*CELLS[:2], graded("count_high", TESTS.partition("\n")[2])]
    cells += [endless, graded("naturals", "assert next(naturals()) == 0")]
    yield from tutor_of(own_course(tmp_path_factory.mktemp("stock"), cells))


@pytest.fixture
def values(tmp_path):
    cells = [code("data = [4.25, 1.5, 3.125] * 40"), solution("a", "mean = None", "mean = sum(data) / 120")]
    yield from tutor_of(own_course(tmp_path, [*cells, graded("mean", "assert 2 < mean < 3")]))


def result_of(program, expression, assumed=""):
    names = {}
    exec(f"{assumed}\n{program}", names)
    return eval(expression, names)


def true_answer(program, question):
    """Work out the answer from the question's text alone, without the tracer."""
    lines = program.split("\n")
    if "Ersetzen" in question.text:
        old, new, call = question.quoted
        assert lines[question.line - 1].count(old) == 1
        lines[question.line - 1] = lines[question.line - 1].replace(old, new)
        return result_of("\n".join(lines), call)
    if "zurück?" in question.text:
        return result_of(program, *question.quoted)
    call, name = question.quoted
    indent = re.match(" *", lines[question.line - 1])[0]
    lines.insert(question.line - ("erreicht" in question.text), f"{indent}seen.append(repr({name}))")
    seen = result_of("\n".join(lines), f"{call}, seen", "seen = []")[1]
    times = [f"zum {word} Mal" in question.text for word in ("ersten", "zweiten", "dritten", "vierten")]
    assert any(times) or len(seen) == 1
    return eval(seen[times.index(True) if any(times) else 0])


@pytest.mark.parametrize(
    "program",
    [
        RIGHT,
        RIGHT.replace("n += 1", "n += s"),
        HEAD
        + "    for s in scores:\n        if s < limit:\n            scores.remove(s)\n    return len(scores)",
        "total = 1\n"
        + HEAD
        + "    global total\n    for s in scores:\n        total += s > limit\n    return total",
        RIGHT.replace("limit):", "limit, kept=[]):").replace("n += 1", "kept.append(s)") + " + len(kept)",
    ],
    ids=["right", "wrong", "changes its input", "changes a global", "keeps a default"],
)
def test_the_answers_are_what_the_code_does(tutor, program):
    for seed in "abcd":
        for question in tutor.asks(program, seed):
            assert ast.literal_eval(question.answer) == true_answer(program, question), question.text


def test_equal_code_gets_other_questions_and_one_student_the_same(tutor):
    pages = [tuple(question.text for question in tutor.asks(RIGHT, seed)) for seed in "aabcdef"]
    assert pages[0] == pages[1]
    assert len(set(pages)) == 6


@pytest.mark.parametrize("sheet", ["tutor", "stock"])
def test_no_input_holds_a_hidden_tests_data(request, sheet):
    inputs = request.getfixturevalue(sheet).material.inputs["count_high"]
    assert len(inputs) > 20
    assert not [scores for scores, _ in inputs if scores in ([7, 2, 9, 4], [6, 6, 1, 2])]
    assert max(len(scores) for scores, _ in inputs) <= 5


def test_a_stock_sheet_gets_all_three_kinds(stock):
    for question in stock.asks(RIGHT):
        assert ast.literal_eval(question.answer) == true_answer(RIGHT, question)


@pytest.mark.parametrize(("own", "secret"), [(">", ">="), (">=", ">")])
def test_no_change_leads_to_the_model_solution_or_a_known_mistake(tutor, own, secret):
    program = f"{HEAD}    {MODEL.replace('>=', own)}"
    changes = [q.quoted[1] for seed in "abcdef" for q in tutor.asks(program, seed) if "Ersetzen" in q.text]
    assert any("limit" in change for change in changes)
    assert f"score {secret} limit" not in changes


@pytest.mark.parametrize(
    ("program", "asked", "start"),
    [
        (HEAD + LOOP + "    return n + scores[len(scores)]", "bricht bei uns", "In Zeile 6: IndexError"),
        (HEAD + "    for s in scores\n        pass\n    return 1", "nicht lesen", "In Zeile 2: SyntaxError"),
        (
            HEAD + "    i = 0\n    while i < 3:\n        limit += 1",
            "keinem Ergebnis",
            "Immer wieder: Zeile 4",
        ),
        (HEAD + "    return count_high(scores[1:], limit) + 1", "keinem Ergebnis", "Immer wieder: Zeile 2"),
        ("def count_high(scores):\n    return len(scores)", "bricht bei uns", "Schon beim Aufruf: TypeError"),
        (RIGHT.replace("count_high", "count_hihg"), "Was gibt count_hihg(", ""),
    ],
    ids=["crash", "syntax", "loop", "recursion", "parameters", "misspelt"],
)
def test_faulty_code_is_asked_about_as_it_is(tutor, program, asked, start):
    first = tutor.asks(program)[0]
    assert asked in first.text
    assert first.answer.startswith(start)


def test_what_is_printed_is_not_called_a_result(tutor):
    first = tutor.asks(HEAD + LOOP + "    print('Anzahl', n)")[0]
    assert first.answer == "None"
    assert f"Anzahl {result_of(RIGHT, first.quoted[0])}" in first.help


@pytest.mark.parametrize(
    "line",
    [
        "order = np.random.permutation(scores)",
        "order = np.random.default_rng(7).permutation(scores)",
        "order = random.Random(7).sample(scores, len(scores))",
    ],
)
def test_nothing_is_asked_that_hangs_on_chance(tutor, line):
    program = f"import random\n{HEAD}    {line}\n    return list(order)"
    for seed in "ab":
        questions = tutor.asks(program, seed)
        assert not [q.text for q in questions if "zurück?" in q.text or "Welchen Wert" in q.text]
        assert "len(order)" in questions[0].text
        assert questions[0].answer == str(result_of(HEAD + "    return len(scores)", questions[0].quoted[0]))


@pytest.mark.parametrize(
    "line",
    [
        "import os; os._exit(0)",
        "limit = int(input())",
        "from sklearn.preprocessing import binarize; limit = binarize([scores]).sum()",
        "limit = len(open('values.txt').read())",
        "import time; limit = int(time.time()) % 5",
    ],
)
def test_no_result_is_claimed_that_the_student_could_not_know(tutor, line):
    questions = tutor.asks(f"{HEAD}    {line}\n{LOOP}    return n")
    assert not [q.text for q in questions if re.search("zurück|bricht|Welchen Wert", q.text)]


def test_nothing_is_asked_that_hangs_on_a_rounding_error(tutor):
    program = f"{HEAD}    share = 0.1\n    share += 0.2\n    return len(scores) + 2 * (share > 0.3)"
    assert not [q.text for q in tutor.asks(program) if "zurück?" in q.text]
    assert "zurück?" in tutor.asks(program.replace("0.3", "0.25"))[0].text


def test_long_code_is_cut_and_asked_about_only_where_it_is_printed(tutor):
    program = HEAD + "    limit = limit + 0\n" * 300 + LOOP + "    return n"
    [section] = tutor.sections(program)
    assert not section.is_whole and rows_of(section.lines) == PAGE_ROWS
    questions = tutor.asks(program)
    assert all(question.line in dict(section.lines) for question in questions)
    *assumed, expression = questions[0].quoted
    assert ast.literal_eval(questions[0].answer) == result_of("\n".join(assumed), expression)


def test_long_comments_give_way_to_the_code(tutor):
    [section] = tutor.sections(HEAD + "    # Notiz\n" * 80 + LOOP + "    return n")
    assert section.is_whole
    assert [number for number, _ in section.lines] == [1, 82, 83, 84, 85, 86]


def test_only_the_last_version_is_printed_with_its_helper(tutor):
    helper = "def is_high(s, limit):\n    return s >= limit"
    last = RIGHT.replace("s >= limit", "is_high(s, limit)")
    [section] = tutor.sections(f"{HEAD}    return 0\nNAME = 'Erika'\n{helper}\n{last}\nprint(NAME)")
    assert "\n".join(text for _, text in section.lines) == f"{helper}\n{last}"


@pytest.mark.parametrize("body", ["pass", "# YOUR CODE HERE\n    raise NotImplementedError()"])
def test_a_blank_answer_has_no_page(tutor, body):
    assert tutor.sections(f"{HEAD}    {body}") == []


def test_a_value_is_worked_out_on_small_data_in_place_of_the_sheets(values):
    program = "total = 0\nfor x in data:\n    total += x\nmean = total / len(data)"
    first = values.asks(program)[0]
    assumed, name = first.quoted
    assert len(result_of(assumed, "data")) <= 5
    assert float(first.answer.split()[0]) == pytest.approx(result_of(program, name, assumed))
    assert values.asks("mean = data.mean()")[0].answer.startswith("In Zeile 1: AttributeError")
    assert all("Offene Frage" in question.answer for question in values.asks("mean = 2.96"))


def test_a_hidden_test_in_the_notebook_is_not_printed(tutor):
    sheet = tutor.grader.prepared.sheet
    program = HEAD + "    return len(cases)"
    cells = as_handed_in(sheet.cells, {"a": program, "count_high": TESTS})
    assert [excerpt.code for excerpt in excerpts_of(Notebook(sheet, cells), {})] == [program]


def test_what_a_test_does_to_the_students_names_is_no_part_of_the_code(tmp_path):
    double = "def double(x):\n    return x + x"
    model = f"{double}\ndef quadruple(x):\n    return double(double(x))"
    test = "assert quadruple(3) == 12\ndel double\ntry:\n    quadruple()\nexcept TypeError:\n    pass"
    for tutor in tutor_of(own_course(tmp_path, [answer("a", model), graded("quadruple", test)])):
        assert () not in tutor.material.inputs["quadruple"]
        [section] = tutor.sections(model)
        assert "\n".join(text for _, text in section.lines) == model


def test_a_function_in_a_file_that_students_edit_is_asked_about(tmp_path):
    save(tmp_path / "solutions/own/counting.py", CELLS[1]["source"].encode())
    cells = [graded("count_high", f"from counting import count_high\n{TESTS}")]
    for tutor in tutor_of(own_course(tmp_path, cells)):
        for question in tutor.asks("", files={"counting.py": RIGHT.encode()}):
            assert ast.literal_eval(question.answer) == true_answer(RIGHT, question)
