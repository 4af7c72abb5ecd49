"""Missing views, and the stray NaN or infinite cells that must not pass for them."""

from collections.abc import Sequence

import numpy as np

from mvsub.data.containers import Presence
from mvsub.data.errors import DataError
from mvsub.data.files.draft import Draft
from mvsub.data.files.names import listing
from mvsub.data.files.request import LoadRequest
from mvsub.views.bad_cells import column_means, count_per_row, fill_strays, stored, stray_rows


def settle_gaps(
    draft: Draft, ids: Sequence[str], request: LoadRequest
) -> tuple[Presence, Presence]:
    """Which views are present (n, V) and which samples stay (n,). Filled cells change `draft`."""
    present = np.column_stack([_present_rows(draft, v, request) for v in range(len(draft.names))])
    kept = np.ones(len(ids), dtype=bool)
    for view, X in enumerate(draft.matrices):
        stray = stray_rows(X, present[:, view])
        if not stray.any():
            continue
        found = _describe_strays(draft, view, stray, ids)
        if request.bad_cells == "refuse":
            raise DataError(
                f"{found}. Only a row that is empty or NaN throughout is a missing view. Correct "
                "the cells, or set dataset.bad_cells to mean or zero (fill them), missing (the "
                "sample lacks that view) or drop (leave the sample out)."
            )
        request.caution(f"{found}; treated by bad_cells={request.bad_cells}.")
        if request.bad_cells == "missing":
            present[stray, view] = False
        elif request.bad_cells == "drop":
            kept &= ~stray
        elif request.bad_cells == "mean":
            fill_strays(X, column_means(X, present[:, view]), present[:, view])
        else:
            filler = 0.0 if request.bad_cells == "zero" else np.nan
            fill_strays(X, np.full(X.shape[1], filler), present[:, view])
    return present, kept & _samples_with_a_view(present, ids, request)


def _present_rows(draft: Draft, view: int, request: LoadRequest) -> Presence:
    X, name = draft.matrices[view], draft.names[view]
    is_nan = count_per_row(X, np.isnan(stored(X))) == X.shape[1]
    is_zero = count_per_row(X, stored(X) != 0) == 0
    present = ~is_nan
    if draft.present is not None:
        declared = draft.present[:, view]
        looks_inverted = is_zero.any() and not declared.all() and (declared == is_zero).all()
        if (declared & is_nan).any() or looks_inverted:
            raise DataError(
                f"Rows of {name} that are marked present are NaN or zero, so the marks may mean "
                "missing. Set dataset.presence=false to go by the NaN rows, and "
                "dataset.zero_rows=missing to count rows of zeros too."
            )
        present = declared.copy()
    n_zero = int((is_zero & present).sum())
    if request.zero_rows == "missing":
        return present & ~is_zero
    if n_zero and len(draft.names) > 1:
        request.caution(
            f"{name} is all zero for {n_zero} of {len(present)} samples, which is read as data. "
            "If it marks a missing view, set dataset.zero_rows=missing."
        )
    return present


def _samples_with_a_view(present: Presence, ids: Sequence[str], request: LoadRequest) -> Presence:
    has_view = np.asarray(present.any(axis=1))
    if not has_view.all():
        lacking = listing(ids[row] for row in np.flatnonzero(~has_view).tolist())
        if request.bad_cells not in ("drop", "missing"):
            raise DataError(
                f"These samples have no values in any view: {lacking}. Remove them, or set "
                "dataset.bad_cells=drop."
            )
        request.caution(f"Samples with no view are left out: {lacking}.")
    return has_view


def _describe_strays(draft: Draft, view: int, stray: Presence, ids: Sequence[str]) -> str:
    X, row = draft.matrices[view], int(stray.argmax())
    values = X[row] if isinstance(X, np.ndarray) else X[[row]].toarray()[0]
    column = int(np.isfinite(values).argmin())
    name = draft.feature_names[view][column] if draft.feature_names else column + 1
    return (
        f"{draft.names[view]} has empty, NaN or infinite cells in {stray.sum()} of {len(ids)} "
        f"samples, first in sample {ids[row]}, column {name}"
    )
