"""Holds the student's answer to the recorded ones, by the grader's own comparing and naming."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evalkit.selfcheck.naming import certain, evident_mistake, fitting_mistakes
from evalkit.selfcheck.observe import CHANGED_ARGUMENTS, Behaviour, as_code, observe
from evalkit.selfcheck.recorded import (
    CHANCE,
    RecordedFunction,
    RecordedSheet,
    RecordedTask,
    RecordedValue,
    arguments,
)
from evalkit.selfcheck.values import TELLING_DIGITS, Reading, as_given, comparable
from evalkit.selfcheck.watch import watching

SLOWER = 4  # than the grader, in a browser and while it is watched
OF_FORM = ("no-return", "prints", "text")  # no other function can be the cause of these
REPEATED = 4  # inputs that are tried twice, to find what a function keeps from call to call


@dataclass(frozen=True)
class FailingCall:
    call: str = ""
    got: str = ""
    expected: str = ""
    problem: str = ""
    error: BaseException | None = None
    never_ends: bool = False


@dataclass(frozen=True)
class Diagnosis:
    example: FailingCall | None = None  # none if nothing is wrong on the recorded inputs
    mistakes: Sequence[str] = ()
    follows_from: RecordedTask | None = None
    library: str = ""
    overflowed: bool = False


def diagnose(
    sheet: RecordedSheet, task: RecordedTask, namespace: dict[str, Any], large: bool = False
) -> Diagnosis:
    answer = namespace.get(task.answer)
    if task.value:
        return _of_value(task.answer, answer, task.value)
    if not (task.function and callable(answer)):
        return Diagnosis()
    recorded, seen = task.function, list[Behaviour]()
    inputs = [*map(arguments, recorded.inputs[: None if large else recorded.telling])]
    with watching(namespace, SLOWER * sheet.seconds if large else sheet.seconds) as watch:
        state = _state(answer)
        for args in inputs:
            seen.append(observe(answer, args, recorded.broken))
        again = (observe(answer, args, recorded.broken) for args in inputs[:REPEATED])
        keeps_state = _state(answer) != state and not all(map(Behaviour.like, again, seen))
    found = Diagnosis(library=min(watch.packages & {*sheet.libraries}, default=""))
    example = _first_example(task, recorded, seen)
    if len(seen) < len(inputs):
        return replace(
            found, example=example or FailingCall(_call(task, recorded, len(seen)), never_ends=True)
        )
    names = ["leftover-state"] if not watch.ran_out and keeps_state else _names(recorded, seen)
    if found.library or not (example or names):  # as in the grader, a library's mistakes do not count
        return replace(found, example=example)
    found = replace(
        found, example=example or FailingCall(problem=CHANGED_ARGUMENTS), overflowed=watch.overflowed
    )
    for earlier in sheet.tasks[: sheet.tasks.index(task)]:
        is_used = getattr(namespace.get(earlier.answer), "__code__", None) in watch.called
        if is_used and (theirs := diagnose(sheet, earlier, namespace)).example:
            own = [name for name in names if name in OF_FORM and name not in theirs.mistakes]
            return replace(found, mistakes=own, follows_from=earlier)
    return replace(found, mistakes=names)


def _names(recorded: RecordedFunction, seen: Sequence[Behaviour]) -> list[str]:
    seen, right = seen[: recorded.telling], recorded.right[: recorded.telling]
    evident = evident_mistake(seen, right)
    pairs = () if evident == "constant" else recorded.suspects(2)
    fits = fitting_mistakes(seen, right, [*recorded.suspects(1)], pairs)
    return certain(fits) if fits or not evident else [evident]


def _first_example(
    task: RecordedTask, recorded: RecordedFunction, seen: Sequence[Behaviour]
) -> FailingCall | None:
    for number, ours in enumerate(seen):
        if not ours.like(recorded.right[number]):
            call = _call(task, recorded, number, ours.args)
            return FailingCall(call, ours.shown, recorded.shown[number], ours.complaint, ours.error)
    return None


def _call(
    task: RecordedTask, recorded: RecordedFunction, number: int, args: tuple[Any, ...] | None = None
) -> str:
    code = ", ".join(map(as_code, args)) if args else recorded.inputs[number]
    return f"{f'{CHANCE}; ' if 'rng' in code else ''}{task.answer}({code})"


def _state(function: Callable[..., Any]) -> str:
    """All outside the function that it could keep something in."""
    code, outside = getattr(function, "__code__", None), getattr(function, "__globals__", {})
    used = [outside.get(name) for name in (code.co_names if code else ())]
    return repr([used, getattr(function, "__defaults__", None)])


def _of_value(name: str, answer: Any, recorded: RecordedValue) -> Diagnosis:
    given, reading = comparable(answer), Reading(as_given(answer))
    if recorded.bounds and isinstance(given, float):
        is_right = recorded.bounds[0] <= given <= recorded.bounds[1]
    else:
        is_right = reading.fits(recorded.right)
    if is_right:
        return Diagnosis()
    example = FailingCall(got=f"{name} = {as_code(answer, results=True)}")
    if reading.digits > 1 and reading.fits(recorded.right):
        return Diagnosis(example, ["rounded"])
    is_telling = reading.digits >= TELLING_DIGITS or reading.is_whole
    fits = {frozenset([mistake]) for mistake, end in recorded.known if is_telling and reading.fits(end)}
    return Diagnosis(example, certain(fits))
