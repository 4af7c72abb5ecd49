"""Saved models: a .npz of plain arrays and one JSON manifest. Loading runs no code from it."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from mvsub.atomic import write_atomically
from mvsub.model.classes import Classes, class_name
from mvsub.model.migrations import FORMAT_VERSION, Saved, migrate
from mvsub.model.model import Model
from mvsub.records.fingerprint import library_versions

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, zipfile.BadZipFile, zlib.error)


class ModelFileError(ValueError):
    """A model cannot be saved or loaded. The message names the cause and the cure."""


def save_model(model: Any, path: str | PathLike[str], trusted: Iterable[type | str] = ()) -> None:
    """Save a fitted estimator, a Pipeline of them or a `Model`, replacing the file if it exists.

    `trusted` lists any further classes of yours whose instances your estimator holds.

    Examples:
        >>> import tempfile
        >>> import mvsub
        >>> model = mvsub.KNN().fit([[1.0, 0.0], [0.0, 1.0]], ["right", "up"])
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     mvsub.save_model(model, f"{folder}/knn.mvsub")
        ...     loaded = mvsub.load_model(f"{folder}/knn.mvsub")
        >>> loaded.predict([[0.1, 0.9]]).tolist()
        ['up']
    """
    content = model_bytes(model, trusted)
    write_atomically(Path(path).expanduser(), content)


def model_bytes(model: Any, trusted: Iterable[type | str] = ()) -> bytes:
    """The content of a model's file."""
    if not isinstance(model, Model | BaseEstimator):
        raise ModelFileError(
            f"Only an estimator can be saved, not a {type(model).__name__}. "
            "Call save_model(estimator, path)."
        )
    writer = _Writer(Classes([*map(type, _estimators(model)), *trusted]))
    manifest = {
        "version": FORMAT_VERSION,
        "versions": library_versions(),
        "model": writer.write(model),
    }
    content = io.BytesIO()
    arrays: dict[str, Any] = writer.arrays | {"manifest": np.array(json.dumps(manifest))}
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def load_model(path: str | PathLike[str], trusted: Iterable[type | str] = ()) -> Any:
    """What `save_model` was given, or the `Model` that `mvsub fit` made.

    Of classes outside mvsub, only the `trusted` ones are built. Give the classes themselves, or
    their paths as "module:Class".

    Examples:
        >>> import tempfile
        >>> import mvsub
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     mvsub.save_model(mvsub.GMC(n_clusters=3), f"{folder}/gmc.mvsub")
        ...     mvsub.load_model(f"{folder}/gmc.mvsub")
        GMC(n_clusters=3)
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise ModelFileError(f"{path} is no file. Name the .mvsub file that `mvsub fit` wrote.")
    classes = Classes(trusted)
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            manifest = json.loads(arrays["manifest"].item())
            if manifest["version"] > FORMAT_VERSION:
                raise ModelFileError(
                    f"{path} has model format {manifest['version']}, and this release reads up "
                    f"to {FORMAT_VERSION}. Upgrade mvsub."
                )
            saved = _Reader(arrays, manifest["version"]).read(manifest["model"])
        model = _build(saved, classes)
    except (ModelFileError, OSError):
        raise
    except _DAMAGE:
        model = None
    if not isinstance(model, Model | BaseEstimator):
        raise ModelFileError(f"{path} is not a whole mvsub model. Make one with `mvsub fit`.")
    return model


def _estimators(model: Any) -> list[Any]:
    """The estimators that the user chose, as opposed to what those hold."""
    if isinstance(model, Model):
        return [model.method, model.preprocess, model.impute]
    return [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]


@dataclasses.dataclass
class _Writer:
    classes: Classes
    arrays: dict[str, Any] = dataclasses.field(default_factory=dict)

    def write(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, list | tuple):
            return {"tuple" if isinstance(value, tuple) else "list": list(map(self.write, value))}
        if isinstance(value, dict):
            return {"dict": [list(map(self.write, item)) for item in value.items()]}
        if isinstance(value, np.ndarray) or sparse.issparse(value):
            return self._matrix(value)
        if isinstance(value, np.random.RandomState):
            return {"random_state": self.write(value.get_state())}
        return self._instance(value)

    def _matrix(self, value: Any) -> dict[str, Any]:
        if sparse.issparse(value):
            csr = sparse.csr_array(value)
            return {"csr": self.write([csr.data, csr.indices, csr.indptr, csr.shape])}
        if value.dtype.hasobject:  # As pandas gives text. NumPy would pickle it.
            return {"objects": self.write([list(value.flat), value.shape])}
        self.arrays[key := f"array{len(self.arrays)}"] = value
        return {"array": key}

    def _instance(self, value: Any) -> dict[str, Any]:
        name = self.classes.name(type(value))
        if name is None or not hasattr(value, "__dict__"):
            raise ModelFileError(
                f"The model cannot be saved, because it holds a {class_name(type(value))}. Keep "
                "only arrays, numbers, text, and lists or dicts of them, as the method's "
                "attributes. From Python, trusted=[TheClass] admits a class that does the same."
            )
        return {"class": name, "state": {key: self.write(v) for key, v in vars(value).items()}}


@dataclasses.dataclass
class _Reader:
    """Turns a manifest's nodes into plain values and `Saved` objects of today's format."""

    arrays: Any
    version: int

    def read(self, node: Any) -> Any:
        match node:
            case {"list": items}:
                return list(map(self.read, items))
            case {"tuple": items}:
                return tuple(map(self.read, items))
            case {"dict": items}:
                return {self.read(key): self.read(value) for key, value in items}
            case {"array": key}:
                return self.arrays[key]
            case {"csr": parts}:
                *entries, shape = self.read(parts)
                matrix = sparse.csr_array(tuple(entries), shape=shape)
                matrix.check_format()
                return matrix
            case {"objects": parts}:
                items, shape = self.read(parts)
                return np.fromiter(items, dtype=object).reshape(shape)
            case {"random_state": state}:
                rng = np.random.RandomState(0)
                rng.set_state(self.read(state))
                return rng
            case {"class": name, "state": state}:
                attributes = {key: self.read(value) for key, value in state.items()}
                return migrate(Saved(name, attributes), self.version)
        return node


def _build(value: Any, classes: Classes) -> Any:
    """The value with an instance for each `Saved` object in it. No `__init__` is called."""
    if isinstance(value, Saved):
        instance = object.__new__(_find_class(value.name, classes))
        vars(instance).update(_build(value.state, classes))
        return instance
    if isinstance(value, dict):
        return {key: _build(item, classes) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_build(item, classes) for item in value)
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        return np.fromiter(_build(list(value.flat), classes), dtype=object).reshape(value.shape)
    return value


def _find_class(name: str, classes: Classes) -> type[Any]:
    try:
        cls = classes.find(name)
    except ImportError as error:
        if ":" not in name:  # One of mvsub's own needs an extra, and the message says which.
            raise ModelFileError(f"The model cannot be loaded. {error}") from None
        cls = None
    except AttributeError:
        cls = None
    if cls is not None:
        return cls
    if ":" not in name or name.startswith("mvsub."):
        raise ModelFileError(
            f"The model needs the class {name}, which this release lacks. Upgrade mvsub."
        )
    raise ModelFileError(
        f"The model needs the class {name}, which is not part of mvsub. If it is your own "
        "method, pass its folder with --config-dir, or from Python the class itself, as "
        f"load_model(path, trusted=[{name.partition(':')[2]}])."
    )
