"""Updates grades, feedback and worksheet after each step, without making the marker wait."""

import logging
import threading
from collections.abc import Callable

from coursekit.errors import CourseError

PAUSE = 0.5  # seconds in which the next screen has the processor to itself
RETRY = 5.0

Job = Callable[[], object]


class Outputs:
    """Runs each job once for any number of steps, and again until it succeeds."""

    def __init__(self) -> None:
        self._waiting: dict[Job, None] = {}
        self._running = threading.Lock()
        self._wake, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self.problem = ""

    @property
    def state(self) -> dict[str, str]:
        if self.problem:
            return {
                "state": "failed",
                "text": f"Your steps are saved, but the outputs are behind: {self.problem}",
            }
        if self._waiting or self._running.locked():
            return {"state": "busy", "text": "Updating the outputs …"}
        return {"state": "done", "text": "Outputs up to date"}

    def start(self) -> None:
        self._thread.start()

    def ask_for(self, job: Job) -> None:
        self._waiting[job] = None
        self._wake.set()

    def catch_up(self) -> None:
        with self._running:
            problem = ""
            for job in list(self._waiting):
                del self._waiting[job]
                try:
                    job()
                except Exception as error:  # the thread must live on, and the marker must hear of it
                    problem, self._waiting[job] = str(error) or repr(error), None
                    if not isinstance(error, CourseError | OSError) and problem != self.problem:
                        logging.exception("the outputs could not be written")
            self.problem = problem

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        self.catch_up()

    def _follow(self) -> None:
        while True:
            self._wake.wait(RETRY if self.problem else None)
            if self._closing.wait(PAUSE):
                return
            self._wake.clear()
            self.catch_up()
