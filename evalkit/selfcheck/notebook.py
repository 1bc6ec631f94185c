"""In Jupyter, puts help in the place of a failed test's traceback. Elsewhere it does nothing."""

import re
import sys
import traceback
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from evalkit.selfcheck.asserts import NOT_YET, FailedCall, is_ours
from evalkit.selfcheck.diagnosis import Example, diagnose
from evalkit.selfcheck.message import explanation, library_note
from evalkit.selfcheck.recorded import ENDING, Sheet, Task, sheets_here

UNTOUCHED = "Diese Aufgabe ist noch nicht bearbeitet."
NOT_COMPILED = (
    "Unter ihr steht die Stelle. Prüfen Sie Einrückung, Klammern und Doppelpunkte.",
    "Führen Sie dann Ihre Zelle und die Tests noch einmal aus.",
)


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if hasattr(ipython, "get_ipython") and ipython else None


def switch_on() -> None:
    if shell := running_shell():
        hooks = Hooks()
        shell.events.register("pre_run_cell", hooks.before_cell)
        shell.events.register("post_run_cell", hooks.after_cell)
        shell.set_custom_exc((Exception,), lambda shell, _kind, error, *_, **__: hooks.on_error(shell, error))


def verdict(sheet: str, task: str) -> None:
    """On a practice sheet, assert that the task's answer is right on all recorded inputs."""
    if not (shell := running_shell()) or not (found := sheet_named(sheet)):
        return
    asked = next((each for each in found.tasks if each.name == task), None)
    if not (found.is_practice and asked):
        print("Ob die Antwort richtig ist, erfahren Sie bei diesem Blatt nach der Abgabe.")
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
    raise _shown_as(explanation(headline, diagnosis.example or Example(), shell.user_ns, about), error)


def sheet_named(name: str) -> Sheet | None:
    found = next((sheet for sheet in sheets_here() if sheet.name == name), None)
    if not found:
        print(f"Neben dem Notebook fehlt die Datei {name}{ENDING}. Sie liegt im aktuellen Kurspaket.")
    return found


def is_untouched(error: BaseException) -> bool:
    return isinstance(error, NotImplementedError) and "noch nicht bearbeitet" in str(error).lower()


def is_missing(error: BaseException, task: Task) -> bool:
    return isinstance(error, NameError) and error.name == task.answer


@dataclass
class Hooks:
    cell: str = ""
    not_compiled: set[str] = field(default_factory=set)  # functions of which an older version still counts

    def before_cell(self, info: Any) -> None:
        self.cell = info.raw_cell or ""

    def after_cell(self, result: Any) -> None:
        defined = set(re.findall(r"^\s*def (\w+)", self.cell, re.MULTILINE))
        self.not_compiled -= defined
        if result and isinstance(result.error_before_exec, SyntaxError):
            self.not_compiled |= defined

    def on_error(self, shell: Any, error: Exception) -> None:
        if not hasattr(error, "_render_traceback_"):
            with suppress(Exception):  # her objects can fail in any way, and then the traceback must do
                if lines := help_for(error, self.cell, shell.user_ns, self.not_compiled):
                    _shown_as(lines, error)
        shell.showtraceback(running_compiled_code=True)


def help_for(
    error: Exception, cell: str, namespace: dict[str, Any], not_compiled: Container[str] = ()
) -> list[str]:
    """Nothing for an error in a cell of her own, whose traceback she needs."""
    call: FailedCall | None = getattr(error, "failed_call", None)
    found = _tested(cell, call)
    if found and found[1].answer in not_compiled:
        return [f"Python konnte Ihre Zelle mit `{found[1].answer}` nicht lesen.", *NOT_COMPILED]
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


def _tested(cell: str, call: FailedCall | None) -> tuple[Sheet, Task] | None:
    """By the cell's text; or by the function, if her copy of the sheet is older than the help."""
    tasks = [(sheet, task) for sheet in sheets_here() for task in sheet.tasks if task.test]
    by_text = [(sheet, task) for sheet, task in tasks if task.test.split() == cell.split()]
    by_name = [(sheet, task) for sheet, task in tasks if call and task.answer == call.function]
    return next(iter(by_text + by_name), None)


def _seen_in(error: Exception, call: FailedCall | None) -> tuple[str, Example]:
    if call and call.got is not None:
        return NOT_YET, Example(call.text, call.got, call.expected, call.remark)
    if isinstance(error, AssertionError) and not call:
        return NOT_YET, Example(problem=str(error).removeprefix(NOT_YET).strip())
    example = Example(call.text, expected=call.expected, error=error) if call else Example(error=error)
    return "Ihr Code bricht mit einem Fehler ab.", example


def _untouched(error: Exception, found: tuple[Sheet, Task] | None, namespace: dict[str, Any]) -> list[str]:
    *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
    if raiser.f_globals is not namespace:  # a variable without a value
        return [UNTOUCHED, str(error).partition(": ")[2]]
    others = [task for task in found[0].tasks if task is not found[1]] if found else []
    for task in (task for task in others if task.answer == raiser.f_code.co_name):
        return [f"Ihre Lösung braucht `{task.answer}`, aber „{task.title}“ ist noch nicht bearbeitet."]
    return [
        UNTOUCHED,
        "Ersetzen Sie die Zeile mit `raise` durch Ihre Lösung. Führen Sie dann Ihre Zelle und die Tests aus.",
    ]


def _shown_as(lines: list[str], error: Exception) -> Exception:
    error._render_traceback_ = lines.copy  # type: ignore[attr-defined]  # IPython's own protocol
    return error
