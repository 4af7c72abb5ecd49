import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.pipeline import make_pipeline

import mvsub
from mvsub import AutoClusterer, MultiView, ViewImputer, ViewScaler
from synthetic import paired

A = np.array([[1, 10], [np.nan, 20], [5, np.inf], [np.nan, np.nan], [6, 60]])
B = np.arange(15.0).reshape(5, 3)


@pytest.mark.parametrize("bad_cells", ["mean", "zero", "missing", "drop"])
@pytest.mark.parametrize("stored", [np.array, sparse.csr_array])
def test_arrays_are_treated_as_a_file_is(tmp_path, bad_cells, stored):
    np.savez(tmp_path / "a.npz", X1=A, X2=B)
    file = mvsub.load(tmp_path / "a.npz", bad_cells=bad_cells)
    data = mvsub.paired_data([stored(A), B], bad_cells=bad_cells)
    assert data.ids == file.ids
    assert_array_equal(data.present, file.present)
    has = file.present[:, 0]
    assert_array_equal(sparse.csr_array(data.views[0][has]).toarray(), file.views[0][has])
    assert np.isnan(A[1, 0])


@pytest.mark.parametrize(
    ("bad_cells", "expected"), [("mean", [4, 7]), ("zero", [0, 7]), ("missing", [3.5, 35])]
)
def test_new_samples_are_treated_by_the_fit(bad_cells, expected):
    step = ViewImputer().fit(MultiView([A, B], bad_cells=bad_cells))
    new = np.array([[np.nan, 7], [1000, 1000]])
    assert_allclose(step.transform([new, B[:2]])[0][0], expected)
    assert_allclose(step.transform([new[:1], B[:1]])[0][0], expected)


def test_a_part_is_filled_with_its_own_means():
    whole = MultiView([A, B], bad_cells="mean")
    step = ViewImputer().fit(whole[[0, 2]])
    assert step.transform(whole[[1, 4]])[0][0].tolist() == [3, 20]


@pytest.mark.parametrize("steps", [[], [ViewScaler()]])
def test_a_saved_estimator_keeps_the_means(tmp_path, steps):
    Xs, labels = paired(noise=0.3)
    rng = np.random.default_rng(0)
    holed = [np.where(rng.random(X.shape) < 0.05, np.nan, X) for X in Xs]
    model = make_pipeline(*steps, AutoClusterer(n_clusters=3, random_state=0))
    mvsub.save_model(model.fit(MultiView(holed, bad_cells="mean")), tmp_path / "m")
    found = mvsub.load_model(tmp_path / "m").predict(holed)
    assert mvsub.clustering_scores(labels, found)["accuracy"] > 0.95


def test_refusals_name_the_cure():
    with pytest.raises(ValueError, match=r"MultiView\(Xs, bad_cells='mean'\)"):
        AutoClusterer(n_clusters=2).fit([A, B])
    with pytest.raises(ValueError, match="pass bad_cells='mean'"):
        mvsub.paired_data([A, B])
    with pytest.raises(ValueError, match="Choose from: refuse, mean"):
        MultiView([A, B], bad_cells="median")
