"""Where an exam or a page with personal data may be written."""

import subprocess

import pytest

from coursekit.course.folder import load_course
from coursekit.course.private import require_private
from coursekit.course.update.gitignore import admit_only_the_course
from coursekit.errors import CourseError
from tests.coursekit.grading import ROOT, notebook_of, save


@pytest.fixture
def course(tmp_path):
    save(tmp_path / "kurs/_config.yml", b"title: Kurs")
    save(tmp_path / "kurs/source/ps1/ps1.ipynb", notebook_of([]))
    return load_course(tmp_path / "kurs")


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    "place",
    ["chapters", "Chapters/neu", "_build/html", "_static", "exercises/blatt1", "solutions", "source/ps1"],
)
def test_a_folder_of_the_site_is_refused(course, place):
    with pytest.raises(CourseError, match="can reach students"):
        require_private(course, course.root / "results" / ".." / place / "a.html")


def test_the_library_that_students_get_is_refused(course):
    with pytest.raises(CourseError, match="can reach students"):
        require_private(course, ROOT / "evalkit/data/a.html")


def test_a_folder_that_sphinx_copies_is_refused(course):
    save(course.root / "_config.yml", b"sphinx:\n  config:\n    html_extra_path: [material]")
    with pytest.raises(CourseError, match="material can reach students"):
        require_private(course, course.root / "material/a.html")


def test_the_site_of_another_course_is_refused(course, tmp_path):
    save(tmp_path / "other/_config.yml", b"title: Anderer Kurs")
    with pytest.raises(CourseError, match="can reach students"):
        require_private(course, tmp_path / "other/_build/html/a.html")


def test_a_link_is_followed_both_ways(course, tmp_path):
    (tmp_path / "web").mkdir()
    (course.root / "_build").mkdir()
    course.site.symlink_to(tmp_path / "web")
    (tmp_path / "shortcut").symlink_to(course.root / "chapters")
    for folder in ("web", "shortcut"):
        with pytest.raises(CourseError, match="can reach students"):
            require_private(course, tmp_path / folder / "a.html")


def test_in_a_repository_only_an_ignored_place_will_do(course):
    out = course.root / "neu" / "a.html"
    require_private(course, out)
    git(course.root, "init")
    with pytest.raises(CourseError, match="git would take it"):
        require_private(course, out)
    admit_only_the_course(course.root)
    require_private(course, out)
    save(out, b"")
    git(course.root, "add", "--force", out)
    with pytest.raises(CourseError, match="git would take it"):
        require_private(course, out)


def test_another_repository_is_refused_too(course, tmp_path):
    git(tmp_path, "init", "notes")
    with pytest.raises(CourseError, match="notes"):
        require_private(course, tmp_path / "notes" / "a.html")
