"""`course quiz`: a question bank for Moodle, with private tasks for a test and the chapters' quizzes."""

from collections.abc import Mapping
from pathlib import Path

from coursekit.book.chapter_quizzes import quizzes_of, read_book, title_of
from coursekit.book.quiz import Quiz
from coursekit.course.contents import chapter_number
from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.exams.chapters import as_spans, book_pages, chosen_chapters, kinds_of
from coursekit.exams.keeping import open_keeper, tag_of
from coursekit.exams.moodle.bank import Bank, Choice
from coursekit.exams.notation import points
from coursekit.exams.private import private_variants
from coursekit.exams.tasks import Kind, Task

MOST_VARIANTS = 200
TEST, PRACTICE = "Test (geheim)", "Übung (Antworten öffentlich)"
ABOUT_TEST = "Je Kategorie eine Art von Aufgabe, mit Zahlen, die nicht im Buch stehen. Für Zufallsfragen."
ABOUT_PRACTICE = "Die Fragen der Kapitel. Ihre Antworten stehen im Buch, also nicht für bewertete Tests."


def quiz(course: Course, out: Path, chapters: str | None, variants: int, seed: str | None) -> None:
    if out.suffix.lower() != ".xml" or out.is_dir():
        raise CourseError(f"--out must be a file that ends in .xml, not {out}")
    if variants > MOST_VARIANTS:
        raise CourseError(f"--variants can be at most {MOST_VARIANTS}")
    pages = book_pages(course.root)
    asked = chosen_chapters(chapters, pages)
    keeper = open_keeper(course, out.with_suffix(".seed.json"), seed)
    drawn = {kind: private_variants(kind, variants, f"quiz/{keeper.seed}") for kind in kinds_of(asked)}
    tasks = [task for of_kind in drawn.values() for task in of_kind]

    # Moodle adds on import and never replaces, so each bank has a category of its own.
    top = f"{course.title} – {out.stem} ({tag_of(tasks)})".lstrip(" –")
    bank = Bank()
    _add_tasks(bank, top, drawn)
    wanted = [page for page in pages if chapters is None or chapter_number(page) in asked]
    practice = _add_quizzes(bank, top, course.root, pages, wanted)
    if not (tasks or practice):
        raise CourseError("the chosen chapters have neither a task nor a quiz")
    xml = bank.as_xml()
    is_unchanged = out.is_file() and out.read_bytes() == xml
    notes = keeper.write({out.name: xml}, f"--variants {variants} --chapters {as_spans(asked)}", tasks)

    print(f"{out}: kinds of task: {len(drawn)}, private questions: {len(tasks)}, for practice: {practice}")
    if not tasks:
        print("Warning: these chapters have no kind of task, so the bank holds nothing for a graded test.")
    for kind, of_kind in drawn.items():
        if len(of_kind) < variants:
            print(f'"{kind.title}" has only {len(of_kind)} private variants.')
    for note in notes:
        print(note)
    if is_unchanged:
        print("The file is unchanged. If it is in Moodle already, do not import it again.")
    else:
        print("Import it as Moodle XML, once: a second import doubles the questions.")
    print(f"Keep it and {keeper.path.name} secret. For a resit, take a new file name.")


def _add_tasks(bank: Bank, top: str, drawn: Mapping[Kind, list[Task]]) -> None:
    if drawn:
        bank.open_category([top, TEST], ABOUT_TEST)
    for kind, tasks in drawn.items():
        # A random question is worth 1 point until the lecturer types in the number that the name gives.
        bank.open_category([top, TEST, f"{kind.section.number:02} {kind.title} ({points(kind.points)})"])
        for number, task in enumerate(tasks, start=1):
            bank.add_task(f"{kind.title}, Variante {number:03}", task)


def _add_quizzes(bank: Bank, top: str, root: Path, pages: list[str], wanted: list[str]) -> int:
    """Add the quizzes of the wanted pages, and return how many they are."""
    book, added = read_book(root, pages), 0
    for page in wanted:
        name, number = Path(page).name, chapter_number(page)
        quizzes = quizzes_of(name, book) if name in book else []
        if not quizzes:
            continue
        if not added:
            bank.open_category([top, PRACTICE], ABOUT_PRACTICE)
        title = title_of(name, book) if number is None else f"{number:02} {title_of(name, book)}"
        bank.open_category([top, PRACTICE, title])
        for place, each in enumerate(quizzes, start=1):
            solution = f"Lösung: {each.answer.letter}. {each.answer.why}"
            bank.add_quiz(
                f"Übung: {title}, Frage {place}", each.question, _choices(each), solution, root / page
            )
        added += len(quizzes)
    return added


def _choices(quiz: Quiz) -> list[Choice]:
    """Return the options with their feedback. The right one's reason is left to the question's solution."""
    return [
        Choice(
            option.text,
            option.verdict if option.correct else f"{option.verdict} {option.why}",
            option.correct,
        )
        for option in quiz.options
    ]
