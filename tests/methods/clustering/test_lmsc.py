import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from literal.lmsc import lmsc
from literal.operators import unit
from mvsub.methods.clustering.lmsc import LMSC, solve
from synthetic import paired

SMALL = {"n_clusters": 3, "n_components": 6, "random_state": 0}


def problem(widths, K):
    X = np.vstack([unit(X.T) for X in paired(per_class=16, widths=widths)[0]])
    return X, np.random.RandomState(0).random_sample((K, 48))


@pytest.mark.parametrize("exact_h_step", [False, True])
@pytest.mark.parametrize(("widths", "K"), [((12, 8), 5), ((60, 8), 25)], ids=["factors", "dense"])
def test_the_iterates_are_the_literal_ones(widths, K, exact_h_step):
    settings = {"exact_h_step": exact_h_step, "max_iter": 80, "tol": 0}
    state, _ = solve(*problem(widths, K), **settings)
    np.testing.assert_allclose(state.Z.dense(), lmsc(*problem(widths, K), **settings)[0], atol=1e-6)


def test_it_converges_no_earlier_than_the_literal_program():
    _, trace = solve(*problem((12, 8), 5), exact_h_step=True)
    assert trace.stop_reason == "converged"
    assert trace.n_iter >= len(lmsc(*problem((12, 8), 5), exact_h_step=True)[1])


def test_it_finds_the_classes_from_dense_and_sparse_views_alike():
    Xs, labels = paired()
    model = LMSC(**SMALL).fit(Xs)
    assert adjusted_rand_score(labels, model.labels_) > 0.8
    mixed = LMSC(**SMALL).fit([sparse.csr_array(Xs[0]), *Xs[1:]])
    np.testing.assert_allclose(mixed.affinity_, model.affinity_, atol=1e-6)


@pytest.mark.parametrize(("widths", "K"), [((4, 3), 7), ((40, 3), 43)])
def test_more_components_than_features_or_samples(widths, K):
    model = LMSC(n_clusters=3, random_state=0).fit(paired(per_class=8, widths=widths)[0])
    assert model.representation_.shape == (24, K)
    assert model.stop_reason_ != "non_finite"


def test_too_many_samples_are_refused_at_once():
    with pytest.raises(MemoryError, match=r"GB.*auto_cluster"):
        LMSC().fit([np.ones((500_000, 1))] * 2)
