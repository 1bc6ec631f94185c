"""Chooses the public input with which the feedback shows a mistake."""

from collections.abc import Sequence
from dataclasses import replace

from coursekit.grader.judge.catalogue import Catalogue
from coursekit.grader.judge.results import Example
from coursekit.grader.judge.testing import students_fault
from evalkit.selfcheck.observe import CHANGED_ARGUMENTS, Behaviour


def first_example(catalogue: Catalogue, seen: Sequence[Behaviour]) -> Example | None:
    for number in catalogue.failing(seen, catalogue.public):
        return example(catalogue, number, seen[number])
    changing = (
        i for i in catalogue.public if seen[i].changes_arguments > catalogue.right[i].changes_arguments
    )
    return next((Example(catalogue.calls[i], broken=CHANGED_ARGUMENTS) for i in changing), None)


def example_of(
    name: str, names: Sequence[str], catalogue: Catalogue, seen: Sequence[Behaviour]
) -> Example | None:
    """The first probe on which one of several mistakes shows, and if possible the others do not."""

    def shows(mistake: str, i: int) -> bool:
        if mistake == "zero-division":
            return seen[i].kind == "undefined"
        forms = [suspect for suspect in catalogue.singles if suspect.names == {mistake}]
        failing = sum(not suspect.on(i).like(catalogue.right[i]) for suspect in forms)
        return seen[i].kind != "undefined" and failing >= len(forms) / 2

    def unfitness(i: int) -> tuple[bool, bool]:
        return not shows(name, i), any(shows(other, i) for other in names if other != name)

    best = min(catalogue.failing(seen, catalogue.public), key=unfitness, default=None)
    return None if best is None else example(catalogue, best, seen[best])


def example(catalogue: Catalogue, number: int, seen: Behaviour) -> Example:
    call = catalogue.call(seen.args) if seen.args else catalogue.calls[number]
    found = Example(
        call, seen.shown, parameters=", ".join(catalogue.parameters), fault=students_fault(seen.error)
    )
    if not catalogue.broken:
        return replace(found, expected=catalogue.right[number].shown)
    return replace(found, broken=seen.complaint)
