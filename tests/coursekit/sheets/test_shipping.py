"""A file reaches students, or git, only because something names it."""

import subprocess

import pytest

from coursekit.commands.init import init
from coursekit.commands.release import release
from coursekit.course.folder import load_course
from coursekit.course.update.gitignore import admit_only_the_course
from coursekit.errors import CourseError
from coursekit.named_files import named_files
from coursekit.sheets.lint import faults_in
from coursekit.sheets.release import students_files
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import code, grade, graded, markdown, notebook_of, save
from tests.coursekit.own_sheet import DOUBLE, own_course, solution

STRAYS = ["answers (conflicted copy).toml", "own.ipynb.old", "Musterloesung.pdf", "alt/values.txt", "Notizen"]


@pytest.mark.parametrize(
    ("text", "name", "is_named"),
    [
        ("np.load('data.npy')", "data.npy", True),
        ("Die Werte stehen in data.csv.", "data.csv", True),
        ("open('train_data.csv')", "data.csv", False),
        ("open('data.csv.old')", "data.csv", False),
        ("open('data.csv')", "loesung/data.csv", False),
        ("Path('daten') / 'a.csv'", "daten/a.csv", True),
        ("open(f'daten/{n}.csv')", "daten/1.csv", False),
        ("![](bilder/die%20skizze.png)", "bilder/die skizze.png", True),
        ("Machen Sie sich Notizen dazu.", "Notizen", False),
        ("open('LABELS')", "LABELS", True),
        ("from pkg.maths import double", "pkg/maths.py", True),
        ("from pkg.maths import double", "pkg/__init__.py", True),
        ("from pkg.maths import double", "pkg/solution.py", False),
        ("Die solution steht woanders.", "solution.py", False),
    ],
)
def test_what_counts_as_naming_a_file(tmp_path, text, name, is_named):
    save(tmp_path / name, b"")
    assert named_files({name: tmp_path / name}, text) == ({name} if is_named else set())


def test_a_named_module_names_further_files(tmp_path):
    contents = {"helpers.py": b"import deeper", "deeper.py": b"open('a.txt')", "a.txt": b"", "b.txt": b""}
    for name, data in contents.items():
        save(tmp_path / name, data)
    files = {name: tmp_path / name for name in contents}
    assert named_files(files, "import helpers") == {"helpers.py", "deeper.py", "a.txt"}


def test_only_named_and_listed_files_ship_and_hidden_tests_keep_theirs(tmp_path, capsys):
    test = (
        "### BEGIN HIDDEN TESTS\nassert double(2) == int(open('expected.txt').read())\n### END HIDDEN TESTS"
    )
    cells = [markdown("Siehe answers.toml."), code("open('values.txt')"), DOUBLE, graded("double", test)]
    own_course(tmp_path, cells)
    for name in (*STRAYS, "expected.txt", "daten/1.csv"):
        save(tmp_path / "solutions/own" / name, b"4")
    (tmp_path / "_config.yml").write_text("course:\n  files: [solutions/own/daten/*.csv]")
    release(course := load_course(tmp_path))
    folder = tmp_path / "exercises/own"
    shipped = sorted(path for path in folder.rglob("*") if path.is_file())
    assert shipped == [folder / name for name in ("daten/1.csv", "own.ipynb", "values.txt")]
    printed = capsys.readouterr().out
    assert "ships: daten/1.csv, values.txt" in printed
    assert "for grading only: expected.txt" in printed
    assert all(name in printed for name in STRAYS)
    assert grade(tmp_path, {"anna": notebook_of(cells)}, sheet="own").lost("anna") == set()

    for name in (
        *STRAYS,
        "answers.toml",
        "own (1).ipynb",
    ):  # as an earlier release or a sync program left them
        save(folder / name, b"4")
    assert students_files(course, "own") == shipped


def test_the_check_fails_if_students_lack_a_file_that_the_model_solution_reads(tmp_path):
    cells = [solution("a", "", "text = open('values.txt').read()"), graded("text", "assert text == '1 3 2'")]
    course = own_course(tmp_path, cells)
    [fault] = faults_in(course, load_sheet(course, "own"))
    assert "names values.txt, which students do not get" in fault
    course = own_course(tmp_path, [markdown("Lesen Sie `values.txt`."), *cells])
    assert faults_in(course, load_sheet(course, "own")) == []


@pytest.mark.parametrize("pattern", ["/etc/*", "../other/*", "C:\\\\daten", "''", "a**"])
def test_a_listed_file_must_lie_in_the_course_folder(tmp_path, pattern):
    (tmp_path / "_config.yml").write_text(f"course:\n  files: [{pattern}]")
    with pytest.raises(CourseError, match="takes paths from the course folder"):
        load_course(tmp_path)


@pytest.mark.parametrize("earlier_rules", ["", "/results/\n!/notes.md\n"])
def test_git_takes_the_course_and_no_personal_data(tmp_path, earlier_rules):
    (tmp_path / ".gitignore").write_text(earlier_rules)
    init(tmp_path)
    assert not admit_only_the_course(tmp_path)
    course = {path.name for path in tmp_path.iterdir()}
    for name in ("moodle/blatt1.zip", "mail/Ravi.ipynb", "zulassung.xlsx", "noten/grades.csv", "notes.md"):
        save(tmp_path / name, b"x")
    subprocess.run("git init -q && git add .", shell=True, cwd=tmp_path, check=True)
    staged = subprocess.check_output(["git", "ls-files"], cwd=tmp_path, text=True).splitlines()
    assert {name.partition("/")[0] for name in staged} == course | ({"notes.md"} if earlier_rules else set())
