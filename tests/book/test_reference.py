"""The book's reference of evalkit cannot drift from the library."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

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


@pytest.mark.parametrize("other", ["nein", "anders"])
def test_the_recipe_for_scores_finds_the_positive_class_wherever_it_is_sorted(other):
    predict = eval(re.search(r"`(lambda model, x: .*?)`", reference())[1])
    x, y = np.arange(20.0)[:, None], np.repeat([other, "ja"], 10)
    options = {"metric": evalkit.roc_auc, "predict": predict, "positive": "ja"}
    found = evalkit.cross_validate(LogisticRegression, x, y, evalkit.stratified_kfold(y, 2), **options)
    assert found.tolist() == [1, 1]
