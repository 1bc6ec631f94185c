from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import model_selection
from sklearn.compose import make_column_transformer
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import evalkit
from tests.evalkit.strategies import label_pairs, seeded

seeds = st.integers(0, 2**32 - 1)


def as_lists(folds):
    return [(train.tolist(), test.tolist()) for train, test in folds]


@seeded
@given(st.integers(2, 12), st.integers(0, 40), seeds, st.booleans())
def test_kfold_equals_scikit_learn(k, extra, seed, shuffle):
    peer = model_selection.KFold(k, shuffle=shuffle, random_state=seed if shuffle else None)
    assert as_lists(evalkit.kfold(k + extra, k, seed, shuffle=shuffle)) == as_lists(
        peer.split(range(k + extra))
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@seeded
@given(label_pairs(), st.integers(2, 5), seeds, st.booleans())
def test_stratified_kfold_equals_scikit_learn(case, k, seed, shuffle):
    _, (y, _), (packed, _) = case
    assume(max(Counter(y).values()) >= k)
    peer = model_selection.StratifiedKFold(k, shuffle=shuffle, random_state=seed if shuffle else None)
    assert as_lists(evalkit.stratified_kfold(packed, k, seed, shuffle=shuffle)) == as_lists(peer.split(y, y))


def test_a_class_too_rare_for_all_folds_is_named():
    with pytest.warns(UserWarning, match="'selten'"):
        evalkit.stratified_kfold(["oft"] * 5 + ["selten"], 3)


def test_leave_one_out_can_be_read_twice_and_indexed():
    folds = evalkit.leave_one_out(3)
    assert as_lists(folds) == as_lists(folds) == [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]
    huge = evalkit.leave_one_out(1_000_000)
    assert (len(huge), huge[-1][1].tolist()) == (1_000_000, [999_999])


def test_a_slice_of_folds_is_not_mistaken_for_one_fold():
    with pytest.raises(TypeError):
        evalkit.kfold(4, 2)[:1]


def test_cross_validate_equals_scikit_learn_whatever_the_index_of_a_table():
    x, y = evalkit.datasets.spambase()
    folds, index = evalkit.stratified_kfold(y, 5), range(len(y), 0, -1)
    ours = evalkit.cross_validate(GaussianNB, pd.DataFrame(x, index), pd.Series(y, index), folds, evalkit.f1)
    assert ours == pytest.approx(model_selection.cross_val_score(GaussianNB(), x, y, cv=folds, scoring="f1"))


def test_a_data_frame_keeps_its_column_names_and_types():
    x, y = evalkit.datasets.spambase()
    table = pd.DataFrame({"free": x[:, 15], "hp": np.where(x[:, 24], "ja", "nein")}, index=y)
    folds = evalkit.stratified_kfold(y, 3)

    def make_model():
        columns = make_column_transformer((OneHotEncoder(), ["hp"]), remainder="passthrough")
        return make_pipeline(columns, GaussianNB())

    expected = model_selection.cross_val_score(make_model(), table, y, cv=folds)
    assert evalkit.cross_validate(make_model, table, y, folds) == pytest.approx(expected)


@pytest.mark.parametrize("pack", [sparse.csr_matrix, sparse.coo_matrix, sparse.csc_array, sparse.lil_array])
def test_a_sparse_matrix_stays_sparse(pack):
    x, y = evalkit.datasets.spambase()
    folds = evalkit.stratified_kfold(y, 3)

    def predict(model, rows):
        assert sparse.issparse(rows)
        return model.predict(rows)

    expected = model_selection.cross_val_score(MultinomialNB(), x, y, cv=folds)
    assert evalkit.cross_validate(MultinomialNB, pack(x), y, folds, predict=predict) == pytest.approx(
        expected
    )


def test_the_options_of_a_metric_reach_it_and_not_the_model():
    x, y = evalkit.datasets.spambase()
    folds = evalkit.stratified_kfold(y, 3)
    expected = model_selection.cross_val_score(GaussianNB(), x, y, cv=folds, scoring="f1_macro")
    ours = evalkit.cross_validate(GaussianNB, x, y, folds, evalkit.fbeta, beta=1, average="macro")
    assert ours == pytest.approx(expected)


def test_an_option_that_fit_knows_stays_with_it():
    class Constant:
        def fit(self, x, y, beta):
            self.predict = lambda x: [beta] * len(x)

    results = evalkit.cross_validate(Constant, [1, 2], [0, 7], evalkit.leave_one_out(2), beta=7)
    assert results.tolist() == [0, 1]


def test_each_fold_trains_a_fresh_model_on_the_other_folds():
    models = []

    class Recorder:
        def __init__(self):
            self.fits = []
            models.append(self)

        def fit(self, x, y, epochs):
            self.fits.append((x.tolist(), y.tolist(), epochs))

    results = evalkit.cross_validate(
        Recorder,
        [10, 20, 30],
        [0, 1, 0],
        evalkit.leave_one_out(3),
        evalkit.counts,
        predict=lambda model, x: x > 15,
        epochs=7,
    )
    assert [model.fits for model in models] == [
        [([20, 30], [1, 0], 7)],
        [([10, 30], [0, 0], 7)],
        [([10, 20], [0, 1], 7)],
    ]
    assert results.tolist() == [[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]]


MODEL = GaussianNB()


@pytest.mark.parametrize(
    ("make_model", "folds", "message"),
    [
        (MODEL, evalkit.kfold(8, 2), "neues, untrainiertes Modell"),
        (lambda: MODEL, evalkit.kfold(8, 2), "neues, untrainiertes Modell"),
        (lambda: None, evalkit.kfold(8, 2), "mit return"),
        (GaussianNB, 5, "kfold"),
        (GaussianNB, iter([]), "verbraucht"),
        (GaussianNB, evalkit.kfold(6, 2), "Längen"),
        (GaussianNB, [([0, 1, 2], [2, 3])], "überschneiden"),
        (GaussianNB, [([0, 7], [-1])], "Indizes"),
        (GaussianNB, [([0, 1], [8])], "Indizes"),
    ],
)
def test_cross_validate_refuses(make_model, folds, message):
    with pytest.raises(ValueError, match=message):
        evalkit.cross_validate(make_model, np.arange(8.0).reshape(-1, 1), [0, 1] * 4, folds)
