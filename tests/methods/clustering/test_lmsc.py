import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from literal import lmsc as literal
from literal.operators import unit
from mvsub.methods.clustering.lmsc import LMSC, solve, step
from synthetic import paired

SMALL = {"n_clusters": 3, "n_components": 6, "random_state": 0}


def problem(widths, K):
    X = np.vstack([unit(X.T) for X in paired(per_class=16, widths=widths)[0]])
    return X, np.random.RandomState(0).random_sample((K, 48))


def as_literal(state):
    mu = state.mu
    return literal.State(
        state.H, state.Z.dense(), state.E.copy(), mu * state.U, mu * state.U3.dense(), mu
    )


ignore_clusters = pytest.mark.filterwarnings("ignore:LMSC's clusters")
both_signs = pytest.mark.parametrize("exact_h_step", [False, True])
both_forms = pytest.mark.parametrize(
    ("widths", "K"), [((12, 8), 5), ((60, 8), 25)], ids=["factors", "dense"]
)


@both_signs
@both_forms
def test_the_first_iterates_are_the_literal_ones(widths, K, exact_h_step):
    settings = {"exact_h_step": exact_h_step, "max_iter": 10, "tol": 0}
    state, _ = solve(*problem(widths, K), **settings)
    expected, _ = literal.lmsc(*problem(widths, K), **settings)
    np.testing.assert_allclose(state.Z.dense(), expected, atol=1e-8)


@pytest.mark.slow
@both_signs
@both_forms
def test_every_step_is_the_literal_one(widths, K, exact_h_step):
    """Both take each step from the same state, as a whole run amplifies rounding errors."""
    state, _ = solve(*problem(widths, K), max_iter=0)
    for _ in range(80):
        expected, _ = literal.step(state.X, as_literal(state), 0.1, exact_h_step)
        step(state, 0.1, 1 if exact_h_step else -1, tol=0)
        found = as_literal(state)
        scales = (1, 1, 1, state.mu, state.mu, state.mu)
        for ours, theirs, scale in zip(found, expected, scales, strict=True):
            # The transcription adds 1e-8·I before it thresholds.
            np.testing.assert_allclose(ours / scale, theirs / scale, rtol=0, atol=1e-7)


def test_it_converges_no_earlier_than_the_literal_program():
    _, trace = solve(*problem((12, 8), 5), exact_h_step=True)
    assert trace.stop_reason == "converged"
    assert trace.n_iter >= len(literal.lmsc(*problem((12, 8), 5), exact_h_step=True)[1])


def test_it_finds_the_classes():
    Xs, labels = paired()
    assert adjusted_rand_score(labels, LMSC(**SMALL).fit_predict(Xs)) > 0.8


@ignore_clusters
def test_sparse_views_change_nothing():
    Xs, model = paired()[0], LMSC(**SMALL, max_iter=20)
    expected = model.fit(Xs).affinity_
    mixed = model.fit([sparse.csr_array(Xs[0]), *Xs[1:]]).affinity_
    np.testing.assert_allclose(mixed, expected, atol=1e-7)


@ignore_clusters
@pytest.mark.parametrize(("widths", "K"), [((4, 3), 7), ((40, 3), 43)])
def test_more_components_than_features_or_samples(widths, K):
    model = LMSC(n_clusters=3, random_state=0).fit(paired(per_class=8, widths=widths)[0])
    assert model.representation_.shape == (24, K)
    assert model.stop_reason_ != "non_finite"


def test_too_many_samples_are_refused_at_once():
    with pytest.raises(MemoryError, match=r"GB.*auto_cluster"):
        LMSC().fit([np.ones((500_000, 1))] * 2)
