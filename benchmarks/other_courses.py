"""Sheets in the styles of other courses: every score against stock nbgrader's, then the speed of both.

With `points` or `speed` as its argument, only that part. Takes twenty minutes.
"""

import shutil
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from cohort import Usage, measure, read_grades

from tools.stock import stock_scores
from tools.styles import STYLES, answers_of, hand_in, write_course
from tools.styles.folder import hand_in_all, write_folder

SHEETS = {style: [style] for style in STYLES} | {"several": ["database", "plain"]}
TIMED = ("plain", "python", "data")
SIZE = 60
GOAL = 10
SILENT = "SILENTLY DIFFERENT"


def prepare(root: Path, sheet: str, size: int | None) -> None:
    if sheet not in SHEETS:
        write_folder(root)
        measure(["nbgrader", "generate_assignment", sheet], root)
        hand_in_all(root, root / "release" / sheet)
        return
    write_course(root, {sheet: SHEETS[sheet]})
    measure(["nbgrader", "generate_assignment", sheet, "--force"], root)
    shutil.rmtree(root / "exercises")
    measure(["course", "release"], root)
    for style in SHEETS[sheet]:
        cohort = list(answers_of(style).items())
        for number, (student, answers) in enumerate(islice(cycle(cohort), size or len(cohort))):
            hand_in(root, sheet, style, f"{student}-{number}" if size else student, answers)


def graded_by_both(root: Path, sheet: str) -> tuple[Usage, Usage, Counter[str]]:
    """The times of ours and of stock, and the tests' scores by how they compare."""
    ours = measure(["course", "grade", sheet, "submitted", "--out=results"], root)
    stock = measure(["nbgrader", "autograde", sheet], root)
    rows = {row["student"]: row for row in read_grades(root / "results" / "grades.csv")}
    found = Counter[str]()
    for (student, task), score in stock_scores(root, sheet).items():
        own, is_flagged = float(rows[student][task] or 0), f"{task}: " in rows[student]["note"]
        if own == (score or 0):
            found["equal, but in doubt" if is_flagged else "equal"] += 1
        else:
            found["different and in doubt" if is_flagged else SILENT] += 1
            print(f"  {student}, {task}: {own:g}, stock {score}")
    return ours, stock, found


def main() -> None:
    parts, is_met = sys.argv[1:] or ["points", "speed"], True
    runs: list[tuple[str, int | None]] = [(sheet, None) for sheet in (*SHEETS, "ps1") if "points" in parts]
    runs += [(sheet, SIZE) for sheet in TIMED if "speed" in parts]
    for sheet, size in runs:
        with tempfile.TemporaryDirectory() as folder:
            prepare(Path(folder), sheet, size)
            ours, stock, found = graded_by_both(Path(folder), sheet)
        print(f"{sheet:10}", ", ".join(f"{count} {kind}" for kind, count in found.most_common()), flush=True)
        if size:
            print(f"  {size} submissions: stock {stock.wall:.1f} s wall, {stock.cpu:.1f} s CPU")
            print(f"  ours {ours.wall:.1f} s, {ours.cpu:.1f} s: {stock.wall / ours.wall:.1f} times as fast")
        is_met = is_met and not found[SILENT] and (not size or stock.wall >= GOAL * ours.wall)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
