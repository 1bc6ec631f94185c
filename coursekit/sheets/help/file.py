"""What a sheet's help file holds, and when it is out of date."""

import hashlib
import json
import sys
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.files import files_in, template, write_atomically
from coursekit.sheets.answers import ANSWERS_FILE
from coursekit.sheets.cells import read_cells
from coursekit.sheets.code.libraries import absent_libraries
from coursekit.sheets.mistakes import COMMON
from coursekit.sheets.notebooks import joined
from coursekit.sheets.reading import reading
from coursekit.sheets.sheet import Sheet, Task
from coursekit.validation.documents import read_json
from evalkit.selfcheck.recorded import ENDING, FORMAT, RecordedMistake, RecordedSection


def help_path(course: Course, name: str) -> Path:
    return course.root / "exercises" / name / f"{name}{ENDING}"


def wants_help(course: Course, sheet: Sheet) -> bool:
    return sheet.name in course.practice or any("selfcheck" in cell.public for cell in sheet.cells)


def write_help(course: Course, sheet: Sheet) -> None:
    """Writes a released sheet's help. Answers run only if course folder and template lack their recording."""
    path, sources = help_path(course, sheet.name), _sources(course, sheet)
    earlier = (_stored(each, sheet.name) for each in (course, replace(course, root=template())))
    recorded = next((stored["recorded"] for stored in earlier if stored.get("sources") == sources), None)
    if recorded is None or not wants_help(course, sheet):
        path.unlink(missing_ok=True)  # rather none than an old one, should recording fail
        if not wants_help(course, sheet):
            return
        recorded = _recorded(course, sheet)
    _write(path, _content(course, sheet, recorded))


def help_is_stale(course: Course, sheet: Sheet) -> bool:
    """The links aside, which each build renews."""
    if not (stored := _stored(course, sheet.name)):
        return sheet.name in course.practice
    return _linked(course, stored) != _content(course, sheet, stored["recorded"])


def lacks_help(course: Course, sheet: Sheet) -> bool:
    """As one does that was released before there was any."""
    return wants_help(course, sheet) and not _stored(course, sheet.name)


def renew_links(course: Course, name: str) -> None:
    if stored := _stored(course, name):
        _write(help_path(course, name), _linked(course, stored))


def revealed_values(course: Course, name: str) -> list[str]:
    recorded = _stored(course, name).get("recorded", {})
    return [f"`{task}`" for task, kinds in recorded.items() if "value" in kinds]


def _recorded(course: Course, sheet: Sheet) -> dict[str, Any]:
    if sys.platform == "win32":
        raise CourseError("running the known answers needs Linux or macOS; on Windows, use WSL 2")
    from coursekit.sheets.help.recording import record  # only here, so that Windows can release and build

    return record(sheet, sheet.name in course.practice)


def _stored(course: Course, name: str) -> dict[str, Any]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (stored := read_json(help_path(course, name)))["format"] == FORMAT:
            return dict(stored)
    return {}


def _write(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, (json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n").encode())


def _content(course: Course, sheet: Sheet, recorded: dict[str, Any]) -> dict[str, Any]:
    notebooks = {path.stem: read_cells(path) for path in course.exercises(sheet.name)}
    released = {cell.grade_id: cell.source for cell in joined(notebooks)}
    described = {
        "name": sheet.name,
        "is_practice": sheet.name in course.practice,
        "libraries": absent_libraries(sheet.student_imports),
        "seconds": course.cpu_seconds,
        "tasks": [_task(task, released.get(task.name, ""), task.name in recorded) for task in sheet.tasks],
    }
    return _linked(
        course,
        {"format": FORMAT, "sources": _sources(course, sheet), "sheet": described, "recorded": recorded},
    )


def _task(task: Task, test: str, is_recorded: bool) -> dict[str, Any]:
    answers = task.answers
    names = [*COMMON, *(answer.name for answer in answers.wrong_answers)] if is_recorded else []
    mistakes = {name: answers.mistake(name) for name in names}
    return {
        "name": task.name,
        "title": task.title,
        "points": task.points,
        "test": test if task.step else "",
        "answer": min(task.own_names, default=""),
        "is_value": bool(answers.value),
        "hint": answers.hint if is_recorded else "",
        "see": answers.see,
        "mistakes": {name: asdict(RecordedMistake(m.says, m.why, m.see)) for name, m in mistakes.items()},
    }


def _linked(course: Course, content: dict[str, Any]) -> dict[str, Any]:
    tasks = content["sheet"]["tasks"]
    named = sorted({each["see"] for task in tasks for each in (task, *task["mistakes"].values())} - {""})
    found = {see: section for see in named if (section := reading(course, see))}
    sections = {see: asdict(RecordedSection(section.text, section.path)) for see, section in found.items()}
    return content | {"sheet": content["sheet"] | {"sections": sections, "book": course.url}}


def _sources(course: Course, sheet: Sheet) -> str:
    """Of all the code at once, so that it tells nothing about an answer."""
    answers = course.solution(sheet.name).with_name(ANSWERS_FILE)
    files = [*files_in(answers), *sheet.files.values()]
    code = [sheet.name in course.practice, *(cell.source for cell in sheet.cells if cell.kind == "code")]
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return hashlib.sha256(b"\0".join([repr(code).encode(), *contents])).hexdigest()
