"""A first row of numbers is a header, a sample, or refused as either."""

import pytest
from numpy.testing import assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

X = [[0.1, 0.2, 0.3], [0.5, 0.4, 0.7]]


def text(header, ids):
    return header + "\n" + "".join(f"{i}{a},{b},{c}\n" for i, (a, b, c) in zip(ids, X, strict=True))


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        (",400,410,420", ["s0,", "s1,"]),
        ("Wavelength,400,410,420", ["s0,", "s1,"]),
        ("Wavelength,400,410,420", ["apple,", "pear,"]),
        ("cm-1,4000,3990,3980", ["s0,", "s1,"]),
        ("Wavelength,400,,420", ["s0,", "s1,"]),
        ("gene,7157,672,1956", ["s0,", "s1,"]),
        ("day,1,2,3", ["s0,", "s1,"]),
        (",7157,672,1956", ["s0,", "s1,"]),
        (",400.5,410.2,421.7", ["0,", "1,"]),
        ("400,410,420", ["s0,", "s1,"]),
        ("400,410,420", ["", ""]),
        ("400,410,moisture", ["", ""]),
    ],
)
def test_numbers_that_name_the_columns(folder, header, ids):
    data = load(folder({"t.csv": text(header, ids)}))
    assert_array_equal(data.views[0], X)
    assert data.feature_names == (tuple(header.split(",")[-3:]),)


@pytest.mark.parametrize(
    "first", ["s9,0.2,0.4,0.6", "control,0.6,0.1,0.9", "s9,400.5,80.1,93.2", "s9,0,0,0", "s9,0,1,0"]
)
def test_numbers_that_are_a_sample(folder, first):
    assert load(folder({"t.csv": text(first, ["s0,", "s1,"])})).n_samples == 3


@pytest.mark.parametrize("first", ["code,7157,672,1956", "s9,400,80,93", "band,400.5,410.2,421.7"])
def test_numbers_that_may_be_either(folder, first):
    path = folder({"t.csv": text(first, ["s0,", "s1,"])})
    with pytest.raises(DataError, match=r"dataset\.header=true"):
        load(path)
    assert [load(path, header=header).n_samples for header in (True, False)] == [2, 3]


def test_counts_below_an_odd_name_are_a_sample_with_a_caution(folder):
    data = load(folder({"t.csv": "control,71,6,19\ns1,15,55,11\ns2,20,21,92\n"}))
    assert (data.n_samples, "dataset.header=true" in data.cautions[0]) == (3, True)
