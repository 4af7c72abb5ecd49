import numpy as np
from sklearn import datasets

from mvsub import load_dataset


def test_each_digit_is_seen_once_and_poses_share_each_class_evenly():
    data = load_dataset("digit_poses")
    np.testing.assert_array_equal(data.labels, datasets.load_digits().target)
    assert len(np.unique(data.X, axis=0)) == 1797
    counts = np.bincount(data.labels * 4 + data.views).reshape(10, 4)
    assert counts.min() > 40
    assert np.ptp(counts, axis=1).max() <= 1


def test_a_pose_tilts_the_digit_one_as_its_name_says():
    data = load_dataset("digit_poses")
    down, right = np.mgrid[:16, :16].reshape(2, -1)
    tilts = {}
    for pose, name in enumerate(data.view_names):
        ink = data.X[(data.labels == 1) & (data.views == pose)].mean(axis=0)
        across, up = np.linalg.eigh(np.cov(right, -down, aweights=ink))[1][:, -1]
        tilts[name] = np.degrees(np.arctan(across / up))
    expected = {"right45": 45, "right15": 15, "left15": -15, "left45": -45}
    np.testing.assert_allclose([tilts[name] for name in expected], [*expected.values()], atol=8)


def test_digit_views_describe_the_same_image():
    pixels, profiles, fourier = load_dataset("digits").views
    np.testing.assert_array_equal(pixels, datasets.load_digits().data)
    np.testing.assert_array_equal(profiles[:, 0], pixels[:, :8].sum(axis=1))
    np.testing.assert_array_equal(profiles[:, 8], pixels[:, ::8].sum(axis=1))
    np.testing.assert_allclose(fourier[:, 0], pixels.sum(axis=1))
    assert load_dataset("digits", views=["fourier"]).views[0].shape == (1797, 40)


def test_a_kind_can_be_overridden():
    data = load_dataset("digits", views=["fourier", "pixels"], kinds={"pixels": "counts"})
    assert data.kinds == ("features", "counts")
