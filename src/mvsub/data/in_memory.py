"""A user's arrays, DataFrames, MuData or AnnData as a data set."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from mvsub.data.containers import Codes, PairedData
from mvsub.data.from_views import as_paired_data, labels_of, settle_samples, without_batches
from mvsub.views.annotated import is_annotated, sample_table
from mvsub.views.batch_names import with_batches
from mvsub.views.categories import Categorical
from mvsub.views.indexes import rows_for, with_id_index
from mvsub.views.kinds import KindChoice
from mvsub.views.labels import read_labels
from mvsub.views.marks import UNLABELLED, unlabelled_marks
from mvsub.views.multi_view import MultiView, check_listed
from mvsub.views.names import are_names, find_column, listing
from mvsub.views.reading import read_views
from mvsub.views.rules import DataError, LabelCopies, Lookalikes, Rules, ZeroRows
from mvsub.views.views import Views


@dataclass
class _Notes:
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def caution(self, text: str) -> None:
        self.notes.append(text)
        self.cautions.append(text)


def paired_data(
    Xs: Any,
    y: Any = None,
    present: Any = None,
    kinds: KindChoice = None,
    *,
    samples: Any = None,
    batch: Any = None,
    unlabelled: object = None,
    label_copies: LabelCopies = "drop",
    bad_cells: Literal["refuse", "mean", "zero", "missing", "drop"] = "refuse",
    zero_rows: ZeroRows = "auto",
    categorical: Categorical = None,
    id_prefix: int | None = None,
    id_pattern: str | None = None,
    lookalikes: Lookalikes = "refuse",
) -> PairedData:
    """A data set for `mvsub.run`, made as `load` makes one of a file. See its `cautions`.

    The arguments that are not listed here are those of `MultiView`.

    Args:
        Xs: Views in any form that an estimator takes.
        y: (n_samples,), or a column of `samples`: the labels, if there are any.
        samples: A DataFrame that describes the samples, matched by their ids. No method sees it.
            For a MuData or AnnData it is `obs`, and a column called `label` or the like is `y`.
        batch: (n_samples,), or a column of `samples`: the batches whose differences to remove.
        unlabelled: A further label that means unknown, or False if "unknown" and the like are
            classes.
        bad_cells: As for a file, a "mean" is over all samples, and "drop" leaves samples out.

    Examples:
        >>> import numpy as np
        >>> data = paired_data({"a": np.eye(4) + 1, "b": np.ones((4, 2))}, ["x", "y", "?", "x"])
        >>> data.class_names, data.labels.tolist()
        (('x', 'y'), [0, 1, -1, 0])
    """
    log = _Notes()
    rules = Rules(
        bad_cells=bad_cells,
        zero_rows=zero_rows,
        lookalikes=lookalikes,
        label_copies=label_copies,
        id_prefix=id_prefix,
        id_pattern=id_pattern,
        caller="paired_data",
        log=log,
    )
    if is_annotated(Xs) and samples is None:
        from mvsub.data.files.sample_table import usual_label_column  # Arrays need no readers.

        samples = sample_table(Xs)
        y = usual_label_column(samples) if y is None else y
    if isinstance(Xs, MultiView):
        Xs = Xs.for_fit()
        rules = _with_rules_of(Xs, rules, categorical)
    views, positions = read_views(Xs, present, categorical, rules)
    check_listed(categorical, views)
    views = replace(views, matrices=[X.copy() for X in views.matrices], rules=rules)

    samples = None if samples is None else _in_order(samples, views)
    views = with_batches(views, batch, samples)
    y = _column(samples, y) if isinstance(y, str) else y
    labels, class_names = (None, ()) if y is None or y is False else _encoded(y, views, unlabelled)
    numbered = tuple(f"X{view + 1}" for view in range(len(views.matrices)))
    views = replace(views, names=views.names or numbered)
    views, rows = settle_samples(views, kinds, positions, labels)
    labels, class_names = labels_of(rows, labels, class_names)
    views = without_batches(views, labels)
    return as_paired_data(
        views,
        None if samples is None else samples.iloc[rows],
        labels=labels,
        class_names=class_names,
        notes=tuple(log.notes),
        cautions=tuple(log.cautions),
    )


def _with_rules_of(views: Views, rules: Rules, categorical: Categorical) -> Rules:
    """A MultiView has been read already, so only "drop" can still be chosen for its cells."""
    for_views = replace(rules, label_copies="drop", caller="estimator", log=None)
    if categorical is not None or for_views not in (Rules(), Rules(bad_cells="drop")):
        raise DataError("Xs is a MultiView. Give the keys that it takes to that instead.")
    return replace(
        views.rules,
        bad_cells="drop" if rules.bad_cells == "drop" else views.rules.bad_cells,
        label_copies="keep" if rules.label_copies == "keep" else views.rules.label_copies,
        caller=rules.caller,
        log=rules.log,
    )


def _in_order(samples: Any, views: Views) -> Any:
    """The sample table with a row for each sample, which is empty for one that it lacks."""
    if not hasattr(samples, "iloc") or samples.ndim != 2:
        raise DataError("samples must be a DataFrame with a row for each sample.")
    if views.ids is not None:
        samples = _indexed_by_ids(samples, views.ids)
    rows = rows_for(samples, views.ids, "samples", is_merged=views.is_merged, rules=views.rules)
    if rows is not None:
        return samples.reset_index(drop=True).reindex(rows).reset_index(drop=True)
    if len(samples) != views.n_samples:
        raise DataError(
            f"samples has {len(samples)} rows for {views.n_samples} samples. Give each one a row, "
            "or give the table and the views the samples' ids as their index."
        )
    return samples


def _indexed_by_ids(samples: Any, ids: Any) -> Any:
    """With the column that holds the samples' ids as its index, unless the index has them."""
    if are_names(ids) and not samples.index.isin(ids.to_flat_index()).any():
        for name, column in samples.items():
            if 2 * column.drop_duplicates().isin(ids).sum() > min(len(ids), len(column)):
                return samples.set_index(name)
    return samples if samples.index.equals(ids) else with_id_index(samples)


def _column(samples: Any, name: str) -> Any:
    columns = [] if samples is None else samples.columns
    if (column := find_column(columns, name)) is None:
        raise DataError(
            f"The labels {name!r} are no column of the sample table, which has: "
            f"{listing(columns, 20) or 'none'}."
        )
    return samples.iloc[:, column].to_numpy()


def _encoded(y: Any, views: Views, unlabelled: object) -> tuple[Codes, tuple[str, ...]]:
    given, known = read_labels(y, views, minus_one_is_a_class=True, words_are_classes=True)
    texts = given.astype(str).tolist()
    stated: Any = unlabelled if unlabelled is None or unlabelled is False else str(unlabelled)
    is_class = ~np.isin(texts, list(unlabelled_marks(texts, views.rules, stated)))
    if given.dtype.kind == "f" and stated:
        is_class &= given != unlabelled
    labels = np.full(views.n_samples, UNLABELLED)
    classes, labels[np.flatnonzero(known)[is_class]] = np.unique(
        given[is_class], return_inverse=True
    )
    return labels, tuple(map(str, classes))
