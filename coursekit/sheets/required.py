"""What must be set before a sheet is graded. Without it, grades would differ from the sheet's promise."""

from coursekit.course.folder import SETTINGS_FILE, Course, Credit
from coursekit.errors import CourseError, listed
from coursekit.sheets.answers import ANSWERS_FILE, Answers
from coursekit.sheets.credit import stated_rule
from coursekit.sheets.help.file import help_path
from coursekit.sheets.sheet import Sheet
from coursekit.validation.documents import read_json


def first_credit(course: Course, sheet: Sheet) -> Credit:
    """Return the rule for a new results folder, or refuse if that would be a guess.

    A sheet without known answers can only be all or nothing, so it needs no setting.
    """
    promised = _promised_rule(course, sheet)
    if course.lacks_credit and _tasks_with_tables(sheet):
        raise CourseError(f"{SETTINGS_FILE} does not say how points are given. {credit_line(promised)}")
    if promised == course.credit == "tutor":
        require_answers(course, sheet, "tutor")
    return sheet.credit


def credit_line(promised: Credit | None) -> str:
    """Return which line to add to the settings, given the rule that the sheets state."""
    advice = "Under `course:`, indented by two spaces, add the line"
    if promised:
        return f"{advice} `credit: {promised}`, which is the rule that students are told"
    return f"{advice} `credit: tutor` for partial credit, or `credit: all-or-nothing`"


def require_answers(course: Course, sheet: Sheet, credit: Credit) -> None:
    """Refuse a sheet whose `answers.toml` was emptied, cut short or deleted."""
    path = course.shown(course.folder(sheet.name) / ANSWERS_FILE)
    with_tables = _tasks_with_tables(sheet)
    if credit == "tutor" and not with_tables:
        raise CourseError(
            f"the rule `tutor` needs {path}, with a table for at least one task; "
            "restore or write it, or grade with --credit all-or-nothing"
        )
    released = _released_with_tables(course, sheet)
    if lost := [f"[{task.name}]" for task in sheet.tasks if task.name in released - with_tables]:
        raise CourseError(
            f"{path} has lost {listed(lost)} since the sheet was released; restore the file, "
            f"or run `course release {sheet.name}` if that is meant"
        )


def _tasks_with_tables(sheet: Sheet) -> set[str]:
    return {task.name for task in sheet.tasks if task.answers != Answers()}


def _released_with_tables(course: Course, sheet: Sheet) -> set[str]:
    """Return the tasks that had a table when the sheet's instant help was written, if it has any."""
    try:
        stored = read_json(help_path(course, sheet.name))
        values = {task["name"] for task in stored["sheet"]["tasks"] if task["is_value"]}
        return values | set(stored["recorded"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _promised_rule(course: Course, sheet: Sheet) -> Credit | None:
    released = course.exercise(sheet.name)
    return stated_rule(released) if released.is_file() else None
