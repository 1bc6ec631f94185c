"""The `course` command. Each subcommand imports what it needs, since start-up counts in grading time."""

import argparse
import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from coursekit.course.folder import CREDITS, Course, load_course
from coursekit.errors import CourseError

INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"course {version('modelle-bewerten')}")
        parser.exit()


class PointsFlag(argparse.Action):
    """Gathers each --points with the flags that follow it."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, values: Any, option_string: str | None = None
    ) -> None:
        flag, tables = self.option_strings[0], namespace.points
        if not tables or (flag == "--points" and flag in tables[-1]):
            tables.append({})
        tables[-1][flag] = values


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    for name in ("SIGTERM", "SIGHUP"):  # a closed terminal ends a command as Ctrl-C does, unless under nohup
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        return int(options.run(options) or 0)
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


def _parser() -> Parser:
    parser = Parser(prog="course", description="Build the book, release the sheets and grade them.")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[argparse.Namespace], int | None], purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__.lstrip("_"), help=purpose, description=purpose)
        added.set_defaults(run=run)
        return added

    command(_init, "make a new course folder").add_argument("folder", metavar="DIR", type=Path)
    update = command(_update, "bring this release's corrections and additions into the course folder")
    update.add_argument("sheets", metavar="SHEET", nargs="*", help="published sheets to replace too")
    for flag, side in (("--keep", "your"), ("--accept", "the new")):
        purpose = f"settle the conflicts in this file, folder or sheet with {side} text; can be repeated"
        update.add_argument(flag, metavar="PATH", action="append", default=[], help=purpose)
    command(_build, "build the site into _build/html")
    command(_refresh, "run the chapters and store their outputs")
    new = command(_new, "make a small working sheet to edit")
    new.add_argument("sheet", metavar="SHEET", help="such as blatt8")
    release = command(_release, "generate exercises/ from solutions/")
    release.add_argument("sheets", metavar="SHEET", nargs="*", help="default: all")
    check = command(_check, "prove that the sheets' tests are fair and that no solution is published")
    check.add_argument("sheets", metavar="SHEET", nargs="*", help="default: all")
    grade = command(_grade, "turn submissions into grades and feedback")
    grade.add_argument("sheet", metavar="SHEET", help="such as blatt1")
    source = grade.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        help="an LMS's ZIP, or a folder with a subfolder or notebook per student (default: the stored files)",
    )
    source.required = False  # with nargs="?", argparse would not find it after a flag
    grade.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the results folder, one per sheet"
    )
    grade.add_argument(
        "--worksheet", metavar="FILE", type=Path, help="Moodle's grading worksheet, to be filled in"
    )
    grade.add_argument(
        "--roster",
        metavar="FILE",
        type=Path,
        help="who takes part, with matriculation numbers (.csv or .xlsx)",
    )
    grade.add_argument(
        "--confirm",
        metavar="STUDENT",
        action="append",
        default=[],
        help="accept a review's points; can be repeated",
    )
    grade.add_argument(
        "--credit", choices=CREDITS, help="change the rule by which this results folder gives points"
    )
    grade.add_argument(
        "--regrade", action="store_true", help="also grade anew what has not changed, as after an upgrade"
    )
    total = command(_total, "join the sheets' results into the admission list")
    _total_arguments(total)
    review = command(_review, "open the marking page")
    review.add_argument(
        "results", metavar="RESULTS", type=Path, nargs="+", help="the sheets' results folders"
    )
    review.add_argument("--marker", metavar="NAME", help="your name in the history (default: your login)")
    review.add_argument("--port", metavar="N", type=_port, default=0, help="default: a free one")
    review.add_argument("--no-browser", action="store_true", help="only print the address")
    purge = command(
        _purge, "delete the students' data from results folders, and keep the figures on mistakes"
    )
    purge.add_argument("results", metavar="RESULTS", nargs="+", type=Path, help="results folders")
    purge.add_argument("--yes", action="store_true", help="do not ask")
    _exam_arguments(
        command(_exam, "make a written exam, with the marker's copy"),
        command(_quiz, "write a question bank for Moodle"),
    )
    interview = command(_interview, "prepare a short talk with students about their own code")
    _interview_arguments(interview)
    for opener in (grade, total, review):
        opener.add_argument(
            "--same-semester", action="store_true", help="go on though dates or people suggest another one"
        )
    for runner in (check, grade, interview):
        runner.add_argument(
            "--jobs", metavar="N", type=_count, help="submissions at a time (default: one per core)"
        )
        runner.add_argument(
            "--no-sandbox",
            action="store_true",
            help="run students' code with your rights, under the time limits alone",
        )
    return parser


def _total_arguments(total: argparse.ArgumentParser) -> None:
    total.add_argument("results", metavar="RESULTS", type=Path, nargs="+", help="the sheets' results folders")
    total.add_argument("--out", metavar="FILE", type=Path, required=True, help="ends in .xlsx or .csv")
    total.add_argument(
        "--pass", dest="percent", metavar="PERCENT", help="the share of all points that admits (default: 50)"
    )
    total.add_argument("--min-sheets", metavar="N", type=_count, help="also require points on N sheets")
    total.add_argument("--min-each", metavar="PERCENT", help="what a sheet needs to be one of those N")
    total.add_argument(
        "--excuse",
        metavar=("PERSON", "SHEET"),
        nargs=2,
        action="append",
        default=[],
        help="leave this sheet out for that person, as for a sick note; is saved, and can be repeated",
    )
    total.add_argument(
        "--admit",
        metavar="PERSON",
        action="append",
        default=[],
        help="admit that person, whatever the points; is saved, and can be repeated",
    )
    for flag, metavar, purpose in (
        ("--points", "FILE", "add a table of points, such as a Moodle quiz's results; can be repeated"),
        ("--points-max", "N", "the most points in that table, if its header does not tell"),
        ("--points-column", "TITLE", "the column of that table that counts, if there are several"),
    ):
        total.add_argument(flag, metavar=metavar, dest="points", action=PointsFlag, default=[], help=purpose)


def _exam_arguments(exam: argparse.ArgumentParser, quiz: argparse.ArgumentParser) -> None:
    exam.add_argument("--out", metavar="DIR", type=Path, required=True, help="a folder for this one exam")
    exam.add_argument("--minutes", metavar="N", type=_count, default=90, help="its length (default: 90)")
    exam.add_argument(
        "--groups", metavar="N", type=_count, default=2, help="versions with other numbers (default: 2)"
    )
    quiz.add_argument("--out", metavar="FILE", type=Path, required=True, help="ends in .xml")
    quiz.add_argument(
        "--variants", metavar="N", type=_count, default=20, help="questions per kind of task (default: 20)"
    )
    for parser in (exam, quiz):
        parser.add_argument("--chapters", metavar="LIST", help="such as 3-9 or 2,4,8-10 (default: all)")
        parser.add_argument(
            "--seed", metavar="TEXT", help="what the numbers are drawn from (default: a secret that is kept)"
        )


def _interview_arguments(interview: argparse.ArgumentParser) -> None:
    interview.add_argument("results", metavar="RESULTS", type=Path, help="a sheet's results folder")
    interview.add_argument("--out", metavar="FILE", type=Path, required=True, help="ends in .html")
    interview.add_argument("--sample", metavar="N", type=_count, help="draw N students at random")
    interview.add_argument(
        "--student",
        metavar="NAME",
        action="append",
        default=[],
        help="a name or number; can be repeated (default: everyone)",
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**16:
        raise argparse.ArgumentTypeError("must be a whole number below 65536")
    return int(text)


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
