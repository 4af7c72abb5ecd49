"""What the methods that take each view on its own samples have in common."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from mvsub import DAIMC, EEIMVC, IMVCCBG, NEMO, PIMVC, UEAF
from mvsub.methods.clustering.observed import standardised_views
from mvsub.views.checking import check_views
from synthetic import gappy

each = pytest.mark.parametrize("cls", [DAIMC, EEIMVC, IMVCCBG, NEMO, PIMVC, UEAF])


@each
@pytest.mark.parametrize("complete_share", [0, 1])
def test_clear_clusters_are_found_whether_no_sample_is_complete_or_all(cls, complete_share):
    Xs, present, classes = gappy((12, 9, 10, 8), complete_share, noise=0.3)
    # DAIMC's start can end in a poor local minimum.
    models = [cls(n_clusters=3, random_state=seed) for seed in range(3 if cls is DAIMC else 1)]
    found = (model.fit_predict(Xs, present=present) for model in models)
    assert any(adjusted_rand_score(classes, labels) > 0.8 for labels in found)


@each
@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_a_view_of_one_sample_and_one_of_one_feature_do_no_harm(cls):
    Xs, present, classes = gappy((12, 9, 1, 8), 1, noise=0.3)
    present[1:, 1] = False
    model = cls(n_clusters=3, random_state=0).fit(Xs, present=present)
    assert np.isfinite(getattr(model, "embedding_", getattr(model, "affinity_", None))).all()
    assert adjusted_rand_score(classes, model.labels_) > 0.3


def test_features_are_z_scored_where_present_and_counts_get_unit_length():
    Xs, present, _ = gappy((5, 200))
    counts = sparse.csr_array(np.maximum(Xs[1] - 1.5, 0))
    features, words = standardised_views(check_views([Xs[0], counts], present))
    np.testing.assert_allclose([features.X.mean(axis=0) + 1, features.X.std(axis=0)], 1)
    np.testing.assert_allclose((words.X**2).sum(axis=1), np.ones(present[:, 1].sum()))
