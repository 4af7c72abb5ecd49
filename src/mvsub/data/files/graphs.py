"""Views whose columns are the samples, which must be lined up before any sample moves or goes."""

import numpy as np

from mvsub.data.containers import Codes, Matrix, Presence
from mvsub.data.errors import DataError
from mvsub.data.files.draft import Draft
from mvsub.data.files.names import id_key
from mvsub.data.files.request import LoadRequest
from mvsub.views.kinds import are_names, chosen_kinds, infer_kind


def settle_graphs(draft: Draft, request: LoadRequest) -> None:
    """Set the kinds that were chosen or are graphs, and give each graph a column per sample."""
    if draft.sample_views is not None:
        if request.kinds:
            raise DataError("dataset.kinds does not apply to unpaired views. Leave it out.")
        return
    try:
        chosen = chosen_kinds(request.kinds, len(draft.names), draft.names)
    except ValueError as error:
        raise DataError(f"dataset.{error}") from None
    known = draft.kinds or chosen
    draft.kinds = [new or old for new, old in zip(chosen, known, strict=True)]
    for view, kind in enumerate(draft.kinds):
        if kind in (None, "graph"):
            _settle_graph(draft, view, request)


def _settle_graph(draft: Draft, view: int, request: LoadRequest) -> None:
    assert draft.ids is not None
    assert draft.kinds is not None
    X, name = draft.matrices[view], draft.names[view]
    rows = np.arange(X.shape[0]) if draft.positions is None else draft.positions[view]
    if X.shape[1] != len(rows):
        if draft.kinds[view]:
            raise DataError(
                f"dataset.kinds makes view {name} a graph, which needs a column for each sample, "
                f"but it is {len(rows)}×{X.shape[1]}. Make it counts or features."
            )
        return
    header = draft.feature_names[view] if draft.feature_names else ()
    # A header loses its letter case when it is read, and R rewrites ids that stand in one.
    key = str if {draft.ids[row] for row in rows} == set(header) else id_key
    row_of = {key(draft.ids[row]): row for row in rows}
    is_headed_by_ids = len(row_of) == len(rows) and row_of.keys() == set(map(key, header))
    columns = np.array([row_of[key(each)] for each in header]) if is_headed_by_ids else rows
    square, present = _lined_up(
        X, columns, None if draft.present is None else draft.present[:, view]
    )
    is_certain = draft.kinds[view] or (is_headed_by_ids and are_names(header))
    if is_certain or infer_kind(square, present) == "graph":
        draft.matrices[view], draft.kinds[view] = square, "graph"
        if draft.feature_names:
            draft.feature_names[view] = tuple(draft.ids)
        request.note(f"{name} is a graph: its columns are the samples. dataset.kinds overrides it.")
    else:
        request.note(
            f"{name} is square, but does not look like a graph. If its columns are the samples, "
            f"set dataset.kinds={{{name}:graph}}."
        )


def _lined_up(X: Matrix, columns: Codes, declared: Presence | None) -> tuple[Matrix, Presence]:
    """X with each column at its sample's place and no NaN for absent ones, and who is present."""
    present = np.ones(X.shape[0], dtype=bool) if declared is None else declared
    if not isinstance(X, np.ndarray):
        return X, present
    square = np.full((len(X), len(X)), np.nan)
    square[:, columns] = X
    present = present & ~np.isnan(X).all(axis=1)
    square[np.ix_(present, ~present)] = 0
    return square, present
