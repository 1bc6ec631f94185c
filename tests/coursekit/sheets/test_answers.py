"""`answers.toml`: mistakes as edits, their credit, and what a lecturer may get wrong in it."""

import pytest

from coursekit.errors import CourseError
from coursekit.sheets.answers import double_mistakes, read_answers

MODEL = "return round(a / b)"
HEAD = '[t]\nfunction = "f"\n'


def wrong(name, lines):
    return f'[[t.wrong]]\nname = "{name}"\nsays = "Falsch."\n{lines}\n'


def read(tmp_path, text):
    (tmp_path / "answers.toml").write_text(HEAD + text)
    return read_answers(tmp_path / "answers.toml", {"t": MODEL})["t"]


def results(answers):
    return {answer.name: answer.code.partition("return ")[2] for answer in answers}


def test_edits_change_the_model_at_once_and_combine_where_they_can(tmp_path):
    text = wrong("swapped", 'edits = [{ "(a" = "(b", "b)" = "a)" }]') + wrong(
        "cut", 'edits = [{ round = "int" }]'
    )
    answers = read(tmp_path, text + wrong("bare", 'edits = [{ "round(a / b)" = "1" }]'))
    assert results(answers.wrong_answers) == {"swapped": "round(b / a)", "cut": "int(a / b)", "bare": "1"}
    assert results(double_mistakes(answers.wrong_answers)) == {"swapped + cut": "int(b / a)"}


def test_a_mistake_earns_half_unless_its_credit_is_set(tmp_path):
    answers = read(tmp_path, wrong("old", 'code = "f = abs"') + '[[t.wrong]]\nname = "percent"\ncredit = 0.5')
    assert [answers.mistake(name).credit for name in ("old", "percent", "rounded")] == [0.5, 0.5, 0.75]
    assert "Prozent" in answers.mistake("percent").says


def test_the_credit_of_a_retired_name_does_not_keep_the_file_from_opening(tmp_path):
    assert read(tmp_path, '[[t.wrong]]\nname = "layout"\ncredit = 0.5').wrong_answers == []


def test_a_credit_that_is_appended_overrules_the_shipped_one(tmp_path):
    answers = read(
        tmp_path, wrong("x", 'code = "f = abs"\ncredit = 0.5') + '[[t.wrong]]\nname = "x"\ncredit = 0'
    )
    assert (answers.mistake("x").credit, answers.mistake("x").says) == (0, "Falsch.")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (wrong("x", 'edits = [{ floor = "int" }]'), "`x` edits `floor`, which the model does not hold"),
        (wrong("x", "edits = [{}]"), "empty edit"),
        (wrong("x", ""), "needs `edits` or `code`"),
        (wrong("x", "credit = 75"), "`wrong[0].credit` must be a number < 1"),
        (wrong("x", 'credit = "0,5"'), "`wrong[0].credit` must be a number"),
        (wrong("x", "credits = 0.5"), "`wrong[0]` has the unknown key `credits`"),
        ('[[t.wrong]]\nname = "precent"\ncredit = 0.5', "`precent` needs `says`"),
        ('[[t.wrong]]\ncode = "f = abs"', "`name`"),
    ],
)
def test_a_slip_in_the_file_is_named(tmp_path, text, words):
    with pytest.raises(CourseError) as raised:
        read(tmp_path, text)
    assert words in str(raised.value)
