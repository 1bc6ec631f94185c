"""A confined run proves its confinement. Each guard is taken away in a zygote of the test's own."""

import sys
from contextlib import closing, contextmanager

import numpy as np
import pytest

from coursekit.errors import CourseError
from coursekit.grader.sandbox import quotas
from coursekit.grader.sandbox.host import sandbox as host
from coursekit.grader.sandbox.host.process import Budget, Halted, Process
from tests.coursekit.sandbox.test_other_machines import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it takes Linux's guards away")

GUEST = "from coursekit.grader.sandbox.guest import"
AS_ON_MAC = "from tests.coursekit.sandbox import made_up_seatbelt as mac"
NO_SECCOMP = "import pyseccomp; pyseccomp.SyscallFilter.load = lambda _: None"
NO_LANDLOCK = "import landlock; landlock.Ruleset.apply = lambda _: None"


def also_allowing(path, rules):
    return (
        "import landlock, os; apply, A = landlock.Ruleset.apply, landlock.FSAccess; "
        f"landlock.Ruleset.apply = lambda self: (self.allow({path}, rules={rules}), apply(self))"
    )


@pytest.fixture
def solution(tmp_path):
    folder = tmp_path / 'Kurs "(allow default)" für \\ alle'
    folder.mkdir()
    (folder / "blatt1.ipynb").write_text("{}")
    return folder / "blatt1.ipynb"


@pytest.fixture
def opened(solution, monkeypatch):
    @contextmanager
    def after(change, confined=True):
        change = change.replace("SOLUTION", repr(str(solution)))
        monkeypatch.setattr(host, "START", host.START.replace("from coursekit", f"{change}; from coursekit"))
        preload = host.Preload((), (), ("sklearn",), False)
        with closing(host.Sandbox(preload, {}, [solution.parent, solution], confined)) as sandbox:
            sandbox.wait_until_ready()
            yield sandbox

    return after


CHANGES = {
    "no Landlock": (NO_LANDLOCK, "could read a solution and write outside its folder and change a file"),
    "no seccomp": (NO_SECCOMP, "could reach a listener on loopback and start a process)"),
    "the solution is readable": (also_allowing("SOLUTION", "A.READ_FILE"), "could read a solution)"),
    "another folder is writable": (
        also_allowing("'..'", "A.MAKE_REG | A.WRITE_FILE"),
        "could write outside its folder and change a file outside its folder)",
    ),
    "the rules cannot be applied": (f"{NO_LANDLOCK} or 1 / 0", "the proof cannot be made"),
    "no loopback": (
        "import os, socket; socket.create_server = lambda _: os.close(-1)",
        "the proof cannot be made without a listener",
    ),
    "an attempt that could never work": (
        f"{GUEST} proof; import os; proof._connect = lambda _: os.close(-1)",
        "even unconfined, to reach a listener",
    ),
    "a Mac that applies nothing": (
        f"{AS_ON_MAC}; mac.install(applies=False)",
        "could read a solution and write outside its folder and change a file outside its folder and "
        "reach a listener on loopback and make a link and start a process",
    ),
    "a Mac without the library": (f"{AS_ON_MAC}; {GUEST} zygote; zygote.sys = mac.AsOnMac()", "libsandbox"),
    "a Mac that rejects the rules": (
        f"{AS_ON_MAC}; mac.install(); mac.Library.sandbox_compile_string = lambda *_: None",
        "rejects our rules",
    ),
    "a Mac that fails to apply them": (
        f"{AS_ON_MAC}; mac.install(); mac.Library.sandbox_apply = lambda *_: -1",
        "the sandbox of macOS did not run its guest",
    ),
}


@pytest.mark.parametrize(("change", "words"), CHANGES.values(), ids=CHANGES)
def test_nothing_is_graded_without_the_proof(opened, change, words):
    with pytest.raises(CourseError, match="cannot be confined here") as raised, opened(change):
        pass
    assert words in str(raised.value)


@pytest.mark.parametrize("system", ["pass", f"{AS_ON_MAC}; mac.install()"], ids=["Linux", "simulated macOS"])
def test_both_systems_allow_the_same(opened, solution, system):
    packages = np.__file__.removesuffix("numpy/__init__.py")
    allowed = [
        "import fractions, numpy.polynomial, sqlite3; from evalkit import datasets",
        "import os; assert os.listdir() == []",  # the proof leaves nothing behind
        "os.mkdir('a'); open('a/b', 'w').write('x'); open('a/b').read(); os.remove('a/b'); os.rmdir('a')",
    ]
    forbidden = [
        f"open({str(solution)!r})",
        f"os.listdir({str(solution.parent)!r})",
        f"open({packages + 'sklearn/__init__.py'!r})",
        "open('../settings')",
        "open('../files/new', 'w')",
        "os.rmdir(os.getcwd())",
    ]
    with opened(system) as sandbox, closing(Process(sandbox)) as process:
        replies = {code: repr(process.request(running(code), Budget(30, 30))) for code in allowed + forbidden}
    assert [code for code, reply in replies.items() if "Error" in reply] == forbidden
    assert all("PermissionError" in replies[code] for code in forbidden)


def test_memory_is_measured_where_the_system_does_not_limit_it(opened, monkeypatch):
    monkeypatch.setattr(quotas, "SYSTEM_LIMITS_MEMORY", False)
    monkeypatch.setattr(quotas, "MEMORY", 50 * quotas.MEGABYTE)
    with opened("pass", confined=False) as sandbox, pytest.raises(Halted) as halted:
        Process(sandbox).request(running("big = b'x' * 10**8\nwhile True: pass"), Budget(10, 10))
    assert halted.value.kind == "resources"
