import numpy as np
from scipy.stats import ortho_group
from sklearn.metrics import adjusted_rand_score

from literal.operators import discretise
from mvsub.numerics.discretisation import rotation_labels


def test_a_rotated_partition_is_recovered():
    labels = np.arange(40) % 4
    rotated = np.eye(4)[labels] @ ortho_group.rvs(4, random_state=0)
    assert adjusted_rand_score(labels, rotation_labels(rotated)) == 1


def test_it_equals_its_transcription():
    U = np.random.default_rng(0).normal(size=(81, 5))
    np.testing.assert_array_equal(rotation_labels(U), discretise(U))
