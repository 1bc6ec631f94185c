"""`course review`: opens the marking page, and grades the files that the marker adds there."""

import sys
import threading
import webbrowser
from collections.abc import Sequence
from functools import partial

from coursekit.commands.regrade import regrade_apart
from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.marking.desk import Desk
from coursekit.marking.server import serving
from coursekit.records.folder import Results
from coursekit.records.journal import login_name

# A request waits this long for the thread that writes the outputs, after each of its system calls.
SWITCH_SECONDS = 0.0002


def review(course: Course, folders: Sequence[Results], marker: str | None, port: int, browser: bool) -> None:
    desk = Desk(folders, marker or login_name(), partial(regrade_apart, course))
    sys.setswitchinterval(SWITCH_SECONDS)
    with serving(desk, port) as served:
        print(f"Marking {', '.join(desk.folders)} as {desk.marker} at\n\n    {served.address}\n")
        print("Each step is saved at once. Ctrl-C ends this.", flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[served.one_time_address], daemon=True).start()
        served.server.run()
    desk.require_folders()
    if desk.outputs.problem:
        raise CourseError(f"your steps are saved, but the outputs are behind: {desk.outputs.problem}")
    print("\nGrades, feedback and worksheet are up to date.")
