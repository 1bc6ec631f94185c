"""Runs a sheet's model and known answers, and keeps their behaviour alone."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from coursekit.errors import CourseError
from coursekit.files import copy_files
from coursekit.sheets.answers import double_mistakes
from coursekit.sheets.boundary import inside_tests
from coursekit.sheets.model.catalogue import SECRET_SEEDS, Catalogue
from coursekit.sheets.model.inputs import Arguments
from coursekit.sheets.model.run import ModelRun
from coursekit.sheets.model.trusted import quietly
from coursekit.sheets.model.ways import Ways
from coursekit.sheets.sheet import Sheet, Task
from evalkit.selfcheck.naming import Suspect
from evalkit.selfcheck.observe import as_code, observe
from evalkit.selfcheck.recorded import arguments, encoded

PRACTICE_SEEDS = range(max(SECRET_SEEDS) + 1, max(SECRET_SEEDS) + 5)  # for the probes' chance
DIGITS = 7  # of a known answer's numbers; more than a comparison heeds
FORMS_IN_PAIRS = 1  # of each mistake, which keeps the file small
HALVINGS = 10


def record(sheet: Sheet, is_practice: bool) -> dict[str, Any]:
    """By task. A graded sheet's values are left out: even a wrong one gives the answer away."""
    with tempfile.TemporaryDirectory(prefix="course-") as folder, chdir(folder), quietly():
        copy_files(sheet.files, Path(folder))
        run, found = ModelRun(sheet, inside_tests(sheet)), dict[str, Any]()
        for task in sheet.tasks:
            catalogue = run.catalogues.get(task.name)
            if catalogue and catalogue.calls:
                found[task.name] = {"function": _function(catalogue, run, is_practice)}
            elif is_practice and task.name in run.ways:
                found[task.name] = {"value": _value(task, run.ways[task.name])}
            elif is_practice and task.step and task.cell.secret.strip():
                raise CourseError(
                    f"{sheet.name} is a practice sheet, but answers.toml gives `{task.name}` neither "
                    "`probes` nor a `value`, so nothing can stand in for its hidden tests"
                )
        return found


def _function(graders: Catalogue, run: ModelRun, is_practice: bool) -> dict[str, Any]:
    taken = {_code(args) for args in (*run.tested[graders.name], *graders.inputs[len(graders.calls) :])}
    visible = [] if graders.broken else run.visible[graders.name]  # a check may be made for its probes alone
    telling = [*_own([*graders.probes(0), *visible], graders, taken)]
    further = []
    if is_practice:
        further = [*_own((p for seed in PRACTICE_SEEDS for p in graders.probes(seed)), graders, taken)]
        further += graders.answers.large
    ours = Catalogue(replace(graders.answers, probes=f"probes = {telling!r}"), graders.model, [], [])
    try:
        right = ours.right[: len(telling)]
        right += [observe(ours.function, arguments(code), ours.broken) for code in further]
    except Exception as error:
        raise CourseError(f"answers.toml: `large` of `{ours.name}`: {error!r}") from error
    for code, behaviour in zip(further, right[len(telling) :], strict=True):
        if not behaviour.is_result or behaviour.complaint:
            raise CourseError(f"answers.toml: the model solution fails on `{ours.call(code)}`")
    tables = [{json.dumps(encoded(behaviour)): 0} for behaviour in right]

    def pick(suspect: Suspect, number: int) -> int:
        theirs, table = suspect.on(number), tables[number]
        if theirs.like(right[number]) and theirs.changes_arguments == right[number].changes_arguments:
            return 0
        return table.setdefault(json.dumps(encoded(theirs, DIGITS)), len(table))

    known = {(tuple(sorted(s.names)), tuple(pick(s, i) for i in ours.public)): 0 for s in _suspects(ours)}
    return {
        "inputs": telling + further,
        "behaviours": [[*map(json.loads, table)] for table in tables],
        "shown": ["" if ours.broken else behaviour.shown for behaviour in right],
        "known": [*known],
        "telling": len(telling),
        "properties": graders.answers.properties,
    }


def _suspects(catalogue: Catalogue) -> Iterator[Suspect]:
    yield from catalogue.singles
    if not catalogue.broken:  # checking properties is too slow for all pairs
        by_name = groupby(catalogue.forms, lambda form: form.name)
        forms = (form for _, each in by_name for form in islice(each, FORMS_IN_PAIRS))
        pairs = map(catalogue.suspect, double_mistakes(forms))
        yield from (pair for pair in pairs if any(pair.on(i).is_result for i in catalogue.public))


def _own(probes: Iterable[Any], catalogue: Catalogue, taken: set[str]) -> Iterator[str]:
    """As code that needs only NumPy, without those that are taken; then these are taken too."""
    for probe in probes:
        whole = _code(catalogue.arguments(probe))
        spellings = [probe, whole] if isinstance(probe, str) else [whole]
        if whole not in taken:
            taken.add(whole)
            yield from islice((code for code in spellings if _stands_for(code, whole)), 1)


def _stands_for(code: str, whole: str) -> bool:
    try:
        return _code(arguments(code)) == whole
    except (NameError, SyntaxError):
        return False


def _code(args: Arguments) -> str:
    return ", ".join(map(as_code, args))


def _value(task: Task, ways: Ways) -> dict[str, Any]:
    def passes(value: float) -> bool:
        names = ways.model | {task.answers.value: value}
        try:
            for statement in task.cell.statements:
                exec(statement.code or "", names)
        except Exception:
            return False
        return True

    ends = [(way.name, ways.end_of(way.code)) for way in task.answers.wrong_answers]
    is_number = isinstance(ways.right, float)
    return {
        "right": ways.right,
        "bounds": [_last_passing(ways.right, side, passes) for side in (-1, 1)] if is_number else [],
        "known": [(name, end) for name, end in ends if isinstance(end, float | str)],
    }


def _last_passing(right: float, side: int, passes: Callable[[float], bool]) -> float:
    """Asks the hidden test for its tolerance, so that it is stated only there."""
    near, far = 0.0, 1e-9
    while far < 1e9 and passes(right + side * far):
        near, far = far, 10 * far
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        near, far = (middle, far) if passes(right + side * middle) else (near, middle)
    return right + side * near
