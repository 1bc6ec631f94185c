"""An error value that a spreadsheet has left in Moodle's worksheet is no data."""

import pytest

from coursekit.errors import CourseError
from tests.coursekit.records.office import ERIKA, MAX, RIGHT


@pytest.mark.parametrize("lost", ["Max Beispiel", "2026-11-01 10:00"])
def test_a_worksheet_with_an_error_value_is_refused(office, lost):
    office.download({ERIKA: RIGHT, MAX: None})
    path = office.root / "in.csv"
    path.write_bytes(path.read_bytes().replace(lost.encode(), b"#NAME?"))
    with pytest.raises(CourseError, match="is the spreadsheet's error #NAME"):
        office.grade()
