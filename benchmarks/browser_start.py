"""From the click on "Im Browser öffnen" to the first result, at a first visit and at a second one."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from coursekit.book.browser.folder import write_folder
from coursekit.book.browser.runtime import provide_runtime
from coursekit.course.folder import load_course
from tools.plain_server import serving

ROUNDS = 3
LINES = {"loopback": None, "20 Mbit/s": 20e6 / 8}
COLD_GOAL = 20  # seconds, on loopback
WARM_GOAL = 0.5  # of the first visit's time, on the slow line
CELL = "from evalkit import selfcheck; import numpy; print(numpy.arange(100).sum())"


def visit(playwright: Playwright, profile: str, address: str) -> tuple[float, float]:
    """Seconds to the editor and to the result, in a newly started browser."""
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with playwright.chromium.launch_persistent_context(profile, executable_path=path) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        page.goto(f"{address}browser/index.html?blatt=blatt1")
        page.locator("#bar").wait_for()
        editor = time.perf_counter() - start
        # The first visit's output is stored, so the second takes the next task's cell.
        cell = page.locator(".jp-CodeCell", has_text="IHR CODE HIER").first
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(CELL)
        page.keyboard.press("Control+Enter")
        page.locator(".jp-Cell.jp-mod-active .jp-OutputArea").get_by_text("4950").wait_for()
        return editor, time.perf_counter() - start


def measure(playwright: Playwright, site: Path, speed: float | None) -> list[float]:
    """The medians: editor and result at the first visit, then at the second."""
    rounds = []
    for _ in range(ROUNDS):
        with serving(site, speed) as address, tempfile.TemporaryDirectory() as profile:
            rounds.append([*visit(playwright, profile, address), *visit(playwright, profile, address)])
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main() -> int:
    course = load_course(Path(__file__).parents[1])
    missed = False
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        write_folder(Path(site, "browser"), course, provide_runtime(), {"blatt1": "Blatt 1"})
        print(f"{'':10}{'first: editor':>15}{'result':>9}{'second: editor':>17}{'result':>9}{'ratio':>7}")
        for name, speed in LINES.items():
            editor, cold, editor_again, warm = measure(playwright, Path(site), speed)
            misses = warm / cold > WARM_GOAL if speed else cold > COLD_GOAL
            times = f"{editor:13.1f} s{cold:7.1f} s{editor_again:15.1f} s{warm:7.1f} s"
            print(f"{name:10}{times}{warm / cold:7.2f}{'  MISSED' if misses else ''}")
            missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
