import numpy as np
import pytest
from scipy import sparse

from literal.operators import binary_knn
from mvsub.numerics.definite import solve_definite
from mvsub.numerics.graphs import binary_graph, laplacian


@pytest.mark.parametrize("shifted", [False, True])
def test_factors_and_conjugate_gradients_solve_a_shifted_laplacian(shifted):
    X = np.random.default_rng(0).normal(size=(40, 3))
    W = binary_graph(X, 4)
    A = laplacian(W) + sparse.eye_array(40)
    np.testing.assert_array_equal(W.toarray(), binary_knn(X.T, 4))
    np.testing.assert_allclose(A @ solve_definite(A, X, shifted=shifted), X, atol=1e-10)
