"""Whether an error might not arise in another version of Python or NumPy. Where it can, it looks that up."""

import ast
import re
import subprocess
import sys
from collections.abc import Collection, Iterator
from functools import cache

import numpy as np

from coursekit.grader.faults import Fault, MachineFault
from coursekit.sheets.code.mends import is_typo
from coursekit.sheets.code.scripts import Script
from coursekit.sheets.code.statements import without_magics

NEWEST_PYTHON = "py315"
MISSING = re.compile(
    r"'([\w.]+)'(?: object)? has no attribute '(\w+)'|cannot import name '(\w+)' from '([\w.]+)'"
)
SIGNATURE = re.compile(
    r"([\w.]+)\(\) (?:takes no keyword|takes at most|got an unexpected keyword)|argument for (\w+)\(\)"
)
# How NumPy words what used to work. Its arrays lost `tostring` without a word.
NUMPY_CHANGED = re.compile(
    r"removed|deprecated|NumPy \d|truth value of an empty array|'tostring'", re.IGNORECASE
)
# From 2.4 on, which only Python 3.15 gets here, it words these like ordinary mistakes.
HAS_LATE_NUMPY = np.lib.NumpyVersion(np.__version__) >= "2.4.0"
LATE_NUMPY_CHANGED = re.compile(
    r"only 0-dimensional arrays|array element with a sequence|no attribute '(ptp|itemset|newbyteorder)'"
)


def version_doubt(fault: Fault, script: Script, imported: Collection[str]) -> str:
    """The code of a doubt, or nothing."""
    if fault.kind == "syntax":
        blocks = [s.text for s in script.statements if s.error == fault]
        texts = [without_magics(script.sources.get(fault.cell, "")), *blocks]
        return "newer-python" if any(map(_is_newer_syntax, texts)) else ""
    if NUMPY_CHANGED.search(fault.message) or (HAS_LATE_NUMPY and LATE_NUMPY_CHANGED.search(fault.message)):
        return "older-numpy"
    modules = sorted(sys.stdlib_module_names & {*imported, *_imported_by(script)})
    if missing := MISSING.search(fault.message):
        owner, name = missing[1] or missing[4], missing[2] or missing[3]
        if owner.startswith("numpy") and (module := sys.modules.get(owner)):
            return "" if any(is_typo(name, known) for known in dir(module)) else "older-numpy"
        wanted = {name} if owner in modules else {f"{owner.rpartition('.')[2]}.{name}"}
    elif call := SIGNATURE.search(fault.message):
        name = call[1] or call[2]
        if re.search(rf"\b(np|numpy|rng)\b[\w.]*\.{name.rpartition('.')[2]}\(", fault.code) and _may_change(
            name
        ):
            return "other-numpy"
        wanted = {name, f"{name}.__new__", f"{name}.__init__"}
    else:
        return ""
    return "newer-python" if any(wanted & _names_that_vary(module) for module in modules) else ""


def _may_change(function: str) -> bool:
    return hasattr(np, function) or "." in function


def _imported_by(script: Script) -> Iterator[str]:
    return (module.partition(".")[0] for s in script.statements for module in s.imports)


@cache
def _is_newer_syntax(code: str) -> bool:
    return _ruff_reads(code, NEWEST_PYTHON) and not _ruff_reads(code, "py{}{}".format(*sys.version_info))


def _ruff_reads(code: str, version: str) -> bool:
    from ruff import find_ruff_bin

    only_syntax = ["--isolated", "--no-cache", "--preview", "--select=E902", f"--target-version={version}"]
    command = [find_ruff_bin(), "check", *only_syntax, "-"]
    done = subprocess.run(command, input=code.encode(), capture_output=True, env={"RAYON_NUM_THREADS": "1"})
    if done.returncode == 2:
        raise MachineFault(f"ruff does not run: {done.stderr.decode(errors='replace')[:200]}")
    return done.returncode == 0


@cache
def _names_that_vary(module: str) -> frozenset[str]:
    """Those that typeshed, the standard library's type stubs, defines for some versions only."""
    from typeshed_client import get_search_context, get_stub_file

    def walk(body: list[ast.stmt], owner: str, varies: bool) -> Iterator[str]:
        for node in body:
            if isinstance(node, ast.If):
                yield from walk(
                    [*node.body, *node.orelse], owner, varies or "version_info" in ast.dump(node.test)
                )
            elif isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{node.name}.", varies)
            if varies:
                parts = getattr(node, "names", [getattr(node, "target", node)])
                yield from (owner + getattr(part, "name", getattr(part, "id", "")) for part in parts)

    stub = get_stub_file(module, search_context=get_search_context(search_path=[]))
    return frozenset(walk(ast.parse(stub.read_bytes()).body, "", False) if stub else ())
