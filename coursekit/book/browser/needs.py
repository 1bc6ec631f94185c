"""What a sheet needs that the browser lacks. Such a sheet gets no link, since it would end in an error."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from coursekit.book.stored import EVALKIT
from coursekit.course.folder import Course
from coursekit.files import files_in
from coursekit.sheets.cells import read_cells
from coursekit.sheets.code.statements import split_cell

DRAWING_MAGIC = re.compile(r"^\s*%(?:matplotlib|pylab)\b", re.MULTILINE)
EXTENSION_MAGIC = re.compile(r"^\s*%load_ext\s+(?!autoreload)(\w+)", re.MULTILINE)
SHELL_COMMAND = re.compile(r"^\s*(?:!\s*[a-z.]|%%(?:ba)?sh\b|%pip\b|%conda\b)", re.MULTILINE)
CANNOT_RUN = {"multiprocessing", "subprocess"}  # they import, but WebAssembly has no processes
CAUGHT = re.compile(r"ImportError|ModuleNotFoundError|Exception")


def lacking(course: Course, sheet: str, modules: frozenset[str]) -> list[str]:
    """`modules` are those of the browser's Python. The model answers count; hidden tests do not."""
    folder, solution = course.exercise(sheet).parent, course.solution(sheet)
    cells = list(read_cells(course.exercise(sheet)))
    cells += [cell for cell in read_cells(solution) if cell.is_solution] if solution.is_file() else []
    sources = [cell.source for cell in cells if cell.kind == "code"]
    text = "\n".join(sources)

    # A cell with gaps to fill in does not parse as a whole.
    nodes = [statement.node for source in sources for statement in split_cell(source) if statement.node]
    wanted = [name for node in nodes for name in _imports(node, "", in_functions=True)]
    wanted += EXTENSION_MAGIC.findall(text) + (["matplotlib"] if DRAWING_MAGIC.search(text) else [])
    missing = _missing(wanted, folder, modules - CANNOT_RUN)
    if SHELL_COMMAND.search(text):
        missing.add("a shell")
    if any(path.suffix == ".ipynb" and path != course.exercise(sheet) for path in files_in(folder)):
        missing.add("several notebooks")
    return sorted(missing)


def _missing(wanted: list[str], folder: Path, modules: frozenset[str]) -> set[str]:
    """Follows the imports through evalkit and the files beside the notebook."""
    missing, seen = set(), set()
    while wanted:
        name = wanted.pop()
        if name in seen:
            continue
        seen.add(name)
        top, *inner = name.split(".")
        root = EVALKIT.parent if top == EVALKIT.name else folder
        path = root.joinpath(top, *inner)
        if inner:
            wanted.append(name.rpartition(".")[0])
        elif top not in modules and not path.is_dir() and not path.with_suffix(".py").is_file():
            missing.add(top)
        for file, package in [
            (path / "__init__.py", name),
            (path.with_suffix(".py"), name.rpartition(".")[0]),
        ]:
            if file.is_file():
                # evalkit imports a library inside a function to spare those who do not call it.
                wanted += _imports(_parsed(file.read_bytes()), package, in_functions=root == folder)
    return missing


@cache
def _parsed(source: bytes) -> ast.AST:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):  # such a file imports nothing
        return ast.parse("")


def _imports(node: ast.AST, package: str, in_functions: bool) -> Iterator[str]:
    """`from a import b` gives `a.b`, which may be a module. An import that is allowed to fail is left out."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module, names, level):
            parents = package.split(".")[: package.count(".") + 2 - level] if level else []
            yield from (".".join(filter(None, [*parents, module, alias.name])) for alias in names)
        case ast.FunctionDef() | ast.AsyncFunctionDef() if not in_functions:
            children = []
        case ast.If(test, _, children_else) if "TYPE_CHECKING" in ast.dump(test):
            children = list(children_else)
        case ast.Try(body, handlers) if any(not h.type or CAUGHT.search(ast.dump(h.type)) for h in handlers):
            children = [child for child in children if child not in body]
    for child in children:
        yield from _imports(child, package, in_functions)
