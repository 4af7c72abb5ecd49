"""A .mat file with MATLAB objects, such as categorical or string, in pymatreader's plain form."""

import warnings
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mvsub.data.files.names import ID_NAMES, LABEL_NAMES, VIEW_NAMES, plain


def import_matio() -> ModuleType:
    """mat-io sets an option of pandas as it loads, which must not outlast that."""
    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", True):
        return import_module("matio")


def read_with_objects(path: Path, variable_names: list[str] | None) -> dict[str, Any]:
    """Each variable by name. An object that is no text is None."""
    variables = import_matio().load_from_mat(path, variable_names=variable_names)
    return {name: _plain(value) for name, value in variables.items()}


def _plain(value: Any) -> Any:
    if sparse.issparse(value):
        return sparse.csc_array(value)
    if isinstance(value, pd.DataFrame):
        return _key_columns(value) or None
    if isinstance(value, pd.Categorical):
        return _texts(value)
    if not isinstance(value, np.ndarray):
        return None
    array = np.asarray(value).squeeze()
    if array.dtype.names:
        return {name: _plain(array[name]) for name in array.dtype.names}
    if array.dtype.kind == "O":
        return [_plain(member) for member in array.ravel()] if array.ndim else _plain(array.item())
    return _texts(array) if array.dtype.kind == "T" else array


def _texts(values: Any) -> np.ndarray:
    """<undefined> and <missing> become empty."""
    texts = np.asarray(values, dtype=object)
    return np.where(pd.isna(texts), "", texts).astype(str).squeeze()


def _key_columns(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """What a table may say of the samples. Its measurements would each pass for a view."""
    columns = {}
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            columns[str(name)] = _texts([_single(cell) for cell in column])
        elif plain(str(name)) in LABEL_NAMES | ID_NAMES | VIEW_NAMES:
            columns[str(name)] = column.to_numpy()
    return columns


def _single(cell: Any) -> Any:
    """A cellstr column wraps each text in an array."""
    if isinstance(cell, np.ndarray):
        return cell.item() if cell.size == 1 else None
    return cell
