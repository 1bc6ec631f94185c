"""`course update`: brings the installed release's chapters and sheets into a course folder."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from coursekit.commands.release import release
from coursekit.course.folder import SETTINGS_FILE, Course, load_course
from coursekit.course.update.gitignore import admit_only_the_course
from coursekit.course.update.plan import Planner, Step
from coursekit.course.update.report import shown
from coursekit.course.update.shipped import OWN_FOLDER, files_of, load_base, save_base, sheet_of, snapshot
from coursekit.errors import CourseError
from coursekit.files import files_in, template, write_atomically
from coursekit.sheets.credit import stated_rule
from coursekit.sheets.required import credit_line

CONFLICTS_FILE = f"{OWN_FOLDER}/conflicts.txt"
SHOWN_CONFLICTS, SHOWN_LINES = 8, 6


def update(
    course: Course, sheets: Sequence[str], keep: Sequence[str] = (), accept: Sequence[str] = ()
) -> None:
    if course.root == template().resolve():
        raise CourseError("this folder is the installed release itself; `git pull` updates it")
    _require_a_known_rule(course)
    shipped = files_of(template())
    ours = snapshot(shipped)
    base = load_base(course.root, ours)
    known = sorted(set(map(sheet_of, ours)) - {""})
    for name in (name for name in sheets if name not in known):
        raise CourseError(f"this release has no sheet {name}; its sheets are: {', '.join(known)}")
    keep, accept = ([_chosen(course, path, [*base, *ours]) for path in paths] for paths in (keep, accept))
    if any(Path(a).is_relative_to(b) or Path(b).is_relative_to(a) for a in keep for b in accept):
        raise CourseError("--keep and --accept name the same file")
    steps = Planner(course, base, shipped, sheets, keep, accept).steps()

    # The base moves last, so that after an interruption the same steps are found again.
    save_base(course.root, base)
    copies = _carry_out(course, steps)
    unreleased = list(_release(load_course(course.root), steps))
    done = [step for step in steps if step.is_done]
    kept = {path: text for path, text in base.items() if not any(step.covers(path) for step in done)}
    save_base(
        course.root, kept | {path: ours[path] for path in ours if any(step.covers(path) for step in done)}
    )
    if course.lacks_credit and not load_course(course.root).lacks_credit:
        print(f"{SETTINGS_FILE}: now says `credit: all-or-nothing`, the rule that the course has had so far")
    if admit_only_the_course(course.root):
        print(".gitignore: now admits only the course; add a line `!/NAME` for each further file of yours")
    _tell(course, steps, copies)
    if open_names := [*(step.name for step in steps if step.needs_lecturer), *unreleased]:
        raise CourseError(f"the update is not finished; look at {', '.join(open_names)}")


def _require_a_known_rule(course: Course) -> None:
    """Refuse a course that has lost its `credit`. One from before that setting promises no partial credit."""
    if not course.lacks_credit:
        return
    rules = set()
    for sheet in course.sheets:
        with suppress(CourseError):  # the update names a notebook that cannot be read
            rules.add(stated_rule(course.solution(sheet)))
    if "tutor" in rules:
        raise CourseError(f"{SETTINGS_FILE} does not say how points are given. {credit_line('tutor')}")


def _chosen(course: Course, given: str, paths: Sequence[str]) -> str:
    for path in (os.path.relpath(course.root / given, course.root), f"solutions/{given}"):
        if any(Path(other).is_relative_to(path) for other in paths):
            return Path(path).as_posix()
    raise CourseError(f"{given} is no file, folder or sheet that an update changes")


def _carry_out(course: Course, steps: Sequence[Step]) -> Path | None:
    """Returns the folder with the copies of what it replaced."""
    files = {course.root / path: data for step in steps for path, data in step.files.items()}
    released = (
        course.root / "exercises" / step.to_release for step in steps if step.to_release and step.files
    )
    replaced = [path for top in (*files, *released) for path in files_in(top)]
    copies = course.root / OWN_FOLDER / "replaced" / time.strftime("%Y-%m-%d-%H%M%S")
    while copies.exists():
        copies = copies.with_name(f"{copies.name}+")
    for path in replaced:
        write_atomically(course.root / OWN_FOLDER / ".gitignore", b"replaced/\nconflicts.txt\n")
        (copy := copies / path.relative_to(course.root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for path, data in files.items():
        path.unlink() if data is None else write_atomically(path.resolve(), data)
    return copies if replaced else None


def _release(course: Course, steps: Sequence[Step]) -> Iterator[str]:
    """Yields the sheets for which it fails."""
    for step in (step for step in steps if step.to_release):
        try:
            with redirect_stdout(StringIO()):
                release(course, [step.to_release])
        except CourseError as error:
            print(f"{error}; mend it and run `course release`")
            yield step.name


def _tell(course: Course, steps: Sequence[Step], copies: Path | None) -> None:
    told = sorted((step for step in steps if step.outcome), key=lambda step: (step.needs_lecturer, step.name))
    for step in told:
        print(f"{step.name}: {step.outcome}")
    if conflicts := [conflict for step in told for conflict in step.conflicts]:
        everything = "\n\n".join(shown(*conflict) for conflict in conflicts)
        write_atomically(course.root / CONFLICTS_FILE, f"{everything}\n".encode())
        for conflict in conflicts[:SHOWN_CONFLICTS]:
            print(f"\n{shown(*conflict, SHOWN_LINES)}")
        name = next(step.name for step in told if step.conflicts)
        sheet = f"{Path(name).name} " if name.startswith("solutions/") else ""
        print(
            f"\nAll conflicts ({len(conflicts)}) stand in {CONFLICTS_FILE}. For each file, edit it and:\n"
            f"  course update {sheet}--keep {name}    # your text is final there\n"
            f"  course update {sheet}--accept {name}  # or: take the new text there"
        )
    else:
        (course.root / CONFLICTS_FILE).unlink(missing_ok=True)
    if copies and (anew := sorted(path.name for path in copies.glob("exercises/*"))):
        print(f"Released anew, in place of all that exercises/ held for them: {', '.join(anew)}.")
    if copies:
        print(f"Copies of the replaced files are in {copies.relative_to(course.root)}.")
    if any(step.files for step in steps):
        print("`course build` brings the site up to date.")
    else:
        print("Nothing was changed." if told else "The course is up to date.")
