"""Grades real students' programs on sheets that have no known wrong answers.

Give the unpacked `data` folder of the Refactory set (github.com/githubhuyang/refactory) as the argument, and
perhaps a new folder to keep the results in. The marks in `refactory_marks/` are model-labelled, from the
task and the code alone.
"""

import csv
import json
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import indent

from cohort import measure
from nbformat.v4 import new_code_cell, new_notebook

from coursekit.commands.init import init
from coursekit.course.folder import load_course
from coursekit.grader.judge.results import TaskResult
from coursekit.records.folder import open_results
from tools.cohort import filled_in

QUESTIONS, POINTS = (1, 3, 4), 4
MEAN_GOAL, FAR_OFF_GOAL, SETTLED_GOAL = 0.5, 1 / 20, 1 / 2
MARKS = Path(__file__).parent / "refactory_marks"


def write_sheet(root: Path, question: Path) -> None:
    """Make a sheet of the question's reference solution and tests. The first three calls are its probes."""
    calls = [path.read_text().strip() for path in sorted(question.glob("ans/input_*"))]
    results = [path.read_text().strip() for path in sorted(question.glob("ans/output_*"))]
    visible, *hidden = (f"assert {call} == {result}" for call, result in zip(calls, results, strict=True))
    head, body = next(question.glob("code/reference/*.py")).read_text().strip().split("\n", 1)
    begin, end = (indent(f"### {word} SOLUTION", "    ") for word in ("BEGIN", "END"))
    given = "\n".join(path.read_text() for path in question.glob("code/global.py"))
    test = "\n".join([visible, "### BEGIN HIDDEN TESTS", *hidden, "### END HIDDEN TESTS"])
    cells = [
        new_code_cell(given or "pass"),
        _graded_cell("task_answer", f"{head}\n{begin}\n{body}\n{end}", solution=True),
        _graded_cell("task", test, grade=True, locked=True, points=POINTS),
    ]
    folder = root / "solutions" / question.name
    folder.mkdir()
    (folder / f"{question.name}.ipynb").write_text(json.dumps(new_notebook(cells=cells)))
    function = calls[0].partition("(")[0]
    probes = [call.removeprefix(f"{function}(").removesuffix(")") for call in calls[:3]]
    table = f'[task]\nfunction = "{function}"\nprobes = {json.dumps(f"probes = {probes!r}")}\n'
    (folder / "answers.toml").write_text(table)


def _graded_cell(name: str, source: str, **role: object) -> object:
    usual = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False, "locked": False}
    return new_code_cell(source, id=name, metadata={"nbgrader": usual | role})


def graded(root: Path, question: Path) -> dict[str, TaskResult]:
    """Return the result of each right and wrong program."""
    sheet, source, out = question.name, root / "submitted" / question.name, root / "results" / question.name
    write_sheet(root, question)
    measure(["course", "release", sheet], root)
    course = load_course(root)
    source.mkdir(parents=True)
    for path in (*question.glob("code/wrong/*.py"), *question.glob("code/correct/*.py")):
        notebook = filled_in(course, sheet, {"task_answer": path.read_text()})
        (source / f"{path.stem}.ipynb").write_text(json.dumps(notebook))
    cost = measure(["course", "grade", sheet, str(source), "--out", str(out), "--credit", "tutor"], root)
    results = {s.student: s.result.tasks[0] for s in open_results(course, out).standings().values()}
    print(f"{sheet}: {len(results)} programs in {cost.wall:.0f} s")
    return results


def on_settling(results: Mapping[str, TaskResult]) -> Iterator[str]:
    """Print how many need no question, and yield the goals that this misses."""
    right = [result for name, result in results.items() if name.startswith("correct")]
    # Some are filed as wrong for using `sort`, which these sheets do not forbid.
    wrong = [r for name, r in results.items() if name.startswith("wrong") and r.state != "right"]
    settled = [result for result in wrong if not result.doubts]
    lost = [result for result in right if result.points < POINTS and not result.doubts]
    groups = {(result.signature, result.can_be_kept) for result in wrong if result.doubts}
    print(f"{sum(r.points == POINTS for r in right)} of {len(right)} right programs get all points")
    print(f"{len(settled)} of {len(wrong)} that fail are settled; the others fall into {len(groups)} groups")
    for names, count in Counter(" + ".join(m.name for m in r.mistakes) for r in settled).most_common():
        print(f"  {count:4} {names or 'untouched'}")
    if len(settled) < SETTLED_GOAL * len(wrong):
        yield "too few wrong programs are settled"
    if lost:
        yield f"{len(lost)} right programs lose points unasked"


def against_marks(results: Mapping[str, TaskResult], path: Path) -> Iterator[str]:
    """Print how near the unasked marks come to that marking, and yield the goals that this misses."""
    with path.open(encoding="utf-8") as table:
        rows = [(row, results[row["program"]]) for row in csv.DictReader(table)]
    failed = [(row, result) for row, result in rows if result.state != "right"]
    unasked = [(row, result) for row, result in failed if not result.doubts]
    gaps = [abs(result.points - float(row["points"])) for row, result in unasked]
    far_off = sum(gap >= 2 for gap in gaps)
    flat = statistics.mean(abs(POINTS / 2 - float(row["points"])) for row, _ in unasked)
    print(
        f"{path.stem}: {len(unasked)} of {len(failed)} marked unasked, off by {statistics.mean(gaps):.2f} "
        f"on average (a flat half: {flat:.2f}), {far_off} by 2 or more"
    )
    if statistics.mean(gaps) > MEAN_GOAL or far_off >= FAR_OFF_GOAL * len(gaps):
        yield f"{path.stem} misses a goal"
    for row, result in unasked:
        if row["worthless"] == "yes" and result.points:
            yield f"points for the worthless {row['program']}"


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(sys.argv[2] if sys.argv[2:] else folder).resolve()
        results: dict[str, TaskResult] = {}
        init(root)
        for number in QUESTIONS:
            results |= graded(root, Path(sys.argv[1]).resolve() / f"question_{number}")
    problems = [*on_settling(results)]
    problems += [problem for path in sorted(MARKS.iterdir()) for problem in against_marks(results, path)]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
