import numpy as np
import pytest

from literal.operators import colshrink, soft, svt
from mvsub.numerics.proximal import (
    clip_columns,
    project_rows_to_simplex,
    shrink_columns,
    singular_value_threshold,
    soft_threshold,
)

# Each operator with its definition and the dual of its norm.
OPERATORS = [
    (soft_threshold, soft, lambda A: np.abs(A).max()),
    (shrink_columns, colshrink, lambda A: np.linalg.norm(A, axis=0).max()),
    (singular_value_threshold, svt, lambda A: np.linalg.norm(A, 2)),
]


@pytest.mark.parametrize(("operator", "definition", "dual_norm"), OPERATORS)
@pytest.mark.parametrize("shape", [(6, 15), (15, 6), (1, 4)])
@pytest.mark.parametrize("share", [0, 1e-9, 0.3, 0.999, 1.001, 100])
def test_shrinkage_equals_its_definition(operator, definition, dual_norm, shape, share):
    A = np.random.default_rng(0).normal(size=shape)
    A[:, 1] = 0
    A.flags.writeable = False
    t = share * dual_norm(A)
    result = operator(A, t)
    np.testing.assert_allclose(result, definition(A, t), atol=1e-12)
    assert dual_norm(A - result) <= t + 1e-12
    assert result.any() == (share < 1)


@pytest.mark.parametrize("t", [1e-11, 1e-8, 2e-7, 1e-5, 1e-2])
def test_singular_values_are_thresholded_accurately_over_many_decades(t):
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(size, 13)))[0] for size in (13, 40))
    A = (U * np.logspace(0, -12, 13)) @ V.T
    np.testing.assert_allclose(singular_value_threshold(A, t), svt(A, t), rtol=0, atol=1e-9)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_non_finite_matrices_are_refused(value):
    with pytest.raises(FloatingPointError):
        singular_value_threshold(np.full((2, 3), value), 1)


@pytest.mark.parametrize("scale", [0, 0.01, 1, 100])
def test_simplex_projection_is_feasible_and_optimal(scale):
    A = scale * np.random.default_rng(0).normal(size=(30, 7))
    S = project_rows_to_simplex(A)
    assert S.min() >= 0
    np.testing.assert_allclose(S.sum(axis=1), 1)
    # No vertex of the simplex lies further along A − S than S does.
    np.testing.assert_allclose((A - S).max(axis=1), np.sum((A - S) * S, axis=1), atol=1e-10)


def test_clipping_leaves_what_shrinking_takes_even_far_below_rounding():
    A = np.random.default_rng(0).normal(size=(5, 9)) * np.arange(9)
    np.testing.assert_allclose(clip_columns(A, 6), A - shrink_columns(A, 6), atol=1e-12)
    np.testing.assert_allclose(np.linalg.norm(clip_columns(A, 1e-30)[:, 1:], axis=0), 1e-30)


@pytest.mark.parametrize("t", [0.5, 1e-5])
def test_single_precision_thresholds_singular_values_that_its_gram_matrix_would_lose(t):
    U, _, Vt = np.linalg.svd(np.random.default_rng(0).normal(size=(30, 8)), full_matrices=False)
    sigma = np.logspace(0, -7, 8)
    found = singular_value_threshold(((U * sigma) @ Vt).astype(np.float32), t)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, (U * np.maximum(sigma - t, 0)) @ Vt, atol=2e-6)
