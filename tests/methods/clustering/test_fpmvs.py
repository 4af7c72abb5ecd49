"""The estimator. Its updates are tested with the solver that it shares with IMVC-CBG."""

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

from literal.anchors import sweep
from mvsub import FPMVS
from synthetic import paired

XS, Y = paired(noise=0.7)


@pytest.mark.parametrize("exact", [False, True])
def test_it_equals_its_transcription(exact):
    model = FPMVS(n_clusters=3, exact_z_step=exact, random_state=0).fit(XS)
    X, everyone = [zscore(view).T for view in XS], np.ones((3, 60), dtype=bool)
    A, Z, a = np.zeros((3, 3)), np.eye(3, 60), np.full(3, 1 / 3)
    for ours in model.history_["objective"]:
        A, Z, a, objective = sweep(X, everyone, A, Z, a, 0, weigh_views=exact)
        assert ours == pytest.approx(objective)
    assert model.n_iter_ >= 10
    np.testing.assert_allclose(model.view_weights_, a)
    projector = model.embedding_ @ model.embedding_.T
    np.testing.assert_allclose(projector, np.linalg.pinv(Z) @ Z, atol=1e-8)


def test_it_finds_clear_clusters():
    assert adjusted_rand_score(Y, FPMVS(n_clusters=3, random_state=0).fit_predict(XS)) > 0.9
