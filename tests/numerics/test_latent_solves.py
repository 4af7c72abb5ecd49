import numpy as np
import pytest

from mvsub.numerics.latent_solves import (
    Complement,
    Term,
    solve_by_conjugate_gradients,
    solve_latent,
)

# At these sizes, solve_latent factorises.
pytestmark = pytest.mark.parametrize("solve", [solve_latent, solve_by_conjugate_gradients])


@pytest.mark.parametrize("n_terms", [1, 3])
@pytest.mark.parametrize("accuracy", [1e-4, 1e-10])
def test_the_gradient_vanishes(solve, n_terms, accuracy):
    rng = np.random.default_rng(0)
    A, start, *Fs = rng.normal(size=(2 + n_terms, 5, 40))
    Ts = np.eye(40) - rng.normal(size=(n_terms, 40, 40)) / 12
    terms = [Term(Complement(T), F, start @ T) for T, F in zip(Ts, Fs, strict=True)]
    H = solve(A, terms, n_terms, start, accuracy, 0)
    gradient = n_terms * H - A + sum((H @ T - F) @ T.T for T, F in zip(Ts, Fs, strict=True))
    assert np.linalg.norm(gradient) <= 3 * n_terms * accuracy * np.linalg.norm(H)


def test_a_problem_of_zeros_stays_at_zero(solve):
    zeros = np.zeros((2, 6))
    H = solve(zeros, [Term(Complement(np.eye(6)), zeros, zeros)], 1, zeros, 1e-10, 0)
    np.testing.assert_array_equal(H, zeros)
