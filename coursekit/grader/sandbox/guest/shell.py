"""IPython's shell in place of a Jupyter kernel: it runs whole cells, and notes what nbgrader looks at."""

import __future__

import ast
import os
import re
import sys
import sysconfig
from collections.abc import Collection, Iterable
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from coursekit.grader.sandbox.guest import stand_ins
from coursekit.grader.sandbox.guest.cross_checks import Forgiving
from coursekit.grader.sandbox.guest.printed import Printed

INSTALLS = re.compile(r"\b(pip3?|conda|mamba)\b.* install\b")
LOOKS_UP_A_HOST = "socket.getaddrinfo"
LEAVES_THE_PROCESS = {"os.system", "os.fork", "os.posix_spawn", "subprocess.Popen", "socket.__new__"}
MAY_BE_MAGIC = re.compile(r"\s*\w+( +[^=\s].*)?\s*")  # one line such as `pwd` or `ls -l`, without its `%`
REPEATS = re.compile(r"(^|\s)-[nr] ?\d+")
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
KERNEL_MAGICS = ("autosave", "clear", "connect_info")  # they concern only the browser


class Compiler(CachingCompiler):
    cell_name = ""  # by which the judge finds the line of an error

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        name, self.cell_name = self.cell_name, ""  # a cell that this one runs, as under `%%capture`, has none
        return name or f"<nested-{number}>"


class ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.result = self.shell.result or format_dict.get("text/plain", "")


class Unseen(DisplayPublisher):
    def publish(self, *args: Any, **kwargs: Any) -> None:
        pass

    def clear_output(self, wait: bool = False) -> None:
        if isinstance(sys.stderr, Printed) and not wait:
            sys.stderr.take()


class Formatter(DisplayFormatter):
    """Renders only where that bears on a grade: under a capture, and in a test, which an error then fails."""

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        shell = self.parent
        assert isinstance(shell, Shell)
        if not isinstance(shell.display_pub, Unseen):
            return super().format(obj, include, exclude)
        is_figure = hasattr(type(obj), "draw_without_rendering")
        if shell.is_testing and is_figure:
            try:
                obj.draw_without_rendering()
            except Exception:
                shell.showtraceback()
        return super().format(obj, include if shell.is_testing and not is_figure else ["text/plain"], exclude)


class Shell(InteractiveShell):
    kernel = None  # pandas prints wider tables if a shell has one
    follows_nbgrader = True
    absent_libraries: Collection[str] = ()
    uses_absent_library = False
    is_testing = False
    error: BaseException | None = None
    result = ""  # the cell's last value, as Jupyter shows it
    was_refused = False  # the cell tried what the sandbox forbids, even if it went on

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)

    def run(self, source: str, name: str = "", is_test: bool = False) -> None:
        self.error, self.result, self.was_refused, self.is_testing = None, "", False, is_test
        self.uses_absent_library |= any(library in source for library in self.absent_libraries)
        self.ast_transformers = [Forgiving()] if self.uses_absent_library and not is_test else []
        self.compile.cell_name = name  # type: ignore[attr-defined]
        outcome = self.run_cell(source, store_history=True)
        self.error = self.error or outcome.error_before_exec or outcome.error_in_exec

    def transform_cell(self, raw_cell: str) -> str:
        """Return the cell as plain Python, with the blank lines at its top so that line numbers hold."""
        if not MAY_BE_MAGIC.fullmatch(raw_cell):
            with suppress(SyntaxError, ValueError, MemoryError, RecursionError):
                ast.parse(raw_cell)
                return raw_cell  # IPython's search for magics would take longer than running it
        blank = raw_cell[: len(raw_cell) - len(raw_cell.lstrip())].count("\n")
        return "\n" * blank + str(super().transform_cell(raw_cell))

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def transform_ast(self, node: Any) -> Any:
        return super().transform_ast(node) if self.ast_transformers else node

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Also for an error under `%%capture`, which no outcome shows; not for one that a widget keeps."""
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("ipywidgets."):
            self.error = self.error or (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        self.was_refused |= not INSTALLS.search(cmd)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    # IPython would keep all that is printed, and format each traceback, which takes longer than most cells.
    def _tee(self, channel: Any) -> Any:
        return nullcontext()

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> Any:
        return {}

    def note_refusal(self, event: str, _: object) -> None:
        if event == LOOKS_UP_A_HOST or (event in LEAVES_THE_PROCESS and not _is_a_probe(sys._getframe(1))):
            self.was_refused = True


def open_shell(notebook: ModuleType, home: Path, follows_nbgrader: bool) -> Shell:
    os.environ.update(NBGRADER_EXECUTION="autograde", MPLBACKEND="module://matplotlib_inline.backend_inline")
    stand_ins.install()
    # By these two names, libraries tell a notebook from a terminal.
    Shell.__name__ = "ZMQInteractiveShell"
    settings = {"HistoryManager": {"enabled": False}, "IPKernelApp": {"name": "ipython-kernel"}}
    shell: Shell = Shell.instance(
        config=Config(settings),
        ipython_dir=str(home),
        user_module=notebook,
        compiler_class=Compiler,
        displayhook_class=ResultHook,
        display_pub_class=Unseen,
    )
    shell.loop_runner = stand_ins.run_awaiting
    for name in KERNEL_MAGICS:
        shell.register_magic_function(lambda line: None, magic_name=name)
    shell.follows_nbgrader = follows_nbgrader
    if not follows_nbgrader:
        _time_only_once(shell)
        shell.compile.flags |= __future__.annotations.compiler_flag  # as in Python 3.14
    return shell


def preload(shell: Shell, cells: Iterable[str], modules: Iterable[str], absent: Collection[str]) -> None:
    """Run what all students share. As in nbgrader, an error ends only its own cell."""
    for source in cells:
        shell.run(source)
    for module in modules:
        with suppress(Exception):
            import_module(module)
    shell.absent_libraries = absent


def _time_only_once(shell: Shell) -> None:
    """`%timeit` would repeat its code for seconds, and use up the student's time."""
    timeit = shell.find_line_magic("timeit")

    def once(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        return timeit(f"-n1 -r1 {REPEATS.sub('', line)}", cell, local_ns=local_ns)

    vars(once).update(vars(timeit))  # IPython's flags
    shell.register_magic_function(once, "line_cell", "timeit")


def _is_a_probe(frame: FrameType | None) -> bool:
    """Whether a library asks for itself, as for the number of cores, and does as well without an answer."""
    while frame and "-packages" not in (file := frame.f_code.co_filename) and "importlib" not in file:
        if not file.startswith((STANDARD_LIBRARY, "<frozen")):
            return False
        frame = frame.f_back
    return True
