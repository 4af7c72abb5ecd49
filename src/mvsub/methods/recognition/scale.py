"""What the solvers need of the length of their samples, which are rows.

Their programs add the identity to Gram matrices of X and start from fixed penalties, so the same
data at another scale gives another result.
"""

import warnings
from typing import Literal, TypeAlias

import numpy as np

from mvsub.numerics.arrays import Array

Precision: TypeAlias = Literal["auto", "float32", "float64"]

_SUITED_LENGTHS = (0.02, 5.0)
_SINGLE_LENGTHS = (0.1, 1.4)
_SINGLE_SIZE = 100_000


def warn_of_scale(method: object, X: Array) -> None:
    """Warn if the samples are far from unit length, since the solver itself would show no sign."""
    length, (low, high) = _typical_length(X), _SUITED_LENGTHS
    if not low <= length <= high:
        warnings.warn(
            f"{type(method).__name__} suits samples of about unit length, but these have length "
            f"{length:.2g}, which can ruin its accuracy. Use preprocess=pca or preprocess=unit "
            "(PrincipalAxes or UnitLength).",
            stacklevel=4,
        )


def working_dtype(precision: Precision, X: Array) -> np.dtype:
    """The precision asked for. "auto" is single for large data of about unit length.

    Small data would gain no time, and at other scales the identity or the Gram matrix is lost.
    """
    if precision != "auto":
        return np.dtype(precision)
    low, high = _SINGLE_LENGTHS
    suits = X.size >= _SINGLE_SIZE and low <= _typical_length(X) <= high
    return np.dtype(np.float32 if suits else np.float64)


def _typical_length(X: Array) -> float:
    return float(np.linalg.norm(X) / np.sqrt(len(X)))
