"""Signs of copying, side by side. Looking at a pair changes nobody's points."""

from dataclasses import dataclass

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.groups import short_id
from coursekit.marking.guarded import Form, Outdated, require_unchanged
from coursekit.marking.notebook import ShownCell, as_graded
from coursekit.marking.views.common import desk, go, part_of, show, this_page
from coursekit.records.copying import Evidence, Pair
from coursekit.records.decisions import Seen, of_kind
from coursekit.records.standing import Standing

pages = Blueprint("copying", __name__)


@dataclass(frozen=True)
class Row:
    pair: Pair
    first: Standing
    second: Standing
    is_seen: bool
    note: str

    @property
    def id(self) -> str:
        return short_id([(standing.person.key, standing.file) for standing in (self.first, self.second)])

    @property
    def form(self) -> Form:
        return Form(f"pair {self.id}", fields={"why": self.note})


@dataclass(frozen=True)
class Side:
    cells: list[ShownCell]
    marked: set[str]


def rows_of(folder: Folder, pairs: list[Pair]) -> list[Row]:
    standings = folder.results.standings()
    seen = {frozenset(d.action.files): d.step.why for d in of_kind(Seen, folder.results.decisions())}
    rows = []
    for pair in pairs:
        if pair.first in standings and pair.second in standings:
            first, second = standings[pair.first], standings[pair.second]
            files = frozenset((first.file, second.file))
            rows.append(Row(pair, first, second, files in seen, seen.get(files, "")))
    return rows


@pages.get("/<folder:folder>/copying")
def pairs(folder: Folder) -> bytes:
    return show("pairs.html", folder=folder, part=part_of(rows_of(folder, folder.pairs())))


@pages.get("/<folder:folder>/copying/<name>")
def pair(folder: Folder, name: str) -> bytes:
    row, before, after = _find(folder, name) or abort(404)
    by_task: dict[str, list[Evidence]] = {}
    for evidence in row.pair.evidence:
        by_task.setdefault(evidence.task, []).append(evidence)
    sides = {
        task: (
            _side(folder, row.first, task, {line.strip() for e in found for line in e.first_lines}),
            _side(folder, row.second, task, {line.strip() for e in found for line in e.second_lines}),
        )
        for task, found in by_task.items()
    }
    return show(
        "pair.html", folder=folder, row=row, evidence=by_task, sides=sides, before=before, after=after
    )


@pages.post("/<folder:folder>/copying/<name>")
def looked_at(folder: Folder, name: str) -> Response:
    if not (found := _find(folder, name)):
        raise Outdated
    row, _, after = found
    require_unchanged(row.form)
    desk().decide(
        folder, [Seen((row.first.file, row.second.file))], this_page(), forms.comment(request.form["why"])
    )
    return go(after)


def _find(folder: Folder, name: str) -> tuple[Row, str, str] | None:
    rows = rows_of(folder, folder.pairs())
    for at in (at for at, row in enumerate(rows) if row.id == name):
        before = url_for("copying.pair", folder=folder, name=rows[at - 1].id) if at else ""
        later = (
            url_for("copying.pair", folder=folder, name=row.id) for row in rows[at + 1 :] if not row.is_seen
        )
        return rows[at], before, next(later, url_for("copying.pairs", folder=folder))
    return None


def _side(folder: Folder, standing: Standing, name: str, marked: set[str]) -> Side:
    """Return the answer to the task, and any other cell of the student's that holds one of the lines."""
    cells = [as_graded(cell) for cell in folder.results.cells(standing.version)] if standing.version else []
    finder, grade = folder.finder(), next((g for g in standing.tasks if g.task.name == name), None)
    answer = list(finder.answer(grade.task, grade.result, cells).cells) if grade else []
    missing = marked - {line.strip() for shown in answer for line in shown.cell.source.split("\n")}
    own = (cells[at] for at in finder.students_cells(cells))
    more = [shown for shown in own if not missing.isdisjoint(map(str.strip, shown.cell.source.split("\n")))]
    return Side([*answer, *more], marked - {""})
