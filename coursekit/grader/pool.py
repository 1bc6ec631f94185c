"""Works through a list in parallel, in forked judges that each have a sandbox to themselves.

A judge takes one item after the other, so that what it learns about the known answers serves them all.
"""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from coursekit.grader.sandbox import quotas
from coursekit.grader.sandbox.faults import MachineFault
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.sheets.model.trusted import quietly

TRIES = 3  # of an item on which the machine fails
JUDGE_CPU_SECONDS = 300  # for one item, as a last resort; students' code and the tests have their own limits

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Crash:
    cause: str
    is_machines: bool = False  # and not a fault in the grader's code


class Judge:
    """A forked process that is told the number of an item, and answers with its outcome."""

    def __init__(self, work: Callable[[int], Any], sandbox: Sandbox, folder: Path) -> None:
        self.sandbox, self.number = sandbox, 0
        context = multiprocessing.get_context("fork")
        self.channel, theirs = context.Pipe()
        self.process = context.Process(target=self._serve, args=(work, folder, theirs))
        self.process.start()
        theirs.close()

    def begin(self, number: int) -> None:
        self.number = number
        with suppress(OSError):  # `outcome` finds out why it is gone
            self.channel.send(number)

    def outcome(self) -> Any:
        try:
            return self.channel.recv()  # from the judge, never from a student's process
        except (EOFError, OSError):
            self.process.join()
            status = self.process.exitcode
            return Crash(f"its judge ended with status {status}", is_machines=status != -signal.SIGVTALRM)

    def end(self) -> None:
        self.channel.close()
        self.process.kill()
        self.process.join()

    def _serve(self, work: Callable[[int], Any], folder: Path, channel: Connection) -> None:
        self.channel.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.chdir(folder)
        quotas.limit_memory()
        with quietly(), suppress(EOFError, ConnectionError):
            while True:
                number = channel.recv()
                signal.setitimer(signal.ITIMER_VIRTUAL, JUDGE_CPU_SECONDS)  # its signal ends the process
                try:
                    outcome = work(number)
                except (MachineFault, OSError) as error:
                    outcome = Crash(str(error), is_machines=True)
                except BaseException as error:
                    outcome = Crash(f"{type(error).__name__}: {error}")
                channel.send(outcome)


def in_parallel(
    work: Callable[[Item, Sandbox], Outcome],
    items: Sequence[Item],
    sandboxes: Sequence[Sandbox],
    folder: Path,
) -> Iterator[tuple[Item, Outcome | Crash]]:
    """Yield each item with its outcome, as soon as that is there."""

    def new_judge(sandbox: Sandbox) -> Judge:
        return Judge(lambda number: work(items[number], sandbox), sandbox, folder)

    gc.freeze()  # a collection after the fork would copy every page
    waiting, tries = deque(range(len(items))), [0] * len(items)
    judges = [new_judge(sandbox) for sandbox in sandboxes[: len(items)]]
    busy: list[Judge] = []
    finished: list[tuple[Item, Outcome | Crash]] = []
    try:
        while waiting or busy or finished:
            for judge in judges:
                if waiting and judge not in busy:
                    judge.begin(waiting.popleft())
                    busy.append(judge)
            yield from finished  # only now, so that the judges work while the results are stored
            finished = []
            ready = wait([judge.channel for judge in busy]) if busy else []
            for judge in [judge for judge in busy if judge.channel in ready]:
                busy.remove(judge)
                outcome = judge.outcome()
                tries[judge.number] += 1
                if isinstance(outcome, Crash):  # nothing that it has left behind may reach the next item
                    judge.end()
                    judge.sandbox.restart()
                    judges[judges.index(judge)] = new_judge(judge.sandbox)
                if isinstance(outcome, Crash) and outcome.is_machines and tries[judge.number] < TRIES:
                    waiting.appendleft(judge.number)
                else:
                    finished.append((items[judge.number], outcome))
    finally:
        for judge in judges:
            judge.end()
