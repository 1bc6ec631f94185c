"""In Jupyter, puts help in the place of a failed test's traceback. Elsewhere it does nothing."""

import re
import sys
import traceback
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from evalkit.selfcheck.asserts import NOT_YET, FailedCall, is_ours
from evalkit.selfcheck.diagnosis import FailingCall, diagnose
from evalkit.selfcheck.message import explanation, library_note
from evalkit.selfcheck.recorded import ENDING, RecordedSheet, RecordedTask, sheets_here
from evalkit.selfcheck.watch import may_call

UNTOUCHED = "Diese Aufgabe ist noch nicht bearbeitet."
DEFINED = re.compile(r"^\s*def (\w+)", re.MULTILINE)
ASSIGNED = re.compile(r"^(\w+)\s*=", re.MULTILINE)
UNREAD = "Python kann diese Zelle nicht lesen. Prüfen Sie Einrückung, Klammern und Doppelpunkte."
DECIMAL_COMMA = "Python kann diese Zelle nicht lesen. Schreiben Sie Dezimalzahlen mit Punkt, etwa 0.05."
NOT_COMPILED = (
    "Unter ihr steht die Stelle. Prüfen Sie Einrückung, Klammern und Doppelpunkte.",
    "Führen Sie dann Ihre Zelle und die Tests noch einmal aus.",
)


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if hasattr(ipython, "get_ipython") and ipython else None


def switch_on() -> None:
    if shell := running_shell():
        shell.selfcheck_hooks = hooks = Hooks(shell)
        shell.events.register("pre_run_cell", hooks.before_cell)
        shell.events.register("post_run_cell", hooks.after_cell)
        caught = Exception, KeyboardInterrupt
        shell.set_custom_exc(caught, lambda _shell, _kind, error, *_, **__: hooks.on_error(error))


def is_unread(task: RecordedTask) -> bool:
    """Whether Python could not read the answer's latest version, so that the tests see an older one."""
    hooks = getattr(running_shell(), "selfcheck_hooks", None)
    return bool(hooks and task.answer in hooks.not_compiled)


def verdict(sheet: str, task: str) -> None:
    """On a practice sheet, assert that the task's answer is right on all recorded inputs."""
    if not (shell := running_shell()) or not (found := sheet_named(sheet)):
        return
    asked = next((each for each in found.tasks if each.name == task), None)
    if not (found.is_practice and asked):
        print("Ob die Antwort richtig ist, erfahren Sie bei diesem Blatt nach der Abgabe.")
        return
    if is_unread(asked):
        return
    diagnosis = diagnose(found, asked, shell.user_ns, large=True)
    if not (diagnosis.example or diagnosis.library):
        print("Richtig! Die Aufgabe ist gelöst.")
        return
    headline = (
        "Ein zusätzlicher Test schlägt aber fehl." if diagnosis.example and not asked.value else NOT_YET
    )
    error = AssertionError(library_note(diagnosis.library) if not diagnosis.example else NOT_YET)
    about = found, asked, diagnosis
    raise _shown_as(explanation(headline, diagnosis.example or FailingCall(), shell.user_ns, about), error)


def sheet_named(name: str) -> RecordedSheet | None:
    found = next((sheet for sheet in sheets_here() if sheet.name == name), None)
    if not found:
        print(f"Neben dem Notebook fehlt die Datei {name}{ENDING}. Sie liegt im aktuellen Kurspaket.")
    return found


def is_untouched(error: BaseException) -> bool:
    return isinstance(error, NotImplementedError) and "noch nicht bearbeitet" in str(error).lower()


def is_missing(error: BaseException, task: RecordedTask) -> bool:
    return isinstance(error, NameError) and error.name == task.answer


@dataclass
class Hooks:
    shell: Any
    cell: str = ""
    not_compiled: set[str] = field(default_factory=set)  # names of which an older version still counts

    def before_cell(self, info: Any) -> None:
        self.cell = info.raw_cell or ""

    def after_cell(self, result: Any) -> None:
        defined, assigned = {*DEFINED.findall(self.cell)}, {*ASSIGNED.findall(self.cell)}
        self.not_compiled -= defined | assigned
        if result and isinstance(error := result.error_before_exec, SyntaxError):
            values = {task.answer for sheet in sheets_here() for task in sheet.tasks if task.is_value}
            self.not_compiled |= defined | assigned & values
            print(DECIMAL_COMMA if "leading zeros" in str(error) else UNREAD)
        elif result and result.success and (found := _tested(self.cell, None)):
            with suppress(Exception):
                for line in self._despite_passing(*found):
                    print(line)

    def _despite_passing(self, sheet: RecordedSheet, task: RecordedTask) -> Iterator[str]:
        names = self.shell.user_ns
        if task.answer in self.not_compiled:
            yield f"Achtung: Das gilt nur für eine ältere Fassung. {_unread(task)}"
            yield from NOT_COMPILED
        elif may_call(names[task.answer], sheet.libraries) and (
            library := diagnose(sheet, task, names).library
        ):
            yield f"Achtung: {library_note(library)}"

    def on_error(self, error: BaseException) -> None:
        if not hasattr(error, "_render_traceback_"):
            with suppress(Exception):  # students' objects can fail in any way; then the traceback must do
                if lines := help_for(error, self.cell, self.shell.user_ns, self.not_compiled):
                    _shown_as(lines, error)
        frames = traceback.walk_tb(error.__traceback__)
        self.shell.showtraceback(
            running_compiled_code=any(f.f_globals is self.shell.user_ns for f, _ in frames)
        )


def _unread(task: RecordedTask) -> str:
    return f"Python konnte Ihre Zelle mit `{task.answer}` nicht lesen."


def help_for(
    error: BaseException, cell: str, namespace: dict[str, Any], not_compiled: Container[str] = ()
) -> list[str]:
    """Nothing for an error in a cell of the student's own, whose traceback is needed."""
    call: FailedCall | None = getattr(error, "failed_call", None)
    found = _tested(cell, call)
    if isinstance(error, KeyboardInterrupt):
        is_ours_to_tell = found or call or "selfcheck.progress(" in cell
        stopped = FailingCall(call.text if call else "", error=error, never_ends=True)
        return explanation("Sie haben die Zelle angehalten.", stopped, namespace) if is_ours_to_tell else []
    if found and found[1].answer in not_compiled:
        return [_unread(found[1]), *NOT_COMPILED]
    if is_untouched(error):
        return _untouched(error, found, namespace)
    if not found:
        return explanation(*_seen_in(error, call), namespace) if call or is_ours(error) else []
    sheet, task = found
    if is_missing(error, task):
        return [
            f"Diese Aufgabe ist noch nicht bearbeitet oder ausgeführt: `{task.answer}` gibt es noch nicht.",
            "Führen Sie zuerst die Zelle mit Ihrer Lösung aus, und behalten Sie den vorgegebenen Namen.",
        ]
    headline, example = _seen_in(error, call)
    if task.is_value:  # its visible test checks the form alone
        return explanation(headline, example, namespace)
    diagnosis = diagnose(sheet, task, namespace)
    if not call and diagnosis.example:
        example = diagnosis.example
    elif call and (diagnosis.mistakes or call.overflowed):
        example = replace(example, problem="")
    diagnosis = replace(diagnosis, overflowed=True) if call and call.overflowed else diagnosis
    return explanation(headline, example, namespace, (sheet, task, diagnosis))


def _tested(cell: str, call: FailedCall | None) -> tuple[RecordedSheet, RecordedTask] | None:
    """Return the task that a cell tests: by its text, or by the failed call if the student has changed it."""
    tasks = [(sheet, task) for sheet in sheets_here() for task in sheet.tasks if task.test]
    by_text = [(sheet, task) for sheet, task in tasks if task.test.split() == cell.split()]
    by_name = [(sheet, task) for sheet, task in tasks if call and task.answer == call.function]
    return next(iter(by_text + by_name), None)


def _seen_in(error: BaseException, call: FailedCall | None) -> tuple[str, FailingCall]:
    if call and call.got is not None:
        return NOT_YET, FailingCall(call.text, call.got, call.expected, call.remark)
    if isinstance(error, AssertionError) and not call:
        return NOT_YET, FailingCall(problem=str(error).removeprefix(NOT_YET).strip())
    example = (
        FailingCall(call.text, expected=call.expected, error=error) if call else FailingCall(error=error)
    )
    return "Ihr Code bricht mit einem Fehler ab.", example


def _untouched(
    error: BaseException, found: tuple[RecordedSheet, RecordedTask] | None, namespace: dict[str, Any]
) -> list[str]:
    *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
    if raiser.f_globals is not namespace:  # a variable without a value
        return [UNTOUCHED, str(error).partition(": ")[2]]
    others = [task for task in found[0].tasks if task is not found[1]] if found else []
    for task in (task for task in others if task.answer == raiser.f_code.co_name):
        return [f"Ihre Lösung braucht `{task.answer}`, aber „{task.title}“ ist noch nicht bearbeitet."]
    return [
        UNTOUCHED,
        "Ersetzen Sie die Zeile mit `raise` durch Ihre Lösung. Steht die schon da, löschen Sie die Zeile.",
        "Führen Sie dann Ihre Zelle und die Tests aus.",
    ]


def _shown_as(lines: list[str], error: BaseException) -> BaseException:
    error._render_traceback_ = lines.copy  # type: ignore[attr-defined]  # IPython's own protocol
    return error
