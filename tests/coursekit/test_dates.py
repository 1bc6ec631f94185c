from datetime import UTC, datetime

import pytest

from coursekit.lms.dates import parse_time


@pytest.mark.parametrize(
    "text",
    [
        "Montag, 1. März 2027, 14:05",
        "Mo., 1. Mrz. 2027 um 14:05 Uhr",
        "Monday, 1 March 2027, 2:05\u202fPM",
        "Monday, March 1, 2027, 2:05 PM",
        "01.03.2027 14:05",
        "1.3.27, 14.05 Uhr",
        "2027-03-01 14:05:00",
        "2027-03-01T14:05",
        "2027/03/01 14:05",
    ],
)
def test_spellings_of_one_time(text):
    assert parse_time(text) == datetime(2027, 3, 1, 14, 5)


@pytest.mark.parametrize("text", ["13.03.2027", "3/13/2027", "13/03/2027", "2027-03-13", "13. März 2027"])
def test_a_day_ends_with_its_last_second(text):
    assert parse_time(text) == datetime(2027, 3, 13, 23, 59, 59)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 13:05:00.000000 UTC",
        "1.3.2027 14:05 MEZ",
        "2027-03-01 15:05 +0200",
        "1.3.2027 14:05 UTC+1",
        "1.3.2027 14:05 GMT+01:00",
    ],
)
def test_a_zone_is_honoured(text):
    assert parse_time(text).astimezone() == datetime(2027, 3, 1, 13, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "01/02/2027",
        "2. Dezember",
        "März 2027",
        "14:05",
        "31.02.2027",
        "01.13.2027",
        "Freitag",
        "4711",
    ],
)
def test_no_guess_at_what_is_not_one_whole_date(text):
    assert parse_time(text) is None
