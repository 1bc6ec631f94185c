"""One notebook, task by task: which runs are made, and how their evidence becomes a result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from coursekit.grader.doubts import doubt
from coursekit.grader.judge import orders
from coursekit.grader.judge.as_nbgrader import InOrder, run_as_nbgrader
from coursekit.grader.judge.attempt import Answer, Attempt
from coursekit.grader.judge.decide import decide
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.explain import explain
from coursekit.grader.judge.failure import look_into
from coursekit.grader.judge.follow_on import blamed, with_loans
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.results import TaskResult
from coursekit.grader.judge.run import Trace, run_parts
from coursekit.grader.judge.testing import TestRun
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.notebook.written import is_unanswered
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Workspace
from coursekit.sheets.sheet import Task


class Examination:
    def __init__(
        self,
        prepared: PreparedSheet,
        sandbox: Sandbox,
        cells: Sequence[Cell],
        files: Mapping[str, bytes] | None = None,
        may_repair: bool = True,
    ) -> None:
        """`files` lie beside the notebook; by default the lecturer's copies of those that students edit."""
        self.prepared, self.sheet, self.may_repair = prepared, prepared.sheet, may_repair
        self.notebook = Notebook(self.sheet, cells)
        files = self.sheet.side_files.model if files is None else files
        self.workspace = Workspace(sandbox, prepared.limits, files)
        self.judged: dict[Task, Evidence] = {}
        self.asked: set[str] = set()  # the tasks so far that are questions for the lecturer
        self.trace = Trace()  # of the run from top to bottom

    def results(self, tasks: Sequence[Task]) -> tuple[TaskResult, ...]:
        tested = [task for task in tasks if task.step and task.cell.notebook in self.notebook.parts]
        in_order: Mapping[Task, InOrder] = {}
        if not self.sheet.policy.follows_nbgrader:
            self.run_from_the_top(tested)
        else:
            in_order = run_as_nbgrader(self.prepared, self.workspace, self.notebook)
            # Only points that a test has given inside the student's process need to be confirmed outside.
            outside = [task for task in tested if task.step not in self.prepared.inside]
            self.run_from_the_top([task for task in outside if in_order[task].points])
        return tuple(self._result(task, in_order.get(task)) for task in tasks)

    def run_from_the_top(self, tasks: Sequence[Task]) -> None:
        """Run the notebook as Jupyter does, with the tests of those tasks in their places."""
        if tasks:
            parts = self.notebook.parts
            plans = [orders.top_to_bottom(self.prepared, self.notebook, part, tasks) for part in parts]
            self.trace = run_parts(plans, self.workspace, self.notebook, self.prepared)

    def _result(self, task: Task, in_order: InOrder | None) -> TaskResult:
        if task.cell.notebook not in self.notebook.parts:
            return TaskResult(task.name, "blank")
        if not task.step:
            return TaskResult(task.name, "blank" if is_unanswered(task, self.notebook) else "manual")
        evidence = self._under_nbgraders_rules(task, in_order) if in_order else self._evidence(task)
        if task.reuses_name and not evidence.is_untouched and not self.notebook.has_place_for(task):
            evidence = replace(evidence, doubts=(*evidence.doubts, doubt("shared-name")))
        verdict = decide(evidence, task.points, self.prepared.credit, self.sheet.policy)
        result = explain(task, evidence, verdict)
        self.judged[task] = evidence
        self.asked |= {task.name} if result.doubts else set()
        return replace(
            result, inside=task.step in self.prepared.inside, fault_in=self._elsewhere(task, result)
        )

    def _evidence(self, task: Task) -> Evidence:
        """Try the answer until it passes: from the top, in other orders, and with lent functions."""
        assert task.step
        first = self.trace.tests[task.step]
        broken_off = [code.cell for code, ran in self.trace.cells if ran.fault]
        if first.earns(task.points) and not self.notebook.has_later_answer(task, broken_off):
            return _passed(first)
        if not first.earns(task.points) and self.notebook.is_untouched(task):
            return Evidence(is_untouched=True)

        own = self._answer(task).attempt()
        if own.passed:
            return _passed(own.test)
        redefined = doubt("redefined", min(task.own_names, default=task.name))
        if first.earns(task.points):  # to take the better of two answers would allow a second guess
            return replace(_passed(first), doubts=(redefined,))
        if (saved := self._as_saved(own.answer)) and saved.passed:
            is_last_version = {*self.notebook.versions(task)[-1:]} <= {*saved.answer.statements}
            return replace(_passed(saved.test), doubts=() if is_last_version else (redefined,))

        lent = []
        for answer in with_loans(own.answer, self.judged):
            lent.append(answer.attempt())
            if lent[-1].passed:
                return self._following(Evidence(only_follows=True), blamed(answer, self.judged))
        evidence = look_into(own, lent, self.judged)
        passed_when_saved = self.notebook.passed_when_saved(task, first.failed_at)
        return self._following(replace(evidence, passed_when_saved=passed_when_saved), evidence.follows_from)

    def _under_nbgraders_rules(self, task: Task, in_order: InOrder) -> Evidence:
        """Return stock nbgrader's points. Where our own runs give others, that is a question."""
        evidence = in_order.evidence()
        differs = (*evidence.doubts, doubt("nbgrader-differs", f"{in_order.points:g}"))
        if in_order.points and task.step not in self.prepared.inside:
            # The student's code could have forged these points, so a test in the judge must give them too.
            test = self._test_outside(task, in_order.points)
            if test.points_of(task.points) >= in_order.points:
                return evidence
            fault = test.fault and replace(test.fault, message="")
            return Evidence(score=test.score, fault=fault, doubts=differs)
        if not evidence.passed and in_order.is_untidy and (attempt := self._answer(task).attempt()).passed:
            return replace(_passed(attempt.test), doubts=differs)
        return evidence

    def _test_outside(self, task: Task, wanted: float) -> TestRun:
        """Return the test from the top if it gives the wanted points, and else that of the tidied answer."""
        assert task.step
        test = self.trace.tests[task.step]
        return test if test.points_of(task.points) >= wanted else self._answer(task).attempt().test

    def _answer(self, task: Task) -> Answer:
        notebook = self.notebook.up_to(task) if task.reuses_name else self.notebook
        passed = (other for other, evidence in self.judged.items() if evidence.passed)
        right_functions = {name for other in passed for name in other.own_names} - task.own_names
        statements = orders.tidied(notebook, task)
        answer = Answer(self.prepared, self.workspace, notebook, task, statements, right_functions)
        return replace(answer, may_repair=self.may_repair)

    def _as_saved(self, answer: Answer) -> Attempt | None:
        statements = orders.as_saved(answer.notebook, answer.task)
        return replace(answer, statements=statements).attempt() if statements else None

    def _following(self, evidence: Evidence, earlier: tuple[str, ...]) -> Evidence:
        return replace(evidence, follows_from=earlier, follows_a_question=not self.asked.isdisjoint(earlier))

    def _elsewhere(self, task: Task, result: TaskResult) -> str:
        """Return the other task whose function holds the failing line, if there is one."""
        fault = result.fault or (result.example and result.example.fault)
        other = self.notebook.task_at(fault.cell, fault.line) if fault and fault.line else None
        return other.name if other and other is not task else ""


def _passed(test: TestRun) -> Evidence:
    doubts = (doubt("forbidden"),) if test.was_refused else ()
    return Evidence(passed=True, cpu_seconds=test.cpu_seconds, doubts=doubts)
