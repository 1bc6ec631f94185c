"""Where each LMS expects the feedback pages, and how the lecturer uploads them."""

import re

from coursekit.lms.download import Download

PAGE = "feedback.html"


def feedback_entries(download: Download) -> list[tuple[str, str]]:
    """Pairs of a path in feedback.zip and the student whose page goes there; none without an LMS."""
    # ILIAS reads only the start of the top folder's name, so its assignment's id is not needed.
    top = (
        f"multi_feedback_{re.sub(r'[^A-Za-z0-9]', '_', download.sheet)}/"
        if download.system == "ilias"
        else ""
    )
    return [
        (f"{top}{submission.lms_folder}/{PAGE}", submission.student)
        for submission in download.submissions
        if submission.lms_folder
    ]


def upload_advice(download: Download, with_worksheet: bool) -> list[str]:
    feedback = 'Moodle: upload feedback.zip under "Upload multiple feedback files in a zip".'
    if download.system == "moodle" and with_worksheet:
        # The worksheet goes first: feedback files make Moodle take a record for newer than the worksheet.
        lines = [
            'Moodle: first upload worksheet.csv under "Upload grading worksheet" (UTF-8, comma).',
            'If it skips rows as "modified more recently", run this again with a fresh worksheet.',
            feedback,
        ]
    elif download.system == "moodle":
        lines = [feedback, "For the grades, download Moodle's grading worksheet and add --worksheet FILE."]
    elif download.system == "ilias" and any(submission.group for submission in download.submissions):
        return [
            "ILIAS has no multi feedback for teams; upload each team's page from feedback/ by hand.",
            "ILIAS imports no grades; enter them from grades.csv.",
        ]
    elif download.system == "ilias":
        lines = [
            'ILIAS: upload feedback.zip under "Submissions and Grades", "Multi Feedback".',
            "That button needs feedback by file, which the exercise's settings switch on.",
            "ILIAS imports no grades; enter them from grades.csv.",
        ]
    elif download.system == "studip":
        return ["Stud.IP takes no upload; send each student their own page from feedback/."]
    else:
        return ["Send each student their own page from feedback/."]
    if unaddressed := [
        submission.student for submission in download.submissions if not submission.lms_folder
    ]:
        lines.append(f"The download has no id for {', '.join(unaddressed)}; upload their pages by hand.")
    return lines
