"""Give each estimator a saved model in tests/formats/, and each class in it a stable name.

Run it after adding an estimator, or a class that an estimator holds, and commit what it writes.
It replaces nothing: the files stand for models that users have saved.
"""

import itertools
import json
import re
import tempfile
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

import mvsub
from mvsub.data.containers import Dataset, PairedData, UnpairedData, row_numbers
from mvsub.model import classes as model_classes
from mvsub.model.file import save_model
from mvsub.model.migrations import FORMAT_VERSION
from mvsub.model.model import Model

FORMATS = Path(__file__).parents[1] / "tests" / "formats"
_CLASS_NAMES = ("a", "b", "c")
# With these, a deep method trains in a moment and has few weights.
TINY_NETWORKS = {
    "epochs": 2,
    "pretrain_epochs": 1,
    "finetune_epochs": 1,
    "hidden_width": 16,
    "code_width": 6,
    "feature_width": 5,
    "predictor_width": 4,
    "n_init": 1,
    "n_stages": 0,
    "device": "cpu",
}


def folder(version: int = FORMAT_VERSION) -> Path:
    return FORMATS / f"models-v{version}"


def estimators() -> list[Any]:
    """Every method and transformer that mvsub exports."""
    exported = [getattr(mvsub, name) for name in dir(mvsub)]
    classes = [it for it in exported if isinstance(it, type) and issubclass(it, BaseEstimator)]
    return [cls for cls in classes if not cls.__module__.endswith(".base")]


@cache
def fitted(cls: Any) -> Model:
    """A small model around an estimator. A transformer gets a plain method after it."""
    if hasattr(cls, "task"):
        model = Model(name=cls.__name__, method=_small(cls))
    elif cls is mvsub.ViewImputer:
        model = Model(name=cls.__name__, method=mvsub.MVAR(), impute=cls(strategy="regression"))
    else:
        method = mvsub.KNN() if "recognition" in cls.tasks else mvsub.MVAR()
        model = Model(name=cls.__name__, method=method, preprocess=_small(cls))
    with warnings.catch_warnings(action="ignore"):
        return model.fit(samples(model, "fit"))[0]


def samples(model: Model, part: str) -> Dataset:
    """Noisy images in two poses, or a dense view beside counts. Stored, so they never change."""
    with np.load(FORMATS / "model-inputs.npz") as arrays:
        given = {name: arrays[f"{part}_{name}"] for name in ("images", "dense", "counts")}
    n_samples = len(given["images"])
    rows = np.arange(n_samples)
    shared: dict[str, Any] = {"class_names": _CLASS_NAMES, "ids": row_numbers(n_samples)}
    if model.method.task == "recognition":
        poses = rows // 3 % 2
        return UnpairedData(
            X=given["images"], labels=rows % 3, views=poses, view_names=("left", "right"), **shared
        )
    data = PairedData(
        views=[given["dense"].astype(float), given["counts"].astype(float)],
        view_names=("dense", "counts"),
        present=np.ones((n_samples, 2), dtype=bool),
        labels=np.where(rows < 9, rows % 3, -1),
        **shared,
    )
    if model.method.single_view:
        return data.select_views(["dense"])
    takes_gaps = model.impute is not None or model.method.handles_missing_views
    return data.hide(rows[:, None] % 7 != [3, 5]) if takes_gaps else data


def answers(model: Model) -> dict[str, Any]:
    """What a model says of the samples of its fit, and of new ones."""
    method, new = model.method, samples(model, "new")
    found = {
        name: getattr(method, name)
        for name in ("labels_", "transduction_")
        if hasattr(method, name)
    }
    if hasattr(method, "predict"):
        found["predict"] = model.predict(new)
    if isinstance(new, UnpairedData) and model.preprocess is None:
        found["transform"] = method.transform(new.X[:1])[0, :4]
    return {name: values.tolist() for name, values in found.items()}


def class_names(path: Path) -> set[str]:
    """What a model file calls its classes."""
    with np.load(path) as arrays:
        return set(re.findall(r'\{"class": "([^"]+)"', arrays["manifest"].item()))


def lacking(cls: Any, scratch: Path) -> set[str]:
    """The classes in a new model of this estimator that none of its fixtures has."""
    save_model(fitted(cls), path := scratch / "new.mvsub")
    kept = map(class_names, folder().glob(f"{cls.__name__}.*mvsub"))
    return class_names(path).difference(*kept)


def write_fixture(cls: Any) -> Path:
    model = fitted(cls)
    path = next(path for path in _fixture_paths(cls) if not path.exists())
    save_model(model, path)
    path.with_suffix(".json").write_text(json.dumps(answers(model)) + "\n", encoding="utf-8")
    return path


def _fixture_paths(cls: Any) -> Iterator[Path]:
    yield folder() / f"{cls.__name__}.mvsub"
    yield from (folder() / f"{cls.__name__}.{number}.mvsub" for number in itertools.count(2))


def _small(cls: Any) -> Any:
    wanted = {"random_state": 0, "n_clusters": 3, "n_components": 3, "n_axes": 5, "max_iter": 3}
    settings: dict[str, Any] = wanted | {"negatives": "signed"}
    if hasattr(cls, "epochs"):
        settings |= TINY_NETWORKS
    if cls.__name__ == "MFLVC":  # Until it has learned something, it gives a single cluster.
        settings |= {"epochs": 10, "learning_rate": 0.01, "scaling": "zscore"}
    estimator = cls()
    return estimator.set_params(
        **{k: v for k, v in settings.items() if k in estimator.get_params()}
    )


def _add_stable_name(path: str) -> str:
    """Name a held class after the module that has it now, so that no two names clash."""
    name = path.rpartition(".")[2].replace(":", ".")
    if name in model_classes.held_classes():
        name = path.removeprefix("mvsub.").replace(":", ".")
    with model_classes.TABLE.open("a", encoding="utf-8") as file:
        file.write(f'"{name}" = "{path}"\n')
    model_classes.held_classes()[name] = path
    return name


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for cls in estimators():
            if names := lacking(cls, Path(scratch)):
                for path in sorted(name for name in names if ":" in name):
                    print(f"Named {path} {_add_stable_name(path)}")
                print(f"Wrote {write_fixture(cls)}")


if __name__ == "__main__":
    main()
