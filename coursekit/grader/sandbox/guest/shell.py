"""IPython's shell in place of a Jupyter kernel: it runs whole cells, and notes what nbgrader looks at."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterable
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
from coursekit.grader.sandbox.jupyter import Printed
from coursekit.sheets.code.statements import file_name

INSTALLS = re.compile(r"\b(pip3?|conda|mamba)\b.* install\b")
LOOKS_UP_A_HOST = "socket.getaddrinfo"
LEAVES_THE_PROCESS = {"os.system", "os.fork", "os.posix_spawn", "subprocess.Popen", "socket.__new__"}
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
KERNEL_MAGICS = ("autosave", "clear", "connect_info")  # they concern only the browser


class Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return file_name(raw_code)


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
    is_testing = False
    error: BaseException | None = None
    result = ""  # the cell's last value, as Jupyter shows it
    was_refused = False  # the cell tried what the sandbox forbids, even if it went on

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)

    def run(self, source: str, is_test: bool = False) -> None:
        self.error, self.result, self.was_refused, self.is_testing = None, "", False, is_test
        outcome = self.run_cell(source, store_history=True)
        self.error = self.error or outcome.error_before_exec or outcome.error_in_exec

    def transform_cell(self, raw_cell: str) -> str:
        """With the blank lines at its top, so that its lines count as in the student's cell."""
        blank = raw_cell[: len(raw_cell) - len(raw_cell.lstrip())].count("\n")
        return "\n" * blank + str(super().transform_cell(raw_cell))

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


def open_shell(notebook: ModuleType, home: Path, modules: Iterable[str], cells: Iterable[str]) -> Shell:
    """With `cells` run and `modules` imported. As in nbgrader, an error ends only its own cell."""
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
    for source in cells:
        shell.run(source)
    for module in modules:
        with suppress(Exception):
            import_module(module)
    return shell


def _is_a_probe(frame: FrameType | None) -> bool:
    """Whether a library asks for itself, as for the number of cores, and does as well without an answer."""
    while frame and "-packages" not in (file := frame.f_code.co_filename) and "importlib" not in file:
        if not file.startswith((STANDARD_LIBRARY, "<frozen")):
            return False
        frame = frame.f_back
    return True
