"""`course grade` against stock nbgrader, on two cohorts of 100 made-up submissions. Takes ten minutes."""

import statistics
import sys
import tempfile
import tomllib
from itertools import cycle, islice
from pathlib import Path

from cohort import GRADE, SHEET, measure, read_grades, scratch_course
from made_up import hand_in

SIZE = 100
MOSTLY_RIGHT_GOAL, REALISTIC_GOAL = 40, 20
RUNS = 3


def mostly_right(root: Path) -> None:
    scratch_course(root, SIZE)


def realistic(root: Path) -> None:
    """The marked sheets in turn: strong, middling and weak students, nearly all with mistakes."""
    scratch_course(root, 0)
    files = sorted(Path(__file__).parent.glob(f"marked_sheets/*/{SHEET}.toml"))
    sheets = [sheet for file in files for sheet in tomllib.loads(file.read_text(encoding="utf-8")).values()]
    cohort = {f"student{number:04}": sheet for number, sheet in enumerate(islice(cycle(sheets), SIZE))}
    hand_in(root, SHEET, cohort, root / "submitted")


def race(root: Path) -> tuple[float, bool]:
    """The ratio of wall times, and whether all totals are stock's when credit is all or nothing."""
    # Not timed: these warm the caches of both sides.
    measure(["nbgrader", "generate_assignment", SHEET, "--force"], root)
    measure([*GRADE, "strict", "--credit=all-or-nothing"], root)
    runs = [measure([*GRADE, f"results{run}"], root) for run in range(RUNS)]
    stock = [measure(["nbgrader", command, SHEET], root) for command in ("autograde", "generate_feedback")]
    measure(["nbgrader", "export", "--to", "stock.csv"], root)
    theirs = {row["student_id"]: float(row["score"]) for row in read_grades(root / "stock.csv")}
    ours = {row["student"]: float(row["points"]) for row in read_grades(root / "strict" / "grades.csv")}
    wall, cpu = statistics.median(run.wall for run in runs), statistics.median(run.cpu for run in runs)
    stock_wall, stock_cpu = sum(step.wall for step in stock), sum(step.cpu for step in stock)
    print(f"  stock nbgrader  {stock_wall:6.1f} s wall  {stock_cpu:6.1f} s CPU")
    print(f"  course grade    {wall:6.1f} s wall  {cpu:6.1f} s CPU  (median of {RUNS})")
    print(f"  ratio           {stock_wall / wall:6.1f}         {stock_cpu / cpu:6.1f}")
    print(f"  equal totals    {sum(ours[student] == theirs[student] for student in ours)} of {SIZE}")
    return stock_wall / wall, ours == theirs


def main() -> None:
    found = []
    for cohort in (mostly_right, realistic):
        print(cohort.__name__.replace("_", " "))
        with tempfile.TemporaryDirectory() as folder:
            cohort(Path(folder))
            found.append(race(Path(folder)))
    (first, is_equal), (second, _) = found  # in the second, stock also pays for answers that call a library
    sys.exit(first < MOSTLY_RIGHT_GOAL or second < REALISTIC_GOAL or not is_equal)


if __name__ == "__main__":
    main()
