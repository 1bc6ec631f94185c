"""`course build`: the site, into _build/html."""

from coursekit.book.build import build as build_site
from coursekit.commands.release import release_one
from coursekit.course.folder import Course
from coursekit.sheets.help.file import renew_links, revealed_values
from coursekit.sheets.practice import gives_verdict


def build(course: Course) -> None:
    for name in course.practice:
        course.require_sheet(name)
    for name in (name for name in course.sheets if name in course.published):
        _follow_settings(course, name)
    print(f"The book is at {build_site(course) / 'index.html'}")


def _follow_settings(course: Course, name: str) -> None:
    is_practice = name in course.practice
    if course.exercise(name).is_file() and gives_verdict(course.exercise(name)) != is_practice:
        release_one(course, name)
        print(f"{name} is released anew, as a {'practice' if is_practice else 'graded'} sheet")
    renew_links(course, name)
    if values := revealed_values(course, name):
        print(
            f"Warning: {name} is a practice sheet, so the site reveals the answer to {', '.join(values)}. "
            "Do not grade it later with the same answer."
        )
