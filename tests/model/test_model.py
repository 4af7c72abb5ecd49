from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import model_fixtures
from datasets import paired_data, unpaired_data
from mvsub import KNN, MVAR, AutoClassifier, DataError, PairedData, ViewScaler, load_model
from mvsub.model.model import Model

PREDICTORS = [
    cls for cls in model_fixtures.estimators() if hasattr(cls, "predict") or hasattr(cls, "tasks")
]


def with_first_view(data, X):
    if isinstance(data, PairedData):
        return replace(data, views=[X, *data.views[1:]])
    return replace(data, X=X)


def first_view(data):
    return (data.views[0] if isinstance(data, PairedData) else data.X).astype(float)


def row_of(data, row):
    if isinstance(data, PairedData):
        return data.take(np.array([row]))
    return replace(data, X=data.X[[row]])


@pytest.mark.slow
@pytest.mark.parametrize("cls", PREDICTORS, ids=lambda cls: cls.__name__)
def test_each_row_gets_the_means_of_the_fit_and_the_same_label_alone_as_in_a_batch(cls):
    model = model_fixtures.fitted(cls)
    old, new = (model_fixtures.samples(model, part) for part in ("fit", "new"))
    X = first_view(new)
    stray = (np.indices(X.shape).sum(axis=0) % 2 == 0) & np.isfinite(X)
    gappy = with_first_view(new, np.where(stray, np.nan, X))
    filled = with_first_view(new, np.where(stray, np.nanmean(first_view(old), axis=0), X))
    batch = model.predict(gappy).tolist()
    assert batch == model.predict(filled).tolist()
    assert batch[:6] == [model.predict(row_of(gappy, row)).item() for row in range(6)]
    assert np.isnan(first_view(gappy)[stray]).all()


def test_a_model_without_means_refuses_stray_cells():
    model = load_model(model_fixtures.folder(1) / "MVAR.mvsub")
    new = model_fixtures.samples(model, "new")
    new.views[0][2, 1] = np.nan
    with pytest.raises(DataError, match="does not hold the means of its fit"):
        model.predict(new)


def fit(data):
    return Model(name="mvar", method=MVAR(), preprocess=ViewScaler()).fit(data)[0]


def table(columns, positions=None):
    data = paired_data(widths=(4,), noise=0.3)
    X = data.views[0][:, positions or list(range(4))]
    return replace(data, views=[X], feature_names=(tuple(columns),))


@pytest.mark.parametrize(
    ("fitted", "given", "positions"),
    [
        ("abcd", "dacb", [3, 0, 2, 1]),
        ("abcd", "DACB", [3, 0, 2, 1]),
        ("aAcd", "dAca", [3, 1, 2, 0]),
        ("aacd", "AACD", [0, 1, 2, 3]),
        ("1234", "4132", [3, 0, 2, 1]),
    ],
)
def test_columns_are_matched_by_name(fitted, given, positions):
    model = fit(table(fitted))
    renamed = replace(table(given, positions), view_names=("another file",))
    np.testing.assert_array_equal(model.predict(renamed), model.predict(table(fitted)))


def test_further_columns_are_left_out_with_a_warning():
    model = fit(table("abcd"))
    with pytest.warns(UserWarning, match="does not use these columns of view 'v0': x"):
        found = model.predict(table("xabcd", [2, 0, 1, 2, 3]))
    np.testing.assert_array_equal(found, model.predict(table("abcd")))


@pytest.mark.parametrize(
    ("fitted", "given", "message"),
    [
        ("abcd", "abxd", "lacks here: c"),
        ("aacd", "daca", "share a name"),
        ("abcd", "abcdd", "share a name"),
        ("1234", "12345", "fitted on 4 features"),
    ],
)
def test_columns_that_cannot_be_matched_are_refused(fitted, given, message):
    with pytest.raises(DataError, match=message):
        fit(table(fitted)).predict(table(given, [0, 1, 2, 3, 0][: len(given)]))


@pytest.mark.parametrize("forms", [(np.asarray, sparse.csr_array), (sparse.csr_array, np.asarray)])
def test_it_does_not_matter_whether_new_views_are_sparse(forms):
    data = paired_data()
    old, new = (replace(data, views=[form(X + 9) for X in data.views]) for form in forms)
    model = fit(old)
    np.testing.assert_array_equal(model.predict(new), model.predict(old))


def linked(seed, to=None):
    """Samples whose only view says which of the samples `to` are of their class."""
    data = paired_data(widths=(1,), seed=seed)
    links = data.labels[:, None] == (to or data).labels
    return replace(data, views=[links.astype(float)], kinds=())


def test_new_samples_are_linked_to_the_fitted_ones_and_not_to_one_another():
    model = fit(old := linked(seed=0))
    assert model.schema.kinds == ("graph",)
    for data in (old, linked(seed=1, to=old), linked(seed=1, to=old).take(np.arange(5))):
        np.testing.assert_array_equal(model.predict(data), data.labels)
    for data in (linked(seed=1), linked(seed=1).take(np.arange(9))):
        with pytest.raises(DataError, match="links these samples to one another"):
            model.predict(data)


def test_a_graph_with_ids_may_link_old_and_new_samples():
    whole, ids = linked(seed=0), tuple(f"s{row}" for row in range(60))
    whole = replace(whole, ids=ids, feature_names=(ids,))
    model = fit(whole.take(np.arange(59, 19, -1)))
    np.testing.assert_array_equal(model.predict(whole), whole.labels)


def test_arrays_and_data_frames_need_no_file():
    data = replace(paired_data(widths=(3, 3), noise=0.3), feature_names=(tuple("abc"),) * 2)
    model = Model(name="auto", method=AutoClassifier(), preprocess=ViewScaler()).fit(data)[0]
    A, B = (pd.DataFrame(X, columns=list("abc")) for X in data.views)
    for Xs in (
        data.views,
        {"v1": B.iloc[::-1, ::-1].sort_index(), "v0": A},
        [A.rename_axis("id"), B[::-1].rename_axis("id")],
    ):
        np.testing.assert_array_equal(model.predict(Xs), model.predict(data))
    alone = data.hide(np.array([True, False]))
    np.testing.assert_array_equal(model.predict([A, None]), model.predict(alone))
    with pytest.raises(DataError, match="NaN or infinite cells"):
        model.predict([A.assign(a=np.nan), B])


def test_a_recogniser_takes_one_matrix():
    data = unpaired_data()
    model = Model(name="knn", method=KNN()).fit(data)[0]
    np.testing.assert_array_equal(model.predict(data.X), data.labels)
