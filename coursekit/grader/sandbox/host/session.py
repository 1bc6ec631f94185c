"""One script in the sandbox. After a fatal fault it is loaded anew, without the culprit."""

import marshal
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, Self

import psutil

from coursekit.grader.faults import HANGS, Fault, FaultKind, MachineFault
from coursekit.grader.sandbox import quotas, scratch
from coursekit.grader.sandbox.host.process import Budget, Frame, Halted, Process
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped, frames_in, located, raised
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.wire import decode, encode
from coursekit.sheets.code.scripts import Script
from coursekit.sheets.code.statements import Statement

SHORT = 0.1  # share of the time limit for code that has hung before
SHORT_WAIT = 1.0
SMALL_INPUT = 2000  # characters
LOADING_FACTOR = 3  # all statements together may compute this many times as long as one
LENDING_FACTOR = 3  # a call into another process takes longer than one within
MAX_FATAL_STATEMENTS = 12
GRACE = 1.0  # seconds in which a cell may heed its interrupt


@dataclass(frozen=True)
class Loan:
    """What the lending process needs: the model's definitions, and which parameters take arrays."""

    codes: Sequence[CodeType]
    array_parameters: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Runner:
    """Runs one student's scripts, and remembers what hung, so that the whole limit is spent only once."""

    sandbox: Sandbox
    cpu_seconds: float
    loan: Loan
    files: Mapping[str, bytes] = field(default_factory=dict)  # her own, beside the notebook
    prelude: Sequence[str] = ()  # cells of the setup that the sandbox has not run
    hung: dict[str | Statement, FaultKind] = field(default_factory=dict)  # functions and statements
    fatal: dict[tuple[Statement, str, frozenset[str]], Fault] = field(default_factory=dict)


@dataclass(frozen=True)
class Returned:
    result: Any
    changed_arguments: Any  # None unless the function changed them
    was_table: bool  # a data frame or the like, of which only the numbers arrived


@dataclass(frozen=True)
class Ran:
    """What a kernel would show of a cell. After a hidden test has run, any of its texts could quote that."""

    fault: Fault | None = None
    frames: Sequence[Frame] = ()
    result: str = ""
    stderr: str = ""
    was_refused: bool = False
    cpu_seconds: float = 0.0
    slept: float = 0.0


def is_small(arguments: Any) -> bool:
    return len(str(encode(arguments))) < SMALL_INPUT


class Session:
    def __init__(self, runner: Runner, script: Script) -> None:
        self.runner, self.script = runner, script
        self.seconds = runner.cpu_seconds * (LENDING_FACTOR if script.lent else 1)
        self.process: Process | None = None
        self.faults: dict[Statement, Fault] = {s: s.error for s in script.statements if s.error}
        self.left_out = set(self.faults)
        self.outputs: dict[Statement, str] = {}
        self.printed = self.library = ""  # of the last request
        self.restarts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def budget(self) -> Budget:
        return Budget(self.seconds, self.runner.cpu_seconds * quotas.WAITING_FACTOR)

    def start(self) -> None:
        """Raises `Stopped` if the notebook ends its process whatever is left out."""
        while not self.process:
            loan = self.runner.loan
            lent = {name: loan.array_parameters.get(name, []) for name in self.script.lent}
            self.process = Process(self.runner.sandbox, lent and [[*map(marshal.dumps, loan.codes)], lent])
            scratch.place(self.process.scratch, self.runner.files)
            before = len(self.left_out)
            try:
                self._load()
            except Stopped:
                self.restarts += 1
                if len(self.left_out) == before or self.restarts > 2 * MAX_FATAL_STATEMENTS:
                    raise

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None

    def require_sound_machine(self) -> None:
        """For after a failure: raises `MachineFault` if that may have been the machine's."""
        if self.process:
            self.process.require_room(after_error=False)

    def run(self, code: CodeType, budget: Budget) -> None:
        self._request(["run", marshal.dumps(code)], budget)

    def run_cell(self, source: str, seconds: float, *budgets: Budget, is_test: bool = False) -> Ran:
        """Needs a sandbox with a kernel. Raises `Stopped` if the cell ends the process."""
        budget = Budget(seconds + GRACE, max(seconds, self.budget().waiting))
        reply, process = self._request(["cell", source, seconds, is_test], budget, *budgets), self.process
        assert process
        try:
            process.measure(budget, *budgets)
        except Halted as halted:
            raise self._stopped(halted) from None
        match reply:
            case [report, str(result), str(stderr), bool(was_refused)]:
                fault = raised(report, self.script.sources).fault if report else None
                if fault:
                    self._require_sound_machine_after(fault, process)
                return Ran(
                    fault, frames_in(report), result, stderr, was_refused, budget.cpu_used, budget.waited
                )
        raise self._garbled()

    def get(self, name: str, budget: Budget) -> tuple[str, Any]:
        match self._request(["get", name], budget):
            case ["value", tree]:
                return "value", self._decode(tree)
            case ["function" | "library" | "missing" as kind, str() | None as text]:
                return kind, text
        raise self._garbled()

    def call(self, name: str, args: Any, kwargs: Any, budget: Budget, seconds: float = 0) -> Returned:
        """With `seconds`, the call gives up by itself after that long."""
        budgets = [budget]
        # A large input still gets its time.
        if (hung := self._hung_within({name})) and ("waiting" in hung or is_small([args, kwargs])):
            budgets.append(self._short_budget(hung))
        match self._request(["call", name, encode([args, kwargs or None]), seconds], *budgets):
            case [result, changed, bool(was_table)]:
                return Returned(self._decode(result), self._decode(changed), was_table)
        raise self._garbled()

    def numbers(self) -> dict[str, float]:
        """The student's variables that hold one number."""
        found = self._request(["numbers"], self.budget())
        return {k: v for k, v in found.items() if isinstance(v, float)} if isinstance(found, dict) else {}

    def forget(self, names: Iterable[str]) -> None:
        self._request(["forget", sorted(names)], self.budget())

    def rewind_chance(self) -> None:
        self._request(["rewind"], self.budget())

    def _load(self) -> None:
        for source in self.runner.prelude:
            self.run_cell(source, LOADING_FACTOR * self.seconds)
        if self.script.lent:
            self._request(["borrow", sorted(self.script.lent), self.script.in_her_form], self.budget())
        loading = Budget(LOADING_FACTOR * self.seconds, LOADING_FACTOR * self.budget().waiting)
        for statement in self.script.reached(self.faults):
            if statement.code and statement not in self.left_out:
                self._load_statement(statement, statement.code, loading)

    def _load_statement(self, statement: Statement, code: CodeType, loading: Budget) -> None:
        computes = statement.kind not in ("definition", "import")
        budgets = [self.budget()]
        if self.runner.fatal and (fault := self.runner.fatal.get(self._situation(statement))):
            self.faults[statement] = fault
            return
        if computes and self.restarts > MAX_FATAL_STATEMENTS:
            self.faults[statement] = Fault("timeout")
            return
        if computes and (hung := self._hung_within(statement.reads, statement)):
            budgets.append(self._short_budget(hung))
        try:
            self._request(["run", marshal.dumps(code)], *budgets, *([loading] if computes else []))
            self.faults.pop(statement, None)
        except RaisedError as error:
            self.faults[statement] = error.fault
        except Stopped as stopped:
            self.faults[statement] = self.runner.fatal[self._situation(statement)] = stopped.fault
            self.left_out.add(statement)
            if stopped.fault.kind in HANGS and not self._hung_within(statement.reads):
                self.runner.hung[statement] = stopped.fault.kind
            if loading.cpu_used > loading.cpu or loading.waited > loading.waiting:
                self._leave_out_all_after(statement)
            raise
        self.outputs[statement] = self.printed

    def _leave_out_all_after(self, culprit: Statement) -> None:
        for statement in self.script.statements[self.script.statements.index(culprit) :]:
            if statement.kind not in ("definition", "import") and statement not in self.left_out:
                self.faults[statement] = Fault("timeout")
                self.left_out.add(statement)

    def _situation(self, statement: Statement) -> tuple[Statement, str, frozenset[str]]:
        """What it takes for a statement to end its process as it did before."""
        return statement, self.script.way, self.script.lent & self.script.needs(statement.reads)

    def _hung_within(self, names: Iterable[str], *statements: Statement) -> set[FaultKind]:
        hung = self.runner.hung
        if not hung:
            return set()
        needed = self.script.needs(names)
        own = () if needed & self.script.lent else statements
        return {hung[key] for key in (*needed - self.script.lent, *own) if key in hung}

    def _short_budget(self, hung: set[FaultKind]) -> Budget:
        whole = self.budget()
        return Budget(
            whole.cpu * (SHORT if hung - {"waiting"} else 1),
            SHORT_WAIT if "waiting" in hung else whole.waiting,
        )

    def _request(self, message: list[Any], *budgets: Budget) -> Any:
        if not self.process:
            raise Stopped(Fault("exit"))
        try:
            reply = self.process.request(message, *budgets)
        except Halted as halted:
            raise self._stopped(halted) from None
        match reply:
            case [str(status), content, str(printed), str(library)]:
                self.printed, self.library = printed[: 2 * quotas.PRINTED_CHARACTERS], library[:100]
                if status == "ok":
                    return content
                if message[0] in ("run", "call", "get"):
                    raise self._error(content, self.process)
        raise self._garbled()

    def _stopped(self, halted: Halted) -> Stopped:
        self.process = None
        own = [name for file, _, name in halted.frames if file in self.script.sources and name[0] != "<"]
        if halted.kind in HANGS:
            self.runner.hung.update(dict.fromkeys(own, halted.kind))
        return Stopped(located(Fault(halted.kind), halted.frames, self.script.sources), halted.frames)

    def _error(self, report: Any, process: Process) -> RaisedError | Stopped:
        error = raised(report, self.script.sources)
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
