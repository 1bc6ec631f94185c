"""`course update`, in folders that the releases' own `course init` wrote."""

import json
import shutil

import pytest

from coursekit.book.stored import Outputs, read_chapter
from coursekit.commands import update as command
from coursekit.commands.init import init
from coursekit.course.folder import load_course
from coursekit.course.update import shipped
from coursekit.course.update.shipped import BASE_FILE, early_releases, files_of, load_base, snapshot
from coursekit.errors import CourseError
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.release import is_stale
from tests.coursekit.grading import ROOT, cell_named, code, save
from tests.coursekit.test_format_1 import released  # noqa: F401
from tools.early_releases import COMMITS, shipped_by

OURS = files_of(ROOT)
EVERYTHING = (*shipped.SOURCES, "exercises")
CHAPTER, SHEET = "chapters/08-kreuzvalidierung.ipynb", "solutions/blatt1/blatt1.ipynb"


@pytest.fixture(scope="module")
def pristine(released, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("pristine")
    released(folder, "init", ".")
    return folder


@pytest.fixture
def old(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "Mein Kurs")


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A folder from today's `course init`, with few files, and the release that it will be updated from."""
    release = tmp_path / "release"
    for path in (*shipped.SOURCES[:3], CHAPTER, SHEET, "chapters/start.md", "solutions/blatt1/answers.toml"):
        save(release / path, OURS[path])
    for module in ("init", "update"):
        monkeypatch.setattr(f"coursekit.commands.{module}.template", lambda: release)
    monkeypatch.setattr("coursekit.sheets.help.recording.record", lambda *_: {})  # slow, and tested elsewhere
    init(tmp_path / "kurs")
    return tmp_path / "kurs", release


def update(folder, *sheets, **flags):
    command.update(load_course(folder), sheets, **flags)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def opened_and_run(path):
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["language_info"]["version"] = "3.13.1"
    for cell in notebook["cells"]:
        cell["metadata"] = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []} | cell["metadata"]
        cell |= {"outputs": [], "execution_count": 99} if cell["cell_type"] == "code" else {}
    notebook["cells"].append(code("") | {"id": "f00"})
    save(path, json.dumps(notebook, indent=2).replace("\n", "\r\n").encode())


def test_the_packed_releases_are_the_real_ones_and_are_told_apart(pristine, tmp_path):
    assert early_releases() == [shipped_by(commit) for commit in COMMITS]
    first, second = early_releases()
    assert load_base(pristine, snapshot(OURS)) == first
    for path in (path for path in second if path in first):  # as if the lecturer had deleted all that was new
        save(tmp_path / path, (first if "blatt2" in path or "start" in path else second)[path].encode())
    assert load_base(tmp_path, snapshot(OURS)) == second | {p: first[p] for p in first if "blatt2" in p}


def test_the_first_release_gets_everything_but_keeps_what_is_the_lecturers(old, capsys):
    opened_and_run(old / CHAPTER)
    edit(old / "chapters/01-warum-bewerten.ipynb", '"# ', '"# Mein Titel: ')
    (old / "chapters/start.md").write_bytes((old / "chapters/start.md").read_bytes().replace(b"\n", b"\r\n"))
    (old / "chapters/13-fallstricke.ipynb").unlink()
    edit(old / "_toc.yml", "      - file: chapters/13-fallstricke\n", "")
    edit(old / "_config.yml", ", blatt6]", "]")
    save(old / "chapters/klausurtraining.md", b"# Meine Klausur")
    notebook = json.loads((old / SHEET).read_bytes())
    cell_named(notebook, "recall")["metadata"]["nbgrader"]["points"] = 5
    save(old / SHEET, notebook)
    before, settings = files_of(old, EVERYTHING), load_course(old)

    update(old, "blatt1")
    after, course = files_of(old, EVERYTHING), load_course(old)
    assert (course.credit, course.published) == ("all-or-nothing", settings.published)
    assert set(before["_config.yml"].split(b"\n")) <= set(after["_config.yml"].split(b"\n"))
    assert after[CHAPTER].replace(b"\r\n", b"\n") == OURS[CHAPTER]
    assert after["chapters/start.md"] == OURS["chapters/start.md"].replace(b"\n", b"\r\n")
    first = "chapters/01-warum-bewerten.ipynb"
    assert after[first] == OURS[first].replace(b'"# ', b'"# Mein Titel: ', 1)
    assert {read_chapter(old / path).outputs for path in (first, CHAPTER)} == {Outputs.CURRENT}
    assert after["chapters/14-lernkurven.ipynb"] == OURS["chapters/14-lernkurven.ipynb"]
    assert "chapters/13-fallstricke.ipynb" not in after
    assert after["chapters/klausurtraining.md"] == b"# Meine Klausur"
    assert b"14-lern" in after["_toc.yml"] and b"13-fall" not in after["_toc.yml"]
    assert all(after[path] == before[path] for path in before if "/blatt2/" in path)
    for name in ("blatt1", "blatt6", "blatt7"):
        assert after[f"solutions/{name}/answers.toml"] == OURS[f"solutions/{name}/answers.toml"]
        assert not is_stale(course, name)
        assert SENTENCES["all-or-nothing"] in course.solution(name).read_text()
    assert "Recall (5 Punkte)" in course.exercise("blatt1").read_text()
    [copies] = (old / ".course-update/replaced").iterdir()
    assert all((copies / path).read_bytes() == before[path] for path in before if before[path] != after[path])
    assert "`course update blatt2` brings" in capsys.readouterr().out

    update(old)
    assert files_of(old, EVERYTHING) == after
    assert "Nothing was changed" in capsys.readouterr().out


def test_the_lecturers_sheet_of_the_same_name_and_a_deleted_one_are_left(small, capsys):
    folder, release = small
    shutil.copytree(ROOT / "solutions/blatt2", release / "solutions/blatt2")
    edit(release / SHEET, "# Blatt 1", "# Blatt Eins")
    shutil.rmtree(folder / "solutions/blatt1")
    save(folder / "solutions/blatt2/blatt2.ipynb", OURS[SHEET])
    before = files_of(folder, EVERYTHING)
    update(folder, "blatt1", "blatt2")
    assert files_of(folder, EVERYTHING) == before
    assert "blatt2: yours has the name of a new sheet" in capsys.readouterr().out


@pytest.mark.parametrize(("flag", "title"), [("keep", "# Ihr "), ("accept", "# Unser ")])
def test_a_conflict_is_shown_until_the_lecturer_settles_it(small, capsys, flag, title):
    folder, release = small
    for path, start in ((CHAPTER, '"# '), (SHEET, '"# ')):
        edit(folder / path, start, '"# Ihr ')
        edit(release / path, start, '"# Unser ')
        edit(release / path, '"## ', '"## Neu: ')
    sheet = (folder / SHEET).read_bytes()
    for _ in range(2):
        with pytest.raises(CourseError, match=f"look at {CHAPTER}, solutions/blatt1"):
            update(folder, "blatt1")
        for text in (capsys.readouterr().out, (folder / command.CONFLICTS_FILE).read_text()):
            assert "yours | # Ihr " in text and "new | # Unser " in text
        assert "# Ihr " in (folder / CHAPTER).read_text() and (folder / SHEET).read_bytes() == sheet
    update(folder, "blatt1", **{flag: ["chapters", "blatt1"]})
    for path in (CHAPTER, SHEET, "exercises/blatt1/blatt1.ipynb"):
        assert title in (folder / path).read_text() and "## Neu: " in (folder / path).read_text()
    update(folder)
    assert capsys.readouterr().out.endswith("up to date.\nThe course is up to date.\n")
    assert not (folder / command.CONFLICTS_FILE).exists()


def test_what_is_broken_or_would_break_is_left_and_the_rest_goes_on(small, capsys):
    folder, release = small
    save(folder / CHAPTER, b"{")
    edit(release / CHAPTER, '"# ', '"# Unser ')
    (release / "chapters/start.md").unlink()
    edit(
        release / "solutions/blatt1/answers.toml", "[count_outcomes]", "[new]\nvalue = 'x'\n[count_outcomes]"
    )
    before = files_of(folder)
    with pytest.raises(CourseError, match="not finished"):
        update(folder, "blatt1")
    assert files_of(folder) == {path: before[path] for path in before if path != "chapters/start.md"}
    printed = capsys.readouterr().out
    assert "cannot be read" in printed and "[new] is not the grade_id" in printed


def test_an_interruption_at_any_write_is_made_good_by_the_same_command(small, monkeypatch, tmp_path):
    folder, release = small
    edit(folder / CHAPTER, '"# ', '"# Ihr ')
    edit(release / CHAPTER, '"## ', '"## Neu: ')
    edit(release / SHEET, '"## ', '"## Neu: ')
    edit(release / "solutions/blatt1/answers.toml", "[count_outcomes]", "# neu\n[count_outcomes]")
    save(release / "chapters/neu.md", b"# Neu")
    edit(release / "_toc.yml", "chapters/glossar", "chapters/glossar\n      - file: chapters/neu")
    outcomes, write = [], command.write_atomically
    for last in ("neu.md", "answers.toml", SHEET, "_toc.yml"):
        copy = shutil.copytree(folder, tmp_path / str(len(outcomes)))

        def interrupted(path, data, last=last):
            write(path, data)
            if path.match(last):
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(command, "write_atomically", interrupted)
            update(copy, "blatt1")
        update(copy, "blatt1")
        outcomes.append(files_of(copy, (*EVERYTHING, BASE_FILE)))
    update(folder, "blatt1")
    whole = files_of(folder, (*EVERYTHING, BASE_FILE))
    assert [path for outcome in outcomes for path in whole if outcome[path] != whole[path]] == []
    assert b"## Neu: " in outcomes[0]["exercises/blatt1/blatt1.ipynb"]


def test_refusals_change_nothing(small):
    folder, release = small
    for arguments, flags, words in [
        (["blatt9"], {}, "no sheet blatt9"),
        ([], {"keep": ["nirgends"]}, "nirgends is no file"),
        ([], {"keep": ["chapters"], "accept": [CHAPTER]}, "the same file"),
    ]:
        with pytest.raises(CourseError, match=words):
            update(folder, *arguments, **flags)
    with pytest.raises(CourseError, match="git pull"):
        update(release)
    save(folder / BASE_FILE, b"")
    with pytest.raises(CourseError, match="is damaged"):
        update(folder)


def test_a_course_of_format_1_gets_its_rule_in_writing(old):
    assert load_course(old).lacks_credit
    update(old)
    assert "\n  credit: all-or-nothing" in (old / "_config.yml").read_text()
    assert not load_course(old).lacks_credit


def test_a_course_that_has_lost_its_rule_is_not_given_another(small):
    folder, _ = small
    edit(folder / "_config.yml", "  credit: tutor", "  #")
    with pytest.raises(CourseError, match="add the line `credit: tutor`"):
        update(folder)
    assert load_course(folder).lacks_credit
