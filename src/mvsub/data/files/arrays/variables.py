"""The variables of a .mat or NumPy file, in one form whichever wrote them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.matlab import read_variables
from mvsub.data.files.arrays.npz import read_arrays
from mvsub.data.files.request import LoadRequest
from mvsub.views.names import listing
from mvsub.views.vocabulary import natural_key, plain, tidy

ARRAY_SUFFIXES = (".mat", ".npz", ".npy")


@dataclass(frozen=True, eq=False)
class Variable:
    """A named array, sparse matrix or cell (a list of these); None if it is anything else."""

    name: str
    value: Any

    @property
    def key(self) -> str:
        """The name to compare with the usual ones: that of the field, if it is in a struct."""
        return plain(self.name.rpartition(".")[2])

    @property
    def is_cell(self) -> bool:
        return isinstance(self.value, list)

    @property
    def members(self) -> list[Any]:
        return self.value if self.is_cell else [self.value]

    def __str__(self) -> str:
        return f"{self.name} ({_describe(self.value)})"


def open_variables(path: Path, request: LoadRequest) -> list[Variable]:
    """The file's variables in natural order. A struct's fields are called `struct.field`."""

    def is_spare(name: str) -> bool:
        return request.ignores(name) or bool(request.views)

    if path.suffix.lower() == ".mat":
        stored = read_variables(path, request.max_gb, request.caution, is_spare)
    else:
        stored = read_arrays(path, request.max_gb, request.ignores)
    try:
        found = [
            Variable(name, _standard(value, request.encoding))
            for name, value in _flatten(stored)
            if not request.ignores(name)
        ]
    except UnicodeError:
        raise DataError(
            f"{path.name} holds text that is not {request.encoding}. Name its encoding with "
            "dataset.encoding=…."
        ) from None
    return sorted(found, key=lambda variable: natural_key(variable.name))


def open_folder(paths: Sequence[Path], request: LoadRequest) -> list[Variable]:
    """The variables of a file per view. Each goes by its file's name, or else by `file.name`."""
    if len(paths) == 1:
        return open_variables(paths[0], request)
    found = []
    for path in paths:
        variables = open_variables(path, request)
        if any(each.is_cell and any(map(is_matrix, each.value)) for each in variables):
            raise DataError(
                f"{path.name} holds a cell of matrices, as a whole data set does. Give the path of "
                "one file, or a folder with a file for each view."
            )
        matrices = [each for each in variables if as_vector(each.value) is None]
        main = matrices if len(matrices) == 1 else variables if len(variables) == 1 else []
        for each in variables:
            name = tidy(path.stem) if each in main else f"{tidy(path.stem)}.{each.name}"
            found.append(Variable(name, each.value))
    return found


def pick(variables: Sequence[Variable], name: str) -> Variable:
    return variables[find_names([name], [each.name for each in variables], "variable")[0]]


def inventory(variables: Sequence[Variable]) -> str:
    """The sentence with which a refusal lists what was found."""
    return f"Found: {listing(variables, 12) or 'nothing'}."


def is_numeric(value: Any) -> bool:
    return hasattr(value, "dtype") and value.dtype.kind in "biufc"


def is_matrix(value: Any) -> bool:
    return is_numeric(value) and value.ndim == 2 and min(value.shape) > 0


def as_vector(value: Any) -> np.ndarray | None:
    """The value as a 1-D array, if it is a row, a column or a single item."""
    if not hasattr(value, "shape") or sum(size != 1 for size in value.shape) > 1:
        return None
    return dense(value).ravel()


def dense(value: Any) -> np.ndarray:
    return value.toarray() if sparse.issparse(value) else value


def holds_only(value: Any, allowed: Sequence[int]) -> bool:
    """Whether a numeric array's stored values are all among `allowed`."""
    if not is_numeric(value):
        return False
    stored = value.data if sparse.issparse(value) else value
    return bool(np.isin(stored.flat[:64], allowed).all() and np.isin(stored, allowed).all())


def is_whole(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf" and bool(
        (np.isfinite(values) & (values == np.round(values.astype(float)))).all()
    )


def _flatten(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if _is_cell_of_structs(value):  # folds{r}.mask is read as the cell folds.mask
            value = {field: [each.get(field) for each in value] for field in value[0]}
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _is_cell_of_structs(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(it, dict) for it in value)


def _standard(value: Any, encoding: str) -> Any:
    if sparse.issparse(value):
        return value if value.format in ("csr", "csc") else sparse.coo_array(value)
    if isinstance(value, list):
        return _standard_cell([_standard(member, encoding) for member in value])
    array = np.asarray(value)
    if array.dtype.kind == "S":
        return np.strings.decode(array, encoding)
    return array if array.dtype.kind in "biufcU" else None


def _standard_cell(members: list[Any]) -> Any:
    """A cell of single numbers or strings is a vector, with NaN or "" for an empty entry."""
    if not all(isinstance(member, np.ndarray) and member.size <= 1 for member in members):
        return members
    blank = "" if any(member.dtype.kind == "U" for member in members) else np.nan
    return np.array([member.item() if member.size else blank for member in members])


def _describe(value: Any) -> str:
    if value is None:
        return "damaged, or an object that cannot be read"
    if isinstance(value, list):
        return f"cell of {len(value)}: {listing(dict.fromkeys(map(_describe, value)), 6)}"
    shape = "×".join(map(str, value.shape)) or "1"
    if sparse.issparse(value):
        return f"sparse {shape}"
    return f"{shape} text" if value.dtype.kind == "U" else shape
