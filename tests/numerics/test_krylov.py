import numpy as np
import pytest

from mvsub.numerics.krylov import lower_eigenvectors


def test_repeated_steps_descend_to_the_lowest_eigenvectors():
    rng, values = np.random.default_rng(0), np.r_[0, 0.1, 0.2, np.linspace(1, 2, 317)]
    L, F = np.diag(values), np.linalg.qr(rng.normal(size=(320, 3)))[0]
    traces = [np.vdot(F, L @ F)]
    for _ in range(8):
        F, trace = lower_eigenvectors(L, F)
        traces.append(trace)
    assert (np.diff(traces) < 1e-12).all()
    assert traces[-1] == pytest.approx(0.3)
    np.testing.assert_allclose(F.T @ F, np.eye(3), atol=1e-12)
    np.testing.assert_allclose(F[3:], 0, atol=1e-6)
