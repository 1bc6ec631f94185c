"""CPU time of `course exam` and `course quiz`, against Python's start with the libraries that they need."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIBRARIES = "import numpy, sphinx.application, nbformat, docx, typst"
CASES = {  # each with its goal
    "exam --out {}/klausur": 5,
    "exam --out {}/klausur --groups 12": 20,
    "quiz --out {}/test.xml": 5,
    "quiz --out {}/test.xml --variants 200": 20,
}


def cpu_seconds(*arguments: str) -> float:
    before = os.times()
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> int:
    start = min(cpu_seconds("-c", LIBRARIES) for _ in range(3))
    print(f"{'':40}{'CPU':>8}{'ratio':>8}{'goal':>6}\n{'importing the libraries':40}{start:7.1f}s")
    missed = False
    for command, goal in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            seconds = cpu_seconds("-m", "coursekit", *(word.format(folder) for word in command.split()))
        print(f"{command.replace('{}/', ''):40}{seconds:7.1f}s{seconds / start:8.1f}{goal:6}")
        missed |= seconds / start > goal
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
