"""Stand-ins for the libraries that would do the student's work.

The sandbox cannot read the real ones; that is the protection. The stand-ins only let an import for
checking one's result pass, and let the feedback say why a call earned nothing.
"""

import builtins
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

FORGIVE = "__only_checking__"  # a built-in of the sandbox, which forgets that such a library was used
EVALKIT = Path(__file__).resolve().parents[4] / "evalkit"
OPEN_MODULES = {
    "evalkit.datasets": EVALKIT / "datasets.py",
    "evalkit.german": EVALKIT / "german.py",
    "evalkit.selfcheck": EVALKIT / "selfcheck",
}

OPERATIONS = """
eq ne lt le gt ge bool float int index round abs neg format iter len getitem
add radd sub rsub mul rmul truediv rtruediv pow
"""

used: list[str] = []  # the stand-in whose result was used since the last reply


class AbsentError(ImportError):
    pass


class Absent(ModuleType):
    """Any module, class or function of such a library."""

    __all__: Sequence[str] = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        path = f"{self.__name__}.{name}"
        if path in OPEN_MODULES:
            return import_module(path)
        if path.startswith("evalkit.plots.") and hasattr(german := import_module("evalkit.german"), name):
            return getattr(german, name)
        return Absent(path)

    def __call__(self, *args: Any, **kwargs: Any) -> "Unusable | None":
        # evalkit's figures return nothing.
        return None if self.__name__.startswith("evalkit.plots") else Unusable(self.__name__)


class Unusable:
    """The result of such a call. It can be stored, but any use of it raises."""

    def __init__(self, source: str) -> None:
        self.source = source

    def refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        used[:] = [self.source]
        raise AbsentError(self.source)

    __getattr__ = refuse_to_pass = refuse


for operation in OPERATIONS.split():
    setattr(Unusable, f"__{operation}__", Unusable.refuse)


class AbsentFinder(MetaPathFinder, Loader):
    def __init__(self, libraries: Collection[str]) -> None:
        self.libraries = libraries

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in self.libraries or name.rpartition(".")[0] in OPEN_MODULES:
            return None
        if file := OPEN_MODULES.get(name):
            return spec_from_file_location(name, file if file.suffix else file / "__init__.py")
        return ModuleSpec(name, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "evalkit":
            module.__all__ = ["datasets"]  # type: ignore[attr-defined]


def install(libraries: Collection[str]) -> None:
    sys.meta_path.insert(0, AbsentFinder(libraries))
    setattr(builtins, FORGIVE, used.clear)
