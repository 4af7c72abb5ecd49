import numpy as np
import pytest
from scipy import sparse

from literal.snf import snf
from mvsub import SNF
from mvsub.methods.clustering.snf import diffuse
from synthetic import paired

XS, _ = paired(per_class=30, noise=1.5)


@pytest.mark.parametrize(
    ("options", "error"), [({"dtype": "float64", "tol": 0}, 1e-10), ({}, 5e-3)]
)
def test_it_equals_its_transcription(options, error):
    W, labels = snf(XS, 3)
    model = SNF(n_clusters=3, **options).fit(XS)
    assert np.abs(model.affinity_ - W).sum() < error * W.sum()
    np.testing.assert_array_equal(model.labels_, labels)


def test_diffusion_is_the_two_sided_product():
    S = sparse.random_array((150, 150), density=0.1, format="csr", random_state=0)
    P = np.cov(np.random.default_rng(0).normal(size=(150, 9)))
    np.testing.assert_allclose(diffuse(S, P), S @ P @ S.T, atol=1e-12)


def test_one_view_is_refused():
    with pytest.raises(ValueError, match="two or more views"):
        SNF().fit(XS[:1])
