import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from literal.nemo import nemo
from mvsub.methods.clustering.nemo import NEMO
from synthetic import gappy


@pytest.mark.parametrize("complete_share", [0, 0.4, 1])
def test_it_equals_its_transcription(complete_share):
    Xs, present, _ = gappy(complete_share=complete_share, noise=1.0)
    model = NEMO(n_clusters=3).fit(Xs, present=present)
    affinity, labels = nemo([X.T for X in Xs], present.T, 3)
    np.testing.assert_allclose(model.affinity_, affinity, atol=1e-12)
    assert adjusted_rand_score(model.labels_, labels) == 1
