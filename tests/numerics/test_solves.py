import numpy as np
import pytest

from mvsub.numerics import solves

both_shapes = pytest.mark.parametrize("shape", [(3, 8), (8, 3)])


def normal(*shapes):
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in shapes]


def test_inverse_positive_inverts_a_shifted_gram_matrix():
    [B] = normal((5, 3))
    inverse = solves.inverse_positive(solves.shifted_gram(B, 2))
    np.testing.assert_allclose(inverse @ (B @ B.T + 2 * np.eye(5)), np.eye(5), atol=1e-12)


@both_shapes
def test_woodbury_solve_satisfies_its_equation(shape):
    B, R = normal(shape, (shape[1], 4))
    Z = solves.woodbury_solve(B, R, 0.5)
    np.testing.assert_allclose(B.T @ B @ Z + 0.5 * Z, R, atol=1e-12)


@both_shapes
def test_a_low_rank_update_may_have_a_singular_middle(shape):
    F, root, R = normal(shape, (shape[1], 2), (shape[0], 4))
    Z = solves.solve_low_rank_update(F, root @ root.T, R, 2)
    np.testing.assert_allclose(F @ root @ root.T @ F.T @ Z + 2 * Z, R, atol=1e-12)
