"""Runs jobs in parallel, each in a forked judge of its own with a sandbox to itself."""

import gc
import multiprocessing
import os
import resource
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from coursekit.grader.faults import MachineFault
from coursekit.grader.sandbox import quotas
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.jupyter import Printed

TRIES = 3  # of a job on which the machine fails
GAVE_UP = 75  # a judge's exit status
JUDGE_CPU_SECONDS = 300  # a last resort; students' code and the tests have limits of their own

Key = TypeVar("Key")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Crash:
    cause: str
    is_machines: bool = False  # and not a fault in the grader's code


def in_parallel(
    jobs: Iterable[tuple[Key, Callable[[Sandbox], Outcome]]], sandboxes: Sequence[Sandbox], folder: Path
) -> Iterator[tuple[Key, Outcome | Crash]]:
    """Takes a job only when a sandbox is free, so few submissions are in memory at a time."""
    context = multiprocessing.get_context("fork")
    free, waiting = list(sandboxes), iter(jobs)
    running: dict[Any, tuple[Key, Callable[[Sandbox], Outcome], int, Sandbox, BaseProcess]] = {}

    def start(key: Key, job: Callable[[Sandbox], Outcome], tries: int, sandbox: Sandbox) -> None:
        reader, writer = context.Pipe(duplex=False)
        judge = context.Process(target=_judge, args=(job, sandbox, folder, writer))
        judge.start()
        writer.close()
        running[reader] = key, job, tries, sandbox, judge

    gc.freeze()  # a collection after the fork would copy every page
    finished: list[tuple[Key, Outcome | Crash]] = []
    try:
        while True:
            while free and (entry := next(waiting, None)):
                start(*entry, 1, free.pop())
            yield from finished  # only now, so that the judges work while the results are stored
            finished = []
            if not running:
                return
            for ready in wait(list(running)):
                key, job, tries, sandbox, process = running.pop(ready)
                outcome = _outcome(ready, process)
                if isinstance(outcome, Crash) and outcome.is_machines:
                    sandbox.restart()
                if isinstance(outcome, Crash) and outcome.is_machines and tries < TRIES:
                    start(key, job, tries + 1, sandbox)
                else:
                    finished.append((key, outcome))
                    free.append(sandbox)
    finally:
        for *_, process in running.values():
            process.kill()
            process.join()


def _outcome(reader: Any, process: BaseProcess) -> Any:
    with reader:
        try:
            return reader.recv()  # from the judge, never from a student's process
        except (EOFError, OSError):
            process.join()
            return Crash(
                f"its judge ended with status {process.exitcode}", is_machines=process.exitcode != GAVE_UP
            )


def _give_up(*_: object) -> None:
    os._exit(GAVE_UP)


def _judge(job: Callable[[Sandbox], Any], sandbox: Sandbox, folder: Path, writer: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.chdir(folder)
    quotas.limit_memory()
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, JUDGE_CPU_SECONDS)
    quotas.lower(resource.RLIMIT_CPU, 2 * JUDGE_CPU_SECONDS)
    sys.stdout = sys.stderr = Printed()
    warnings.simplefilter("ignore")
    try:
        outcome = job(sandbox)
    except (MachineFault, OSError) as error:
        outcome = Crash(str(error), is_machines=True)
    except BaseException as error:
        outcome = Crash(f"{type(error).__name__}: {error}")
    writer.send(outcome)
