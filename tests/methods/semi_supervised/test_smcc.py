import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from literal.operators import sqdist
from literal.smcc import smcc as literal_smcc
from mvsub.data.catalogue import load_dataset
from mvsub.methods.semi_supervised import smcc_solver as solver
from mvsub.methods.semi_supervised.amgl import AMGL
from mvsub.methods.semi_supervised.smcc import SMCC, prepare
from mvsub.numerics.subspaces import polar
from synthetic import few_labels, paired

SETTINGS = solver.Settings(p=3, k=6, beta=2.0, lam=0.5, r=3.0)


@pytest.fixture
def midway():
    """A problem, and its state after one iteration."""
    Xs, y = paired(noise=1.5)
    problem, state = solver.start([prepare(X, 8)[1] for X in Xs], few_labels(y), SETTINGS)
    solver.solve(problem, state, max_iter=1, tol=0)
    return problem, state


def with_graph(problem, state, S):
    L, locality = solver.graph_terms(problem.X, S)
    return replace(state, S=S, L=L, locality=locality)


def assert_minimum(problem, best, rival):
    """No feasible state that `rival(rng, step)` draws, near or far, has a lower objective."""
    rng = np.random.default_rng(0)
    lowest = solver.objective(problem, best)
    for step in np.repeat([1e-4, 1e-2, 1], 15):
        assert solver.objective(problem, rival(rng, step)) > lowest


@pytest.mark.parametrize("v", range(3))
def test_update_P_minimises_the_objective_over_orthonormal_matrices(midway, v):
    problem, state = midway
    P = state.P[v] = solver.update_P(problem, state, v)
    np.testing.assert_allclose(P.T @ P, np.eye(3), atol=1e-12)

    def rival(rng, step):
        moved = polar(P + step * rng.normal(size=P.shape))
        return replace(state, P=[*state.P[:v], moved, *state.P[v + 1 :]])

    assert_minimum(problem, state, rival)


def test_update_w_minimises_the_objective_on_the_simplex(midway):
    problem, state = midway
    w = state.w = solver.update_w(problem, state)
    assert w.sum() == pytest.approx(1)
    assert_minimum(
        problem,
        state,
        lambda rng, step: replace(state, w=(1 - step) * w + step * rng.dirichlet(np.ones(3))),
    )


def test_update_S_meets_the_optimality_conditions_of_every_row(midway):
    problem, state = midway
    S, alpha = solver.update_S(problem, state)
    S = S.toarray()
    factors = solver.view_factors(problem, state.w)
    costs = SETTINGS.lam * sqdist(state.F.T)
    costs += sum(c * sqdist((X @ P).T) for c, X, P in zip(factors, problem.X, state.P, strict=True))
    np.fill_diagonal(costs, np.inf)
    # On the simplex, weight goes only where the gradient is lowest.
    gradient = costs + 2 * alpha[:, None] * S
    np.testing.assert_allclose((gradient - gradient.min(1, keepdims=True))[S > 0], 0, atol=1e-10)
    np.testing.assert_allclose(S.sum(axis=1), 1)
    assert S.min() == 0
    assert ((S > 0).sum(axis=1) == SETTINGS.k).all()


def test_update_S_minimises_the_objective_for_its_alpha(midway):
    problem, state = midway
    S, state.alpha = solver.update_S(problem, state)

    def rival(rng, step):
        other = rng.random(S.shape) * (S.toarray() > 0)
        mixed = (1 - step) * S + step * other / other.sum(axis=1, keepdims=True)
        return with_graph(problem, state, sparse.csr_array(mixed))

    assert_minimum(problem, with_graph(problem, state, S), rival)


def test_update_F_minimises_the_objective_with_the_labels_fixed(midway):
    problem, state = midway
    F = state.F = solver.update_F(problem, state)
    free = problem.labels < 0
    np.testing.assert_array_equal(F[~free], np.eye(3)[problem.labels[~free]])
    assert_minimum(
        problem,
        state,
        lambda rng, step: replace(state, F=F + step * free[:, None] * rng.normal(size=F.shape)),
    )


@pytest.mark.parametrize("params", [{}, {"n_components": 4, "beta": 0.5, "lam": 2.0, "r": 2.0}])
def test_equals_the_dense_transcription(params):
    Xs, y = paired(widths=(90, 20, 6), noise=2.5)
    model = SMCC(**params).fit(Xs, few_labels(y))
    expected = literal_smcc(Xs, few_labels(y), **params)
    np.testing.assert_allclose(model.history_["objective"], expected.objective, rtol=1e-9)
    np.testing.assert_allclose(model.view_weights_, expected.w, rtol=1e-9)
    np.testing.assert_allclose(model.graph_.toarray(), expected.S, atol=1e-8)
    np.testing.assert_allclose(model.label_scores_, expected.F, atol=1e-8)
    for P, other in zip(model.projections_, expected.projections, strict=True):
        np.testing.assert_allclose(P @ P.T, other @ other.T, atol=1e-8)


def test_transform_gives_the_embedding_of_the_training_samples():
    Xs, y = paired(widths=(90, 6))
    model = SMCC(n_components=8).fit(Xs, few_labels(y))
    assert [P.shape for P in model.projections_] == [(90, 8), (6, 6)]
    np.testing.assert_allclose(model.transform(Xs), model.embedding_, atol=1e-10)


def test_a_wide_view_never_forms_a_square_matrix_of_its_features():
    Xs, y = paired(widths=(4096, 5))
    tracemalloc.start()
    SMCC().fit(Xs, few_labels(y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4096**2 / 10


def test_a_view_of_two_values_does_not_take_all_the_weight():
    Xs, y = paired()
    coin = np.random.default_rng(1).integers(2, size=(len(y), 1))
    model = SMCC().fit([*Xs, coin], few_labels(y, per_class=6))
    assert model.view_weights_.max() < 0.5
    assert (model.transduction_ == y).mean() > 0.9


def test_settles_on_msrcv1_and_keeps_up_with_amgl(data_dir_with):
    data = load_dataset("msrcv1", data_dir_with("msrcv1"), views=["CM", "GIST", "LBP", "CENTRIST"])
    y = np.unique(data.labels, return_inverse=True)[1]
    gaps = []
    for seed in range(100, 105):
        order = np.random.default_rng(seed).permutation(len(y))
        Xs, partial = [X[order] for X in data.views], few_labels(y[order])
        smcc, amgl = SMCC().fit(Xs, partial), AMGL().fit(Xs, partial)
        assert smcc.stop_reason_ == "converged"
        assert smcc.n_iter_ <= 15
        ours, theirs = ((m.transduction_ == y[order])[partial < 0].mean() for m in (smcc, amgl))
        gaps.append(ours - theirs)
    # This is SMCC's weakest set, where it trails by a few points.
    assert np.mean(gaps) > -0.06
