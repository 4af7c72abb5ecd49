import numpy as np
import pytest

from literal.coreg import coreg
from mvsub import CoReg
from mvsub.methods.clustering.coreg import normalised_kernel, update_U
from synthetic import paired


@pytest.mark.parametrize("per_class", [10, 30], ids=["dense", "lanczos"])
def test_it_equals_its_transcription_and_ascends(per_class):
    Xs, _ = paired(per_class=per_class, noise=1.5)
    model = CoReg(n_clusters=3, lam=0.02, max_iter=4, tol=0, random_state=0).fit(Xs)
    for ours, U in zip(np.hsplit(model.embedding_, 3), coreg(Xs, 3, 0.02, 4), strict=True):
        np.testing.assert_allclose(ours @ ours.T, U @ U.T, atol=1e-6)
    assert (np.diff(model.history_["objective"]) > 0).all()


def test_an_update_reaches_the_largest_possible_trace():
    N, other = map(normalised_kernel, paired(widths=(12, 8))[0])
    C = update_U(other, [], 0, 3)
    U, M = update_U(N, [C], 0.1, 3), N + 0.1 * C @ C.T
    np.testing.assert_allclose(U.T @ U, np.eye(3), atol=1e-12)
    assert np.trace(U.T @ M @ U) == pytest.approx(np.linalg.eigvalsh(M)[-3:].sum())
