import numpy as np
import pytest

from mvsub.numerics import latent_solves
from mvsub.numerics.latent_solves import Complement, Term, solve_latent


@pytest.fixture(autouse=True, params=[1000, 0], ids=["factorised", "conjugate_gradients"])
def _either_solver(request, monkeypatch):
    monkeypatch.setattr(latent_solves, "_SAMPLES_PER_DIGIT", request.param)


@pytest.mark.parametrize("n_terms", [1, 3])
@pytest.mark.parametrize("accuracy", [1e-4, 1e-10])
def test_the_gradient_vanishes(n_terms, accuracy):
    rng = np.random.default_rng(0)
    A, start, *Fs = rng.normal(size=(2 + n_terms, 5, 40))
    Ts = np.eye(40) - rng.normal(size=(n_terms, 40, 40)) / 12
    terms = [Term(Complement(T), F, start @ T) for T, F in zip(Ts, Fs, strict=True)]
    H = solve_latent(A, terms, n_terms, start, accuracy)
    gradient = n_terms * H - A + sum((H @ T - F) @ T.T for T, F in zip(Ts, Fs, strict=True))
    assert np.linalg.norm(gradient) <= 3 * n_terms * accuracy * np.linalg.norm(H)


def test_a_problem_of_zeros_stays_at_zero():
    zeros = np.zeros((2, 6))
    H = solve_latent(zeros, [Term(Complement(np.eye(6)), zeros, zeros)], 1, zeros, 1e-10)
    np.testing.assert_array_equal(H, zeros)
