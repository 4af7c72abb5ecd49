import numpy as np
import pytest

from literal.operators import svt
from mvsub.numerics import warm_threshold
from mvsub.numerics.warm_threshold import WarmThreshold

N = 160


def decaying(rate, seed=0):
    U, V = np.linalg.qr(np.random.default_rng(seed).normal(size=(2, N, N)))[0]
    return (U * rate ** np.arange(N)) @ V


@pytest.mark.parametrize("rate", [0.7, 0.97, 1])
@pytest.mark.parametrize(("dtype", "accuracy"), [("float64", 1e-9), ("float32", 1e-5)])
def test_it_follows_a_drifting_matrix_and_a_falling_threshold(rate, dtype, accuracy):
    A, drift, threshold = decaying(rate), decaying(rate, 1), WarmThreshold(accuracy)
    for t in (20, 0.9, 0.3, 0.1, 0.01, 1e-9):
        A = A + 0.1 * t * drift
        J = threshold(A.astype(dtype), t)
        assert J.dtype == dtype
        assert np.linalg.norm(J - svt(A, t)) <= 3 * accuracy * np.linalg.norm(A)


def test_it_recovers_from_an_unrelated_matrix():
    threshold = WarmThreshold(1e-10)
    threshold(decaying(0.3), 0.5)
    A = decaying(0.7, 1)
    np.testing.assert_allclose(threshold(A, 0.05), svt(A, 0.05), atol=1e-9)


def test_a_result_of_low_rank_takes_no_full_decomposition(monkeypatch):
    sizes, decompose = [], warm_threshold._left_singular_pairs
    monkeypatch.setattr(
        warm_threshold, "_left_singular_pairs", lambda A: sizes.append(len(A)) or decompose(A)
    )
    WarmThreshold(1e-10)(decaying(0.7), 0.1)
    assert max(sizes) <= N / 3
