"""Where each LMS expects the feedback pages, and how the lecturer uploads them and the grades."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from coursekit.errors import listed
from coursekit.lms.filling import COMMENTS_FILE, GRADES_FILE
from coursekit.lms.worksheet_table import Table

PAGE = "feedback.html"


@dataclass(frozen=True)
class Addresses:
    system: str
    sheet: str
    folders: Mapping[str, str]  # by student; empty where the LMS's folder is unknown
    has_teams: bool = False


def moodle_folder(name: str, number: str, like: str) -> str:
    """Return a participant's folder, in the form of the folder `like`. Moodle reads only the number."""
    plain = "".join(letter if letter.isalnum() or letter == "-" else " " for letter in name).strip()
    closing = "_" if like.endswith("_") else ""
    return f"{plain or 'Participant'}_{number}_assignsubmission_file{closing}"


def feedback_entries(to: Addresses) -> list[tuple[str, str]]:
    """Return pairs of a path in feedback.zip and the student whose page goes there; none without an LMS."""
    # ILIAS reads only the start of the top folder's name, so its assignment's id is not needed. It wants
    # three levels, with the user's id last in the second (TutorFeedbackZipRepository.php).
    top = f"multi_feedback_{re.sub(r'[^A-Za-z0-9]', '_', to.sheet)}/" if to.system == "ilias" else ""
    return [(f"{top}{folder}/{PAGE}", student) for student, folder in to.folders.items() if folder]


def upload_advice(to: Addresses, worksheet: Table | None, with_comments_file: bool = False) -> list[str]:
    """Return the lecturer's next steps, in their order and with the German labels."""
    if to.system == "moodle":
        lines = list(_moodle_steps(worksheet, with_comments_file))
    elif to.system == "ilias" and to.has_teams:
        return [
            "ILIAS has no multi feedback for teams; upload each team's page from feedback/ by hand.",
            "ILIAS imports no grades; enter them from grades.csv.",
        ]
    elif to.system == "ilias":
        lines = [
            'ILIAS: upload feedback.zip under "Submissions and Grades", "Multi Feedback".',
            "That button needs feedback by file, which the exercise's settings switch on.",
            "ILIAS imports no grades; enter them from grades.csv.",
        ]
    elif to.system == "studip":
        return ["Stud.IP takes no upload; send each student their own page from feedback/."]
    else:
        return ["Send each student their own page from feedback/."]
    if unaddressed := [student for student, folder in to.folders.items() if not folder]:
        lines.append(f"The download has no id for {', '.join(unaddressed)}; upload their pages by hand.")
    return lines


def _moodle_steps(worksheet: Table | None, with_comments_file: bool) -> Iterator[str]:
    feedback = 'feedback.zip under "Mehrere Feedbackdateien in einer Zip-Datei hochladen".'
    if worksheet is None:
        yield f"Moodle: upload {feedback}"
        yield 'For the grades, choose "Bewertungstabelle herunterladen" and add --worksheet FILE.'
        return
    # Moodle skips a row that has changed since the worksheet's download, and each upload changes rows.
    files = f"{COMMENTS_FILE} and then {GRADES_FILE}" if with_comments_file else GRADES_FILE
    yield f'Moodle: first upload {files} under "Bewertungstabelle hochladen".'
    yield f"Then upload {feedback}"
    yield "If you have uploaded or graded anything there since you downloaded the worksheet, first run this"
    yield 'again with a fresh one. Moodle skips those students silently, or says only "Keine Änderungen".'
    if commented := [row.who for row in worksheet.rows if row.has_lecturers_comment]:
        yield f"Your own comments in Moodle stay as they are, without an automatic one: {listed(commented)}"
    if "name" not in worksheet.columns:
        yield 'With "Anonyme Einreichungen", students see their grade only once you reveal the identities.'
    if any(row.is_withheld for row in worksheet.rows):
        yield 'The marking workflow hides grades and feedback until you set their status to "Freigegeben".'
