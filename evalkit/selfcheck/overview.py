"""A sheet's last cell: how far the student is, and what to hand in."""

import sys
from collections.abc import Iterator
from typing import Any

from evalkit.german import number
from evalkit.selfcheck.diagnosis import SLOWER
from evalkit.selfcheck.message import library_note
from evalkit.selfcheck.notebook import is_unread, is_untouched, running_shell, sheet_named
from evalkit.selfcheck.recorded import RecordedSheet, RecordedTask
from evalkit.selfcheck.watch import watching

DONE, WRONG, OPEN = "✓", "✗", "○"
NOT_RUN = "noch nicht ausgeführt"
RUN_FIRST = (
    "Manche Zellen sind noch nicht gelaufen, oder ein vorgegebener Name fehlt.\n"
    "Führen Sie alle Zellen aus, und sehen Sie nach, ob eine mit einem Fehler anhält.\n"
)


def progress(sheet: str) -> None:
    """Run the sheet's visible tests on the answers as they are now, and print the state of each task."""
    if (shell := running_shell()) and (found := sheet_named(sheet)):
        print("\n".join(overview(found, shell.user_ns)))


def overview(sheet: RecordedSheet, namespace: dict[str, Any]) -> Iterator[str]:
    names = dict(namespace)  # the tests' own variables stay out of the notebook
    states = [(task, *_state(sheet, task, namespace, names)) for task in sheet.tasks]
    for task, mark, text in states:
        yield f"{mark} {task.title}: {text}"
    yield ""
    if any(text == NOT_RUN for _, _, text in states):
        yield RUN_FIRST
    done = [task for task, mark, _ in states if mark == DONE]
    tested = sum(bool(task.test) for task in sheet.tasks)
    if sheet.is_practice:
        points = f"{_points(done)} von {_points(sheet.tasks)} Punkten"
        yield f"Gelöst: {len(done)} von {tested} Aufgaben, {points}."
        yield "Dieses Blatt ist zum Üben. Sie müssen es nicht abgeben."
        return
    yield f"Bei {len(done)} von {tested} Aufgaben sind die sichtbaren Tests bestanden."
    yield "Ihre Punkte erfahren Sie nach der Abgabe. Auch ein unvollständiges Blatt bringt Punkte."
    if sys.platform == "emscripten":
        yield f"Klicken Sie oben auf „Zur Abgabe herunterladen“, und geben Sie {sheet.name}.ipynb ab."
    else:
        yield f"Speichern Sie das Notebook, und geben Sie nur die Datei {sheet.name}.ipynb ab."


def _state(
    sheet: RecordedSheet, task: RecordedTask, namespace: dict[str, Any], names: dict[str, Any]
) -> tuple[str, str]:
    if not task.test:
        return "·", "wird von der Kursleitung bewertet"
    if is_unread(task):
        return WRONG, "Python kann Ihre Zelle nicht lesen"
    try:
        with watching(namespace, (SLOWER + 1) * sheet.seconds) as watch:
            exec(running_shell().transform_cell(task.test), names)
    except Exception as error:
        if is_untouched(error):
            return OPEN, "noch nicht bearbeitet"
        if isinstance(error, NameError) and _has_not_run(error, sheet, task, namespace):
            return OPEN, NOT_RUN
        return WRONG, "stimmt noch nicht"
    if watch.ran_out:
        return WRONG, "dauert zu lange"
    if libraries := watch.packages & {*sheet.libraries}:
        return WRONG, library_note(min(libraries))
    if sheet.is_practice:
        return DONE, "richtig"
    return (
        DONE,
        "Format stimmt, der Wert wird nach der Abgabe geprüft" if task.is_value else "Tests bestanden",
    )


def _has_not_run(
    error: NameError, sheet: RecordedSheet, task: RecordedTask, namespace: dict[str, Any]
) -> bool:
    """Return whether an answer that the test needs is missing. Even an untouched cell defines its own."""
    answers = {each.answer for each in sheet.tasks}
    return error.name in answers or bool(task.answer and task.answer not in namespace)


def _points(tasks: list[RecordedTask]) -> str:
    total = sum(task.points for task in tasks)
    return number(total, 2).rstrip("0").rstrip(",")
