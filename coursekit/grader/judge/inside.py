"""A test that ran inside the student's process, read as nbgrader reads a cell's outputs."""

import re
from contextlib import suppress

from coursekit.grader.judge.testing import TestRun
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import Ran, Session
from coursekit.sheets.settings import NbgraderSettings
from coursekit.sheets.sheet import Step


def run_inside(step: Step, session: Session, settings: NbgraderSettings) -> TestRun:
    try:
        session.start()
        ran = session.run_cell(step.cell.source, session.seconds, is_test=True)
    except Stopped as stopped:
        ran = Ran(stopped.fault)
    if not passes(ran, settings):
        session.require_sound_machine()
    is_hers = ran.fault and (ran.fault.line or ran.fault.kind != "exception")
    return TestRun(
        passed=passes(ran, settings),
        score=score_in(ran.result) if passes(ran, settings) else None,
        error=f"{ran.fault.detail}: {ran.fault.message}" if ran.fault else "",
        fault=ran.fault if is_hers else None,
        library=session.library,
        cpu_seconds=ran.cpu_seconds,
    )


def passes(ran: Ran, settings: NbgraderSettings) -> bool:
    pattern = settings.harmless_stderr
    return not ran.fault and (not ran.stderr or bool(pattern and re.search(pattern, ran.stderr)))


def score_in(shown: str) -> float | None:
    """A cell's last value is partial credit if it reads as a number that is not negative."""
    with suppress(ValueError):
        if float(shown) >= 0:
            return float(shown)
    return None
