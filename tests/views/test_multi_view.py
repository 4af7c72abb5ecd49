import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline

from mvsub import AMGL, MVAR, AutoClassifier, MultiView, ViewImputer, ViewScaler
from synthetic import few_labels, links, paired

(A, B), LABELS = paired(widths=(4, 3), noise=1.5)
GRAPH, PARTIAL, FOLDS = links(LABELS), few_labels(LABELS, 10), KFold(3)


def test_cross_validation_scores_the_labelled_samples_by_their_links_to_the_fitted_ones():
    expected = []
    for train, test in FOLDS.split(A):
        model = MVAR().fit([A[train], GRAPH[np.ix_(train, train)]], PARTIAL[train])
        right = model.predict([A[test], GRAPH[np.ix_(test, train)]]) == PARTIAL[test]
        expected.append(right[PARTIAL[test] >= 0].mean() if (PARTIAL[test] >= 0).any() else None)
    X = MultiView([A, sparse.csr_array(GRAPH)])
    scored = [fold for fold, it in zip(FOLDS.split(A), expected, strict=True) if it is not None]
    found = cross_val_score(MVAR(), X, PARTIAL, cv=scored, error_score="raise")
    assert found.tolist() == [it for it in expected if it is not None]


def test_a_grid_search_over_a_pipeline_with_gaps_and_text_labels():
    ids = [f"s{row}" for row in range(60)]
    frames = {"a": pd.DataFrame(A, ids), "links": pd.DataFrame(GRAPH, ids, ids)[:5:-1]}
    y = pd.Series(np.array([*"abc"])[LABELS], ids).mask(np.arange(60) % 3 == 0)
    pipeline = make_pipeline(ViewScaler(), ViewImputer(), MVAR())
    search = GridSearchCV(pipeline, {"mvar__lam": [1e-2, 1.0]}, cv=FOLDS, error_score="raise")
    search.fit(X := MultiView(frames), y)
    arrays = MultiView([A, np.where(np.arange(60)[:, None] > 5, GRAPH, np.nan)])
    codes = np.where(y.isna(), -1, LABELS)
    expected = cross_val_score(search.best_estimator_, arrays, codes, cv=FOLDS)
    assert search.best_score_ == pytest.approx(expected.mean())
    assert set(search.predict(X[:20])) == {*"abc"}
    with pytest.raises(ValueError, match=r"y\.reindex"):
        search.fit(X, y[::-1])


def test_a_part_has_its_samples_on_both_axes_and_keeps_the_kinds():
    present = np.c_[np.ones(60, dtype=bool), np.arange(60) != 7]
    X = MultiView([A, GRAPH], present, kinds=["counts", None])
    part, rows = X[2:][[9, 5, 0]], [11, 7, 2]
    expected = GRAPH[np.ix_(rows, rows)]
    expected[:, 1], expected[1] = 0, np.nan
    np.testing.assert_equal(list(part.views), [A[rows], expected])
    assert (len(part), part.kinds, len(X[LABELS == 0])) == (3, ("counts", "graph"), 20)
    assert [len(it) for it in train_test_split(X, test_size=10)] == [50, 10]


def test_the_graph_of_other_samples_does_not_pass_for_links_to_the_fitted_ones():
    model = AutoClassifier().fit(MultiView([A[:40], GRAPH[:40, :40]]), PARTIAL[:40])
    with pytest.raises(ValueError, match="a column for each fitted sample"):
        model.predict(MultiView([A, GRAPH]))


def test_misuse_is_explained():
    X = MultiView([A, B])
    with pytest.raises(TypeError, match="`views`"):
        list(X)
    with pytest.raises(AttributeError, match="transduction_"):
        AMGL().fit(X, PARTIAL).score(X, LABELS)
    with pytest.raises(ValueError, match="nothing to score"):
        MVAR().fit(X, PARTIAL).score(X, np.full(60, -1))
