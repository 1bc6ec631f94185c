"""Simulations of what other systems do differently. Each zygote and its processes are the test's own."""

import os
import socket
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from coursekit.errors import CourseError
from coursekit.grader.sandbox.faults import MachineFault
from coursekit.grader.sandbox.host import sandbox as host
from coursekit.grader.sandbox.host.process import Budget, Halted, Process


@contextmanager
def open_sandbox(confined):
    with closing(host.Sandbox(host.Preload((), (), (), False), {}, [], confined)) as opened:
        opened.wait_until_ready()
        yield opened


def running(source):
    return ["cell", source, "<cell>", 60, False]


@pytest.fixture
def sandbox():
    with open_sandbox(confined=False) as opened:
        yield opened


@pytest.mark.parametrize(
    ("source", "kind"),
    [("import select; select.select([], [], [], 3600)", "waiting"), ("while 1: pass", "timeout")],
)
def test_sleep_is_told_from_work_where_every_process_seems_to_run(sandbox, monkeypatch, source, kind):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    monkeypatch.setattr("coursekit.grader.sandbox.host.process.MAX_WALL_SECONDS", 30)
    with pytest.raises(Halted) as halted:
        Process(sandbox).request(running(source), Budget(cpu=0.2, waiting=1))
    assert halted.value.kind == kind


def test_descriptors_stay_open_until_they_have_arrived(sandbox, monkeypatch):
    send = socket.send_fds
    monkeypatch.setattr(socket, "send_fds", lambda *message: threading.Timer(0.1, send, message).start())
    process = Process(sandbox)
    assert process.request(running("x = 1"), Budget(5, 5))[0] == "ok"
    process.close()


def test_a_zygote_that_dies_before_they_arrive_is_the_machines_fault(sandbox, monkeypatch):
    monkeypatch.setattr(socket, "send_fds", lambda *_: sandbox.zygote.kill())
    with pytest.raises(MachineFault):
        Process(sandbox)


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_a_file_system_on_which_rules_do_not_hold_is_named(monkeypatch):
    library = Path(os.__file__).resolve()
    forget = (
        "import landlock; allow = landlock.Ruleset.allow; "
        "landlock.Ruleset.allow = lambda self, *paths, rules: "
        f"allow(self, *(path for path in paths if str(path) != {str(library)!r}), rules=rules); "
    )
    monkeypatch.setattr(host, "START", host.START.replace("from coursekit", f"{forget}from coursekit"))
    with (
        pytest.raises(CourseError, match=f"Landlock fails on the file system of {library}"),
        open_sandbox(confined=True),
    ):
        pass
