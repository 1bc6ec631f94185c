"""Finds the known mistakes, any number at once, that a function cannot be told from."""

from collections.abc import Sequence
from dataclasses import replace

from coursekit.grader.judge.evidence import Explanation, mistake_named
from coursekit.grader.judge.observing import example
from coursekit.grader.judge.results import Example
from coursekit.sheets.answers import KnownAnswer, combined
from coursekit.sheets.mistakes import share_left
from coursekit.sheets.model.catalogue import Catalogue
from evalkit.selfcheck.naming import certain, evident_mistake, fitting_mistakes
from evalkit.selfcheck.observe import Behaviour, overlap

Fits = set[frozenset[str]]  # each is one way to explain the behaviour

KEY_INPUTS = 3  # by which combinations of mistakes are ranked
EXTENDED = 4  # of the nearest combinations get a further mistake


def known_mistakes(catalogue: Catalogue, seen: Sequence[Behaviour]) -> Explanation | None:
    """Return the known mistakes that behave exactly like `seen`, with their credit."""
    telling = seen[: len(catalogue.telling)]
    # Many students make the same mistake, and the search takes long.
    behaviour = ascii([(each.kind, each.key, each.printed, each.changes_arguments) for each in telling])
    if behaviour not in catalogue.explained:
        catalogue.explained[behaviour] = _fits(catalogue, telling)
    if not (fits := catalogue.explained[behaviour]):
        return None
    answers, names = catalogue.answers, certain(fits)
    mistakes = [mistake_named(answers, name) for name in names]
    if len(names) > 1:
        mistakes = [
            replace(each, example=_example_of(each.name, names, catalogue, seen)) for each in mistakes
        ]
    share = max(share_left([answers.mistake(name).credit for name in fit]) for fit in fits)
    return Explanation(share, tuple(mistakes), frozenset.union(*fits))


def _fits(catalogue: Catalogue, seen: Sequence[Behaviour]) -> Fits:
    right = catalogue.right[: len(seen)]
    fits = fitting_mistakes(seen, right, catalogue.singles, ())
    failing = [number for number in catalogue.failing(seen, catalogue.telling) if seen[number].is_result]
    # Two edits can leave nothing of a task, and then fit any constant.
    if fits or not failing or evident_mistake(seen, right) == "constant":
        return fits
    if catalogue.broken:
        return fitting_mistakes(seen, right, (), map(catalogue.suspect, _pairs_breaking(catalogue, seen)))
    if fits := fitting_mistakes(seen, right, (), map(catalogue.suspect, catalogue.pairs)):
        return fits
    step = max(1, len(failing) // KEY_INPUTS)
    return _fits_of_many(catalogue, seen, keys=failing[::step][:KEY_INPUTS])


def _fits_of_many(catalogue: Catalogue, seen: Sequence[Behaviour], keys: Sequence[int]) -> Fits:
    """Return the fit of three or more mistakes. Only the combinations nearest on `keys` get a further one."""

    def nearness(answer: KnownAnswer) -> float:
        suspect = catalogue.suspect(answer)
        return sum(overlap(suspect.on(number).key, seen[number].key) for number in keys)

    combinations, nearest, fits = catalogue.forms, -1.0, Fits()
    while combinations and not fits:
        best = sorted(combinations, key=nearness, reverse=True)[:EXTENDED]
        if nearness(best[0]) <= nearest:
            break
        nearest = nearness(best[0])
        combinations = [more for some in best for form in catalogue.forms if (more := combined(some, form))]
        fits = fitting_mistakes(seen, catalogue.right[: len(seen)], (), map(catalogue.suspect, combinations))
    # If so many mistakes fit in several ways, they have left too little of the task to tell.
    return fits if len(fits) == 1 else Fits()


def _pairs_breaking(catalogue: Catalogue, seen: Sequence[Behaviour]) -> list[KnownAnswer]:
    """Return the pairs of mistakes that each break a property that `seen` breaks. All would take too long."""
    failing = catalogue.failing(seen, catalogue.telling)
    showing = {frozenset(_broken([seen[number]])): number for number in reversed(failing)}.values()
    forms = []
    for form, suspect in zip(catalogue.forms, catalogue.singles, strict=True):
        if _broken([suspect.on(number) for number in showing]) & _broken(seen):
            forms.append(form)
    return [both for at, form in enumerate(forms) for other in forms[at:] if (both := combined(form, other))]


def _broken(seen: Sequence[Behaviour]) -> set[str]:
    return {finding.kind for behaviour in seen if behaviour.kind == "broken" for finding in behaviour.key}


def _example_of(
    name: str, names: Sequence[str], catalogue: Catalogue, seen: Sequence[Behaviour]
) -> Example | None:
    """Return the first probe on which one of several mistakes shows, and if possible the others do not."""

    def shows(mistake: str, number: int) -> bool:
        if mistake == "zero-division":
            return seen[number].kind == "undefined"
        forms = [suspect for suspect in catalogue.singles if suspect.names == {mistake}]
        failing = sum(not suspect.on(number).like(catalogue.right[number]) for suspect in forms)
        return seen[number].kind != "undefined" and failing >= len(forms) / 2

    def unfitness(number: int) -> tuple[bool, bool]:
        return not shows(name, number), any(shows(other, number) for other in names if other != name)

    best = min(catalogue.failing(seen, catalogue.public), key=unfitness, default=None)
    return (
        None if best is None else example(catalogue, catalogue.calls[best], seen[best], catalogue.right[best])
    )
