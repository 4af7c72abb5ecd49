"""SMCC and its comparison methods on the kinds of input that real data sets hold."""

import numpy as np
import pytest
from scipy import sparse

from mvsub.methods.semi_supervised.amgl import AMGL
from mvsub.methods.semi_supervised.concat_lp import ConcatLP
from mvsub.methods.semi_supervised.fish_mml import FISHMML
from mvsub.methods.semi_supervised.lp import LP
from mvsub.methods.semi_supervised.mlan import MLAN
from mvsub.methods.semi_supervised.mvar import MVAR
from mvsub.methods.semi_supervised.smcc import SMCC
from synthetic import few_labels, paired

GRAPH_METHODS = [SMCC, LP, AMGL, MLAN, ConcatLP]
METHODS = [*GRAPH_METHODS, MVAR, FISHMML]
VIEWS, CLASSES = paired(widths=(80, 12, 6))
LABELS = few_labels(CLASSES)


def fit(method, Xs, y=LABELS):
    return method().fit(Xs[:1] if method.single_view else Xs, y)


def assert_accurate(model, classes=CLASSES):
    assert np.isfinite(model.label_scores_).all()
    assert (model.transduction_ == classes).mean() > 0.9


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_more_duplicates_than_neighbours(self, method):
        rows = np.r_[np.arange(60), np.zeros(14, dtype=int)]
        assert_accurate(fit(method, [X[rows] for X in VIEWS], LABELS[rows]), CLASSES[rows])

    def test_constant_features(self, method):
        assert_accurate(
            fit(method, [np.pad(X, [(0, 0), (1, 2)], constant_values=0.1) for X in VIEWS])
        )

    @pytest.mark.parametrize("value", [0, 0.1])
    def test_a_constant_view(self, method, value):
        assert_accurate(fit(method, [*VIEWS, np.full((60, 4), value)]))

    def test_all_zero_rows(self, method):
        kept = np.arange(60)[:, None] < 58
        assert_accurate(fit(method, [X * kept for X in VIEWS]))

    def test_six_features_alone(self, method):
        Xs, y = paired(widths=(6,), noise=0.2)
        assert_accurate(fit(method, Xs, few_labels(y)), y)

    def test_every_sample_labelled(self, method):
        np.testing.assert_array_equal(fit(method, VIEWS, CLASSES).transduction_, CLASSES)

    def test_sparse_views_give_the_same_scores(self, method):
        Xs = [X * (np.abs(X) > 0.5) for X in VIEWS]
        scores = fit(method, [sparse.csr_array(X) for X in Xs]).label_scores_
        np.testing.assert_allclose(scores, fit(method, Xs).label_scores_, rtol=1e-4, atol=1e-6)

    def test_the_order_of_the_samples_does_not_matter(self, method):
        Xs, _ = paired(widths=(80, 12, 6), noise=3)
        reverse = fit(method, [X[::-1] for X in Xs], LABELS[::-1]).transduction_
        np.testing.assert_array_equal(reverse[::-1], fit(method, Xs).transduction_)


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_a_component_without_labels_is_reported(method):
    Xs, y = paired(noise=0.05)
    with pytest.warns(UserWarning, match="No label reaches 20 samples"):
        model = fit(method, Xs, np.where(y == 2, -1, few_labels(y)))
    np.testing.assert_array_equal(model.transduction_[y < 2], y[y < 2])


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_too_few_samples_for_the_graph_are_refused(method):
    with pytest.raises(ValueError, match="Lower n_neighbors"):
        fit(method, [X[:6] for X in VIEWS], CLASSES[:6])


@pytest.mark.parametrize("method", [SMCC, MVAR, FISHMML])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_new_samples_get_their_classes(method, container):
    names = np.array(["ant", "bee", "cow", -1], dtype=object)
    model = method().fit([X[:45] for X in VIEWS], names[LABELS[:45]])
    found = model.predict([container(X[45:]) for X in VIEWS])
    assert found.tolist() == names[CLASSES[45:]].tolist()
    assert model.predict([container(X[45:46]) for X in VIEWS]) == found[:1]
