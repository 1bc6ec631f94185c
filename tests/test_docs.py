"""The docs' links resolve, their examples work, and they name all that a lecturer can type."""

import argparse
import json
import re
import shlex

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from coursekit.commands.arguments import command_line
from coursekit.commands.check import check_sheet
from coursekit.commands.cli import COMMANDS
from coursekit.commands.new import new
from coursekit.commands.release import release
from coursekit.course.folder import load_course
from coursekit.course.settings import Settings
from coursekit.sheets.answers import Answers, Entry
from coursekit.sheets.mistakes import COMMON, FINDINGS
from tests.coursekit.grading import ROOT, answer, code, grade, graded, markdown
from tools.cohort import filled_in

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]
MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)


def rendered(page):
    return BeautifulSoup(MARKDOWN.render(page.read_text(encoding="utf-8")), "html.parser")


def links(page):
    """Return each relative link and picture of a page, as its file and anchor."""
    found = []
    for element in rendered(page).select("a[href], img[src]"):
        address = element.get("href") or element["src"]
        if "://" not in address:
            path, _, anchor = address.partition("#")
            found.append(((page.parent / path).resolve() if path else page, anchor))
    return found


def examples(page, language):
    return [block.text for block in rendered(page).select(f"code.language-{language}")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or rendered(target).find(id=anchor), f"{target.name} has no #{anchor}"


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(MANUAL[1:]) <= {target for target, _ in links(ROOT / "README.md")}
    assert set((ROOT / "docs/images").iterdir()) <= {target for page in PAGES for target, _ in links(page)}


def test_every_command_flag_and_setting_is_documented():
    [commands] = [
        action for action in command_line()._actions if isinstance(action, argparse._SubParsersAction)
    ]
    names = {f"course {name}" for name in commands.choices}
    for parser in [command_line(), *commands.choices.values()]:
        names |= set(parser._option_string_actions) - {"-h", "--help"}
    names |= {f"course.{name}" for name in Settings.__struct_fields__}
    names |= {*Answers.__struct_fields__, *Entry.__struct_fields__, *COMMON, *FINDINGS}

    as_code = "\n".join(element.text for page in MANUAL for element in rendered(page).select("code"))
    assert [name for name in sorted(names) if not re.search(rf"{re.escape(name)}(?![\w-])", as_code)] == []


def test_every_example_of_the_command_is_understood():
    lines = [line for page in MANUAL for block in examples(page, "sh") for line in re.split("\n|&&", block)]
    calls = [shlex.split(line, comments=True) for line in lines if line.strip().startswith("course ")]
    assert calls
    for call in calls:
        assert command_line().parse_args(call[1:]).command in COMMANDS


def test_the_examples_of_tasks_make_a_sheet_that_is_checked_and_graded(tmp_path):
    page = ROOT / "docs/writing-sheets.md"
    given, solution, test = examples(page, "python")[:3]
    [written] = examples(page, "markdown")
    (tmp_path / "nbgrader_config.py").write_bytes((ROOT / "nbgrader_config.py").read_bytes())
    (tmp_path / "_config.yml").write_text("course: {credit: tutor}")
    course = load_course(tmp_path)
    new(course, "blatt8")
    source = course.solution("blatt8")
    notebook = json.loads(source.read_bytes())
    added = [
        code(given, grade_id="scores", locked=True),
        answer("alarms_answer", solution),
        graded("alarms", test, 2),
        markdown(written, grade_id="why", grade=True, solution=True, points=1),
    ]
    for cell in added:
        cell["id"] = cell["metadata"]["nbgrader"]["grade_id"]
    added[2]["metadata"]["tags"] = ["raises-exception"]
    notebook["cells"][-2:-2] = added
    source.write_text(json.dumps(notebook))
    source.with_name("answers.toml").write_text("\n".join(examples(page, "toml")), encoding="utf-8")

    release(course, [])
    found = check_sheet(course, "blatt8", 1, confined=True)
    assert (found.problems, found.wrong) == ([], 2)

    cohort = {
        "right": filled_in(course, "blatt8", {"alarms_answer": "alarm_share = 5 / 8", "why": "Mehr Alarme."}),
        "strict": filled_in(course, "blatt8", {"alarms_answer": "alarm_share = (scores > 0.5).mean()"}),
    }
    results = grade(tmp_path, cohort, sheet="blatt8")
    assert (results.rows["right"]["status"], results.scores("right")["alarms"]) == ("review", 2)
    assert results.rows["strict"]["status"] == "ok"
    assert results.scores("strict") == {"miss_rate": 0, "alarms": 1.5, "why": 0}
    assert "genau auf der Schwelle" in results.feedback("strict")
