"""False alarms and hits of the signs of copying, on independent made-up answers with planted copies.

Nothing is graded: an answer's mistakes are its model-labelled ones.
"""

import ast
import math
import random
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from disguises import renamed, reworked
from made_up import Answer, side_by_side

from coursekit.course.folder import load_course
from coursekit.grader.judge.results import Mistake, Result, TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.records.copying import Work, signs_of_copying, usual_code
from coursekit.sheets.sheet import Sheet, load_sheet

HERE = Path(__file__).parent
SIZES = (0, 200, 2000)  # 0: only the independent answers
HIT_GOAL, FALSE_GOAL, TIME_GOAL = 0.9, 0.5, 5  # of whole copies; pairs a sheet; times what parsing takes

Answers = Mapping[str, Answer]  # by task


@dataclass(frozen=True)
class Trial:
    sheet: Sheet
    usual: list[str]
    rng: random.Random

    @cached_property
    def independent(self) -> dict[str, Answers]:
        files = sorted(HERE.glob(f"marked_sheets/*/{self.sheet.name}.toml"))
        marked = {key: answers for file in files for key, answers in _read(file).items()}
        return marked | dict(side_by_side(_read(HERE / "unseen_answers" / f"{self.sheet.name}.toml")))

    def crowd(self, size: int) -> dict[str, Answers]:
        """Fills the course up with the known answers, a third of it with several mistakes."""
        known = {
            task.name: (
                [{"code": answer.code} for answer in task.answers.right_answers],
                [{"code": answer.code, "named": answer.names} for answer in task.answers.wrong_answers],
            )
            for task in self.sheet.tasks
            if task.answers.right and task.answers.wrong
        }
        return {
            f"crowd{number}": {
                task: self.rng.choice(wrong if number % 3 == 0 and self.rng.random() < 0.5 else right)
                for task, (right, wrong) in known.items()
            }
            for number in range(size - len(self.independent))
        }

    def disguised(self, answers: Answers, change: Callable[[str], str] = str) -> Answers:
        fixed = {"np", *(name for task in self.sheet.tasks for name in task.names)}
        return {
            task: {**answer, "code": renamed(change(answer["code"]), fixed)}
            for task, answer in answers.items()
        }

    def copies(self, answers: Answers) -> dict[str, Answers]:
        half = self.rng.sample(sorted(answers), len(answers) // 2)
        longest = max(answers, key=lambda task: len(answers[task]["code"]))
        return {
            "renamed": self.disguised(answers),
            "reworked": self.disguised(answers, lambda code: reworked(code, self.rng)),
            "half of the tasks": self.disguised({task: answers[task] for task in half}),
            "one task": self.disguised({longest: answers[longest]}),
        }

    def pairs(self, cohort: Mapping[str, Answers]) -> set[frozenset[str]]:
        works = {key: _work(answers) for key, answers in cohort.items()}
        return {frozenset((p.first, p.second)) for p in signs_of_copying(self.sheet, works, self.usual)}

    def tally(self, size: int) -> Counter[str]:
        """Three people are copied from at a time."""
        honest = self.independent | self.crowd(size)
        tally = Counter({"pairs": math.comb(len(honest), 2), "false": len(self.pairs(honest))})
        sources = [key for key in self.independent if not key.startswith("student")]
        copies = {key: self.copies(honest[key]) for key in sources}
        for kind in copies[sources[0]]:
            for some in (sources[start::5] for start in range(5)):
                found = self.pairs(honest | {f"copy of {key}": copies[key][kind] for key in some})
                tally[kind] += sum(frozenset((key, f"copy of {key}")) in found for key in some)
        return tally + Counter(planted=len(sources))

    def seconds(self, size: int) -> tuple[float, float]:
        """Ours and Python's parser's, on a course in which no two answers have the same text."""
        people = list(self.independent.values())
        cohort = {
            f"person{number}": {
                task: {**answer, "code": f"# {number}\n{answer['code']}\nn{number} = {number}"}
                for task in people[0]
                if (answer := self.rng.choice(people).get(task))
            }
            for number in range(size)
        }
        start = time.process_time()
        self.pairs(cohort)
        middle = time.process_time()
        for answer in (answer for answers in cohort.values() for answer in answers.values()):
            with suppress(SyntaxError):
                ast.parse(answer["code"])
        return middle - start, time.process_time() - middle


def _read(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _work(answers: Answers) -> Work:
    cells = [Cell("code", answer["code"], grade_id=f"{task}_answer") for task, answer in answers.items()]
    wrong = (
        TaskResult(task, "wrong", mistakes=tuple(Mistake(name, "") for name in answer["named"]))
        for task, answer in answers.items()
        if answer.get("named")
    )
    return Work(cells, Result(tuple(wrong)))


def misses(sizes: tuple[int, ...]) -> Iterator[str]:
    course = load_course(HERE.parent)
    sheets = [load_sheet(course, file.stem) for file in sorted(HERE.glob("unseen_answers/*.toml"))]
    trials = [Trial(sheet, usual_code(course, sheet), random.Random(0)) for sheet in sheets]
    for size in sizes:
        tally = sum((trial.tally(size) for trial in trials), Counter[str]())
        pairs, false, planted = (tally.pop(key, 0) for key in ("pairs", "false", "planted"))
        hits = ", ".join(f"{kind} {count}" for kind, count in tally.items())
        print(f"{size or 'independent alone'}: {false} false of {pairs} pairs; of {planted} copies {hits}")
        if false > FALSE_GOAL * len(trials) or (not size and tally["renamed"] < HIT_GOAL * planted):
            yield f"a course of {size} misses a goal"
    ours, parsing = trials[0].seconds(2000)
    print(f"2000 submissions: {ours:.1f} s of CPU, {ours / parsing:.1f} times what parsing their code takes")
    if ours > TIME_GOAL * parsing:
        yield "too slow"


if __name__ == "__main__":
    sys.exit("\n".join(misses(tuple(map(int, sys.argv[1:])) or SIZES)) or 0)
