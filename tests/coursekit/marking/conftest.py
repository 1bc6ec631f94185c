import shutil

import pytest

from tests.coursekit.marking.cohort import Marker, make_semester


@pytest.fixture(scope="session")
def graded_semester(tmp_path_factory):
    root = tmp_path_factory.mktemp("semester")
    make_semester(root)
    return root


@pytest.fixture
def root(graded_semester, tmp_path):
    return shutil.copytree(graded_semester, tmp_path / "course")


@pytest.fixture
def lecturer(root):
    return Marker(root, "own")
