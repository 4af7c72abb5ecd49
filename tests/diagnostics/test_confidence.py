import numpy as np
import pytest
from scipy import sparse

from mvsub.diagnostics.confidence import lead_share, nearness
from mvsub.diagnostics.plain_space import centrality, group_centres
from mvsub.views.views import Views


def test_lead_share_compares_the_best_two_scores():
    scores = np.array([[1.0, 3, 0.5], [2, 2, 0], [-1, 0.2, -3], [0, 0, 0]])
    assert lead_share(scores).tolist() == [0.75, 0.5, 1, 0]


def test_nearness_goes_by_each_class_s_nearest_sample():
    gallery, labels = np.array([[3.0], [0], [9], [-5]]), np.array([1, 0, 1, 0])
    found = nearness(np.array([[1.0], [9]]), gallery, labels)
    np.testing.assert_allclose(found, [[1, 0.25], [0, 1]], atol=1e-9)


def test_centrality_is_the_place_between_the_centres():
    X, groups = np.array([[-1.0], [1], [9], [11], [99], [101]]), np.repeat([0, 1, 2], 2)
    centres = group_centres(Views([X], np.ones((6, 1), dtype=bool), ("features",)), groups)
    new, own = np.array([[-3.0], [2], [5], [8], [28]]), np.array([0, 0, 0, 0, 1])
    found = centrality(centres, Views([new], np.ones((5, 1), dtype=bool)), own)
    np.testing.assert_allclose(found, [1, 0.8, 0.5, 0.2, 0.8])


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_centrality_reads_only_the_views_that_a_sample_has(store):
    words = np.array([[5.0, 0], [2, 0], [0, 1], [1, 1]])
    sizes = np.array([[0.0], [np.nan], [4], [4]])
    present = np.array([[1, 1], [1, 0], [1, 1], [0, 1]], dtype=bool)
    Xs, groups = [store(words), sizes], np.array([0, 0, 1, 1])
    views = Views(Xs, present, ("counts", "features"))
    centres = group_centres(views, groups)
    np.testing.assert_allclose(centrality(centres, views, groups), 1)
    np.testing.assert_allclose(centrality(centres, views, 1 - groups), 0, atol=1e-12)
