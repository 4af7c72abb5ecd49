"""Labels among a file's variables: a vector, one-hot rows, or a copy for each view."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mvsub.data.errors import DataError
from mvsub.data.files.arrays.variables import (
    Variable,
    as_vector,
    dense,
    holds_only,
    inventory,
    is_matrix,
    is_whole,
)
from mvsub.views.vocabulary import LABEL_NAMES, tidy

_CURE = "Name the labels with dataset.labels=…, or go without them with dataset.labels=false."


def is_label_variable(variable: Variable) -> bool:
    """Whether it has a usual name for labels. A matrix of measurements called Y is a view."""
    key = re.sub(r"\d+$", "", variable.key)
    if key.endswith(("label", "labels")):
        return True
    if key not in LABEL_NAMES and key not in ("lab", "ys", "gts", "gnds"):
        return False
    return all(not is_matrix(member) or _could_be_labels(member) for member in variable.members)


def is_one_hot(variable: Variable) -> bool:
    """Whether it is a matrix that marks exactly one of a few classes for each sample."""
    Y = variable.value
    if not is_matrix(Y) or not 1 < min(Y.shape) < max(Y.shape) / 2:
        return False
    is_binary = holds_only(Y, (0, 1)) or holds_only(Y, (-1, 1))
    return is_binary and bool(((Y == 1).sum(axis=int(Y.shape[0] > Y.shape[1])) == 1).all())


def find_label_variables(variables: Sequence[Variable]) -> list[Variable]:
    """Those with a usual name for labels; or else a one-hot `group`, as files of graphs have."""
    usual = [each for each in variables if is_label_variable(each)]
    return usual or [it for it in variables if it.key in ("group", "groups") and is_one_hot(it)]


def label_counts(variable: Variable) -> set[int]:
    """The numbers of samples that the variable could label."""
    first = variable.members[0]
    vector = as_vector(first)
    return set(getattr(first, "shape", ())) if vector is None else {len(vector)}


def read_labels(candidates: Sequence[Variable], n_samples: int | None) -> list[str]:
    """The labels on which all candidates agree, "" where unknown. A vector names the classes."""
    ordered = sorted(candidates, key=lambda each: as_vector(each.members[0]) is None)
    first = _decode_members(ordered[0], n_samples)
    for other in ordered[1:]:
        if not _same_grouping(first, _decode_members(other, len(first))):
            raise DataError(
                f"{ordered[0].name} and {other.name} both look like labels, and they disagree. "
                f"{inventory(candidates)} {_CURE}"
            )
    return first


def as_texts(vector: np.ndarray, name: str) -> list[str]:
    """Class, view or sample names from text or whole numbers; NaN becomes ""."""
    if vector.dtype.kind == "U":
        return [tidy(text) for text in vector.tolist()]
    known = ~np.isnan(vector)
    if not is_whole(vector[known]):
        raise DataError(f"{name} holds fractions or infinities, so it names no classes. {_CURE}")
    return [str(int(value)) if ok else "" for value, ok in zip(vector, known, strict=True)]


def from_one_hot(Y: np.ndarray, class_names: Sequence[str], name: str) -> list[str]:
    """The class marked 1 in each row; a row with no mark is unlabelled."""
    marks = Y == 1
    counts = marks.sum(axis=1)
    if counts.max() > 1:
        raise DataError(
            f"{name} is multi-label: {(counts > 1).sum()} of {len(Y)} samples are in several of "
            f"its {Y.shape[1]} classes, and mvsub needs one class per sample. {_CURE}"
        )
    chosen = zip(marks.argmax(axis=1), counts, strict=True)
    return [class_names[column] if count else "" for column, count in chosen]


def _could_be_labels(matrix: Any) -> bool:
    if as_vector(matrix) is not None or holds_only(matrix, (-1, 0, 1)):
        return True
    if not isinstance(matrix, np.ndarray):
        return False
    copies = matrix if matrix.shape[0] < matrix.shape[1] else matrix.T
    return bool((copies == copies[0]).all())


def _decode_members(variable: Variable, n_samples: int | None) -> list[str]:
    first, *others = (_decode(member, n_samples, variable) for member in variable.members)
    if any(other != first for other in others):
        raise DataError(
            f"The labels in {variable} differ from view to view, so the views' rows are not the "
            "same samples. Put the rows in one order, or if they are, set dataset.labels=false."
        )
    return first


def _decode(value: Any, n_samples: int | None, variable: Variable) -> list[str]:
    vector = as_vector(value)
    if vector is not None and n_samples in (None, len(vector)):
        return as_texts(vector, variable.name)
    if value is None:
        raise DataError(
            f"{variable.name} is damaged, or is an object that only MATLAB can read. Save the "
            "labels as numbers, text or a categorical, or set dataset.labels=false."
        )
    if not is_matrix(value) or n_samples not in (None, *value.shape):
        raise DataError(
            f"{variable} does not hold a label for each of {n_samples} samples. {_CURE}"
        )
    Y = dense(value if value.shape[0] == (n_samples or max(value.shape)) else value.T)
    if np.equal(Y, Y[:, :1]).all():
        return as_texts(Y[:, 0], variable.name)
    if not holds_only(Y, (-1, 0, 1)):
        raise DataError(f"{variable} is neither a vector of labels nor one-hot. {_CURE}")
    return from_one_hot(Y, [str(column + 1) for column in range(Y.shape[1])], variable.name)


def _same_grouping(first: list[str], second: list[str]) -> bool:
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))
