import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from literal.gmc import gmc as literal_gmc
from mvsub import GMC
from mvsub.methods.clustering import gmc
from mvsub.numerics.graphs import edge_distances
from synthetic import paired

XS, _ = paired(noise=1.5)


@pytest.mark.parametrize("lam", [1.0, 1e3], ids=["doubling", "halving"])
def test_it_equals_its_transcription(lam):
    model = GMC(n_clusters=3, n_neighbors=9, lam=lam).fit(XS)
    U, w, lams = literal_gmc(XS, 3, K=9, lam=lam)
    assert model.history_["lam"] == lams
    assert lams[1] == (2 * lam if lam == 1 else lam / 2)
    np.testing.assert_allclose(model.affinity_.toarray(), U, atol=1e-8)
    np.testing.assert_allclose(model.view_weights_, w / w.sum())


def test_the_unified_graph_meets_its_optimality_condition():
    state = gmc.start(XS, 9, 3)
    state.w = gmc.update_w(state)
    U, g = gmc.update_U(state, 5.0), edge_distances(state.F, state.candidates)
    slope = sum(U - S + 5.0 * g / (2 * 3 * w) for S, w in zip(state.S, state.w, strict=True))
    allowed = state.S.any(axis=0)
    lowest = slope.min(axis=1, where=allowed, initial=np.inf, keepdims=True)
    np.testing.assert_allclose(U.sum(axis=1), 1)
    np.testing.assert_allclose((slope - lowest)[U > 0], 0, atol=1e-12)
    assert not U[~allowed].any()
    assert not U[allowed].all()


def test_it_falls_back_on_spectral_clustering():
    Xs, y = paired(widths=(30, 20), noise=1.5)
    with pytest.warns(ConvergenceWarning, match="1 connected components instead of 3"):
        model = GMC(n_clusters=3, lam=1e-3, max_iter=1, random_state=0).fit(Xs)
    assert adjusted_rand_score(y, model.labels_) > 0.8
