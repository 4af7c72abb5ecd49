import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans

from literal.lmvsc import lmvsc
from mvsub import LMVSC
from mvsub.methods.clustering.lmvsc import anchor_graph
from synthetic import paired

XS, _ = paired(widths=(12, 5), noise=1.0)


def test_it_equals_its_transcription():
    kmeans = KMeans(6, n_init=10, random_state=(rng := np.random.RandomState(0)))
    U = lmvsc(XS, [kmeans.fit(X).cluster_centers_ for X in XS], 3, alpha=1.0)
    rng.seed(0)
    ours = LMVSC(n_clusters=3, n_anchors=6, random_state=rng).fit(XS).embedding_
    np.testing.assert_allclose(ours @ ours.T, U @ U.T, atol=1e-5)


@pytest.mark.parametrize("alpha", [1e-4, 1.0, 1e4])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_each_mixture_meets_its_optimality_condition(form, alpha):
    X = XS[1] + 100
    A = X[:20]  # more anchors than features
    Z = anchor_graph(form(X), A, alpha)
    slope = (Z @ A - X) @ A.T + alpha * Z
    assert Z.min() >= 0
    np.testing.assert_allclose(Z.sum(axis=1), 1)
    np.testing.assert_allclose((slope - slope.min(axis=1, keepdims=True))[Z > 0], 0, atol=1e-7)
