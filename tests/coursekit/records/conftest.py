import shutil

import pytest

from tests.coursekit.records.office import Office, make_course, without_sandbox


@pytest.fixture(scope="session")
def released_course(tmp_path_factory):
    make_course(root := tmp_path_factory.mktemp("course"))
    return root


@pytest.fixture
def real_office(released_course, tmp_path):
    return Office(shutil.copytree(released_course, tmp_path / "kurs"))


@pytest.fixture
def office(real_office, monkeypatch):
    without_sandbox(monkeypatch)
    return real_office
