"""Checking what a mask, pairing or noise returns, since any of them may be a user's own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mvsub.data.containers import PairedData
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.pairing import own_partners
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.views.kinds import erase


def checked_mask(result: Any, shape: tuple[int, ...]) -> Mask:
    """A mask's result as booleans."""
    if not _is_mask(result, shape):
        raise ProtocolError(
            f"A mask must return an array of shape {shape} that is true for what stays, but this "
            f"one returned {_described(result)}."
        )
    return np.asarray(result, dtype=bool)


def checked_pairing(result: Any, present: Mask) -> tuple[Indices, Mask | None]:
    """A pairing's `partners` and `aligned`."""
    if not (isinstance(result, tuple) and len(result) == 2):
        raise ProtocolError(
            f"A pairing must return (partners, aligned), but this one returned "
            f"{_described(result)}. If methods are told nothing, let aligned be None."
        )
    partners, aligned, n = np.asarray(result[0]), result[1], len(present)
    are_rows = partners.dtype.kind in "iu" and np.isin(partners, np.arange(n)).all()
    if partners.shape != present.shape or not are_rows:
        raise ProtocolError(
            f"A pairing's partners must be row numbers from 0 to {n - 1} in an array of shape "
            f"{present.shape}, but are {_described(partners)}."
        )
    is_moved = partners != own_partners(present)
    if is_moved[:, 0].any():
        raise ProtocolError(
            "A pairing must leave the first view in place, since its labels are the ones that are "
            "scored. Let partners[:, 0] count the rows in order."
        )
    if (np.take_along_axis(present, partners, axis=0) != present).any():
        raise ProtocolError(
            "The pairing moves a missing view into another row. Exchange a view only among the "
            "rows where data.present is true for it, or use mask=none."
        )
    if aligned is None:
        return partners, None
    if not _is_mask(aligned, (n,)) or (is_moved & present)[np.asarray(aligned, bool)].any():
        raise ProtocolError(
            f"A pairing's aligned must be None, or a mask of shape ({n},) that is false for each "
            "row whose views were exchanged."
        )
    return partners, np.asarray(aligned, dtype=bool)


def checked_noisy_images(result: Any, shape: tuple[int, ...]) -> Array:
    """A noise's result for unpaired data."""
    if getattr(result, "shape", None) != shape or not np.isfinite(result).all():
        raise ProtocolError(
            f"For recognition, a noise must return finite numbers in an array of the shape of "
            f"data.X, {shape}, but this one returned {_described(result)}."
        )
    return np.asarray(result, dtype=np.float64)


def checked_noisy_views(result: Any, clean: PairedData) -> tuple[list[Matrix], Mask]:
    """A noise's views, stored as the clean ones are, and which views each of their rows has.

    What was missing stays missing, whatever the noise wrote there.
    """
    _check_shapes(result, clean)
    views, presence = [], []
    for view, noisy in enumerate(result):
        is_sparse, is_graph = sparse.issparse(clean.views[view]), clean.kinds[view] == "graph"
        X = (sparse.csr_array(noisy) if is_sparse else dense(noisy)).astype(np.float64)
        present = _with_added_presence(clean.present[:, view], X)
        X = erase(X, ~present, ~present if is_graph else None, blank=np.nan)
        if not np.isfinite(X.data if is_sparse else X[present]).all():
            raise ProtocolError(
                f"The noise put NaN or infinite values into the view {clean.view_names[view]}. "
                "Missing rows are NaN, so take statistics over data.present. Only a mask may hide "
                "a view."
            )
        views.append(X)
        presence.append(present)
    return views, np.column_stack(presence)


def _check_shapes(result: Any, clean: PairedData) -> None:
    if isinstance(result, Sequence) and len(result) == len(clean.views):
        shapes = [getattr(X, "shape", None) or (0,) for X in result]
        n_rows = max(shapes[0][0], clean.n_samples)
        views = zip(clean.views, clean.kinds, strict=True)
        if shapes == [(n_rows, n_rows if kind == "graph" else X.shape[1]) for X, kind in views]:
            return
    raise ProtocolError(
        f"For paired views, a noise must return a list of matrices of the shapes "
        f"{[X.shape for X in clean.views]}, or with as many more rows each, but this one returned "
        f"{_described(result)}."
    )


def _with_added_presence(present: Mask, X: Matrix) -> Mask:
    """An added row lacks a view if it is like the rows that lack it: NaN, or empty if sparse."""
    added = X[len(present) :]
    if present.all():
        lacking = np.zeros(added.shape[0], dtype=bool)
    elif isinstance(added, np.ndarray):
        lacking = np.isnan(added).sum(axis=1) == added.shape[1]
    else:
        lacking = (added != 0).sum(axis=1) == 0
    return np.concatenate([present, ~lacking])


def _is_mask(values: Any, shape: tuple[int, ...]) -> bool:
    return getattr(values, "shape", None) == shape and bool(np.isin(values, (0, 1)).all())


def _described(result: Any) -> str:
    if hasattr(result, "shape"):
        return f"an array of shape {result.shape}"
    if isinstance(result, list | tuple) and all(hasattr(item, "shape") for item in result):
        return f"arrays of the shapes {[item.shape for item in result]}"
    return "None" if result is None else f"a {type(result).__name__}"
