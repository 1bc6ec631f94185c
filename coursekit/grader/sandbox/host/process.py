"""The judge's end of one student's process: sends requests, and stops it at its limits."""

import os
import re
import signal
import socket
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

import msgpack
import psutil

from coursekit.grader.sandbox import quotas, scratch
from coursekit.grader.sandbox.faults import FaultKind, MachineFault
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.wire import ENDLESS_INPUT, ENDLESS_OUTPUT, MAX_ITEMS, STOP_SIGNAL, pack

TICK = 0.05
MAX_WALL_SECONDS = 900  # for a machine so busy that the process neither waits nor gets any time
# A confined process cannot send these, so they come from outside, as from the kernel when memory is short.
OUTSIDE_SIGNALS = {signal.SIGKILL, signal.SIGTERM, signal.SIGHUP}
FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')

Frame = tuple[str, int, str]  # file, line, function; innermost first


class Halted(BaseException):
    """The process is gone. Not an `Exception`, so that no test takes it for an expected error."""

    def __init__(self, kind: FaultKind, frames: list[Frame]) -> None:
        self.kind, self.frames = kind, frames


@dataclass
class Budget:
    """Time spent computing and time spent asleep. Waiting for a free core counts as neither."""

    cpu: float
    waiting: float
    cpu_used: float = 0.0
    waited: float = 0.0

    @property
    def is_spent(self) -> bool:
        return self.cpu_used > self.cpu or self.waited > self.waiting


class Process:
    def __init__(self, sandbox: Sandbox, loan: Any = None) -> None:
        """With a `loan`, a second process takes that message and lends the model solution's functions."""
        self.scratch, self.parent = sandbox.scratch, os.getppid()
        self.zygote = sandbox.zygote.pid
        (self.lease, lease), (self.channel, channel), (self.trace, trace) = (
            socket.socketpair() for _ in range(3)
        )
        theirs = [lease, channel, trace]
        if loan:
            (borrowing, lending), (orders, taking_orders) = socket.socketpair(), socket.socketpair()
            theirs += [borrowing, taking_orders, lending]
        try:
            socket.send_fds(sandbox.control, [b"."], [end.fileno() for end in theirs])
            # macOS may lose a descriptor that is closed on its way. `control` is readable if the zygote died.
            wait([self.lease, sandbox.control])
            for end in theirs:
                end.close()
            self.pids = [int(pid) for pid in self.lease.recv(32).split(b" ")]
            if loan:
                with orders:
                    orders.sendall(pack(loan))
        except (OSError, ValueError) as error:
            raise MachineFault("the sandbox could not start a process") from error
        self.channel.settimeout(TICK)
        self.replies = msgpack.Unpacker(max_buffer_size=quotas.REPLY_SIZE, max_array_len=MAX_ITEMS)
        self.cpu, self.checked = 0.0, time.monotonic()

    def request(self, message: list[Any], *budgets: Budget) -> Any:
        unsent, started = memoryview(pack(message)), time.monotonic()
        received = 0
        while True:
            silent = False
            try:
                if unsent:
                    unsent = unsent[self.channel.send(unsent) :]
                    continue
                data = self.channel.recv(2**16)
                if not data:
                    raise self._halt("exit")
                if (received := received + len(data)) > quotas.REPLY_SIZE:
                    raise self._halt("resources")
                self.replies.feed(data)
                for reply in self.replies:
                    if time.monotonic() - self.checked > TICK:
                        self.measure(*budgets)
                    return reply
            except TimeoutError:
                silent = True
            except (ConnectionError, ValueError, MemoryError, msgpack.UnpackException):
                raise self._halt("exit") from None
            if silent or time.monotonic() - self.checked > TICK:
                self.measure(*budgets, silent=silent)
            if time.monotonic() - started > MAX_WALL_SECONDS:
                raise MachineFault("it is too busy")

    def measure(self, *budgets: Budget, silent: bool = False) -> None:
        if os.getppid() != self.parent:
            os._exit(1)  # the grader was killed
        try:
            found = [psutil.Process(pid).as_dict(["cpu_times", "status", "num_threads"]) for pid in self.pids]
        except psutil.Error:
            raise self._halt("exit") from None
        cpu = sum(sum(process["cpu_times"][:2]) for process in found)
        threads = found[0]["num_threads"] or 0
        asleep = silent and self._sleeps([process["status"] for process in found], cpu)
        for budget in budgets:
            budget.cpu_used += cpu - self.cpu
            if asleep:
                budget.waited += TICK
        self.cpu, self.checked = cpu, time.monotonic()
        if threads > quotas.THREADS or scratch.is_full(self.scratch) or self._takes_too_much_memory():
            raise self._halt("resources")
        if any(budget.cpu_used > budget.cpu for budget in budgets):
            raise self._halt("timeout")
        if any(budget.waited > budget.waiting for budget in budgets):
            raise self._halt("waiting")

    def _takes_too_much_memory(self) -> bool:
        if quotas.SYSTEM_LIMITS_MEMORY:
            return False
        try:
            own, shared = (psutil.Process(pid).memory_info().rss for pid in (self.pids[0], self.zygote))
        except psutil.Error:
            return False
        return bool(own - shared > quotas.MEMORY)

    def _sleeps(self, statuses: list[str], cpu: float) -> bool:
        if all(status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED) for status in statuses):
            return True
        # On macOS every process is "running", even the zygote, which only waits. CPU time must tell then.
        try:
            return cpu == self.cpu and psutil.Process(self.zygote).status() == psutil.STATUS_RUNNING
        except psutil.Error:
            return False

    def require_room(self, after_error: bool) -> None:
        """Raises if the disk may have refused what the student's code was entitled to write."""
        if after_error or any(not path.is_symlink() for path in self.scratch.iterdir()):
            try:
                with tempfile.TemporaryFile(dir=self.scratch.parent) as file:
                    file.write(bytes(quotas.FILE_SIZE if after_error else quotas.MEGABYTE))
            except OSError as error:
                raise MachineFault(f"the temporary folder {tempfile.gettempdir()} is full") from error

    def _was_killed(self) -> bool:
        try:
            self.lease.sendall(b"?")
            codes = self.lease.recv(64)
        except OSError:
            return True
        return not codes or any(-int(code) in OUTSIDE_SIGNALS for code in codes.split())

    def _halt(self, kind: FaultKind) -> Halted:
        if kind != "exit":
            with suppress(ProcessLookupError):
                os.kill(self.pids[0], STOP_SIGNAL)  # makes it write its stack, even from within NumPy
        elif self._was_killed():
            self.close()
            raise MachineFault("a process of the sandbox was killed from outside, perhaps for lack of memory")
        trace = b""
        self.trace.settimeout(1)
        with suppress(OSError):
            for _ in range(2000):
                if not (data := self.trace.recv(1024)):
                    break
                trace += data
                if b" line " in data:  # it may not signal itself, so it lives on after writing
                    self.trace.settimeout(TICK)
        self.close()
        text = trace[: 2**16].decode(errors="replace")
        frames = [(file, int(line[:9]), function) for file, line, function in FRAME.findall(text)]
        if kind == "timeout" and ENDLESS_OUTPUT in trace:
            kind = "output"
        return Halted("input" if ENDLESS_INPUT in trace else kind, frames)

    def close(self) -> None:
        for end in (self.lease, self.channel, self.trace):
            end.close()
