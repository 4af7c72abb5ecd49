"""What a fit saw of its views, and the one place where new samples are matched to that."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Mask, Matrix, dense
from mvsub.views.batches import BatchCorrection
from mvsub.views.categories import with_fitted_levels
from mvsub.views.cells import column_means, zero_rows, zeros_mean_missing
from mvsub.views.checking import ready, unseen_columns
from mvsub.views.kinds import UNDECIDED, Kind, erase, infer_kind
from mvsub.views.names import are_names, are_numbered, find_columns, numbered_columns
from mvsub.views.reading import read_views
from mvsub.views.rules import BadCells, DataError, Lookalikes, Rules
from mvsub.views.settling import treat_bad_cells
from mvsub.views.views import Views


@dataclass(frozen=True)
class FittedView:
    """One view as a fit saw it.

    Attributes:
        columns: Their names, if they had any. A graph's are the ids of the fitted samples.
        is_sparse: New samples are stored alike, since a step may treat the two forms differently:
            only a dense view is centred. None leaves them as they come.
        unseen: For a graph, the columns of the fitted samples that lacked it.
        categorical: The columns of the source that became indicators.
        means: (width,); what `bad_cells="mean"` fills in.
        zero_is_missing: Whether a new row of zeros is a missing view.
        signature: (width,); for a graph, what tells it from another with the same column means.
    """

    width: int
    kind: Kind = "features"
    columns: tuple[str, ...] | None = None
    is_sparse: bool | None = None
    unseen: Mask | None = None
    categorical: tuple[str, ...] = ()
    means: Array | None = None
    zero_is_missing: bool = False
    signature: Array | None = None

    def match(self, views: Views, view: int) -> Matrix:
        """That view of new samples with the fit's columns, stored as the fit's was."""
        X, title = views.matrices[view], views.title(view)
        columns: Sequence[str] | None = views.columns[view]
        if not views.present[:, view].any():
            X, columns = sparse.csr_array((views.n_samples, self.width)), None
        elif (
            not columns and self.columns and X.shape[1] > self.width and are_numbered(self.columns)
        ):
            columns = numbered_columns(X.shape[1])  # The fit left some columns out.
        if columns and self.columns:
            X, columns = with_fitted_levels(X, columns, self.columns, self.categorical, title)
        if self.kind == "graph":
            self._check_links(views, view)
        order = find_columns(self.columns, columns, title, self.unseen)
        X = X if order is None else X[:, order]
        if X.shape[1] != self.width:
            shown = "; `mvsub inspect` shows how a file is read" * views.rules.is_file
            graph = " A graph needs a column for each fitted sample." * (self.kind == "graph")
            raise DataError(
                f"The model was fitted on {self.width} features in {title}, but these samples "
                f"have {X.shape[1]}. Give the same views with the same columns{shown}.{graph}"
            )
        if self.unseen is not None:
            X = erase(X, np.zeros(views.n_samples, dtype=bool), self.unseen)
        if self.is_sparse is None:
            return X
        return sparse.csr_array(X) if self.is_sparse else dense(X)

    def _check_links(self, views: Views, view: int) -> None:
        """Refuse a graph among the new samples themselves, unless they are those of the fit."""
        X, present, columns = views.matrices[view], views.present[:, view], views.columns[view]
        is_named = columns and self.columns and are_names(columns)
        if views.is_matched or is_named or self.means is None or X.shape[0] != X.shape[1]:
            return
        if not present.any() or (views.kinds[view] or infer_kind(X, present)) != "graph":
            return
        if X.shape[1] == self.width:
            # The fit's own graph is known by its columns, if the same samples have it.
            seen = np.ones(self.width, dtype=bool) if self.unseen is None else ~self.unseen
            pairs = [(column_means(X, present), self.means)]
            if self.signature is not None:
                pairs.append((_signature(X, present), self.signature))
            is_own = all(np.allclose(new[seen], old[seen], atol=0) for new, old in pairs)
            if is_own or (present != seen).any():
                return
        raise DataError(
            f"The graph in {views.title(view)} links these samples to one another, but the model "
            f"needs a column for each fitted sample, with their links to those {self.width}. Give "
            "that, or add the new samples to the fit's data and fit again. If the columns are the "
            f"fit's samples, {views.rules.cure('kinds', 'features')}."
        )


@dataclass(frozen=True)
class Schema:
    """The views of a fit, in plain values that a saved model can hold.

    Each new sample is read as if it came alone: by the fit's names, levels and means. The one
    exception is a batch that the fit never saw, whose samples are corrected together.

    Attributes:
        names: Of the views; empty if they came as a list.
        bad_cells, lookalikes, id_prefix, id_pattern: The fit's rules, which new samples inherit.
        correction: How the fit removed the differences between its batches, if it had any.
    """

    views: tuple[FittedView, ...]
    names: tuple[str, ...] = ()
    bad_cells: BadCells = "refuse"
    correction: BatchCorrection | None = None
    lookalikes: Lookalikes = "refuse"
    id_prefix: int | None = None
    id_pattern: str | None = None

    @classmethod
    def of(cls, views: Views) -> Self:
        """The schema of a fit on these settled views."""
        fitted = []
        for view, (X, unseen) in enumerate(zip(views.matrices, unseen_columns(views), strict=True)):
            present, is_graph = views.present[:, view], views.kinds[view] == "graph"
            fitted.append(
                FittedView(
                    width=X.shape[1],
                    kind=views.kinds[view],
                    columns=views.columns[view],
                    is_sparse=sparse.issparse(X),
                    unseen=unseen,
                    categorical=views.categorical[view],
                    means=column_means(X, present),
                    zero_is_missing=_zero_is_missing(views, view),
                    signature=_signature(X, present) if is_graph else None,
                )
            )
        return cls(
            views=tuple(fitted),
            names=views.names,
            bad_cells=views.rules.bad_cells,
            correction=views.correction,
            lookalikes=views.rules.lookalikes,
            id_prefix=views.rules.id_prefix,
            id_pattern=views.rules.id_pattern,
        )

    @property
    def widths(self) -> list[int]:
        return [view.width for view in self.views]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(view.kind for view in self.views)

    def read(self, Xs: Any, present: Any = None, *, lean: bool = False) -> Views:
        """New samples with their rows lined up by the fit's rules, and nothing checked."""
        rules = Rules(
            lookalikes=self.lookalikes, id_prefix=self.id_prefix, id_pattern=self.id_pattern
        )
        names = self.names or map(str, range(len(self.views)))
        categorical = {name: it.categorical for name, it in zip(names, self.views, strict=True)}
        return read_views(Xs, present, categorical, rules, keep_single=lean)[0]

    def match(
        self, Xs: Any, present: Any = None, bad_cells: BadCells | None = None, *, lean: bool = False
    ) -> Views:
        """New samples with the views, columns and kinds of the fit, checked for a method.

        Args:
            Xs: Any form that a fit takes. A view that is None or left out is missing.
            present: (n_samples, n_views), to hide further rows.
            bad_cells: In place of the new samples' own rule, or else the fit's.
            lean: As for `check_views`.

        Raises:
            DataError: The views or columns are not those of the fit.
        """
        views = self.read(Xs, present, lean=lean)
        is_corrected = views.correction is self.correction is not None
        if views.correction is not None and not is_corrected:
            views = views.correction.undo(views)
        views = self._in_fitted_order(views)
        own = None if views.rules.bad_cells == "refuse" else views.rules.bad_cells
        views = replace(
            views,
            matrices=[fitted.match(views, view) for view, fitted in enumerate(self.views)],
            kinds=self.kinds,
            columns=tuple(fitted.columns for fitted in self.views),
            rules=replace(views.rules, bad_cells=bad_cells or own or self.bad_cells),
        )
        if present is None and not views.is_matched and views.rules.zero_rows != "keep":
            views = self._without_zero_rows(views)
        views = treat_bad_cells(views, [fitted.means for fitted in self.views])
        if not is_corrected:
            views = self._corrected(views)
        unseen = [fitted.unseen for fitted in self.views]
        return ready(views, unseen, is_training=False, lean=lean).handled()

    def _corrected(self, views: Views) -> Views:
        if self.correction is not None:
            return self.correction.apply(views)
        if views.batches is not None:
            key = views.rules.key("batch")
            raise DataError(
                f"These samples have batches, but the fit had none to compare them with. Leave "
                f"{key} out, or give it to the fit too."
            )
        return views

    def _in_fitted_order(self, views: Views) -> Views:
        """The fit's views under the fit's names. One that is left out gets no columns."""
        sources = self._find_views(views)
        if None in sources:
            views = replace(
                views,
                matrices=[*views.matrices, np.empty((views.n_samples, 0))],
                present=np.pad(views.present, ((0, 0), (0, 1))),
                kinds=(*views.kinds, UNDECIDED),
                names=(*views.names, ""),
                columns=(*views.columns, None),
                categorical=(*views.categorical, ()),
            )
        chosen = [len(views.matrices) - 1 if source is None else source for source in sources]
        return replace(views.select(chosen), names=self.names or views.names)

    def _find_views(self, views: Views) -> list[int | None]:
        """Where each fitted view is: by name if both sides name them, and otherwise in order."""
        in_order: list[int | None] = list(range(len(self.views)))
        if not (views.names and self.names):
            if len(views.matrices) != len(self.views):
                raise DataError(
                    f"The model was fitted on views with {self.widths} features, but these have "
                    f"{views.widths}. Pass the same views in the same order, with None for an "
                    "absent one."
                )
            return in_order

        position = {name.casefold(): view for view, name in enumerate(views.names)}
        given, wanted = set(position), {name.casefold() for name in self.names}
        # In a .mat file X2 may just be the second view, and a lone table is named after its file.
        are_tables = any(views.columns) and all(fitted.columns for fitted in self.views)
        are_certain = not views.rules.is_file or (are_tables and len(self.views) > 1)
        if wanted <= given or (given < wanted and are_certain):
            position |= {name: view for view, name in enumerate(views.names)}
            sources = [position.get(name, position.get(name.casefold())) for name in self.names]
            for name, source in zip(self.names, sources, strict=True):
                if source is None and views.rules.is_file:
                    warnings.warn(
                        f"The file has no view '{name}', so it counts as missing.", stacklevel=2
                    )
            return sources
        if are_certain or given & wanted or len(views.names) != len(self.names):
            raise DataError(
                f"The model was fitted on the views {', '.join(self.names)}, but these samples "
                f"have {', '.join(views.names)}. Give the same views, named alike."
            )
        return in_order

    def _without_zero_rows(self, views: Views) -> Views:
        present = views.present.copy()
        for view, fitted in enumerate(self.views):
            if fitted.zero_is_missing:
                present[:, view] &= ~zero_rows(views.matrices[view])
        # As in a fit, a sample that is zero throughout is taken as it is.
        has_view = present.any(axis=1, keepdims=True)
        return replace(views, present=np.where(has_view, present, views.present))


def _signature(X: Matrix, present: Mask) -> Array:
    """The column means, with each row weighted by its position."""
    return column_means(sparse.diags_array(1.0 + np.arange(X.shape[0]), format="csr") @ X, present)


def _zero_is_missing(views: Views, view: int) -> bool:
    """Whether a row of zeros would have been a missing view, had it come with the fit's rows."""
    X, present = views.matrices[view], views.present[:, view]
    if views.rules.zero_rows != "auto":
        return views.rules.zero_rows == "missing"
    if len(views.matrices) == 1 or (zero_rows(X) & present).any():
        return False
    return zeros_mean_missing(X, present, int((~present).sum()) + 1)
