"""One notebook's process in the sandbox. If a cell ends it, a new one runs the earlier cells again."""

import marshal
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import CodeType
from typing import Any, Self

import psutil

from coursekit.grader.sandbox import quotas, scratch
from coursekit.grader.sandbox.faults import HANGS, Fault, MachineFault
from coursekit.grader.sandbox.host.process import Budget, Frame, Halted, Process
from coursekit.grader.sandbox.host.reports import OwnCode, RaisedError, Stopped, frames_in, raised
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.wire import decode, encode
from coursekit.sheets.code.statements import file_name
from coursekit.sheets.model.inputs import is_small

SHORT_WAIT = 1.0  # seconds of sleep for code that has hung before
LENDING_FACTOR = 3  # a call into another process takes longer than one within
MAX_RESTARTS = 12
GRACE = 1.0  # seconds in which a cell may heed its interrupt
LAST_SECONDS = 0.05  # for each cell once the notebook's time is up; enough to define a function


@dataclass(frozen=True)
class Code:
    """What the sandbox runs as one cell."""

    source: str
    cell: str = ""  # the student's cell that it is, or is a part of; empty for the sheet's own code
    is_test: bool = False


@dataclass(frozen=True)
class Ran:
    """What a kernel would show of a cell. After a hidden test has run, any of its texts could quote that."""

    fault: Fault | None = None
    frames: Sequence[Frame] = ()
    result: str = ""  # its last value
    printed: str = ""
    stderr: str = ""
    was_refused: bool = False  # it tried what the sandbox forbids
    is_cut_short: bool = False  # by a limit of ours that nbgrader does not have
    cpu_seconds: float = 0.0
    slept: float = 0.0


@dataclass(frozen=True)
class Loan:
    """Functions of the model solution that stand in for the student's."""

    array_parameters: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for each lent function
    definitions: Sequence[CodeType] = ()
    in_students_form: bool = False  # whether results come in the containers that the student's own return

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(self.array_parameters)


@dataclass(frozen=True)
class TimeLimits:
    """In seconds of CPU time."""

    task: float  # for all calls of one test, and for a cell once any cell has hung
    cell: float
    notebook: float
    hung_before: float  # for a small call once anything has hung, and for a cell that names what hung


@dataclass
class Workspace:
    """What all runs of one submission share. It remembers what hung, so that time is spent only once."""

    sandbox: Sandbox
    limits: TimeLimits
    files: Mapping[str, bytes] = field(default_factory=dict)  # the student's own, beside the notebook
    hung_functions: set[str] = field(default_factory=set)
    has_hung: bool = False
    hopeless: dict[tuple[str, frozenset[str]], Ran] = field(default_factory=dict)  # cells, by text and loan
    running: "Session | None" = None  # a sandbox has one process at a time


@dataclass(frozen=True)
class Returned:
    result: Any
    changed_arguments: Any  # None unless the function changed them
    was_table: bool  # a data frame or the like, of which only the numbers arrived


class Session:
    def __init__(
        self,
        workspace: Workspace,
        loan: Loan | None = None,
        right_functions: Collection[str] = (),
        forgotten: Iterable[str] = (),
    ) -> None:
        """No fault is placed within `right_functions`. It starts without the `forgotten` names."""
        self.workspace, self.loan, self.forgotten = workspace, loan or Loan(), sorted(forgotten)
        self.own_code = OwnCode({}, right_functions)
        self.limits = workspace.limits
        self.process: Process | None = None
        self.printed = self.library = ""  # of the last request
        self._done: list[Code] = []
        self._restarts = 0
        self._notebook_time = Budget(self.limits.notebook, self.limits.notebook)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None

    def start(self) -> None:
        """See to it that a process is there, with all cells so far run. Raises `Stopped` if none lasts.

        It ends the process of any other session, which starts anew when it is next used.
        """
        if self.process:
            return
        if self.workspace.running:
            self.workspace.running.close()
        self.workspace.running = self
        loan = self.loan
        order = loan.functions and [[*map(marshal.dumps, loan.definitions)], loan.array_parameters]
        self.process = Process(self.workspace.sandbox, order)
        scratch.place(self.process.scratch, self.workspace.files)
        if self.forgotten:
            self._request(["forget", self.forgotten], self.budget())
        if loan.functions:
            self._request(["borrow", sorted(loan.functions), loan.in_students_form], self.budget())
        for code in self._done:
            self._run_cell(code, self.limits.cell)

    def budget(self) -> Budget:
        """Return the time for one task."""
        seconds = self.limits.task * (LENDING_FACTOR if self.loan.functions else 1)
        return Budget(seconds, self.limits.task * quotas.WAITING_FACTOR)

    def require_sound_machine(self) -> None:
        """For after a failure: raises `MachineFault` if that may have been the machine's."""
        if self.process:
            self.process.require_room(after_error=False)

    def run(self, code: Code, seconds: float = 0) -> Ran:
        """Run a cell as Jupyter would. With `seconds`, it is a trial that a new process does not repeat."""
        if code.cell:
            self.own_code.cells[file_name(code.cell)] = code.cell
        key = code.source, self.loan.functions
        if key in self.workspace.hopeless:
            return self.workspace.hopeless[key]
        if self._restarts > MAX_RESTARTS and not seconds:
            return Ran(Fault("exit"), is_cut_short=True)
        allowed = seconds or self._seconds_for(code)
        try:
            self.start()
            ran = self._run_cell(code, allowed, *([] if seconds else [self._notebook_time]))
        except Stopped as stopped:
            self._restarts += 1
            ran = Ran(stopped.fault, stopped.frames)
        if seconds:
            return ran
        if ran.fault:
            self.require_sound_machine()
            is_cut_short = self._was_cut_short(ran, allowed)
            self._note_hang(ran.fault, ran.frames)
            ran = replace(ran, is_cut_short=is_cut_short)
        if not self.process or (ran.fault and ran.fault.kind in HANGS):
            self.workspace.hopeless[key] = ran
        else:
            self._done.append(code)
        return ran

    def get(self, name: str, budget: Budget) -> tuple[str, Any]:
        """Return what kind of thing the name holds, and its value or a function's docstring."""
        match self._request(["get", name], budget):
            case ["value", tree]:
                return "value", self._decode(tree)
            case ["function" | "library" | "missing" as kind, str() | None as text]:
                return kind, text
        raise self._garbled()

    def call(self, name: str, args: Any, kwargs: Any, budget: Budget, seconds: float = 0) -> Returned:
        """Call a function. With `seconds`, the call gives up by itself after that long."""
        budgets = [budget]
        if self.workspace.has_hung and is_small([args, kwargs]):
            budgets.append(Budget(self.limits.hung_before, max(SHORT_WAIT, self.limits.hung_before)))
        try:
            reply = self._request(["call", name, encode([args, kwargs or None]), seconds], *budgets)
        except Stopped as stopped:
            self._note_hang(stopped.fault, stopped.frames)
            raise
        match reply:
            case [result, changed, bool(was_table)]:
                return Returned(self._decode(result), self._decode(changed), was_table)
        raise self._garbled()

    def screen(
        self, function: str, cases: Any, properties: str, versions: Sequence[str], seconds: float, misses: int
    ) -> list[list[float]]:
        """Return the scores of `guest.screening` for each version of a function."""
        self.start()
        budget = Budget(GRACE + seconds * len(versions), SHORT_WAIT)
        reply = self._request(
            ["screen", function, encode(cases), properties, versions, seconds, misses], budget
        )
        try:
            return [[float(score) for score in scores] for scores, _ in zip(reply, versions, strict=True)]
        except (TypeError, ValueError):
            raise self._garbled() from None

    def numbers(self) -> dict[str, float]:
        """Return the student's variables that hold one number."""
        found = self._request(["numbers"], self.budget())
        return {k: v for k, v in found.items() if isinstance(v, float)} if isinstance(found, dict) else {}

    def rewind_chance(self) -> None:
        self._request(["rewind"], self.budget())

    def _seconds_for(self, code: Code) -> float:
        if self._notebook_time.is_spent:
            return LAST_SECONDS
        if not self.workspace.has_hung:
            return self.limits.cell
        hung = self.workspace.hung_functions - self.loan.functions
        return (
            self.limits.task if hung.isdisjoint(re.findall(r"\w+", code.source)) else self.limits.hung_before
        )

    def _was_cut_short(self, ran: Ran, seconds: float) -> bool:
        """Return whether the cell might have ended with nbgrader's limits."""
        assert ran.fault
        if ran.fault.kind not in HANGS:
            return ran.fault.kind in ("memory", "resources")
        is_known_to_hang = not self.workspace.hung_functions.isdisjoint(
            self.own_code.functions_in(ran.frames)
        )
        return self._notebook_time.is_spent or (seconds < self.limits.cell and not is_known_to_hang)

    def _note_hang(self, fault: Fault, frames: Sequence[Frame]) -> None:
        if fault.kind in HANGS:
            self.workspace.has_hung = True
            self.workspace.hung_functions |= self.own_code.functions_in(frames)

    def _run_cell(self, code: Code, seconds: float, *totals: Budget) -> Ran:
        waiting = SHORT_WAIT if seconds < self.limits.task else max(seconds, self.budget().waiting)
        budget = Budget(seconds + GRACE, waiting)
        message = ["cell", code.source, file_name(code.cell or code.source), seconds, code.is_test]
        try:
            reply = self._request(message, budget)
        finally:
            for total in totals:
                total.cpu_used += budget.cpu_used
                total.waited += budget.waited
        match reply:
            case [report, str(result), str(stderr), bool(was_refused)]:
                fault = raised(report, self.own_code).fault if report else None
                if fault and self.process:
                    self._require_sound_machine_after(fault, self.process)
                return Ran(
                    fault,
                    frames_in(report),
                    result,
                    self.printed,
                    stderr,
                    was_refused,
                    cpu_seconds=budget.cpu_used,
                    slept=budget.waited,
                )
        raise self._garbled()

    def _request(self, message: list[Any], *budgets: Budget) -> Any:
        process = self.process
        if not process:
            raise Stopped(Fault("exit"))
        try:
            reply = process.request(message, *budgets)
        except Halted as halted:
            self.process = None
            raise Stopped(self.own_code.locate(Fault(halted.kind), halted.frames), halted.frames) from None
        match reply:
            case [str(status), content, str(printed), str(library)]:
                self.printed, self.library = printed[: 2 * quotas.PRINTED_CHARACTERS], library[:100]
                if status == "ok":
                    return content
                if message[0] in ("call", "get"):
                    raise self._error(content, process)
        raise self._garbled()

    def _error(self, report: Any, process: Process) -> RaisedError | Stopped:
        error = raised(report, self.own_code)
        if isinstance(error, Stopped):
            self.close()  # it may still hold the memory that ran out
        self._require_sound_machine_after(error.fault, process)
        return error

    def _require_sound_machine_after(self, fault: Fault, process: Process) -> None:
        if fault.detail == "OSError":
            process.require_room(after_error=True)
        if fault.kind == "memory" and psutil.virtual_memory().available < quotas.MEMORY / 4:
            raise MachineFault("it is short of memory")

    def _decode(self, tree: Any) -> Any:
        try:
            return decode(tree)
        except Exception:
            raise self._garbled() from None

    def _garbled(self) -> Stopped:
        self.close()
        return Stopped(Fault("exit"))
