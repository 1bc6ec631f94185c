"""Sheets in the styles of other courses: every score against stock nbgrader's, then the speed of both.

With `points` or `speed` as its argument, only that part. Takes ten minutes.
"""

import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from cohort import Usage, measure, read_grades

from tools.stock import stock_scores
from tools.styles import STYLES, answers_of, hand_in, write_course

SHEETS = {style: [style] for style in STYLES} | {"several": ["database", "plain"]}
TIMED = ("plain", "python", "data")
SIZE = 60
GOAL = 10


def graded_by_both(root: Path, sheet: str, size: int | None = None) -> tuple[Usage, Usage, list[str], int]:
    """The times of ours and of stock, the scores that differ or are in doubt, and how many there are."""
    write_course(root, {sheet: SHEETS[sheet]})
    measure(["nbgrader", "generate_assignment", sheet, "--force"], root)
    shutil.rmtree(root / "exercises")
    measure(["course", "release"], root)
    for style in SHEETS[sheet]:
        cohort = list(answers_of(style).items())
        for number, (student, answers) in enumerate(islice(cycle(cohort), size or len(cohort))):
            hand_in(root, sheet, style, f"{student}-{number}" if size else student, answers)
    ours = measure(["course", "grade", sheet, "submitted", "--out=results"], root)
    stock = measure(["nbgrader", "autograde", sheet], root)
    rows = {row["student"]: row for row in read_grades(root / "results" / "grades.csv")}
    theirs = stock_scores(root, sheet)
    differing = [
        f"{student}, {task}: {rows[student][task]}, stock {score}"
        for (student, task), score in theirs.items()
        if float(rows[student][task]) != score or f"{task}: " in rows[student]["note"]
    ]
    return ours, stock, differing, len(theirs)


def main() -> None:
    parts, is_met = sys.argv[1:] or ["points", "speed"], True
    runs: list[tuple[str, int | None]] = [(sheet, None) for sheet in SHEETS if "points" in parts]
    runs += [(sheet, SIZE) for sheet in TIMED if "speed" in parts]
    for sheet, size in runs:
        with tempfile.TemporaryDirectory() as folder:
            ours, stock, differing, count = graded_by_both(Path(folder), sheet, size)
        print(
            f"{sheet:10} {count - len(differing)} of {count} scores equal and in no doubt",
            *differing,
            sep="\n  ",
        )
        if size:
            print(f"  {size} submissions: stock {stock.wall:.1f} s wall, {stock.cpu:.1f} s CPU")
            print(f"  ours {ours.wall:.1f} s, {ours.cpu:.1f} s: {stock.wall / ours.wall:.1f} times as fast")
        is_met = is_met and not differing and (not size or stock.wall >= GOAL * ours.wall)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
