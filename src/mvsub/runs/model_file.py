"""Saved models: a .npz of plain arrays and one JSON manifest. Loading runs no code from it."""

import dataclasses
import io
import json
import pkgutil
import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from mvsub.atomic import write_atomically
from mvsub.runs.fingerprint import library_versions
from mvsub.runs.model import Model

FORMAT_VERSION = 1

_OWN_CLASS = re.compile(r"mvsub\.(methods|numerics)(\.[a-z]\w*)+:\w+|mvsub\.runs\.model:Model")


class ModelFileError(ValueError):
    """A model cannot be saved or loaded. The message names the cause and the cure."""


def save_model(model: Model, path: Path) -> None:
    writer = _Writer({class_name(type(model.method))})
    manifest = {
        "version": FORMAT_VERSION,
        "versions": library_versions(),
        "model": writer.write(model),
    }
    content = io.BytesIO()
    arrays: dict[str, Any] = writer.arrays | {"manifest": np.array(json.dumps(manifest))}
    np.savez_compressed(content, **arrays)
    write_atomically(path, content.getvalue())


def load_model(path: Path, trusted: Collection[str] = ()) -> Model:
    """The model in a file. Of classes outside mvsub, only the `trusted` ones are built."""
    if not path.is_file():
        raise ModelFileError(f"{path} is no file. Name the .mvsub file that `mvsub fit` wrote.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            manifest = json.loads(arrays["manifest"].item())
            if manifest["version"] > FORMAT_VERSION:
                raise ModelFileError(
                    f"{path} has model format {manifest['version']}, and this release reads up "
                    f"to {FORMAT_VERSION}. Upgrade mvsub."
                )
            model = _Reader(arrays, trusted).read(manifest["model"])
    except (ModelFileError, OSError):
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ImportError, zipfile.BadZipFile):
        model = None
    if not isinstance(model, Model):
        raise ModelFileError(f"{path} is not a whole mvsub model. Make one with `mvsub fit`.")
    return model


def class_name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


@dataclasses.dataclass
class _Writer:
    trusted: Collection[str]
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
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self.arrays[key := f"array{len(self.arrays)}"] = value
            return {"array": key}
        if sparse.issparse(value):
            csr = sparse.csr_array(value)
            return {"csr": self.write([csr.data, csr.indices, csr.indptr, csr.shape])}
        name = class_name(type(value))
        if not (_OWN_CLASS.fullmatch(name) or name in self.trusted):
            raise ModelFileError(
                f"The model cannot be saved, because it holds a {name}. Keep only arrays, "
                "numbers, text, and lists or dicts of them, as the method's attributes."
            )
        return {"class": name, "state": {key: self.write(v) for key, v in vars(value).items()}}


@dataclasses.dataclass
class _Reader:
    arrays: Any
    trusted: Collection[str]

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
            case {"class": name, "state": state}:
                instance = object.__new__(self._class(name))
                vars(instance).update({key: self.read(value) for key, value in state.items()})
                return instance
        return node

    def _class(self, name: str) -> type[Any]:
        if not (_OWN_CLASS.fullmatch(name) or name in self.trusted):
            raise ModelFileError(
                f"The model needs the class {name}, which is not part of mvsub. If it is your "
                "own method, pass its folder with --config-dir."
            )
        cls = pkgutil.resolve_name(name)
        is_plain = issubclass(cls, BaseEstimator) or dataclasses.is_dataclass(cls)
        if class_name(cls) != name or not is_plain:
            raise TypeError(name)
        return cls
