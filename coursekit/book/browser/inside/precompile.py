"""Runs in Pyodide under Node: adds bytecode for what a sheet imports to the ZIPs, and lists all modules."""

import builtins
import functools
import importlib
import importlib.util
import json
import pkgutil
import py_compile
import site
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

SCRATCH = Path("/scratch")
USUAL = ["browser_startup", "numpy.random", "numpy.ma", "numpy.typing", "fractions", "statistics"]


def add_bytecode(name: str, root: str, beside_its_source: bool) -> None:
    with zipfile.ZipFile(SCRATCH / name, "a") as archive:
        for entry in archive.namelist():
            if entry.endswith(".py") and {f"{root}/{entry}", f"{root}/{entry}c"} & loaded:
                source = Path(tempfile.gettempdir(), "source.py")
                source.write_bytes(archive.read(entry))
                unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
                compiled = py_compile.compile(
                    str(source), dfile=f"{root}/{entry}", doraise=True, invalidation_mode=unchecked
                )
                target = f"{entry}c" if beside_its_source else importlib.util.cache_from_source(entry)
                archive.write(str(compiled), target)


def compile_once(source: Any, name: str, *args: Any, **options: Any) -> Any:
    """Importing from a ZIP compiles a module twice, and `add_bytecode` would do so a third time."""
    if not isinstance(source, bytes):
        return plain_compile(source, name, *args, **options)
    return compiled_module(source, name)


plain_compile = compile
compiled_module = functools.cache(functools.partial(compile, mode="exec", dont_inherit=True))
vars(builtins)["compile"] = compile_once
for module in USUAL:
    importlib.import_module(module)
sys.modules["browser_startup"].shell.run_cell("1 / 0")  # a traceback needs further modules
loaded = {getattr(module, "__file__", None) for module in sys.modules.values()}

add_bytecode("library.zip", next(path for path in sys.path if path.endswith(".zip")), beside_its_source=True)
add_bytecode("numpy.zip", site.getsitepackages()[0], beside_its_source=False)
names = {*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules())}
(SCRATCH / "modules.json").write_text(json.dumps(sorted(names)))
