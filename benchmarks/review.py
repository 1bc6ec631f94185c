"""`course review`: the keys that thirty doubts take, and its speed with 2,000 students.

`python benchmarks/review.py DIR` keeps the graded courses there for the next run.
"""

import json
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from cohort import GRADE, SHEET, measure, read_grades, scratch_course
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from playwright.sync_api import Page, expect, sync_playwright

from coursekit.course.folder import load_course
from coursekit.sheets.sheet import load_sheet

SMALL, LARGE = 200, 2000
DOUBTS = 30  # in each 200 submissions
STEPS = 30
POINTS = "0,5"
MARK = f"{POINTS} Bitte vor der Abgabe alles neu ausführen"
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
MIN_RATIO = 1  # of the formgrader's list of submissions to our slowest page
PAGES = {"overview": "", "people": f"{SHEET}/people", "admission": "admission", "history": "history"}

ANSWERED = """() => window.shown
    ? document.querySelector("#unseen")?.textContent && "scrolled"
    : document.readyState === "complete" && "next"
"""

Cell = dict[str, Any]


def first_in_body(line: str, cell: Cell) -> Cell:
    return cell | {"source": re.sub(r"(?m)^def .*:\n", lambda head: f"{head[0]}    {line}\n", cell["source"])}


MISHAPS: list[Callable[[Cell, str], Cell]] = [
    lambda cell, name: first_in_body("import meine_helfer", cell),
    lambda cell, name: first_in_body("np.load('zwischenstand.npy')", cell),
    lambda cell, name: cell | {"source": cell["source"].replace(f"def {name}(", f"def {name[:-1]}(")},
    lambda cell, name: cell | {"cell_type": "raw"},
]


def graded_course(root: Path, size: int) -> Path:
    """The usual made-up cohort, in which some have a mishap that the grader doubts."""
    if not (root / "results" / "grades.csv").exists():
        scratch_course(root, size)
        sheet, rng = load_sheet(load_course(root), SHEET), random.Random(0)
        tasks = [task for task in sheet.tasks if task.name in sheet.functions]
        for path in rng.sample(sorted(root.glob("submitted/*/*/*.ipynb"))[::3], size * DOUBTS // SMALL):
            notebook, task, mishap = json.loads(path.read_text()), rng.choice(tasks), rng.choice(MISHAPS)
            answer = task.answer_cells[-1].grade_id
            notebook["cells"] = [
                mishap(cell, task.name)
                if cell["metadata"].get("nbgrader", {}).get("grade_id") == answer
                else cell
                for cell in notebook["cells"]
            ]
            path.write_text(json.dumps(notebook))
        measure([*GRADE, "results"], root)
    shutil.rmtree(root / "marked", ignore_errors=True)
    shutil.copytree(root / "results", root / "marked")
    return root


@contextmanager
def reviewing(root: Path) -> Iterator[Page]:
    command = [sys.executable, "-m", "coursekit", "review", "marked", "--no-browser"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM) as browser,
    ):
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
            try:
                address = next(line.strip() for line in process.stdout or () if "http" in line)
                page = browser.new_page(base_url=address, viewport={"width": 1366, "height": 768})
                page.set_default_timeout(300_000)
                page.goto("")
                print(f"  the overview shows {time.perf_counter() - start:.1f} s after the command")
                yield page
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()


def seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def enter(page: Page) -> list[float]:
    """Until the next screen is there, since it may only scroll. Returns the seconds that each press took."""
    page.evaluate("window.shown = true")
    times, outcome = [], "scrolled"
    while outcome == "scrolled":
        page.evaluate("document.querySelector('#unseen')?.replaceChildren()")
        start = time.perf_counter()
        page.keyboard.press("Enter")
        outcome = page.wait_for_function(ANSWERED).json_value()
        times.append(time.perf_counter() - start)
    if page.get_by_role("alert").count():
        sys.exit(page.get_by_role("alert").inner_text())
    return times


def unsettled(root: Path) -> int:
    return sum(row["status"] != "ok" for row in read_grades(root / "marked" / "grades.csv"))


def thirty_doubts(root: Path) -> bool:
    """Types points and a comment at the first doubt of each kind, and takes them with ↓ from then on."""
    doubts, kinds = unsettled(root), set()
    keys = screens = lines = 0
    with reviewing(root) as page:
        presses = enter(page)
        while page.locator("#points").count():
            kind = re.sub("<code>.*?</code>", "", page.locator(".doubt h2").first.inner_html())
            typed = MARK
            if kind in kinds:
                page.keyboard.press("ArrowDown")
                keys += 1
                typed = "" if page.locator("#points").input_value() else POINTS
            page.keyboard.type(typed)
            kinds.add(kind)
            lines += sum(len(code.splitlines()) for code in page.locator(".answer > pre").all_inner_texts())
            keys, screens = keys + len(typed), screens + 1
            presses += enter(page)
    print(
        f"  {doubts} doubts of {len(kinds)} kinds: {screens} screens, {lines} lines of code, "
        f"{keys + len(presses)} keys, {sum(presses):.1f} s of waiting; {unsettled(root)} left"
    )
    return not unsettled(root)


def large_course(root: Path) -> bool:
    times = defaultdict(list)
    with reviewing(root) as page:
        page.get_by_role("link", name="Start").click()
        for _ in range(STEPS):
            page.keyboard.type(POINTS)
            times["save, and the next screen"].append(enter(page)[-1])
        done = partial(expect(page.locator("#outputs")).to_have_text, "Outputs up to date", timeout=300_000)
        print(f"  the outputs have followed {seconds(done):.1f} s after the last step")
        for name, address in PAGES.items():
            times[name] = [seconds(partial(page.goto, address)) for _ in range(5)]
    formgrader = NbGraderAPI(CourseDirectory(root=str(root / "marked"), course_id="kurs"))
    peer = seconds(partial(formgrader.get_notebook_submissions, SHEET, SHEET))
    for name, each in times.items():
        print(f"  {name}: {statistics.median(each):.2f} s, at worst {max(each):.2f} s")
    ratio = peer / max(map(statistics.median, times.values()))
    print(f"  the formgrader's list: {peer:.2f} s, {ratio:.1f} times our slowest page (goal: {MIN_RATIO})")
    return ratio >= MIN_RATIO


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, met = Path(sys.argv[1] if sys.argv[1:] else scratch), []
        for size, trial in ((SMALL, thirty_doubts), (LARGE, large_course)):
            print(f"{size} students", flush=True)
            met.append(trial(graded_course(folder / str(size), size)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
