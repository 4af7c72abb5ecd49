"""Stray cells, kept for a later fill from other data."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from mvsub.data.files.loading import load
from mvsub.views.cells import column_means, filled

NAN = np.nan


def test_kept_cells_are_nan_in_a_present_row_alone_or_in_a_batch(folder):
    rows = ["s1,,2,inf\n", "s2,3,4,5\n"]
    for n in (1, 2):
        data = load(folder({"a.csv": "id,p,q,r\n" + "".join(rows[:n])}), bad_cells="keep")
        assert_array_equal(data.views[0], [[NAN, 2, NAN], [3, 4, 5]][:n])
        assert data.present.all()


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_cells_are_filled_from_the_present_rows_only(container):
    X = container([[1, NAN], [np.inf, 4], [NAN, 100], [0, 2]])
    present = np.array([True, True, False, True])
    assert_array_equal(column_means(X, present), [0.5, 3])
    X = filled(X, present, np.array([7.0, 8.0]))
    assert_array_equal(sparse.csr_array(X).toarray(), [[1, 8], [7, 4], [NAN, 100], [0, 2]])
