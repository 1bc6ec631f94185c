"""The subcommands of `course`, with their arguments and help texts."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from coursekit.course.folder import CREDITS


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


def command_line() -> Parser:
    parser = Parser(prog="course", description="Build the book, release the sheets and grade them.")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    command("init", "make a new course folder").add_argument("folder", metavar="DIR", type=Path)
    update = command("update", "bring this release's corrections and additions into the course folder")
    update.add_argument("sheets", metavar="SHEET", nargs="*", help="published sheets to replace too")
    for flag, side in (("--keep", "your"), ("--accept", "the new")):
        purpose = f"settle the conflicts in this file, folder or sheet with {side} text; can be repeated"
        update.add_argument(flag, metavar="PATH", action="append", default=[], help=purpose)
    command("build", "build the site into _build/html")
    command("refresh", "run the chapters and store their outputs")
    new = command("new", "make a small working sheet to edit")
    new.add_argument("sheet", metavar="SHEET", help="such as blatt8")
    release = command("release", "generate exercises/ from solutions/")
    release.add_argument("sheets", metavar="SHEET", nargs="*", help="default: all")
    check = command("check", "prove that the sheets' tests are fair and that no solution is published")
    check.add_argument("sheets", metavar="SHEET", nargs="*", help="default: all")
    grade = command("grade", "turn submissions into grades and feedback")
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
    total = command("total", "join the sheets' results into the admission list")
    _total_arguments(total)
    review = command("review", "open the marking page")
    review.add_argument(
        "results", metavar="RESULTS", type=Path, nargs="+", help="the sheets' results folders"
    )
    review.add_argument("--marker", metavar="NAME", help="your name in the history (default: your login)")
    review.add_argument("--port", metavar="N", type=_port, default=0, help="default: a free one")
    review.add_argument("--no-browser", action="store_true", help="only print the address")
    purge = command(
        "purge", "delete the students' data from results folders, and keep the figures on mistakes"
    )
    purge.add_argument("results", metavar="RESULTS", nargs="+", type=Path, help="results folders")
    purge.add_argument("--yes", action="store_true", help="do not ask")
    _exam_arguments(
        command("exam", "make a written exam, with the marker's copy"),
        command("quiz", "write a question bank for Moodle"),
    )
    interview = command("interview", "prepare a short talk with students about their own code")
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
