"""Slips in `_config.yml` and `answers.toml` are refused by name, since each would change grades unseen."""

import json
import shutil
from importlib.resources import files

import pytest
import yaml

from coursekit.course.contents import read_contents
from coursekit.course.folder import load_course
from coursekit.course.settings import NAMES, TOP
from coursekit.errors import CourseError
from coursekit.sheets.required import first_credit, require_answers
from coursekit.sheets.sheet import load_sheet
from coursekit.validation import documents
from tests.coursekit.grading import ROOT, assert_refused, run, save, solved

SHIPPED = (ROOT / "_config.yml").read_text(encoding="utf-8")
CREDIT = "  credit: tutor"
INDENT = "`credit` belongs under `course:`, indented by two spaces"


@pytest.fixture
def root(tmp_path):
    for part in ("solutions/blatt1", "exercises/blatt1"):
        shutil.copytree(ROOT / part, tmp_path / part)
    for name in ("_config.yml", "nbgrader_config.py"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def rule_for_new_folder(root):
    course = load_course(root)
    sheet = load_sheet(course, "blatt1")
    credit = first_credit(course, sheet)
    require_answers(course, sheet, credit)
    return credit


def refusal(root):
    with pytest.raises(CourseError) as raised:
        rule_for_new_folder(root)
    return str(raised.value)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (CREDIT, "credit: tutor", INDENT),
        (CREDIT, " credit: tutor", INDENT),
        (CREDIT, "  #", "add the line `credit: tutor`"),
        (CREDIT, "  credit: #", "add the line `credit: tutor`"),
        (CREDIT, "  credits: tutor", "`credits` under `course:`; write `credit`"),
        (CREDIT, "  Credit: tutor", "write `credit`"),
        (CREDIT, "  credit:tutor", "(`credit:tutor"),
        (CREDIT, "  credit = tutor", "(`credit = tutor"),
        (CREDIT, "\tcredit: tutor", "indent with spaces"),
        (CREDIT, "    credit: tutor", "(`credit: tutor"),
        (CREDIT, "  credit: tutr", "must be tutor or all-or-nothing, not `tutr`"),
        (CREDIT, f"{CREDIT}\n  credit: all-or-nothing", "has `credit` twice, in lines"),
        (CREDIT, f"{CREDIT}\n  title: Kurs", "`title` belongs at the start of its line"),
        ("course:", "Course:", "`Course` at the top level; write `course`"),
        ("course:", "kurs:", "known here: title"),
        ("course:", "credit: tutor\ncourse:", INDENT),
        ("course:", "Credits: tutor\ncourse:", INDENT),
        ("execute:", "course:\n  url: x\nexecute:", "has `course` twice"),
        ("execute:", f"execute:\n{CREDIT}", INDENT),
        ("sphinx:", f"sphinx:\n{CREDIT}", INDENT),
        ("  config:", f"  config:\n  {CREDIT}", INDENT),
        ("  timeout:", "  timout:", "write `timeout`"),
        ("only_build_toc_files", "only_build_toc_file", "write `only_build_toc_files`"),
        ("cpu_seconds: 5", "cpu_seconds: .inf", "`cpu_seconds` must be a number"),
        ("cpu_seconds: 5", "cpu_seconds: 2027-13-01", "not valid YAML"),
    ],
)
def test_a_slip_in_the_settings_is_named_with_its_fix(root, old, new, words):
    edit(root / "_config.yml", old, new)
    assert words in refusal(root)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[count_outcomes]", "credit = 0.5\n[count_outcomes]", "`credit` must stand in a task's table"),
        ("[recall]", "[Recall]", "[Recall] is not the grade_id of a test cell; write `recall`"),
        ("[recall]", "[recall]\ncredit = 0.5", "`credit`; it belongs below `[[recall.wrong]]`"),
        ("[recall]", "[recall]\nhints = ''", "write `hint`"),
        ("[recall]", "[recall]\nfunction = 'f'", '`function = "recall"`; that key or table stands twice'),
        ("[recall]", "[count_outcomes]\n[recall]", "stands twice"),
        ("[[recall.wrong]]", "[[recall.Wrong]]", "write `wrong`"),
        ("[[recall.wrong]]", "[[recall.wrong]]\nprobes = ''", "move it up, right below `[recall]`"),
        ("[[recall.right]]", "[[recall.right]]\ncredit = 0.5", "a right answer earns all points"),
    ],
)
def test_a_slip_in_the_known_answers_is_named_with_its_fix(root, old, new, words):
    edit(root / "solutions/blatt1/answers.toml", old, new)
    assert words in refusal(root)


@pytest.mark.parametrize("credit", ["tutor", "all-or-nothing"])
@pytest.mark.parametrize("left", ["nothing", "no file", "a comment", "a half", "all but the last task"])
def test_known_answers_that_are_lost_stop_the_grading(root, credit, left):
    edit(root / "_config.yml", CREDIT, f"  credit: {credit}")
    assert rule_for_new_folder(root) == credit
    path = root / "solutions/blatt1/answers.toml"
    text = path.read_text(encoding="utf-8")
    texts = {"a comment": "# Antworten", "a half": text[: text.index("[to_labels]")]}
    texts["all but the last task"] = text[: text.index("[reported_precision]")]
    path.write_text(texts.get(left, ""), encoding="utf-8")
    if left == "no file":
        path.unlink()
    assert "solutions/blatt1/answers.toml" in refusal(root)


def test_credit_is_not_needed_where_it_could_change_nothing(root):
    (root / "_config.yml").unlink()  # a folder of stock nbgrader
    assert rule_for_new_folder(root) == "all-or-nothing"
    (root / "_config.yml").write_text("title: Kurs")
    (root / "solutions/blatt1/answers.toml").unlink()
    shutil.rmtree(root / "exercises")
    assert rule_for_new_folder(root) == "all-or-nothing"


def test_all_that_jupyter_book_documents_is_accepted(tmp_path):
    package = files("jupyter_book")
    (tmp_path / "_config.yml").write_bytes((package / "default_config.yml").read_bytes())
    assert load_course(tmp_path).title == yaml.safe_load((tmp_path / "_config.yml").read_bytes())["title"]
    for name, schema in json.loads((package / "config_schema.json").read_bytes())["properties"].items():
        assert name in NAMES[TOP]
        assert set(schema.get("properties", ())) <= set(NAMES.get(name, ()))


LISTS = "[" * 5000 + "]" * 5000
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        pytest.param("_config.yml", f"title: {LISTS}", "nested", id="lists"),
        pytest.param("_config.yml", "- " * 5000, "nested", id="dashes"),
        pytest.param("_config.yml", "title: &a [*a]", "nested", id="cycle"),
        pytest.param("_config.yml", LAUGHS, "more than 100,000 values", id="aliases"),
        pytest.param("_config.yml", SHIPPED + "#" * 10**6, "larger than 0.1 MB", id="huge"),
        pytest.param("_toc.yml", f"root: {LISTS}", "nested", id="contents"),
        pytest.param("solutions/blatt1/answers.toml", f"a = {LISTS}", "nested", id="arrays"),
        pytest.param("solutions/blatt1/answers.toml", "a" + ".a" * 500_000 + " = 1", "nested", id="key"),
        pytest.param("solutions/blatt1/answers.toml", "a = " + "{a = " * 5000, "nested", id="tables"),
        pytest.param("solutions/blatt1/answers.toml", "#" * 3 * 10**6, "larger than 2 MB", id="huge answers"),
    ],
)
def test_a_file_past_a_limit_is_refused(root, name, text, words):
    (root / name).write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=f"{name}.*{words}"):
        read_contents(root)
        rule_for_new_folder(root)


@pytest.mark.parametrize("parse", [documents.parse_json, documents.parse_yaml])
def test_nesting_is_taken_up_to_the_stated_limit(parse):
    assert str(parse("[" * 100 + "1" + "]" * 100)).count("[") == 100
    for depth in (101, 5000):
        with pytest.raises(documents.Unreadable, match="more than 100 levels"):
            parse("[" * depth + "1" + "]" * depth)


def test_grading_gives_no_points_without_the_rule_or_the_known_answers(root):
    edit(root / "_config.yml", CREDIT, "  #")
    save(root / "in/a/blatt1.ipynb", solved())
    assert_refused(run(root, "grade", "blatt1", "in", "--out=out"), "add the line `credit: tutor`")
    (root / "solutions/blatt1/answers.toml").write_text("")
    assert_refused(run(root, "grade", "blatt1", "in", "--out=out", "--credit=tutor"), "answers.toml")
    assert not (root / "out/grades.csv").exists()
