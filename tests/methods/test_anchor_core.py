"""The solver that FPMVS-CAG and IMVC-CBG share."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from literal.anchors import sweep
from mvsub.methods import anchor_core
from mvsub.numerics.proximal import project_rows_to_simplex
from mvsub.numerics.subspaces import polar
from synthetic import paired

PRESENT = np.arange(60)[:, None] % 7 != np.arange(3) + 4
XS = [0.3 * X * rows[:, None] for X, rows in zip(paired()[0], PRESENT.T, strict=True)]
LAM = 0.1


def objective(state):
    fits = [state.Z @ (W @ state.A).T for W in state.W]
    losses = [np.sum((X - fit)[o] ** 2) for X, fit, o in zip(XS, fits, PRESENT.T, strict=True)]
    return state.a**2 @ losses + LAM * np.sum(state.Z**2)


@pytest.mark.parametrize(("n_anchors", "weigh_views"), [(3, True), (3, False), (4, True)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_each_sweep_equals_its_transcription(form, n_anchors, weigh_views):
    Xs = list(map(form, XS))
    state = anchor_core.start(Xs, 3, n_anchors)
    for _ in range(4):
        A, Z, a, value = sweep(
            [X.T for X in XS], PRESENT.T, state.A, state.Z.T, state.a, LAM, weigh_views
        )
        measured = anchor_core.step(state, Xs, PRESENT, LAM, weigh_views=weigh_views)
        for ours, theirs in [(state.A, A), (state.Z, Z.T), (state.a, a)]:
            np.testing.assert_allclose(ours, theirs, atol=1e-8)
        assert measured["objective"] == pytest.approx(value)


def test_no_feasible_move_improves_on_an_update():
    rng, state = np.random.default_rng(0), anchor_core.start(XS, 3, 3)
    anchor_core.step(state, XS, PRESENT, LAM)

    def near(M):
        return M + 1e-3 * rng.normal(size=M.shape)

    def assert_best(name, move):
        others = [replace(state, **{name: move(getattr(state, name))}) for _ in range(20)]
        assert objective(state) < min(map(objective, others))

    assert_best("a", lambda a: project_rows_to_simplex(near(a[None]))[0])
    state.W = anchor_core.update_W(state)
    assert_best("W", lambda Ws: [polar(near(W)) for W in Ws])
    state.A = anchor_core.update_A(state)
    assert_best("A", lambda A: polar(near(A)))
    state.Z = anchor_core.update_Z(state, XS, PRESENT, LAM, state.a**2)
    assert_best("Z", lambda Z: project_rows_to_simplex(near(Z)))
