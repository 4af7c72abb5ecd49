import numpy as np
import pytest
from sklearn.decomposition import PCA

from mvsub.numerics.principal import principal_coordinates


@pytest.mark.parametrize("d", [5, 40])
def test_equals_pca_up_to_signs(d):
    X = np.random.default_rng(0).normal(3, 1, size=(20, d))
    coordinates, axes = principal_coordinates(X, 3)
    np.testing.assert_allclose(np.abs(coordinates), np.abs(PCA(3).fit_transform(X)), atol=1e-10)
    np.testing.assert_allclose((X - X.mean(axis=0)) @ axes, coordinates, atol=1e-10)


def test_axes_without_variance_are_left_out():
    assert principal_coordinates(np.eye(4, 9), 8)[1].shape == (9, 3)


def test_coinciding_samples_get_one_axis_of_zeros():
    coordinates, axes = principal_coordinates(np.full((7, 3), 0.1))
    assert coordinates.tolist() == [[0]] * 7
    assert axes.tolist() == [[0]] * 3
