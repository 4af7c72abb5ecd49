import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans

from datasets import paired_data, unpaired_data
from mvsub import KNN
from mvsub.runs.model import Model
from mvsub.runs.model_file import FORMAT_VERSION, ModelFileError, load_model, save_model

FIXTURES = Path(__file__).parent / "formats"


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "model.mvsub"
    save_model(Model(name="knn", method=KNN()).fit(unpaired_data())[0], path)
    return path


def rewrite(path, **changes):
    with np.load(path) as archive:
        arrays = dict(archive)
    arrays["manifest"] = json.dumps(json.loads(arrays["manifest"].item()) | changes)
    with path.open("wb") as file:
        np.savez(file, **arrays)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize(
    "name", ["imsl", "smcc", "auto_recognize", "auto_classify", "auto_cluster"]
)
def test_every_format_version_still_predicts(name, version):
    model = load_model(FIXTURES / f"model-v{version}-{name}.mvsub")
    data = unpaired_data() if model.method.task == "recognition" else paired_data(noise=0.3)
    found = model.predict(data)
    assert (
        len(set(zip(found, data.labels, strict=True))) == len(set(found)) == len(data.class_names)
    )


@pytest.mark.parametrize(
    "name", ["pathlib:Path", "mvsub.methods.base:warnings", "mvsub.methods.base:BaseEstimator"]
)
def test_only_our_own_classes_are_built(saved, name):
    rewrite(
        saved,
        model={
            "class": "mvsub.runs.model:Model",
            "state": {"method": {"class": name, "state": {}}},
        },
    )
    with pytest.raises(ModelFileError):
        load_model(saved)


def test_a_later_format_asks_for_an_upgrade(saved):
    rewrite(saved, version=FORMAT_VERSION + 1)
    with pytest.raises(ModelFileError, match="Upgrade mvsub"):
        load_model(saved)


def test_a_cut_file_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:-50])
    with pytest.raises(ModelFileError, match="not a whole mvsub model"):
        load_model(saved)


def test_an_attribute_that_cannot_be_saved_is_named(tmp_path):
    method = KNN()
    method.helper_ = KMeans()
    with pytest.raises(ModelFileError, match="KMeans"):
        save_model(Model(name="knn", method=method), tmp_path / "model.mvsub")
    assert not list(tmp_path.iterdir())
