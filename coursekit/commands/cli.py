"""The `course` command. Each subcommand imports what it needs, since start-up counts in grading time."""

import argparse
import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from coursekit.commands.arguments import command_line
from coursekit.course.folder import Course, load_course
from coursekit.errors import CourseError

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    options = command_line().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    for name in ("SIGTERM", "SIGHUP"):  # a closed terminal ends a command as Ctrl-C does, unless under nohup
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        return int(COMMANDS[options.command](options) or 0)
    except CourseError as error:
        problem = str(error)
    except OSError as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # cleaning up after it has failed
            return _interrupted()
        problem = f"{error.filename or 'cannot go on'}: {error.strerror or error}"
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            problem += "; make room and run the same command again"
    except KeyboardInterrupt:
        return _interrupted()
    print(f"course: {' '.join(problem.split())}", file=sys.stderr)
    return 1


def _interrupted() -> int:
    print("course: interrupted; the same command finishes the job", file=sys.stderr)
    return INTERRUPTED


def _course(with_book: bool = False) -> Course:
    return load_course(Path.cwd(), with_book)


def _prepare_running(options: argparse.Namespace) -> int:
    """Returns the number of jobs. Comes before importing NumPy, whose threads would not survive a fork."""
    if not hasattr(os, "fork"):
        raise CourseError("running students' code needs Linux or macOS; on Windows, use WSL 2")
    from coursekit.grader.sandbox.host.sandbox import NUMERIC_ENVIRONMENT

    os.environ.update(NUMERIC_ENVIRONMENT)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(options.jobs or cores or 1)


def _init(options: argparse.Namespace) -> None:
    from coursekit.commands.init import init

    init(options.folder)
    print(f"The course is in {options.folder}. Edit its _config.yml, then run `course build` there.")


def _update(options: argparse.Namespace) -> None:
    from coursekit.commands.update import update

    update(_course(with_book=True), options.sheets, options.keep, options.accept)


def _build(_: argparse.Namespace) -> None:
    from coursekit.commands.build import build

    build(_course(with_book=True))


def _refresh(_: argparse.Namespace) -> None:
    from coursekit.commands.refresh import refresh

    refresh(_course(with_book=True))


def _new(options: argparse.Namespace) -> None:
    from coursekit.commands.new import new

    new(_course(), options.sheet)


def _release(options: argparse.Namespace) -> None:
    from coursekit.commands.release import release

    release(_course(), options.sheets)


def _check(options: argparse.Namespace) -> int:
    course, jobs = _course(), _prepare_running(options)
    from coursekit.commands.check import check_course

    return 0 if check_course(course, options.sheets, jobs, not options.no_sandbox) else 1


def _review(options: argparse.Namespace) -> None:
    from coursekit.commands.review import review
    from coursekit.records.opening import open_all

    course = _course()
    folders = open_all(course, options.results, options.same_semester)
    review(course, folders, options.marker, options.port, not options.no_browser)


def _grade(options: argparse.Namespace) -> None:
    course, jobs = _course(), _prepare_running(options)
    from coursekit.commands.grade import Order, grade

    order = Order(
        options.sheet,
        options.source,
        options.out,
        jobs,
        options.worksheet,
        options.confirm,
        not options.no_sandbox,
        options.credit,
        options.roster,
        options.regrade,
        options.same_semester,
    )
    grade(course, order)


def _total(options: argparse.Namespace) -> None:
    from coursekit.commands.total import Order, PointsFile, total
    from coursekit.records.admission import rule_from

    parts = options.percent, options.min_sheets, options.min_each
    rule = rule_from(*parts) if any(part is not None for part in parts) else None
    if not all("--points" in flags for flags in options.points):
        raise CourseError("--points-max and --points-column belong to a --points FILE")
    points = [
        PointsFile(Path(flags["--points"]), flags.get("--points-max"), flags.get("--points-column"))
        for flags in options.points
    ]
    order = Order(
        options.results, options.out, rule, options.excuse, options.admit, points, options.same_semester
    )
    total(_course(), order)


def _exam(options: argparse.Namespace) -> None:
    from coursekit.commands.exam import exam

    course = _course(with_book=True)
    exam(course, options.out, options.minutes, options.groups, options.chapters, options.seed)


def _quiz(options: argparse.Namespace) -> None:
    from coursekit.commands.quiz import quiz

    quiz(_course(with_book=True), options.out, options.chapters, options.variants, options.seed)


def _interview(options: argparse.Namespace) -> None:
    course, jobs = _course(), _prepare_running(options)
    from coursekit.commands.interview import Order, interview

    confined = not options.no_sandbox
    interview(course, Order(options.results, options.out, options.sample, options.student, jobs, confined))


def _purge(options: argparse.Namespace) -> None:
    from coursekit.commands.purge import purge

    purge(_course(), options.results, options.yes)


COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    "init": _init,
    "update": _update,
    "build": _build,
    "refresh": _refresh,
    "new": _new,
    "release": _release,
    "check": _check,
    "grade": _grade,
    "total": _total,
    "review": _review,
    "purge": _purge,
    "exam": _exam,
    "quiz": _quiz,
    "interview": _interview,
}
