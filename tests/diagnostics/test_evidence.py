import numpy as np
import pytest
from scipy import sparse

import mvsub
from mvsub.diagnostics.evidence import lacks_groups
from mvsub.views.checking import check_views
from synthetic import paired


def noise(n_samples, widths):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(n_samples, width)) for width in widths]


@pytest.mark.slow
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    ("n_samples", "widths"), [(20, (5, 30, 8)), (60, (1, 2, 3)), (150, (200, 900, 40))]
)
def test_gaussian_noise_gets_a_warning(n_samples, widths, gaps):
    Xs = noise(n_samples, widths)
    for view, X in enumerate(Xs * gaps):
        X[view::4] = np.nan
    with pytest.warns(mvsub.NoEvidenceWarning, match="no evidence of groups"):
        mvsub.AutoClusterer(n_clusters=3, random_state=0).fit(Xs)


def test_correlated_features_are_not_groups():
    rng = np.random.default_rng(1)
    Xs = [X @ rng.normal(size=(3, 20)) for X in noise(100, (3, 3, 3))]
    assert lacks_groups(check_views(Xs))


def test_skewed_and_sparse_noise_are_not_groups():
    rng = np.random.default_rng(0)
    counts = sparse.csr_array(rng.poisson(0.05, size=(100, 300)))
    assert lacks_groups(check_views([rng.lognormal(size=(100, 40)), counts]))


def test_groups_that_overlap_are_found_in_the_views_agreement():
    assert not lacks_groups(check_views(paired(per_class=50, noise=1.8)[0]))


def test_groups_in_one_view_are_found_beside_noise():
    Xs, _ = paired(per_class=30)
    assert not lacks_groups(check_views([*noise(90, (50, 2)), Xs[0]]))


def test_groups_in_one_feature_are_found():
    X = noise(100, [2])[0]
    X[:50, 0] += 8
    assert not lacks_groups(check_views([X]))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yale", "three_sources", "cora"])
def test_hard_benchmark_sets_have_groups(data_dir_with, name):
    data = mvsub.load_dataset(name, data_dir=data_dir_with(name))
    assert not lacks_groups(check_views(data.views))
