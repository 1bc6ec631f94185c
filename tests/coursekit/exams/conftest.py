import shutil

import pytest

from coursekit.commands.cli import main
from coursekit.course.update.gitignore import admit_only_the_course
from tests.book.support import ROOT


@pytest.fixture
def course(tmp_path, monkeypatch, capsys):
    """Run `course` in a folder with the book's contents but no pages. Returns what it prints."""
    root = tmp_path / "kurs"
    (root / "chapters").mkdir(parents=True)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, root)
    admit_only_the_course(root)
    monkeypatch.chdir(root)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        assert len(printed.err.splitlines()) == status
        return printed.err or printed.out

    return run
