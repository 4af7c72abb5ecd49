import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.folds import read_folds

N, V = 10, 3
MASKS = np.array([(np.arange(N * V).reshape(N, V) + shift) % 4 > 0 for shift in range(4)])


def cell(members):
    array = np.empty(len(members), dtype=object)
    for index, member in enumerate(members):
        array[index] = member
    return array


@pytest.fixture
def mat(tmp_path):
    def save(**variables):
        savemat(tmp_path / "folds.mat", variables)
        return tmp_path / "folds.mat"

    return save


@pytest.mark.parametrize(
    "stored", [cell(MASKS), cell([mask.T for mask in MASKS]), MASKS, np.dstack(MASKS)]
)
def test_a_mask_per_repeat(mat, stored):
    masks = read_folds(mat(anything=stored, rate=0.3), N, V)
    assert_array_equal(masks, MASKS)
    assert all(mask.dtype == bool for mask in masks)


def test_a_single_mask_and_npz(mat, tmp_path):
    assert_array_equal(read_folds(mat(Indicator=MASKS[0] * 1.0), N, V), MASKS[:1])
    np.savez(tmp_path / "masks.npz", present=MASKS)
    assert_array_equal(read_folds(tmp_path / "masks.npz", N, V), MASKS)


def test_several_sets_need_a_choice(mat):
    path = mat(easy=MASKS[0], hard=MASKS[1])
    with pytest.raises(DataError, match=r"mask\.variable=easy"):
        read_folds(path, N, V)
    assert_array_equal(read_folds(path, N, V, "hard"), MASKS[1:2])


ORDERS = np.array([np.roll(np.arange(N), shift) + 1 for shift in range(V)])


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (ORDERS, "permutations"),
        (cell(ORDERS), "permutations"),
        (MASKS[0, 1:], r"needs a 10×3 .* folds \(9×3\)"),
        (~MASKS[0], "no view. 1 must mean present"),
    ],
)
def test_refusals(mat, stored, cause):
    with pytest.raises(DataError, match=cause):
        read_folds(mat(folds=stored), N, V)


@pytest.mark.parametrize("variable", [None, "folds", "folds.mask"])
def test_a_cell_of_structs(mat, variable):
    folds = cell([{"mask": mask * 1.0, "seed": seed} for seed, mask in enumerate(MASKS)])
    assert_array_equal(read_folds(mat(folds=folds), N, V, variable), MASKS)


def test_a_struct_array(mat):
    folds = np.array([(mask * 1.0,) for mask in MASKS], dtype=[("ind", object)])
    assert_array_equal(read_folds(mat(folds=folds), N, V), MASKS)
