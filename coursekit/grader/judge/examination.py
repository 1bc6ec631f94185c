"""One notebook, task by task: which attempts are made before a verdict, and what is learnt from each."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from types import ModuleType

from coursekit.course.folder import Credit
from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.attempt import Attempt, Tests
from coursekit.grader.judge.catalogue import Catalogue
from coursekit.grader.judge.causes import Failure
from coursekit.grader.judge.decide import Verdict, decide
from coursekit.grader.judge.evidence import Assessment, Evidence
from coursekit.grader.judge.explain import explain
from coursekit.grader.judge.functions import assess_function
from coursekit.grader.judge.in_order import InOrder
from coursekit.grader.judge.leftovers import as_in_jupyter, may_count
from coursekit.grader.judge.replay import Replay
from coursekit.grader.judge.results import Example, TaskResult
from coursekit.grader.judge.values import Ways, Work, assess_value, readings
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.written import is_misplaced, position_of, task_of_line, written_answer
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Loan, Runner, Session
from coursekit.sheets.code.mends import mended
from coursekit.sheets.code.scripts import Notebook, Script
from coursekit.sheets.code.statements import file_name, needed_for
from coursekit.sheets.mistakes import SLIP, UNNAMED
from coursekit.sheets.sheet import Sheet, Step, Task
from evalkit.selfcheck.observe import canonical
from evalkit.selfcheck.values import TELLING_DIGITS

MAX_MENDS = 2
HEADROOM = 3


@dataclass(frozen=True)
class PreparedSheet:
    """All that is set up once per sheet. Each judge works on a fork of it, so tests may alter `main`."""

    sheet: Sheet
    credit: Credit
    cpu_seconds: float
    main: ModuleType  # holds the names after the setup
    loan: Loan
    catalogues: Mapping[str, Catalogue | Ways]
    in_place: Collection[Step] = ()  # tests of functions that are meant to change their arguments
    inside: Mapping[Step, str] = field(default_factory=dict)  # tests that run in her process, and why
    forgives: bool = True  # an untidy notebook, which stock nbgrader does not
    already_run: Sequence[str] = ()  # those cells of the setup that the sandbox's kernel starts with
    prelude: Sequence[str] = ()  # the others
    usual: Mapping[str, frozenset[Doubt]] = field(default_factory=dict)  # by task, as in `InOrder`
    untried: Collection[str] = ()  # likewise


class Examination:
    def __init__(
        self,
        prepared: PreparedSheet,
        sandbox: Sandbox,
        cells: Sequence[Cell],
        files: Mapping[str, bytes] | None = None,
    ) -> None:
        """`files` lie beside the notebook; by default the model's copies of those that students edit."""
        self.prepared, self.inside = prepared, prepared.inside
        self.sheet, self.catalogues, self.cells = prepared.sheet, prepared.catalogues, cells
        self.credit = prepared.credit
        may_skip = not self.sheet.is_native
        self.code = [c for c in cells if c.kind == "code" and (c.grade_id or not (may_skip and c.is_skipped))]
        files = self.sheet.side_files.model if files is None else files
        self.runner = Runner(sandbox, prepared.cpu_seconds, prepared.loan, files, prepared.prelude)
        self.tests = Tests(self.sheet, prepared.main, prepared.in_place, self.inside, self.runner)
        self.verdicts: dict[Task, Verdict] = {}
        self.right_before: set[Task] = set()  # in a version of the answer that another has replaced
        sys.modules["__main__"] = prepared.main  # where `unittest.main()` looks for tests

    @cached_property
    def notebook(self) -> Notebook:
        return Notebook(self.sheet.frame, [cell.source for cell in self.code])

    def results(self, tasks: Sequence[Task]) -> tuple[TaskResult, ...]:
        compared = [task for task in tasks if task.step in self.inside or not self.sheet.is_native]
        in_order = {task: run.evidence(self.prepared.forgives) for task, run in self.replay(compared).items()}
        open_ = [task for task in tasks if task.step and not self._is_settled(task, in_order.get(task))]
        quick = self._quick(open_)
        return tuple(self._result(task, quick.get(task), in_order.get(task), task in open_) for task in tasks)

    def replay(self, tasks: Sequence[Task]) -> dict[Task, InOrder]:
        """Their tests in the run from top to bottom, unless their notebook is missing."""
        tested = {task.name: task for task in tasks if task.step}
        found = {}
        for run in (
            Replay(self.sheet, self.runner, self.prepared.already_run).notebooks(self.cells) if tested else ()
        ):
            for at, played in enumerate(run):
                if played.cell.original and (task := tested.get(played.cell.original.grade_id)):
                    usual, is_untried = self.prepared.usual.get(task.name), task.name in self.prepared.untried
                    found[task] = InOrder(self.sheet, task, run, at, usual, is_untried)
            # What stock nbgrader's time limit allows must not fail in another attempt.
            slowest = max((each.ran.cpu_seconds for each in run if not each.ran.fault), default=0)
            seconds = max(self.runner.cpu_seconds, 0 if self.sheet.is_native else HEADROOM * slowest)
            self.runner = self.tests.runner = replace(self.runner, cpu_seconds=seconds)
        return found

    def _is_settled(self, task: Task, in_order: Evidence | None) -> bool:
        """Whether no further attempt could change its points or name its mistake."""
        if not in_order:
            return not self._is_handed_in(task)
        if task.step in self.inside:
            return in_order.passed or not (in_order.is_untidy or task.name in self.catalogues)
        if in_order.is_final and not is_misplaced(task, self.sheet, self.cells):
            return True
        return not (in_order.passed or in_order.score or self.prepared.forgives)

    def _is_handed_in(self, task: Task) -> bool:
        return any(cell.notebook == task.cell.notebook for cell in self.cells)

    def own_attempts(self, tasks: Sequence[Task]) -> Iterator[Attempt]:
        """For each task, one that passes if there is any, without a verdict."""
        quick = self._quick(tasks)
        for task in tasks:
            for attempt in self._attempts(task, quick.get(task)):
                if attempt.passed:
                    break
            yield attempt

    def _quick(self, tasks: Sequence[Task]) -> dict[Task, Attempt]:
        together = [t for t in tasks if t.step and not t.reuses_name and t.step not in self.inside]
        if not together:
            return {}
        script = self.notebook.needed(name for task in together for name in task.names)
        return {attempt.task: attempt for attempt in self.tests.attempts(together, script)}

    def _result(
        self, task: Task, quick: Attempt | None, in_order: Evidence | None, is_open: bool
    ) -> TaskResult:
        if not self._is_handed_in(task):
            return TaskResult(task.name, "blank")
        if not task.step:
            return written_answer(task, self.sheet, self.cells)
        attempts = self._evidence(task, quick) if is_open or not in_order else [in_order]
        # Inside, further attempts count only for what they grant or name.
        if in_order and task.step in self.inside and not any(map(_tells_more, attempts)):
            attempts = [in_order]
        self.verdicts[task] = decide(attempts, task.points, self.credit, in_order)
        result = replace(explain(task.name, self.verdicts[task]), inside=task.step in self.inside)
        if is_open and task.reuses_name and position_of(task, self.code) is None:
            result = replace(result, doubts=(*result.doubts, doubt("shared-name")))
        fault = result.fault or (result.example and result.example.fault)
        elsewhere = task_of_line(fault, self.sheet, self.notebook.sources) if fault else None
        return replace(result, fault_in=elsewhere.name) if elsewhere and elsewhere is not task else result

    def _evidence(self, task: Task, quick: Attempt | None) -> list[Evidence]:
        failed: list[Attempt] = []
        for attempt in self._attempts(task, quick):
            if attempt.passed:
                won = Evidence(
                    attempt.script.way, self._causes(attempt), True, cpu_seconds=attempt.test.cpu_seconds
                )
                # The rule may count only her own functions, so what failed with them is kept.
                own = [
                    self._failure(each, Assessment()) for each in failed if won.lent and not each.script.lent
                ]
                return [*own, won]
            failed.append(attempt)
        assessed: dict[object, Assessment] = {}
        evidence = []
        for attempt in failed:
            test = attempt.test
            outcome = attempt if task.answers.value else (attempt.script.lent, test.error, test.fault)
            if outcome not in assessed:
                try:
                    assessed[outcome] = self._assess(attempt, self.notebook)
                except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
                    assessed[outcome] = Assessment(failure=type(error).__name__)  # the other tasks stand
            evidence.append(self._failure(attempt, assessed[outcome]))
        evidence += self._inherited_value(task, failed[0])
        if self._was_right_at_first(task):
            redefined = doubt("redefined", min(task.own_names))
            return [replace(each, doubts=(redefined, *each.doubts)) for each in evidence]
        return evidence

    def _attempts(self, task: Task, quick: Attempt | None) -> Iterator[Attempt]:
        """Lazily, since the first that passes is the last."""
        if quick and (quick.passed or not task.answers.value):
            yield quick
        scripts = list(self._scripts(task))
        yield (first := self.tests.attempt(task, scripts[0]))
        yield from (self.tests.attempt(task, script) for script in scripts[1:])
        for script in as_in_jupyter(first, self.notebook, self.code) if self.sheet.is_native else ():
            if (attempt := self.tests.attempt(task, script)).passed:
                if may_count(attempt, first, self.notebook, self.code):
                    yield attempt
                else:
                    self.right_before.add(task)
        for lent in self._loans(task):
            if quick:
                yield self.tests.attempt(task, self.notebook.needed(task.names, lent))
            yield from (self.tests.attempt(task, script.lending(lent)) for script in scripts)
            if all(v.case.best.share for t, v in self.verdicts.items() if t.own_names & lent):  # hers run
                yield self.tests.attempt(task, scripts[0].lending(lent, in_her_form=True))

    def _scripts(self, task: Task) -> Iterator[Script]:
        whole, position = self.notebook.as_written, position_of(task, self.code)
        if task.reuses_name and position is not None:
            yield self.notebook.up_to(position)
            return
        yield whole
        if self.notebook.is_out_of_order(task.names):
            yield self.notebook.definitions_first
        if not task.own_names & self.sheet.functions and (last := self.notebook.answer_last(task.own_names)):
            yield last
        if position is None:
            return
        # A second try at the answer itself would be a second guess; but it is stock nbgrader's only one.
        changed = self.notebook.changed_below(position)
        is_changed = changed & whole.needs(task.names) or self.notebook.imports_all_below(position)
        if not self.sheet.is_native or (is_changed and not changed & task.own_names):
            yield self.notebook.up_to(position)

    def _was_right_at_first(self, task: Task) -> bool:
        if task in self.right_before:
            return True
        position = position_of(task, self.code)
        if task.reuses_name or position is None or not self.notebook.changed_below(position) & task.own_names:
            return False
        return self.tests.attempt(task, self.notebook.up_to(position)).passed

    def _loans(self, task: Task) -> Iterator[frozenset[str]]:
        """For all failed functions that it uses, then for each alone, since she may rely on a quirk."""
        needs = self.notebook.needed(task.names).needs
        earlier = [
            other
            for other in self.verdicts
            if self._is_function(other) and other.own_names <= needs(task.names)
        ]
        failed = [other.own_names for other in earlier if not self.verdicts[other].case.own.passed]
        loans = []
        for chosen in filter(None, (failed, *combinations(failed, 1))):
            names = frozenset().union(*chosen)
            # One of hers that passes may do so by making up for a failed one.
            loans.append(
                names.union(*(other.own_names for other in earlier if needs(other.own_names) & names))
            )
        return iter(dict.fromkeys(loans))

    def _is_function(self, task: Task) -> bool:
        return task.own_names <= self.sheet.functions and not task.reuses_name

    def _causes(self, attempt: Attempt) -> tuple[str, ...]:
        """The earlier tasks to blame: not those that failed only through a third."""
        lent = [(t, v.case) for t, v in self.verdicts.items() if t.own_names & attempt.script.lent]
        roots = [task.name for task, case in lent if not case.best.passed]
        return tuple(roots or [task.name for task, case in lent if not case.own.passed])

    def _failure(self, attempt: Attempt, assessment: Assessment) -> Evidence:
        evidence = Failure(attempt, self.sheet, self.cells).evidence(assessment)
        return replace(evidence, lent=self._causes(attempt), cpu_seconds=attempt.test.cpu_seconds)

    def _assess(self, attempt: Attempt, notebook: Notebook, mends_left: int = MAX_MENDS) -> Assessment:
        task, catalogue = attempt.task, self.catalogues.get(attempt.task.name)
        failure = Failure(attempt, self.sheet, self.cells)
        facts = failure.evidence(Assessment())
        # Leaving out what the sandbox forbids would be a repair, but what that is worth is for her to say.
        if facts.is_blank or facts.is_worthless or doubt("forbidden") in facts.doubts:
            return Assessment()
        if not catalogue:
            line = attempt.test.failed_at
            return Assessment(
                example=Example(line) if line in task.visible_test and not facts.fault else None
            )
        if isinstance(catalogue, Ways):
            found = assess_value(Work(attempt, self.sheet), catalogue)
        else:
            script = attempt.script
            script = notebook.needed(task.names, script.lent) if script.way == "needed" else script
            with Session(self.runner, script) as session:
                found = assess_function(session, catalogue, self.sheet.functions - task.own_names)
        for other in self._mended(failure, notebook) if mends_left and found.share < SLIP else ():
            lent = attempt.script.lent
            script = other.as_written.lending(lent) if task.answers.value else other.needed(task.names, lent)
            again = self.tests.attempt(task, script)
            rest = Assessment(1.0) if again.passed else self._assess(again, other, mends_left - 1)
            after = rest.without_examples().with_also(task.answers.mistake("small-slip"))
            if after.share > found.share:
                return replace(found, share=after.share, mistakes=after.mistakes)
        if found.share < SLIP and self._only_lacks_a_conversion(failure, notebook):
            slip = Assessment(1.0).with_also(task.answers.mistake("small-slip"))
            return replace(found, share=slip.share, mistakes=slip.mistakes)
        return found

    def _only_lacks_a_conversion(self, failure: Failure, notebook: Notebook) -> bool:
        """Two right functions need not fit together: one may return a list, and the next want an array."""
        task, fault = failure.attempt.task, failure.loading_fault
        if not (task.answers.value and fault and fault.detail in ("AttributeError", "TypeError")):
            return False
        functions = [t for t in self.verdicts if self._is_function(t) and self.verdicts[t].case.own.passed]
        lent = failure.attempt.script.lent.union(*(each.own_names for each in functions))
        return bool(functions) and self.tests.attempt(task, notebook.as_written.lending(lent)).passed

    def _mended(self, failure: Failure, notebook: Notebook) -> Iterator[Notebook]:
        """Her notebook without the slip of the pen that stops it, in each way that may be meant."""
        attempt, texts = failure.attempt, notebook.texts
        if failure.unanswered and (other := failure.misspelling(failure.unanswered)):
            yield Notebook(self.sheet.frame, [*texts, f"{failure.unanswered} = {other}"])
        fault = failure.loading_fault or attempt.test.fault
        if fault and fault.line and task_of_line(fault, self.sheet, notebook.sources) in (None, attempt.task):
            names = attempt.script.needs(attempt.task.names) | {n for s in self.sheet.setup for n in s.binds}
            names |= {name for s in attempt.script.statements for name in s.binds}
            for text in mended(notebook.sources[fault.cell], fault, names):
                yield Notebook(self.sheet.frame, [text if file_name(t) == fault.cell else t for t in texts])

    def _inherited_value(self, task: Task, attempt: Attempt) -> list[Evidence]:
        """If the model's way leads to her value with her wrong functions, she picked by eye from them."""
        used = needed_for(task.own_names, self.sheet.model)
        failed = {
            t.name: v.case.best
            for t, v in self.verdicts.items()
            if t.own_names & used and not v.case.own.passed
        }
        # A guessed function could make any number follow.
        if not (task.answers.value and failed and all(best.share for best in failed.values())):
            return []
        work = Work(attempt, self.sheet)
        reading = next(readings(attempt.value), None)
        if not reading or reading.digits < TELLING_DIGITS or not work.is_computed(reading):
            return []
        expected = self.tests.models_way(task, self.notebook.needed(self.sheet.functions))
        causes = tuple(name for name, best in failed.items() if not best.passed) or tuple(failed)
        return (
            [Evidence(lent=causes, assessment=Assessment(1.0))] if reading.fits(canonical(expected)) else []
        )


def _tells_more(attempt: Evidence) -> bool:
    """A function that is right on all probes fails for what only its test sees, and is not nearly right."""
    found = attempt.assessment
    return (
        attempt.passed
        or bool(found.example)
        or any(m.example or m.name not in UNNAMED for m in found.mistakes)
    )
