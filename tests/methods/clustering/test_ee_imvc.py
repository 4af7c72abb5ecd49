import numpy as np
import pytest

from literal.ee_imvc import ee_imvc as literal
from literal.operators import unit
from mvsub.methods.clustering import ee_imvc
from mvsub.methods.clustering.observed import standardised_views
from mvsub.views.checking import check_views
from synthetic import gappy


@pytest.mark.parametrize(
    ("kernel", "lam", "complete_share"),
    [("gaussian", 1.0, 0), ("linear", 0.0, 0.4), ("linear", 2.0, 1)],
)
def test_it_equals_its_transcription_and_ascends(kernel, lam, complete_share):
    Xs, present, _ = gappy(complete_share=complete_share, noise=1.0)
    model = ee_imvc.EEIMVC(n_clusters=3, lam=lam, kernel=kernel, max_iter=8, random_state=0)
    model.fit(Xs, present=present)
    H, beta, history = literal([X.T for X in Xs], present.T, 3, lam, kernel, model.n_iter_)
    np.testing.assert_allclose(model.embedding_, unit(H.T).T, atol=1e-7)
    np.testing.assert_allclose(model.view_weights_, beta / beta.sum())
    np.testing.assert_allclose(model.history_["objective"], history)
    assert (np.diff(history) > -1e-10).all()


def test_each_block_attains_its_maximum():
    """Over orthonormal Q, the maximum of tr(QᵀM) is the nuclear norm of M."""
    Xs, present, _ = gappy()
    state = ee_imvc.start(standardised_views(check_views(Xs, present)), 3, "gaussian")
    before = [H_v.copy() for H_v in state.bases]
    fused = sum(before) / np.sqrt(3) + 0.5 * state.prior
    ee_imvc.step(state, present, 0.5)
    blocks, agreement = [(state.H, fused)], []
    for old, new, W, seen in zip(before, state.bases, state.W, present.T, strict=True):
        blocks += [(W, old.T @ state.H), (new[~seen], state.H[~seen] @ W.T)]
        agreement.append(np.vdot(new @ W, state.H))
        np.testing.assert_array_equal(new[seen], old[seen])
    for Q, M in blocks:
        np.testing.assert_allclose(Q.T @ Q, np.eye(3), atol=1e-9)
        assert np.vdot(Q, M) == pytest.approx(np.linalg.norm(M, "nuc"))
    assert state.beta @ agreement == pytest.approx(np.linalg.norm(agreement))


def test_a_kernel_of_low_rank_adds_no_arbitrary_vectors():
    X = np.random.default_rng(0).normal(size=(20, 2))
    H = ee_imvc.base_partition(ee_imvc.centred_kernel(X, "linear"), 4)
    np.testing.assert_allclose(H.T @ H, np.diag([1, 1, 0, 0]), atol=1e-10)
