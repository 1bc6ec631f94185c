import unicodedata

import pytest

from coursekit.lms.names import name_keys


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Jörg Müller", "MUELLER, Joerg"),
        ("Jörg Müller", "Jorg Muller"),
        ("Jörg Müller", unicodedata.normalize("NFD", "Jörg  Müller")),
        ("Emre Şahin", "Emre __ahin"),
        ("Ayşe Yılmaz", "Ay__e Y__lmaz"),
        ("Ayşe Yılmaz", "Ayse Yilmaz"),
        ("Anna-Lena O'Muster", "anna_lena_omuster"),
        ("Иван Петров", "Петров, Иван"),
    ],
)
def test_spellings_of_one_name(first, second):
    assert name_keys(first) & name_keys(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [("Max Müller", "Max Möller"), ("Anna Lena Muster", "Anna Muster"), ("Иван Li", "Пётр Li"), ("", "-")],
)
def test_other_names(first, second):
    assert not name_keys(first) & name_keys(second)
