"""Lends the model solution's functions to a student's process, from a second one that it cannot read."""

import builtins
import copy
import functools
import inspect
import marshal
import os
import signal
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from coursekit.grader.sandbox.guest.timer import TIMER_SIGNAL
from coursekit.grader.sandbox.wire import Channel, decode, encode


def lend(names: dict[str, Any], judge: int, borrower: int) -> NoReturn:
    """Take the model solution's code from the judge, and answer calls of the lent functions alone."""
    codes, array_parameters = next(Channel(judge))
    for code in codes:
        exec(marshal.loads(code), names)
    signatures = {name: inspect.signature(names[name]) for name in array_parameters}
    channel = Channel(borrower)
    for name, arguments in channel:
        try:
            args, kwargs = decode(arguments)
            call = signatures[name].bind(*args, **kwargs or {})
            # The student's function may have taken lists where the task promises arrays.
            call.arguments |= {key: np.asarray(call.arguments[key]) for key in array_parameters[name]}
            channel.send([encode(names[name](*call.args, **call.kwargs)), None])
        except Exception as error:  # its message could quote the model solution's code
            channel.send([None, type(error).__name__])
    os._exit(0)


def borrowed(name: str, lender: Channel) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        arguments = encode([args, kwargs or None], tables=[])
        # An interrupt between question and answer would leave that answer to the next call.
        signal.pthread_sigmask(signal.SIG_BLOCK, [TIMER_SIGNAL])
        try:
            lender.send([name, arguments])
            result, error = next(lender)
        except (OSError, StopIteration):
            os._exit(1)  # the judge finds out why the lender is gone
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [TIMER_SIGNAL])
        if error:
            raise getattr(builtins, error, ValueError)
        return decode(result)

    function.__name__ = function.__qualname__ = name
    function.is_borrowed = True  # type: ignore[attr-defined]
    return function


def dressed(model: Callable[..., Any], own: Callable[..., Any]) -> Callable[..., Any]:
    """Return the lent function with the student's parameter names and containers, as later code expects."""

    @functools.wraps(model)
    def function(*args: Any, **kwargs: Any) -> Any:
        call = inspect.signature(own).bind(*args, **kwargs)
        call.apply_defaults()
        right = model(*call.args)
        try:
            return _poured(right, own(*copy.deepcopy(call.args)))
        except Exception:
            return right

    return function


def _poured(right: Any, form: Any) -> Any:
    if isinstance(form, np.ndarray | np.generic):
        return np.asarray(right)[()]
    if not isinstance(form, list | tuple | dict):
        return right.item() if isinstance(right, np.generic) else right
    forms = list(form.values() if isinstance(form, dict) else form) or [0]
    parts = [_poured(part, forms[min(at, len(forms) - 1)]) for at, part in enumerate(right)]
    if isinstance(form, dict):
        return dict(zip(form, parts, strict=True))
    return type(form)(*parts) if hasattr(form, "_fields") else type(form)(parts)
