import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from omegaconf import OmegaConf

from mvsub.data.catalogue import find_set, load_dataset, named_sets
from mvsub.data.containers import PairedData
from mvsub.data.errors import DataError
from mvsub.views.kinds import infer_kind

ROOT = Path(__file__).parents[2]
WIDTHS = {
    "bbc": [4659, 4633, 4665, 4684],
    "bbcsport": [3183, 3203],
    "citeseer": [3312, 3703],
    "cora": [2708, 1433],
    "cub": [1024, 300],
    "digits": [64, 16, 40],
    "hw": [240, 76, 216, 47, 64, 6],
    "landuse21": [20, 59, 40],
    "leaves100": [64, 64, 64],
    "msrcv1": [24, 576, 512, 256, 254],
    "ngs": [2000, 2000, 2000],
    "orl": [4096, 3304, 6750],
    "prokaryotic": [393, 3, 438],
    "reuters": [2000] * 5,
    "scene15": [20, 59, 40],
    "three_sources": [3560, 3631, 3068],
    "webkb": [1840, 3000],
    "yale": [4096, 3304, 6750],
    "aloi10": [64, 64, 77, 13],
    "bdgp": [1000, 500, 250],
    "cesc": [2000, 2000, 311, 219],
    "dermatology": [12, 22],
    "eyaleb10": [1024, 1239, 256],
    "hdigit": [784, 256],
    "image_segmentation": [9, 10],
    "sensit300": [50, 50],
    "webkb_cornell": [1703, 585],
    "wiki_graph": [4973, 2405],
}
MISSING = {"bdgp": [201, 1203, 1915]}
# The share of zeros misleads: MNIST's pixels are not counts, and BDGP's visual words are.
KINDS_AGAINST_THE_RULE = {"bdgp", "hdigit"}
each_entry = pytest.mark.parametrize("entry", named_sets(), ids=lambda entry: entry.name)


@pytest.mark.slow
@each_entry
def test_a_set_is_what_its_entry_says(entry, data_dir_with):
    data = entry.verify(data_dir_with(entry.name) if entry.source else None)
    size = data.n_samples, len(data.class_names), len(data.view_names)
    assert size == (entry.n_samples, entry.n_classes, entry.n_views)
    assert isinstance(data, PairedData) == entry.is_paired
    np.testing.assert_array_equal(np.unique(data.labels), np.arange(entry.n_classes))
    assert len(set(data.ids)) == len(data.labels)
    if entry.is_paired:
        assert list((~data.present).sum(axis=0)) == MISSING.get(entry.name, [0] * entry.n_views)
        inferred = tuple(map(infer_kind, data.views, data.present.T))
        assert (data.kinds != inferred) == (entry.name in KINDS_AGAINST_THE_RULE)
        assert WIDTHS.get(entry.name, list(entry.widths)) == [X.shape[1] for X in data.views]


@each_entry
def test_its_config_bears_its_name_and_has_a_split_if_it_is_unpaired(entry):
    config = OmegaConf.load(ROOT / f"conf/dataset/{entry.name}.yaml")
    assert (config._target_, config.name) == ("mvsub.load_dataset", entry.name)
    assert ("split" not in config) == entry.is_paired


def test_sets_that_have_never_been_run_are_in_no_preset():
    presets = [ROOT / "conf/lineups.yaml", *(ROOT / "conf/experiment").iterdir()]
    for path in presets:
        assert not re.search(r"_mtv|caltech101", path.read_text(encoding="utf-8")), path


def test_unpaired_views_cannot_be_selected():
    with pytest.raises(DataError, match="Choose its views with a split"):
        load_dataset("digit_poses", views=["left15"])


@each_entry
def test_the_docs_give_its_size_and_credit(entry):
    page = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    [row] = [line for line in page.splitlines() if line.startswith(f"| `{entry.name}` |")]
    *_, size, _, credit = row.strip("| ").split(" | ")
    assert size == f"{entry.n_samples:,}, {entry.n_classes}"
    assert all(creators in entry.credit for creators in credit.split("; "))


def test_an_absent_set_is_reported_with_its_place(tmp_path):
    entry = find_set("HW")
    assert (entry.status(tmp_path), find_set("digits").status(tmp_path)) == ("absent", "bundled")
    for action in (entry.verify, entry.load):
        with pytest.raises(DataError, match="HW is absent") as raised:
            action(tmp_path)
        assert str(tmp_path / "hw/handwritten.mat") in str(raised.value)


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(DataError, match=r"no data set 'pie'. Choose from: .*cmu_pie, "):
        load_dataset("pie")


def test_a_cached_load_imports_nothing_heavy(data_dir_with):
    folder = data_dir_with("yale")
    script = (
        "import sys; from mvsub.data.catalogue import load_dataset;"
        "print(load_dataset('yale', sys.argv[1]).checksum,"
        "*{'skimage', 'pooch', 'h5py', 'sklearn'} & set(sys.modules))"
    )
    checksum = load_dataset("yale", folder).checksum
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True).split() == [
        checksum
    ]
