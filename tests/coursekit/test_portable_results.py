"""What grading writes suits macOS, Windows and older Linux distributions too."""

import re

from tests.coursekit.grading import ROOT, grade, make_course, solved

AFTER_SQLITE_3_34 = (
    r"\b(RETURNING|DROP COLUMN|MATERIALIZED|STRICT|(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM)\b|->>"
)


def test_students_who_differ_only_in_letter_case_share_no_file(tmp_path):
    wrong = solved(accuracy="def accuracy(y_true, y_pred):\n    return 2.0")
    results = grade(make_course(tmp_path, 5), {"Anna": solved(), "anna": wrong})
    assert {student: results.lost(student) for student in results.rows} == {
        "Anna": set(),
        "anna (2)": {"accuracy"},
    }
    paths = [str(path).casefold() for path in results.out.rglob("*")]
    assert len(set(paths)) == len(paths)


def test_no_statement_needs_more_than_the_sqlite_of_rhel_9():
    sources = [path for path in ROOT.glob("coursekit/**/*.py") if "sqlite3" in path.read_text()]
    texts = {path.name: path.read_text() for path in [*sources, *ROOT.glob("coursekit/**/*.sql")]}
    assert {"gradebook.py", "gradebook.sql"} <= texts.keys()
    assert [name for name, text in texts.items() if re.search(AFTER_SQLITE_3_34, text)] == []
