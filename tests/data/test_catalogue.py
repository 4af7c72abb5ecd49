import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from omegaconf import OmegaConf

from mvsub.data.catalogue import ENTRIES, Size, find_entry, load_dataset
from mvsub.data.containers import PairedData
from mvsub.data.errors import DataError

ROOT = Path(__file__).parents[2]
each_entry = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)


@each_entry
def test_a_set_is_what_its_entry_says(entry, data_dir_with):
    data = entry.verify(data_dir_with(entry.name) if entry.source else None)
    assert Size(data.n_samples, len(data.class_names), len(data.view_names)) == entry.size
    assert isinstance(data, PairedData) == (entry.kind == "paired")
    np.testing.assert_array_equal(np.unique(data.labels), np.arange(entry.size.classes))
    assert len(set(data.ids)) == len(data.labels)


@each_entry
def test_its_config_calls_a_loader_with_keys_that_it_takes(entry):
    config = OmegaConf.to_container(OmegaConf.load(ROOT / f"conf/dataset/{entry.name}.yaml"))
    assert config.pop("title") == entry.title
    assert (config.pop("split", None) is None) == (entry.kind == "paired")
    load = pkgutil.resolve_name(config.pop("_target_"))
    assert set(config) <= set(inspect.signature(load).parameters)
    assert entry.source is None or load is entry.load


@each_entry
def test_the_docs_give_its_credit_terms_and_address(entry):
    page = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    assert entry.credit in page
    assert entry.terms in page
    assert entry.source is None or entry.source.url in page


def test_an_absent_set_is_reported_with_its_place(tmp_path):
    entry = find_entry("HW")
    assert (entry.status(tmp_path), find_entry("digits").status(tmp_path)) == ("absent", "bundled")
    for action in (entry.verify, entry.download):
        with pytest.raises(DataError, match="HW is absent") as raised:
            action(tmp_path)
        assert str(tmp_path / "hw/handwritten.mat") in str(raised.value)


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(DataError, match=r"no data set 'pie'. Choose from: cmu_pie, "):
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
