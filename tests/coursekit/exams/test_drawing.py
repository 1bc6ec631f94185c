"""Which chapters, kinds and numbers a private exam gets."""

from dataclasses import replace
from random import Random

import pytest

from coursekit.errors import CourseError
from coursekit.exams.chapters import as_spans, book_pages, chosen_chapters, kinds_of
from coursekit.exams.exam import written_kinds
from coursekit.exams.kinds import KINDS
from coursekit.exams.private import given_numbers, private_variants
from coursekit.exams.tasks import Task
from tests.book.support import PAGES
from tests.book.trainer.solvers import numbers

BY_NAME = {kind.name: kind for kind in KINDS}


@pytest.mark.parametrize("typed", ["2,4,8-10", "02, 04, 8 – 10", "8..10;4 2,", "2,2,4,8-9,9-10"])
def test_chapters_are_read_as_people_type_them(typed):
    assert as_spans(chosen_chapters(typed, PAGES)) == "2,4,8-10"


@pytest.mark.parametrize(
    "typed", ["", "9-3", "3-", "drei", "3.5", "20", "4,25-30", "1-" + "9" * 5000], ids=len
)
def test_unclear_or_missing_chapters_are_refused(typed):
    with pytest.raises(CourseError, match="chapter"):
        chosen_chapters(typed, PAGES)


def test_a_chapter_that_is_taken_out_is_not_examined():
    pages = [page for page in PAGES if "/06-" not in page]
    assert as_spans(chosen_chapters(None, pages)) == "1-5,7-19"
    assert as_spans(chosen_chapters("3-9", pages)) == "3-5,7-9"


def test_chapters_may_be_listed_by_a_pattern(tmp_path):
    (tmp_path / "_toc.yml").write_text("{format: jb-book, root: start, chapters: [glob: teil/0*]}")
    (tmp_path / "teil").mkdir()
    for name in ("03-a.ipynb", "04-b.md", "05-daten.csv", "10-c.md"):
        (tmp_path / "teil" / name).touch()
    assert chosen_chapters(None, book_pages(tmp_path)) == [3, 4]


@pytest.mark.parametrize("minutes", [10, 20, 30, 45, 60, 75, 80, 90])
def test_the_usual_lengths_are_filled_exactly(minutes):
    for seed in range(5):
        kinds = written_kinds(KINDS, minutes, Random(seed))
        assert sum(kind.points for kind in kinds) == minutes
        assert kinds == [kind for kind in KINDS if kind in kinds]


def test_an_exam_covers_each_chapter_before_it_takes_more_of_one():
    for seed in range(10):
        kinds = written_kinds(kinds_of(range(3, 10)), 30, Random(seed))
        assert {kind.section.number for kind in kinds} == {3, 4, 6, 8, 9}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_private_variants_are_equally_hard_and_repeat_no_numbers(kind):
    def given(task):
        return tuple(sorted(numbers(task.text.rpartition('alt="')[2])))

    tasks = private_variants(kind, 20, "seed")
    assert len({given(task) for task in tasks} - {given(task) for task in kind.public_variants}) == 20
    assert {(task.difficulty, task.points) for task in tasks} == {(tasks[0].difficulty, kind.points)}


def test_a_public_task_is_not_new_in_another_story_or_kind():
    public = BY_NAME["metrics_from_matrix"].public_variants[0]
    retold, new = Task(f"Neu: {' und '.join(reversed(given_numbers(public)))}", []), Task("1 und 2", [])
    kind = replace(BY_NAME["rare_class"], draw_privately=lambda random: random.choice([retold, new]))
    assert private_variants(kind, 2, "seed") == [new]


@pytest.mark.parametrize("name", ["mcnemar_test", "wilson_interval", "brier_score", "matrix_from_metrics"])
def test_results_learnt_by_heart_or_copied_do_not_help(name):
    def results(task):
        return tuple(round(float(question.value), 3) for question in task.questions)

    public = set(map(results, BY_NAME[name].public_variants))
    for seed in "abc":
        a, b = map(results, private_variants(BY_NAME[name], 2, seed))
        assert a not in public and b not in public
        assert all(left != right for left, right in zip(a[:2], b[:2], strict=True))
