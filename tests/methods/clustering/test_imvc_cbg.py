"""The updates' optimality is tested with `anchor_core`."""

import numpy as np
import pytest

from literal.anchors import sweep
from literal.operators import basis, unit
from mvsub.methods.clustering.imvc_cbg import IMVCCBG
from synthetic import gappy


@pytest.mark.parametrize("anchors_per_cluster", [1, 2])
def test_it_equals_its_transcription(anchors_per_cluster):
    Xs, present, _ = gappy()
    model = IMVCCBG(n_clusters=3, anchors_per_cluster=anchors_per_cluster, random_state=0)
    model.fit(Xs, present=present)
    m, X = 3 * anchors_per_cluster, [unit(X.T) for X in Xs]
    A, Z, a = np.zeros((3, m)), np.eye(m, 60), np.full(3, 1 / 3)
    for objective in model.history_["objective"]:
        A, Z, a, expected = sweep(X, present.T, A, Z, a, model.lam)
        assert objective == pytest.approx(expected)
    np.testing.assert_allclose(model.embedding_, basis(Z.T)[:, :3], atol=1e-7)
    np.testing.assert_allclose(model.view_weights_, a)
