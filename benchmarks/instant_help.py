"""Whether the help in the notebook agrees with the grader, on made-up answers that neither was written for.

Every sheet is released for practice, so that the help gives its whole verdict.
"""

import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from made_up import Graded, Submissions, graded, side_by_side

from coursekit.commands.init import init
from coursekit.commands.release import release_one
from coursekit.course.folder import Course, load_course
from coursekit.sheets.help.file import help_path
from coursekit.sheets.sheet import load_sheet
from evalkit.selfcheck.diagnosis import diagnose
from evalkit.selfcheck.recorded import read_sheet
from evalkit.selfcheck.watch import watching

HERE = Path(__file__).parent


def made_up_sets() -> Iterator[tuple[str, str, Submissions]]:
    for file in sorted(HERE.glob("unseen_answers/*.toml")):
        yield "unseen", file.stem, side_by_side(tomllib.loads(file.read_text(encoding="utf-8")))
    for file in sorted(HERE.glob("marked_sheets/held_out/*.toml")):
        yield "held_out", file.stem, tomllib.loads(file.read_text(encoding="utf-8"))


def compared(course: Course, name: str, results: list[Graded]) -> Iterator[tuple[str, Graded]]:
    """For one student's sheet: how the help's word on each answer stands to the grader's."""
    sheet, recorded = load_sheet(course, name), read_sheet(help_path(course, name))
    assert recorded
    own = {f"{each.result.name}_answer": each.answer["code"] for each in results if each.answer}
    names: dict[str, Any] = {}
    for cell in (cell for cell in sheet.cells if cell.role == "given" or cell.grade_id in own):
        with suppress(Exception), watching(names, 20):
            exec(own.get(cell.grade_id, cell.source), names)
    for task, each in zip(recorded.tasks, results, strict=True):
        if each.result.state == "blank" or each.result.only_follows or names.get(task.answer) is None:
            continue
        found = diagnose(recorded, task, names, large=True)
        if bool(found.example or found.library) != (each.result.state != "right"):
            yield "other verdict", each
        elif each.result.state == "right":
            yield "both right", each
        elif {*found.mistakes} - each.names:
            yield f"other name: {found.mistakes} against {sorted(each.names)}", each
        elif {*found.mistakes} == each.names:
            yield "same names" if each.names else "both without a name", each
        else:
            yield "sent to an earlier task" if found.follows_from else "fewer names", each


def main() -> None:
    outcomes: list[tuple[str, Graded]] = []
    with tempfile.TemporaryDirectory() as folder:
        init(root := Path(folder).resolve())
        sets = [(sheet, [*graded(root, label, sheet, answers)]) for label, sheet, answers in made_up_sets()]
        course = replace(load_course(root), practice=tuple({sheet for sheet, _ in sets}))
        for sheet in course.practice:
            release_one(course, sheet)
        for sheet, results in sets:
            for _, own in groupby(results, lambda each: each.student):
                outcomes += compared(course, sheet, [*own])
    for outcome, count in Counter(outcome.partition(":")[0] for outcome, _ in outcomes).most_common():
        print(f"{count:4} {outcome}")
    sys.exit("\n".join(f"{outcome}: {each}" for outcome, each in outcomes if "other" in outcome) or 0)


if __name__ == "__main__":
    main()
