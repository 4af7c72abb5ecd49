"""Real files from the field's repositories, against the answers recorded with them."""

import json

import numpy as np
import pytest

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.folds import read_folds
from mvsub.data.files.loading import load

CAUSES = {"multi-label": "n x c 0/1", "kernels": "kernels", "permutations": "permutations"}


@pytest.fixture(scope="module")
def truth(sample_file):
    return json.loads(sample_file("mat/truth.json").read_text(encoding="utf-8"))


def entries(truth, kind):
    found = {name: e for name, e in truth.items() if e["kind"] == kind and "expected" not in e}
    assert found
    return found


@pytest.mark.slow
def test_every_data_set_loads_as_recorded(truth, sample_file):
    label_files = {entry["belongs_to"]: name for name, entry in entries(truth, "labels").items()}
    for name, entry in entries(truth, "dataset").items():
        data = load(sample_file(f"mat/{name}"), labels=label_files.get(name))
        assert [X.shape for X in data.views] == [(entry["n"], d) for d in entry["dims"]], name
        assert all(X.dtype == np.float64 for X in data.views), name
        assert set(data.labels) == set(range(entry["classes"])), name
        missing = entry.get("missing_per_view", [0] * entry["V"])
        assert (~data.present).sum(axis=0).tolist() == missing, name


def test_a_data_set_loads_without_its_file_of_labels(truth, sample_file):
    for entry in entries(truth, "labels").values():
        data = load(sample_file(f"mat/{entry['belongs_to']}"))
        assert (data.n_samples, data.labels) == (entry["n"], None)


def test_each_refusal_names_the_cause(truth, sample_file):
    for name, entry in truth.items():
        if "expected" in entry:
            (cause,) = (cause for cause, sign in CAUSES.items() if sign in entry["layout"])
            with pytest.raises(DataError, match=cause):
                load(sample_file(f"mat/{name}"))


def test_fold_files_give_masks_and_are_no_data_sets(truth, sample_file):
    for name, entry in entries(truth, "mask").items():
        masks = read_folds(sample_file(f"mat/{name}"), entry["n"], entry["V"])
        assert len(masks) == (10 if "cell 1x10" in entry["variables"] else 1)
        assert all(mask.shape == (entry["n"], entry["V"]) and not mask.all() for mask in masks)
        with pytest.raises(DataError, match="mask=file"):
            load(sample_file(f"mat/{name}"))


def test_permutations_are_no_folds(sample_file):
    with pytest.raises(DataError, match="permutations"):
        read_folds(sample_file("mat/buaaFolds.mat"), 90, 2)
