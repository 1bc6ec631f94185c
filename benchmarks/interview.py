"""`course interview` for a sample and for 200 made-up students, against `course grade` on the same 200."""

import sys
import tempfile
from pathlib import Path

from cohort import GRADE, measure, scratch_course

SIZE, SAMPLE = 200, 10
GOALS = {"a sample": 0.25, "everyone": 1.0}  # of grading's CPU time


def main() -> None:
    is_met = True
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        scratch_course(root, SIZE)
        grading = measure([*GRADE, "results"], root)
        print(f"grading {SIZE}: {grading.wall:.1f} s, {grading.cpu:.1f} s of CPU time")
        for whom, flags, size in (("a sample", [f"--sample={SAMPLE}"], SAMPLE), ("everyone", [], SIZE)):
            usage = measure(["course", "interview", "results", "--out=testat.html", *flags], root)
            pages = (root / "testat.html").read_text(encoding="utf-8").count('<article class="student')
            ratio = usage.cpu / grading.cpu
            print(
                f"{whom}, {pages} pages: {usage.wall:.1f} s, {usage.cpu:.1f} s of CPU time, "
                f"{ratio:.2f} of grading's (goal: at most {GOALS[whom]})"
            )
            is_met &= pages == size and ratio <= GOALS[whom]
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
