"""The views and the sample table of an AnnData or a MuData. Neither library is imported."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Matrix
from mvsub.views.names import as_names
from mvsub.views.rules import DataError

_TYPE_COLUMNS = ("feature_types", "feature_type")
# Cell Ranger's own. Other tools keep a gene's biotype in a column of the same name.
_MAIN_TYPES = {"Gene Expression", "GEX"}


@dataclass(frozen=True, eq=False)
class AnnotatedView:
    """A matrix with samples in rows, and their ids. Unlike a DataFrame, it may be sparse."""

    X: Matrix
    ids: list[str]
    columns: list[str] | None

    def without_columns(self) -> Any:
        """A DataFrame that is matched with others as this view should be."""
        import pandas as pd  # Slow to import, and arrays do without it.

        return pd.DataFrame(index=self.ids)


def is_annotated(data: object) -> bool:
    """Whether this is an AnnData or a MuData."""
    return hasattr(type(data), "obs_names") and hasattr(type(data), "var_names")


def annotated_views(data: Any, name: str, also: Collection[str] = ()) -> dict[str, AnnotatedView]:
    """A view for each modality of a MuData, or for each type of feature of an AnnData.

    Args:
        data: The AnnData or MuData.
        name: What to call an AnnData's X.
        also: Further views to take from `layers`, `obsm` or "raw". In a MuData they are called
            `modality:name`.
    """
    if not hasattr(data, "mod"):
        views = _further_views(data, "", also)
        if data.X is not None or not views:
            views = _by_type(data, name) | views
        return views
    if data.axis == 1:
        raise DataError(
            "The parts of this MuData share their features (axis=1), so they are no views of the "
            "same samples. Join them with anndata.concat."
        )
    views = {modality: main_view(each, modality) for modality, each in data.mod.items()}
    for modality, each in data.mod.items():
        views |= _further_views(each, f"{modality}:", also)
    return views


def as_plain_views(Xs: Any) -> Any:
    """A MuData or AnnData as a dict of its views; as a list if X is its one view."""
    views = annotated_views(Xs, "X")
    return [views["X"]] if list(views) == ["X"] else views


def sample_table(data: Any) -> Any:
    """`obs`, with the columns of a MuData's modalities as `modality:column`."""
    table = data.obs.copy()
    for modality, each in getattr(data, "mod", {}).items():
        for column in each.obs.columns if each.obs.index.is_unique else ():
            if column not in table and f"{modality}:{column}" not in table:
                table[f"{modality}:{column}"] = each.obs[column].reindex(table.index)
    return table


def split_by_type(view: AnnotatedView, types: Sequence[str]) -> dict[str, AnnotatedView]:
    """A view for each type of feature, such as Gene Expression and Antibody Capture."""
    kinds, type_of = list(dict.fromkeys(types)), np.array(types)
    if len(kinds) == 1:
        return {kinds[0]: view}
    views = {}
    for kind in kinds:
        chosen = np.flatnonzero(type_of == kind)
        is_block = chosen[-1] - chosen[0] == len(chosen) - 1  # a slice is much faster
        X = view.X[:, chosen[0] : chosen[-1] + 1] if is_block else view.X[:, chosen]
        columns = view.columns and [view.columns[j] for j in chosen]
        views[kind] = replace(view, X=X, columns=columns)
    return views


def _by_type(data: Any, name: str) -> dict[str, AnnotatedView]:
    view = main_view(data, name)
    for column in _TYPE_COLUMNS:
        types = as_names(data.var[column]) if column in data.var else ()
        if len(set(types)) > 1 and _MAIN_TYPES.intersection(types):
            return split_by_type(view, types)
    return {name: view}


def main_view(data: Any, name: str) -> AnnotatedView:
    if data.X is None:
        raise DataError(
            f"{name} has no matrix X. Put the measurements there, as with "
            "adata.X = adata.layers['counts']."
        )
    return _view(data.X, data, data.var_names)


def _further_views(data: Any, prefix: str, wanted: Collection[str]) -> dict[str, AnnotatedView]:
    views = {}
    for name in wanted:
        key = name.removeprefix(prefix) if name.startswith(prefix) else None
        if key in data.layers:
            views[name] = _view(data.layers[key], data, data.var_names)
        elif key in data.obsm:
            views[name] = _view(data.obsm[key], data, getattr(data.obsm[key], "columns", None))
        elif key == "raw" and data.raw is not None:
            views[name] = _view(data.raw.X, data, data.raw.var_names)
    return views


def _view(X: Any, data: Any, columns: Any) -> AnnotatedView:
    X = X.to_memory() if hasattr(X, "to_memory") else X  # from a file opened with backed="r"
    return AnnotatedView(
        sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X),
        data.obs_names.tolist(),
        None if columns is None else columns.astype(str).tolist(),
    )
