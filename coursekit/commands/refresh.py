"""`course refresh`: runs the chapters and stores their outputs."""

from coursekit.book.refresh import refresh as refresh_chapters
from coursekit.course.folder import Course


def refresh(course: Course) -> None:
    refresh_chapters(course)
    print("The chapters hold their current outputs.")
