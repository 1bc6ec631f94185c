"""Imported in the browser before the first cell: fits JupyterLite's kernel to a page without a server."""

import functools
import importlib
import sys
import warnings
from types import ModuleType
from typing import Any, NoReturn

import browser_integers  # and with it NumPy, while the student still reads the first lines
import pyodide_kernel

NO_INPUT = "Im Browser gibt es kein input(). Schreiben Sie den Wert direkt in die Zelle."
NO_PACKAGES = (
    "Im Browser gibt es nur NumPy, evalkit und die Standardbibliothek. "
    "Für andere Pakete brauchen Sie ein eigenes Python (siehe „Erste Schritte“)."
)
NOT_RUN = (
    "Python kennt diesen Namen nicht. Nach dem Öffnen des Blatts müssen die Zellen darüber erst wieder "
    "laufen: Klicken Sie auf „Neu starten und alles ausführen“. Prüfen Sie sonst die Schreibweise."
)
OVERFLOW = (
    "Achtung, dieses Ergebnis ist falsch: Im Browser reichen die ganzen Zahlen von NumPy nur bis zwei "
    "Milliarden. Wandeln Sie Anzahlen mit int() oder float() um, bevor Sie sie multiplizieren.\n"
)

format_warning = warnings.formatwarning
shell = pyodide_kernel.ipython_shell


def refuse_input(*_prompt: object) -> NoReturn:
    raise RuntimeError(NO_INPUT)


def explain_error(result: Any) -> None:
    error = result.error_in_exec if result else None
    if isinstance(error, ModuleNotFoundError):
        print(NO_PACKAGES, file=sys.stderr)
    elif type(error) is NameError and not hasattr(error, "_render_traceback_"):  # the help has not spoken
        print(NOT_RUN, file=sys.stderr)


def explain_overflow(message: Warning | str, *place: Any, **named: Any) -> str:
    """The grader's integers have 64 bits, so it would not see what misled the student here."""
    note = OVERFLOW if "overflow encountered in scalar" in str(message) else ""
    return format_warning(message, *place, **named) + note


def cache_in_python() -> None:
    """Give `lru_cache` its Python version, under which endless recursion ends in a `RecursionError`.

    The C version uses up the browser's stack before Python's limit is reached, and that kills Python.
    """
    usual = {name: sys.modules.pop(name) for name in ["functools", "_functools"]}
    sys.modules["_functools"] = ModuleType("_functools")  # functools falls back on Python for what it lacks
    vars(functools)["_lru_cache_wrapper"] = vars(importlib.import_module("functools"))["_lru_cache_wrapper"]
    sys.modules.update(usual)


async def in_place_of_pip(_arguments: list[str]) -> str:
    return f"print({NO_PACKAGES!r})"


# The kernel configures its installer, which has nothing to install here and is slow to import.
piplite = ModuleType("piplite")
vars(piplite).update(piplite=piplite, cli=piplite, get_transformed_code=in_place_of_pip)
sys.modules.update(dict.fromkeys(["piplite", "piplite.piplite", "piplite.cli"], piplite))

shell.events.register("pre_run_cell", lambda _cell: setattr(shell, "input", refuse_input))
shell.events.register("post_run_cell", explain_error)
vars(warnings)["formatwarning"] = explain_overflow
browser_integers.install(shell)
cache_in_python()
shell.Completer.use_jedi = False  # it is not shipped
