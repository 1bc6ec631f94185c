"""`course release`: generates exercises/ from solutions/, each sheet by itself."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.sheets.help.file import write_help
from coursekit.sheets.lint import notes_on, shipping_list
from coursekit.sheets.release import release_sheet
from coursekit.sheets.sheet import load_sheet


def release(course: Course, names: Sequence[str] = ()) -> None:
    for name in names:
        course.require_sheet(name)
    for sentence in () if names else course.passed_over:
        print(f"note: {sentence}")
    names, refused = names or course.sheets, {}
    for name in names:
        try:
            for path in release_one(course, name):
                print(path.relative_to(course.root))
            sheet = load_sheet(course, name)
            for line in shipping_list(sheet):
                print(f"  {line}")
            for note in notes_on(course, sheet):
                print(f"  note: {note}")
        except CourseError as error:
            refused[name] = str(error)
            print(f"{name}: NOT RELEASED\n{indent(str(error), '  ')}")
    if refused:
        causes = next(iter(refused.values())).split("\n")[0] if len(refused) == 1 else "see above"
        others = "; the other sheets are released" if len(refused) < len(names) else ""
        raise CourseError(f"{', '.join(refused)} cannot be released ({causes}){others}")


def release_one(course: Course, name: str) -> list[Path]:
    """The students' notebooks, with the help beside them. Only a practice sheet cannot do without it."""
    notebooks = release_sheet(course, name)
    try:
        write_help(course, load_sheet(course, name))
    except CourseError as error:
        if name in course.practice:
            raise
        print(f"{name}: released without instant help: {error}")
    return notebooks
