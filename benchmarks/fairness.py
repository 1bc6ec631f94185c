"""How near the grades come to a tutor-style marking, and that worthless answers get nothing unasked.

Give a new folder as the argument to keep the submissions and their feedback pages.
"""

import statistics
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from made_up import Graded, graded, side_by_side

from coursekit.commands.init import init

HERE = Path(__file__).parent
MEAN_GOAL, SETTLED_GOAL = 0.75, 0.9


def marked_set(root: Path, folder: Path) -> Iterator[str]:
    """Prints its figures, and yields the goals that it misses."""
    sheets: dict[tuple[str, str], list[Graded]] = defaultdict(list)
    for file in sorted(folder.glob("*.toml")):
        for each in graded(root, folder.name, file.stem, tomllib.loads(file.read_text(encoding="utf-8"))):
            sheets[each.sheet, each.student].append(each)
    ours = [sum(each.result.points for each in sheet) for sheet in sheets.values()]
    theirs = [sum(each.answer.get("marked", 0) for each in sheet) for sheet in sheets.values()]
    gaps = [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
    answers = [each for sheet in sheets.values() for each in sheet]
    wrong = [each for each in answers if each.result.state == "wrong" and not each.answer.get("worthless")]
    failed = [each for each in answers if each.result.state == "wrong"]
    settled = sum(not each.result.doubts for each in failed)
    print(
        f"{folder.name}: {len(sheets)} sheets, mean {statistics.mean(ours):.1f} against "
        f"{statistics.mean(theirs):.1f} marked; off by {statistics.mean(gaps):.2f} on average and "
        f"{max(gaps):g} at worst; {settled} of {len(failed)} wrong answers settled; "
        f"{sum(bool(each.names) for each in wrong)} of {len(wrong)} attempts named, "
        f"{sum(bool(each.false_names) for each in answers)} misnamed"
    )
    if statistics.mean(gaps) > MEAN_GOAL or settled < SETTLED_GOAL * len(failed):
        yield f"{folder.name} misses a goal"
    yield from (f"misnamed {sorted(each.false_names)}: {each}" for each in answers if each.false_names)
    yield from _paid(answers)


def worthless_set(root: Path) -> Iterator[str]:
    sheets = tomllib.loads((HERE / "worthless_answers.toml").read_text(encoding="utf-8"))
    answers = []
    for sheet, tasks in sheets.items():
        flagged = {task: [answer | {"worthless": True} for answer in found] for task, found in tasks.items()}
        answers += [each for each in graded(root, "worthless", sheet, side_by_side(flagged)) if each.answer]
    doubted = sum(bool(each.result.doubts) for each in answers)
    print(f"worthless: {len(answers)} answers, {len([*_paid(answers)])} paid unasked, {doubted} asked about")
    yield from _paid(answers)


def _paid(answers: list[Graded]) -> Iterator[str]:
    unasked = (each for each in answers if each.result.points and not each.result.doubts)
    return (f"points for {each}" for each in unasked if each.answer.get("worthless"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(sys.argv[1] if sys.argv[1:] else folder).resolve()
        init(root)
        sets = sorted((HERE / "marked_sheets").iterdir())
        problems = [*(problem for each in sets for problem in marked_set(root, each)), *worthless_set(root)]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
