"""The book's reference of evalkit cannot drift from the library."""

import pytest

import evalkit
from coursekit.book.reference import TEXTS, reference
from coursekit.errors import CourseError


def test_a_signature_comes_from_the_function(monkeypatch):
    monkeypatch.setattr(evalkit, "mcc", lambda truth, *, rounds=3: 0)
    assert "`mcc(truth, *, rounds=3)`" in reference()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("\nmcc =", "\nmatthews =", "differ in the functions matthews, mcc"), ("`groups=`", "`by=`", "`by=`")],
)
def test_an_explanation_that_no_longer_fits_is_refused(tmp_path, old, new, message):
    (tmp_path / "texts.toml").write_text(TEXTS.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(CourseError, match=message):
        reference(tmp_path / "texts.toml")
