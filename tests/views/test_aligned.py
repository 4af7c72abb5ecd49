import numpy as np
import pandas as pd
import pytest

from mvsub import Clusterer, ConcatKMeans

VIEWS = list(np.random.default_rng(0).normal(size=(2, 12, 3)))
ALIGNED = np.arange(12) < 7


class SplitsByAlignment(Clusterer):
    handles_unaligned = True

    def __init__(self, n_clusters=2, random_state=0):
        self.n_clusters, self.random_state = n_clusters, random_state

    def _fit(self, views, rng):
        return views.aligned.astype(int)


def test_a_method_that_handles_unaligned_rows_is_told_which():
    np.testing.assert_array_equal(SplitsByAlignment().fit(VIEWS, aligned=ALIGNED).labels_, ALIGNED)


def test_a_series_is_matched_by_id():
    ids = [f"s{row}" for row in range(12)]
    frames = [pd.DataFrame(X, index=ids) for X in VIEWS]
    fitted = SplitsByAlignment().fit(frames, aligned=pd.Series(ALIGNED, ids)[::-1])
    np.testing.assert_array_equal(fitted.labels_, ALIGNED)


def test_other_methods_refuse_unaligned_rows():
    ConcatKMeans(n_clusters=2).fit(VIEWS, aligned=np.ones(12, dtype=bool))
    with pytest.raises(ValueError, match="aligned is False for 5 rows"):
        ConcatKMeans(n_clusters=2).fit(VIEWS, aligned=ALIGNED)


@pytest.mark.parametrize("aligned", [ALIGNED[:5], np.arange(12), np.ones((12, 2))])
def test_anything_but_a_flag_for_each_sample_is_refused(aligned):
    with pytest.raises(ValueError, match=r"aligned must be true or false .* \(12,\)"):
        SplitsByAlignment().fit(VIEWS, aligned=aligned)
