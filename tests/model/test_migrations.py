"""Models saved by any release open whole, and give the answers that they gave then."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import model_fixtures
import mvsub
from datasets import paired_data, unpaired_data
from mvsub.cli.main import main

FITS = sorted(model_fixtures.FORMATS.glob("fits-v*/*.mvsub"))
FIXTURES = sorted(model_fixtures.FORMATS.glob("models-v*/*.mvsub"))


@pytest.mark.slow
@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_model_gives_the_answers_that_it_gave_also_when_saved_again(path, tmp_path):
    if path.name.partition(".")[0] not in dir(mvsub):
        pytest.importorskip("torch")
    model = mvsub.load_model(path)
    clone(model.method).check_params()
    if model.method.task == "clustering":
        assert model.method.n_clusters_ == 3
    mvsub.save_model(model, tmp_path / "again.mvsub")
    for each in (model, mvsub.load_model(tmp_path / "again.mvsub")):
        found = model_fixtures.answers(each)
        for name, expected in json.loads(path.with_suffix(".json").read_text()).items():
            np.testing.assert_allclose(found[name], expected, rtol=1e-4, atol=1e-5, err_msg=name)


@pytest.mark.parametrize(
    "name", ["imsl", "smcc", "auto_recognize", "auto_classify", "auto_cluster"]
)
def test_a_fit_of_format_1_still_finds_the_classes(name):
    model = mvsub.load_model(model_fixtures.FORMATS / f"model-v1-{name}.mvsub")
    data = unpaired_data() if model.method.task == "recognition" else paired_data(noise=0.3)
    found = model.predict(data)
    pairs = set(zip(found, data.labels, strict=True))
    assert len(pairs) == len(set(found)) == len(data.class_names)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", FITS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_model_from_the_command_line_reads_a_new_file_as_it_did(path, tmp_path):
    source = path.stem.partition("_")[0]
    if source == "frames":
        frames = {it.stem: pd.read_csv(it, index_col="id") for it in path.parent.glob("tables/*")}
        frames = {name: frames[name].fillna(0) for name in ("genes", "clinic")}
        found = mvsub.load_model(path).predict(frames)
        assert found.tolist() == json.loads(path.with_suffix(".json").read_text())
        return
    new = path.parent / ("graph.mat" if source == "graph" else source)
    assert main(["predict", str(path), str(new), "--out", str(tmp_path / "found.csv")]) == 0
    found, expected = pd.read_csv(tmp_path / "found.csv"), pd.read_csv(path.with_suffix(".csv"))
    pd.testing.assert_frame_equal(found, expected, atol=0.002)
