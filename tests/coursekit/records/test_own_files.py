"""A tutor's file can be copied in before the first mark, and the admission list replaces only itself."""

import shutil

import openpyxl
import pytest

from coursekit.commands.total import Order, total
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from tests.coursekit.lms.downloads.made_up import workbook
from tests.coursekit.records.office import ERIKA, RIGHT

HEADER = ["id", "name", "Übung 1", "points", "max_points", "admitted"]


def write_list(office, name):
    total(load_course(office.root), Order([office.out], office.root / name))
    return (office.root / name).read_bytes()


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_tutors_file_counts_even_if_it_is_copied_in_place_of_the_folder(office, has_folder):
    office.grade({ERIKA: RIGHT})
    assert (office.out / "decisions").is_dir()
    tina, already_open = office.copy_for("tina"), office.open()
    tina.mark(ERIKA, 1)
    if not has_folder:
        (office.out / "decisions").rmdir()
    shutil.copy(*(tina.out / "decisions").iterdir(), office.out / "decisions")
    assert [standing.points for standing in already_open.standings().values()] == [1]
    assert office.mark(ERIKA, 2).of(ERIKA)[1] == "2"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("z.csv", b"Name,Notiz\nErika Muster,Attest"),
        ("z.csv", b"id,name\n1,Erika Muster"),
        ("z.csv", ",".join([*HEADER, "Notiz"]).encode()),
        ("z.xlsx", workbook([["Name"], ["Erika Muster"]])),
        ("z.xlsx", workbook([HEADER], [["Klausur"]])),
        ("z.xlsx", b"PK\3\4 damaged"),
    ],
    ids=range(6),
)
def test_the_list_replaces_no_other_file(office, name, data):
    office.grade({ERIKA: RIGHT})
    (office.root / name).write_bytes(data)
    with pytest.raises(CourseError, match="would overwrite"):
        write_list(office, name)
    assert (office.root / name).read_bytes() == data


def test_the_list_replaces_an_earlier_one_however_it_was_saved(office):
    office.grade({ERIKA: RIGHT})
    ours = write_list(office, "z.csv")
    texts = [";".join(HEADER) + ";;\r\n", "\t".join(HEADER), f'sep=;\n"{",".join(HEADER)}"']
    for data in (ours, b"", *(text.encode(code) for text in texts for code in ("cp1252", "utf-16"))):
        (office.root / "z.csv").write_bytes(data)
        assert write_list(office, "z.csv") == ours
    write_list(office, "z.xlsx")
    openpyxl.load_workbook(office.root / "z.xlsx").save(office.root / "z.xlsx")
    write_list(office, "z.xlsx")
