import numpy as np

from mvsub.numerics.concatenation import is_mostly_zero


def test_text_stays_text_after_imputation():
    counts = np.random.default_rng(0).poisson(0.1, size=(50, 40)).astype(float)
    counts[:20] = counts[20:].mean(axis=0)
    assert is_mostly_zero(counts)
    assert not is_mostly_zero(counts[:30])
