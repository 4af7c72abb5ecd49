import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline

from datasets import unpaired_data
from mvsub import KNN, AutoClusterer, PrincipalAxes, load_model, save_model
from mvsub.model.file import ModelFileError
from mvsub.model.migrations import FORMAT_VERSION
from mvsub.model.model import Model
from synthetic import paired, unpaired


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


@pytest.mark.parametrize(
    "name",
    ["pathlib:Path", "mvsub.methods.base:warnings", "mvsub.methods.base:BaseEstimator", "load"],
)
def test_only_our_own_classes_are_built(saved, name):
    rewrite(
        saved,
        model={
            "class": "model.Model",
            "state": {"method": {"class": name, "state": {}}},
        },
    )
    with pytest.raises(ModelFileError, match="needs the class"):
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


def test_a_bare_estimator_comes_back_as_it_was(tmp_path):
    Xs, _ = paired()
    method = AutoClusterer(n_clusters=3, random_state=np.random.RandomState(5)).fit(Xs)
    save_model(method, path := str(tmp_path / "new folder" / "model.mvsub"))
    loaded = load_model(path)
    np.testing.assert_array_equal(loaded.predict(Xs), method.predict(Xs))
    assert loaded.random_state.rand() == method.random_state.rand()


def test_a_pipeline_keeps_its_column_and_class_names(tmp_path):
    X, labels, _ = unpaired()
    X, y = pd.DataFrame(X).add_prefix("x"), pd.Series(labels).map("class {}".format)
    save_model(make_pipeline(PrincipalAxes(n_axes=5), KNN()).fit(X, y), tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert loaded.predict(X).tolist() == y.tolist()
    assert loaded.feature_names_in_.tolist() == X.columns.tolist()


@dataclass
class Note:
    text: str


class Mine(KNN):
    pass


def test_a_users_classes_are_built_only_when_trusted(tmp_path):
    X, labels, _ = unpaired()
    method, path = Mine().fit(X, labels), tmp_path / "m"
    save_model(method, path)
    with pytest.raises(ModelFileError, match=r"trusted=\[Mine\]"):
        load_model(path)
    assert load_model(path, trusted=[Mine]).score(X, labels) == 1
    moved = type("Mine", (KNN,), {"__module__": "elsewhere"})
    assert type(load_model(path, trusted=[moved])) is moved
    method.note_ = Note("kept")
    save_model(method, path, trusted=[Note])
    assert load_model(path, trusted=[Mine, Note]).note_ == Note("kept")


def test_swapped_arguments_are_refused(tmp_path):
    with pytest.raises(ModelFileError, match=r"save_model\(estimator, path\)"):
        save_model(str(tmp_path / "m"), KNN())
