import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn.decomposition import PCA

from literal.operators import basis
from mvsub.numerics import subspaces
from mvsub.numerics.subspaces import principal_coordinates


def with_spectrum(m, n, sigma):
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(size, len(sigma))))[0] for size in (m, n))
    return (U * sigma) @ V.T


def test_column_signs_make_each_peak_positive():
    U = np.array([[1.0, -3.0, 0.0], [-2.0, 1.0, 0.0], [0.0, 4.0, 0.0]])
    np.testing.assert_array_equal(subspaces.column_signs(U), [-1, 1, 1])


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_polar_is_the_orthonormal_factor(shape):
    A = np.random.default_rng(0).normal(size=shape)
    np.testing.assert_allclose(subspaces.polar(A), linalg.polar(A)[0], atol=1e-12)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
@pytest.mark.parametrize("smallest", [0.5, 0.02, 1e-9, 0])
@pytest.mark.parametrize("shape", [(30, 4), (5, 4), (4, 30)])
def test_thin_svd_is_orthonormal_at_any_condition_and_scale(shape, smallest, scale):
    A = with_spectrum(*shape, [1, 0.8, 0.6, smallest])
    U, sigma, Vt = subspaces.thin_svd(scale * A)
    np.testing.assert_allclose(sigma / scale, [1, 0.8, 0.6, smallest], atol=1e-13)
    np.testing.assert_allclose(U.T @ U, np.eye(4), atol=1e-11)
    np.testing.assert_allclose(U * (sigma / scale) @ Vt, A, atol=1e-13)


@pytest.mark.parametrize("smallest", [0.5, 1e-5])
def test_left_singular_basis_equals_its_definition(smallest):
    A = with_spectrum(30, 4, [1, 0.8, 0.6, smallest])
    np.testing.assert_allclose(subspaces.left_singular_basis(-A), basis(A), atol=1e-9)


@pytest.mark.parametrize("count", [2, 10, 50])
def test_leading_eigenpairs_are_the_largest_in_descending_order(count):
    S = np.random.default_rng(0).normal(size=(30, 30))
    S += S.T
    values, vectors = subspaces.leading_eigenpairs(S, count)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(S)[::-1][:count])
    np.testing.assert_allclose(S @ vectors, vectors * values, atol=1e-11)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(20, 7), (7, 20)])
def test_truncated_svd_drops_null_directions(shape, container):
    X = with_spectrum(*shape, [3, 2, 1e-3, 1e-7])
    U, sigma, V = subspaces.truncated_svd(container(X))
    np.testing.assert_allclose(sigma, [3, 2, 1e-3], rtol=1e-7)
    np.testing.assert_allclose(U * sigma @ V.T, X, atol=1e-7)
    np.testing.assert_allclose(V, basis(X.T)[:, :3], atol=1e-7)
    np.testing.assert_allclose(subspaces.truncated_svd(container(X), 2)[1], [3, 2])


def test_a_zero_matrix_has_no_components():
    U, sigma, V = subspaces.truncated_svd(np.zeros((5, 3)))
    assert (U.shape, sigma.shape, V.shape) == ((5, 0), (0,), (3, 0))


@pytest.mark.parametrize("condition", [1, 1e2, 1e7])
def test_quick_polar_is_polar(condition):
    rng = np.random.default_rng(0)
    A = rng.normal(size=(6, 6)) * np.geomspace(1, condition, 6) @ rng.normal(size=(6, 15))
    np.testing.assert_allclose(subspaces.quick_polar(A), subspaces.polar(A), atol=1e-9)
    np.testing.assert_allclose(subspaces.quick_polar(A.T), subspaces.polar(A).T, atol=1e-9)


@pytest.mark.parametrize("d", [5, 40])
def test_principal_coordinates_equal_pca_up_to_signs(d):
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
