"""DataFrames, dicts and None give what clean arrays give, or a message."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline

from mvsub import MVAR, AutoClassifier, ViewImputer, ViewScaler
from mvsub.views.checking import check_views
from synthetic import few_labels, links, paired

(XA, XB), LABELS = paired(widths=(4, 3), noise=1.0)
IDS = pd.Index([f"s{row}" for row in np.random.default_rng(0).permutation(60)])
A, B = pd.DataFrame(XA, IDS, [*"abcd"]), pd.DataFrame(XB, IDS, [*"xyz"])
Y = pd.Series(few_labels(LABELS), IDS)
GRAPH = pd.DataFrame(links(LABELS), IDS, IDS)


def shuffled(frame, seed=1):
    return frame.sample(frac=1, random_state=seed)


def blank(X, rows):
    X = X.copy()
    X[rows] = np.nan
    return X


def assert_same(views, expected):
    np.testing.assert_equal((views.matrices, views.present), (expected.matrices, expected.present))


@pytest.fixture(scope="module")
def model():
    return AutoClassifier().fit({"a": A, "b": B}, Y)


def test_views_labels_and_presence_are_matched_by_index():
    present = pd.DataFrame({"b": np.arange(60) % 4 > 0, "a": True}, IDS)
    expected = AutoClassifier().fit([XA, XB], Y.to_numpy(), present[["a", "b"]].to_numpy())
    found = AutoClassifier().fit(
        {"a": A, "b": shuffled(B)}, shuffled(Y[Y >= 0], 2), shuffled(present, 3)
    )
    np.testing.assert_allclose(found.label_scores_, expected.label_scores_, atol=1e-9)
    assert found.ids_.tolist() == IDS.tolist()


def test_an_id_that_a_view_lacks_is_a_missing_view():
    assert_same(check_views([shuffled(A[5:]), B]), check_views([blank(XA, slice(5)), XB]))
    numbered = [pd.DataFrame(XA)[20:], pd.DataFrame(XB)[:40].rename_axis("id")]
    expected = check_views([blank(XA, slice(20)), blank(XB, slice(40, None))])
    assert_same(check_views(numbered), expected)


def test_a_generator_loses_no_view():
    assert_same(check_views(X for X in (XA, XB)), check_views([XA, XB]))


def test_a_default_index_beside_real_ids_goes_by_position():
    assert_same(check_views([A, pd.DataFrame(XB)]), check_views([XA, XB]))
    for Xs, y in ([A, B], Y.reset_index(drop=True)), ([pd.DataFrame(XA)], Y):
        np.testing.assert_array_equal(MVAR().fit(Xs, y).transduction_[Y >= 0], Y[Y >= 0])


@pytest.mark.parametrize(
    ("Xs", "y", "message"),
    [
        ([A, pd.concat([B, B[:1]])], Y, f"duplicate ids in view 1.*{IDS[0]}"),
        ([A, B], pd.concat([Y, Y[:1]]), "duplicate ids in y"),
        ({"a": A, "b": B.rename(lambda name: f"t{name[1:]}")}, Y, "No id of view 'a'"),
        ([pd.DataFrame(XA), pd.DataFrame(XB).rename(str)], Y, "almost alike: 0 and '0'"),
        ([A, shuffled(B), XB], Y, "no ids in view 2"),
        ([A[:40], B[20:]], Y.to_numpy(), "No view has all 60 samples"),
        ([A[:40], B[:40]], Y[20:], "lacks 20 of the 40"),
        ([A, B], Y[:9].set_axis([*"abcdefghi"]), "lacks 60 of the 60"),
        ([A, None], Y, "View 1 is missing for every sample"),
        ([A, B.assign(site="north")], Y, "View 1 is not.*column 'site'"),
        ({}, Y, "Xs is empty"),
    ],
)
def test_what_cannot_be_matched_is_refused(Xs, y, message):
    with pytest.raises(ValueError, match=message):
        AutoClassifier().fit(Xs, y)


@pytest.mark.parametrize(
    "Xs",
    [
        [A, B.iloc[:, ::-1]],
        [A, shuffled(B)],
        {"b": B, "a": A[[*"dbca"]]},
        [pd.DataFrame(XA), pd.DataFrame(XB)],
    ],
    ids=["columns", "rows", "views", "unnamed"],
)
def test_new_samples_are_matched_by_name(model, Xs):
    np.testing.assert_allclose(model.predict_proba(Xs), model.predict_proba([XA, XB]), atol=1e-9)


@pytest.mark.parametrize("Xs", [[None, B], {"b": B}, {"b": XB, "a": None}])
def test_a_view_may_be_absent_at_prediction(model, Xs):
    expected = model.predict_proba([np.full_like(XA, np.nan), XB])
    np.testing.assert_allclose(model.predict_proba(Xs), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("Xs", "message"),
    [
        ([A, B.rename(columns={"x": "w"})], "lacks here: x.*have w, y, z"),
        ([A, B.set_axis([*"xxz"], axis=1)], "column"),
        ({"a": A, "c": B}, "views a, b, but these samples have a, c"),
        ([A], "None for an absent one"),
    ],
)
def test_other_views_than_the_fitted_ones_are_refused(model, Xs, message):
    with pytest.raises(ValueError, match=message):
        model.predict(Xs)


def test_ids_and_names_pass_through_a_pipeline():
    def pipeline():
        return make_pipeline(ViewScaler(), ViewImputer(strategy="regression"), MVAR())

    expected = pipeline().fit([XA, blank(XB, slice(9))], Y.to_numpy())
    found = pipeline().fit([A, shuffled(B[9:])], shuffled(Y, 2))
    np.testing.assert_allclose(found[-1].label_scores_, expected[-1].label_scores_, atol=1e-9)
    predictions = pd.Series(expected.predict([XA, None]), IDS)
    assert found.score([A.iloc[:, ::-1], None], shuffled(predictions)) == 1


def test_new_samples_are_scaled_alike_however_they_are_stored():
    scaler = ViewScaler().fit([XA])
    np.testing.assert_equal(scaler.transform([sparse.csr_array(XA)]), scaler.transform([XA]))


def test_the_gaps_of_a_sparse_view_pass_from_step_to_step():
    present = np.c_[np.ones(60, dtype=bool), np.arange(60) > 5]
    scaled = ViewScaler().fit_transform([XA, sparse.csr_array(XB)], present=present)
    np.testing.assert_array_equal(check_views(scaled).present, present)
    scaled[1] = XB
    assert check_views(scaled).present.all()


@pytest.mark.parametrize(
    "graph",
    [shuffled(GRAPH), shuffled(GRAPH).iloc[:, ::-1], GRAPH.iloc[::-1, ::-1].add_prefix("to ")],
    ids=["rows", "both", "unnamed columns"],
)
def test_a_graph_is_aligned_on_both_axes(graph):
    views = check_views([A, graph])
    assert views.kinds == ("features", "graph")
    np.testing.assert_array_equal(views.matrices[1], GRAPH)


def test_new_samples_give_their_links_to_the_fitted_ones_by_id():
    G, fitted, new = GRAPH.to_numpy(), slice(45), slice(45, None)
    expected = AutoClassifier().fit([XA[fitted], blank(G[fitted, fitted], 0)], Y.to_numpy()[fitted])
    found = AutoClassifier().fit([A[fitted], GRAPH[1:45]], Y)
    np.testing.assert_allclose(
        found.predict_proba([A[new], GRAPH.iloc[new, :0:-1]]),
        expected.predict_proba([XA[new], G[new, fitted]]),
        atol=1e-9,
    )
    with pytest.raises(ValueError, match=r"a column for each fitted sample.*none for 44"):
        found.predict([A[new], GRAPH.iloc[new, new]])
