"""Points are stated in nbgrader's metadata, and the text follows."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.cells import SheetCell, read_cells
from coursekit.sheets.points import restated, with_points
from tests.coursekit.grading import ROOT


def texts(*parts):
    """A string is a text cell, a number a test cell with so many points."""
    cells = [
        SheetCell("markdown", part, "", {})
        if isinstance(part, str)
        else SheetCell("code", "", "", {"grade": True, "points": part})
        for part in parts
    ]
    return [cell.source for cell in with_points(cells) if cell.kind == "markdown"]


@pytest.mark.parametrize(
    ("heading", "points", "expected"),
    [
        ("## A (2 Punkte)", 1, "## A (1 Punkt)"),
        ("## A (1 Punkt)", 2.5, "## A (2,5 Punkte)"),
        ("## A (? Punkte)\n\nText (2 Punkte)", 3, "## A (3 Punkte)\n\nText (2 Punkte)"),
        ("### A [1 point]", 1.5, "### A [1.5 points]"),
        ("## A (2P): Recall", 3, "## A (3P): Recall"),
        ("## A – 2 Punkte", 3, "## A – 3 Punkte"),
        ("## A (Recall, **2 Pkt.**)", 3, "## A (Recall, **3 Pkt.**)"),
    ],
)
def test_a_heading_follows_its_cell(heading, points, expected):
    assert texts(heading, points) == [expected]


def test_sums_follow_their_parts():
    sheet = ["# B\n\nZu Kapitel 8 · 20 Punkte · 60 Minuten", "## 1 (9 Punkte)", "### a (1 Punkt)", 2]
    assert texts(*sheet, "### b", 0.1, 0.2, "## 2 (1 Punkt)", 4) == [
        "# B\n\nZu Kapitel 8 · 6,3 Punkte · 60 Minuten",
        *("## 1 (2,3 Punkte)", "### a (2 Punkte)", "### b", "## 2 (4 Punkte)"),
    ]
    assert texts("# B\n**Gesamt: 5 Punkte**", "## 1", 2)[0] == "# B\n**Gesamt: 2 Punkte**"
    assert texts("# B (9 Punkte)", "# 1 (1 Punkt)", 1, "# 2 (2 Punkte)", 2)[0] == "# B (3 Punkte)"


@pytest.mark.parametrize(
    "parts",
    [
        ["# B\nZeichnen Sie 100 Punkte. Zum Bestehen brauchen Sie 10 Punkte.", 2],
        ["## Eine Gerade durch 2 Punkte", 3],
        ["## A (2 + 1 Punkte)", 4],
        ["## A (4 Punkte)", 2, "## Teil b", 2, "## B (1 Punkt)", 1],
        ["# B", "## Auf Papier (4 Punkte)", "## B (1 Punkt)", 1],
        ["# B", "## A\nleicht · 2 Punkte", 2, "## C", 3],
        ["```python\n# A (2 Punkte)\n```", 3],
    ],
)
def test_other_numbers_stay(parts):
    assert texts(*parts) == [part for part in parts if isinstance(part, str)]


def test_our_sheets_name_their_points_rightly():
    paths = [load_course(ROOT).solution(name) for name in load_course(ROOT).sheets]
    assert [line for path in paths for line in restated(read_cells(path)) if line.is_correction] == []
