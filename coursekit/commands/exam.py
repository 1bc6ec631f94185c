"""`course exam`: a written exam for each group, as PDF and Word file, and the marker's copy."""

from pathlib import Path
from random import Random
from string import ascii_uppercase

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.exams.chapters import as_spans, book_pages, chosen_chapters, kinds_of
from coursekit.exams.exam import written_kinds
from coursekit.exams.keeping import open_keeper, tag_of
from coursekit.exams.kinds import KINDS
from coursekit.exams.notation import one_line
from coursekit.exams.paper.pages import Paper, markers_copy, students_copy
from coursekit.exams.paper.pdf import as_pdf
from coursekit.exams.paper.word import as_docx
from coursekit.exams.private import private_variants
from coursekit.exams.tasks import Kind

RECORD = "seed.json"
MOST_GROUPS = 12
SLACK = 2  # minutes, less than any task takes; an exam that leaves more says its real length


def exam(
    course: Course, out: Path, minutes: int, groups: int, chapters: str | None, seed: str | None
) -> None:
    if groups > MOST_GROUPS:
        raise CourseError(f"--groups can be at most {MOST_GROUPS}")
    if out.exists() and not out.is_dir():
        raise CourseError(f"--out must be a folder, and {out} is a file")
    asked = chosen_chapters(chapters, book_pages(course.root))
    keeper = open_keeper(course, out / RECORD, seed)
    kinds = _kinds(asked, minutes, keeper.seed)
    points = sum(kind.points for kind in kinds)
    length = minutes if minutes - points <= SLACK else points

    variants = [private_variants(kind, groups, f"exam/{keeper.seed}") for kind in kinds]
    files = {}
    for group, tasks in zip(ascii_uppercase, zip(*variants, strict=True), strict=False):
        mark = tag_of(tasks)
        paper = Paper(one_line(course.title), group, length, list(zip(kinds, tasks, strict=True)), mark)
        questions = students_copy(paper)
        files[f"klausur-{group}.pdf"] = as_pdf(questions)
        files[f"klausur-{group}.docx"] = as_docx(questions)
        files[f"loesung-{group}.pdf"] = as_pdf(markers_copy(paper))
    options = f"--minutes {minutes} --groups {groups} --chapters {as_spans(asked)}"
    notes = keeper.write(files, options, [task for tasks in variants for task in tasks])

    covered = {kind.section.number for kind in kinds}
    print(f"Tasks: {len(kinds)}, from chapters {as_spans(covered)}; {points} points in {length} minutes.")
    if length < minutes:
        print(
            f"Warning: chapters {as_spans(asked)} cannot fill {minutes} minutes, only {length}, and the "
            "title page says so. You can add tasks of your own in the Word files."
        )
    if uncovered := set(asked) - covered:
        print(f"No task is from chapters {as_spans(uncovered)}.")
    print(f"In {out}: {', '.join(files)}")
    print(
        *notes,
        f"Keep {RECORD} secret. With it a rerun gives the same exam; for a resit, take a new folder.",
        sep="\n",
    )


def _kinds(chapters: list[int], minutes: int, seed: str) -> list[Kind]:
    offered = kinds_of(chapters)
    if not offered:
        with_tasks = as_spans({kind.section.number for kind in KINDS})
        raise CourseError(f"the chosen chapters have no tasks to fill an exam; chapters {with_tasks} have")
    kinds = written_kinds(offered, minutes, Random(seed))
    if not kinds:
        shortest = min(kind.points for kind in offered)
        raise CourseError(f"no task fits into {minutes} minutes; the shortest takes {shortest}")
    return kinds
