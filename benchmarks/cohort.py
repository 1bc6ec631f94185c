"""What the grading benchmarks share: a scratch course with a made-up cohort, and a stopwatch for commands."""

import csv
import json
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from coursekit.commands.init import init
from coursekit.course.folder import load_course
from coursekit.sheets.sheet import load_sheet
from tools.cohort import made_up_cohort

SHEET = "blatt1"
BIN = Path(sys.executable).parent
GRADE = ["course", "grade", SHEET, "submitted", "--out"]


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float  # peak of all its processes together, if watched


def scratch_course(root: Path, size: int) -> None:
    init(root)
    course = load_course(root)
    for number, notebook in enumerate(made_up_cohort(course, load_sheet(course, SHEET), size)):
        path = root / "submitted" / f"student{number:04}" / SHEET / f"{SHEET}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))


def measure(command: list[str], root: Path, watch_memory: bool = False) -> Usage:
    # Without a bytecode cache, nbgrader would be much slower than it need be.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = f"{BIN}{os.pathsep}{environment['PATH']}"
    cpu, start, peak = _children_cpu(), time.perf_counter(), 0
    with (root / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=log, stderr=log)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.25)
        if process.wait():
            sys.exit(f"{' '.join(command)} failed:\n{(root / 'log').read_text()[-2000:]}")
    return Usage(time.perf_counter() - start, _children_cpu() - cpu, peak / 2**20)


def read_grades(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
