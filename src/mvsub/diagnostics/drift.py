"""Whether new samples lie where a fit's did. On another scale they get wrong answers."""

import warnings
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from mvsub.diagnostics.sampling import some_rows
from mvsub.numerics.arrays import Array, Mask, Matrix, dense
from mvsub.numerics.scaling import FeatureScaling, feature_scaling
from mvsub.views.kinds import Kind

_MOST_SAMPLES, _FEWEST_SAMPLES = 1000, 10
_MOST_FEATURES = 500
# A sample is far if it passes all but this share of the fitted ones, by these factors.
_TAIL = 0.01
_FARTHER, _OTHER_LENGTH = 1.5, 3.0
# The same share among fitted samples that are scored as if they were new, which scatter more.
_UNSEEN_TAIL = 0.05
_ROUNDING = 1e-12
# A fit on so few samples has seen little of their spread, and the factors double.
_FEW = 20
# Real data has outliers, so a batch is far only if over this share of it is.
_SHARE = 0.25


class DriftWarning(UserWarning):
    """New samples are far from those of the fit."""


class Extent(TypedDict):
    """Where a view's fitted samples lie. It is plain, to be saved.

    Attributes:
        lengths: The least and greatest length of a row that is not far.
        mean, factor: Turn evenly spaced features into z-scores. Counts and graphs have none.
        radius: The greatest length of those z-scores that is not far.
    """

    lengths: tuple[float, float]
    mean: Array
    factor: Array
    radius: float


def extents(
    matrices: Sequence[Matrix], present: Mask, kinds: Sequence[Kind]
) -> list[Extent | None]:
    """Each view's extent, or None if too few samples have it to tell."""
    views = zip(matrices, present.T, kinds, strict=True)
    return [_extent(_part(X, rows, kind == "features"), kind) for X, rows, kind in views]


def warn_if_far(
    fitted: Sequence[Extent | None], matrices: Sequence[Matrix], present: Mask, names: Sequence[str]
) -> None:
    """Warn once, naming each view in which many of the new samples are far."""
    found = []
    for extent, X, rows, name in zip(fitted, matrices, present.T, names, strict=True):
        if extent is not None and rows.any():
            share = _are_far(extent, _part(X, rows, extent["mean"].size > 0)).mean()
            found += [f"{share:.0%} of the samples in {name}"] * bool(share > _SHARE)
    if found:
        warnings.warn(
            f"The new data is far from the data of the fit ({', '.join(found)}), so neither the "
            "predictions nor their confidence can be trusted. Give it the fit's units, logarithm "
            "and normalisation, or fit on both together.",
            DriftWarning,
            stacklevel=4,
        )


def _part(X: Matrix, present: Mask, is_features: bool) -> Matrix:
    rows = some_rows(present, _MOST_SAMPLES)
    if not is_features:
        return sparse.csr_array(X[rows], dtype=np.float64)
    step = -(-X.shape[1] // _MOST_FEATURES)
    part = X[rows, ::step] if isinstance(X, np.ndarray) else X[rows][:, ::step]
    return dense(part).astype(np.float64, copy=False)


def _extent(X: Matrix, kind: Kind) -> Extent | None:
    if X.shape[0] < _FEWEST_SAMPLES:
        return None
    short, long = np.quantile(row_norms(X), [_TAIL, 1 - _TAIL])
    slack = 1 + _FEW / X.shape[0]
    lengths = float(short / (_OTHER_LENGTH * slack)), float(long * _OTHER_LENGTH * slack)
    if kind != "features":
        return Extent(lengths=lengths, mean=np.empty(0), factor=np.empty(0), radius=0.0)
    scaling = feature_scaling(X)
    scores = scaling.apply(X)
    seen = np.quantile(row_norms(scores), 1 - _TAIL)
    unseen = np.quantile(row_norms(_left_out(scores)), 1 - _UNSEEN_TAIL)
    radius = float(_FARTHER * slack * max(seen, unseen))
    return Extent(lengths=lengths, mean=scaling.mean, factor=scaling.factor, radius=radius)


def _left_out(scores: Array) -> Array:
    """The z-scores that each sample would get as a new one, from the other samples' statistics.

    A sample's own spike inflates its feature's deviation and so hides, but a new sample's does not.
    """
    n = len(scores)
    variances = (n - scores**2 * n / (n - 1)) / (n - 1)
    varies = variances > _ROUNDING
    return np.where(varies, scores * n / (n - 1) / np.sqrt(np.where(varies, variances, 1)), 0)


def _are_far(extent: Extent, X: Matrix) -> Mask:
    """Lengths tell of values that have shrunk, which may be but a few deviations from the mean."""
    lengths, (least, greatest) = row_norms(X), extent["lengths"]
    far = (lengths < least) | (lengths > greatest)
    if extent["mean"].size:
        scores = FeatureScaling(extent["mean"], extent["factor"]).apply(X)
        far |= row_norms(scores) > extent["radius"]
    return far
