import numpy as np
import pytest

import mvsub
from mvsub.diagnostics.stability import stability
from synthetic import links, paired


def test_a_cluster_that_refits_merge_has_half_the_overlap():
    labels = np.repeat([3, 5, 8], 500)
    found = stability(labels, lambda rows: labels[rows] > 3, refits=3, random_state=0)
    assert (found.clusters.tolist(), found.n_samples, len(found.ari)) == ([3, 5, 8], 1200, 3)
    np.testing.assert_allclose(found.jaccard, [1, 0.5, 0.5], atol=0.02)


def test_subsamples_are_bounded_and_a_cluster_that_none_meets_is_not_judged():
    labels = np.r_[np.arange(10**6) % 2, 2]
    found = stability(labels, lambda rows: labels[rows], refits=1, random_state=0)
    assert found.n_samples == 5000
    np.testing.assert_equal(found.jaccard, [1, 1, np.nan])


def test_true_groups_are_stable_and_halves_of_one_are_not():
    Xs, labels = paired(n_classes=2, per_class=40, widths=(30, 30))
    Xs, present = [*Xs, links(labels)], np.arange(80)[:, None] % 9 != np.arange(3)
    right, split = (
        mvsub.cluster_stability(
            mvsub.AutoClusterer(n_clusters=count, random_state=0).fit(Xs, present=present),
            Xs,
            present,
            refits=3,
        )
        for count in (2, 6)
    )
    assert right.jaccard.min() > 0.95
    assert split.jaccard.mean() < 0.8


def test_other_data_than_the_fit_s_is_refused():
    Xs, _ = paired()
    with pytest.raises(ValueError, match="Give a fitted clusterer"):
        mvsub.cluster_stability(model := mvsub.ConcatSpectral(n_clusters=3), Xs)
    with pytest.raises(ValueError, match="fitted on 60 samples, but Xs has 30"):
        mvsub.cluster_stability(model.fit(Xs), [X[:30] for X in Xs])
