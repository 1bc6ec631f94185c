"""Imported in the browser before the first cell: fits JupyterLite's kernel to a page without a server."""

import sys
from types import ModuleType
from typing import Any, NoReturn

import numpy  # noqa: F401 (while she still reads the first lines)
import pyodide_kernel

NO_INPUT = "Im Browser gibt es kein input(). Schreiben Sie den Wert direkt in die Zelle."
NO_PACKAGES = (
    "Im Browser gibt es nur NumPy, evalkit und die Standardbibliothek. "
    "Für andere Pakete brauchen Sie ein eigenes Python (siehe „Erste Schritte“)."
)

shell = pyodide_kernel.ipython_shell


def refuse_input(*_prompt: object) -> NoReturn:
    raise RuntimeError(NO_INPUT)


def explain_missing_module(result: Any) -> None:
    if result and isinstance(result.error_in_exec, ModuleNotFoundError):
        print(NO_PACKAGES, file=sys.stderr)


async def in_place_of_pip(_arguments: list[str]) -> str:
    return f"print({NO_PACKAGES!r})"


# The kernel configures its installer, which has nothing to install here and is slow to import.
piplite = ModuleType("piplite")
vars(piplite).update(piplite=piplite, cli=piplite, get_transformed_code=in_place_of_pip)
sys.modules.update(dict.fromkeys(["piplite", "piplite.piplite", "piplite.cli"], piplite))

shell.events.register("pre_run_cell", lambda _cell: setattr(shell, "input", refuse_input))
shell.events.register("post_run_cell", explain_missing_module)
shell.Completer.use_jedi = False  # it is not shipped
