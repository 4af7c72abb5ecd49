import numpy as np
import pytest

from literal.tsvd_msc import tensor_svt
from mvsub.numerics.tubal import from_spectrum, threshold_slices, to_spectrum

pytestmark = pytest.mark.parametrize("n", [40, 41])


def test_the_transform_keeps_inner_products_and_can_be_undone(n):
    A = np.random.default_rng(0).normal(size=(n, 5))
    S = to_spectrum(A)
    np.testing.assert_allclose(S.T @ S, A.T @ A)
    np.testing.assert_allclose(from_spectrum(S, n), A)


def test_thresholding_equals_an_svd_per_frequency(n):
    T = np.random.default_rng(0).normal(size=(3, n, n))
    spectra = np.array([to_spectrum(A) for A in T])
    threshold_slices(spectra, n)  # about the middle singular value
    expected = tensor_svt(T, n)
    assert 0 < np.linalg.norm(expected) < np.linalg.norm(T) / 2
    np.testing.assert_allclose([from_spectrum(S, n) for S in spectra], expected, atol=1e-12)
