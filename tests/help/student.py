"""A student at a released sheet, in an IPython shell inside this process."""

import io
import re
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.sheets.cells import read_cells
from coursekit.sheets.sheet import load_sheet
from evalkit.selfcheck.notebook import switch_on


@dataclass
class Output:
    shown: str
    error: BaseException | None

    @property
    def text(self):
        return " ".join(self.shown.split())


class Student:
    def __init__(self, shell, course, name):
        self.shell, self.sheet = shell, load_sheet(course, name)
        self.cells = {c.grade_id: c for c in read_cells(course.exercise(name)) if c.kind == "code"}
        self.tasks = {task.name: task for task in self.sheet.tasks}

    def run(self, source):
        printed = io.StringIO()
        with redirect_stdout(printed):
            result = self.shell.run_cell(source, store_history=True)
        return Output(re.sub(r"\x1b\[[\d;]*m", "", printed.getvalue()), result.error_in_exec)

    def cell(self, grade_id):
        return self.run(self.cells[grade_id].source)

    def run_all(self):
        return {grade_id: self.cell(grade_id) for grade_id in self.cells}

    def solve(self):
        """With the model's answers."""
        for cell in (cell for cell in self.sheet.cells if cell.role in ("given", "answer")):
            assert cell.grade_id == "progress" or not self.run(cell.without_markers).error
        return self

    def answer(self, task, code):
        """What the task's test cell shows after this answer."""
        self.run(code)
        return self.cell(task)

    @contextmanager
    def trying(self):
        before = dict(self.shell.user_ns)
        yield self
        self.shell.user_ns.clear()
        self.shell.user_ns.update(before)


@contextmanager
def student_at(course, name):
    main, config = sys.modules["__main__"], Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config)
    try:
        switch_on()
        with chdir(course.exercise(name).parent):
            yield Student(shell, course, name)
    finally:
        InteractiveShell.clear_instance()
        shell.restore_sys_module_state()
        sys.modules["__main__"] = main
