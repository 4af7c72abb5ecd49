"""A data set from one table, or from a table or a matrix for each view."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from mvsub.data.containers import Matrix
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.indices import are_triplets
from mvsub.data.files.contents import Description, NamedMatrix, as_float
from mvsub.data.files.draft import Draft
from mvsub.data.files.folders import FolderContents
from mvsub.data.files.label_files import (
    LabelFile,
    as_label_table,
    label_id_column,
    read_label_file,
    read_raw_labels,
)
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.sample_table import add_sample_table
from mvsub.data.files.tables.columns import (
    ViewTable,
    find_id_column,
    read_view_table,
    require_column,
    unclaimed_columns,
)
from mvsub.data.files.tables.ids import choose_id_columns
from mvsub.data.files.tables.matching import Positions, match_by_id, match_by_order
from mvsub.data.files.tables.numbers import is_text
from mvsub.data.files.tables.roles import sort_tables
from mvsub.data.files.tables.sources import is_table, stem_of
from mvsub.data.files.tables.summaries import find_summaries, report_summaries
from mvsub.data.files.tables.table import RawTable, TextTable, as_table, table_of_ids
from mvsub.data.files.tables.turning import geo_description
from mvsub.views.ids import Matching
from mvsub.views.vocabulary import plain

_ROW_NAMES = frozenset({"i", "row", "rows", "doc", "docid"})  # how a list of triplets starts


def read_tables(contents: FolderContents, request: LoadRequest) -> Draft:
    paths = [each for each in contents.tables if isinstance(each, Path)]
    request.check_size(sum(path.stat().st_size for path in paths))
    views, label_file, descriptions = _read_view_tables(contents, request)
    _refuse_triplets(views, label_file, request)
    ids, n_samples, positions = _match(views, label_file, request)

    request.check_size(sum(_bytes_needed(view.X, n_samples) for view in views))
    matching = Matching(ids or list(range(n_samples)), positions)
    draft = Draft(
        [_placed(matching, number, view.X) for number, view in enumerate(views)],
        [stem_of(view.table.path) for view in views],
        ids,
        sample_views=views[0].views,
        positions=positions,
    )
    _record_columns(draft, views)
    _record_categorical(draft, views)
    labels = [""] * n_samples
    if label_file:
        labels = label_file.labels_for(ids, n_samples)
        draft.ids = ids or label_file.ids_by_order(n_samples)
        descriptions += label_file.descriptions()
    labels = _merge_labels(views, positions, labels)
    draft.labels = labels if any(labels) else None

    for view, rows in zip(views, positions, strict=True):
        if view.remarks:
            descriptions.append(view.table.description(view.remarks, positions=rows))
    is_found = label_file is not None or any(view.labels is not None for view in views)
    add_sample_table(draft, descriptions, None if is_found else request.labels or None, request)
    return draft


def read_descriptions(contents: FolderContents, request: LoadRequest) -> list[Description]:
    """The sample tables beside arrays or images."""
    _, raws = sort_tables(contents, None, request)
    return [_as_description(_description_table(raw, request), contents) for raw in raws]


def _placed(matching: Matching, table: int, X: Matrix) -> Matrix:
    placed = matching.place(table, X)
    if isinstance(placed, np.ndarray):
        return np.ascontiguousarray(placed)
    placed.sort_indices()
    return placed


def _bytes_needed(X: Matrix, n_samples: int) -> int:
    return 8 * n_samples * X.shape[1] if isinstance(X, np.ndarray) else 12 * X.nnz


def _record_columns(draft: Draft, views: list[ViewTable]) -> None:
    if any(view.feature_names for view in views):
        draft.feature_names = [
            view.feature_names or tuple(str(j + 1) for j in range(view.X.shape[1]))
            for view in views
        ]
        draft.spellings = {
            own: {name.casefold(): name for name in view.table.columns}
            for own, view in zip(draft.names, views, strict=True)
            if not isinstance(view.table.path, NamedMatrix)
        }


def _record_categorical(draft: Draft, views: list[ViewTable]) -> None:
    """New data may show too few values to tell these columns by, so they are kept by name."""
    by_view = {
        n: list(s.categorical) for n, s in zip(draft.names, views, strict=True) if s.categorical
    }
    if by_view:
        # A lone table is named after its file, and the next one will be named otherwise.
        draft.reading = {"categorical": by_view if len(views) > 1 else by_view[draft.names[0]]}
        draft.kinds = ["features" if view.categorical else None for view in views]


def _read_view_tables(
    contents: FolderContents, request: LoadRequest
) -> tuple[list[ViewTable], LabelFile | None, list[Description]]:
    label_path, raw_labels = contents.labels, None
    if label_path and is_table(label_path):
        raw_labels = read_raw_labels(label_path, request)
    ignored = {name.casefold() for name in request.unmet("ignore")}  # but no file's name
    oriented, raw_descriptions = sort_tables(contents, raw_labels, request)
    raws = [each for each in oriented if isinstance(each, RawTable)]
    tables = _with_only_samples([as_table(raw, request) for raw in raws], ignored, request)
    described = [_description_table(raw, request) for raw in raw_descriptions]
    _check_named_columns(tables, described, request)

    label_table = as_label_table(raw_labels, request) if raw_labels else None
    id_names = _id_names([*tables, *described], label_table, request)
    label_file = None
    if label_path:
        label_file = read_label_file(label_path, request, id_names[-1] if raw_labels else None)
        label_file = replace(label_file, may_have_header=bool(tables) and tables[0].has_header)

    label_name = request.labels if request.labels and label_path is None else None
    descriptions = [_as_description(table, contents) for table in described]
    descriptions += [geo_description(raw) for raw in raws if raw.sample_lines]
    descriptions += contents.stored
    if label_name and tables and not descriptions:
        require_column(tables, label_name, "labels")
    read = {
        table.path: read_view_table(
            table, request, id_name=id_name, label_name=label_name, alone=len(oriented) == 1
        )
        for table, id_name in zip(tables, id_names, strict=False)
    }
    views = [
        read[each.path] if isinstance(each, RawTable) else _matrix_view(each, request)
        for each in oriented
    ]
    return views, label_file, descriptions


def _matrix_view(matrix: NamedMatrix, request: LoadRequest) -> ViewTable:
    if 0 in matrix.X.shape:
        raise DataError(f"{matrix.name} is empty. Set dataset.ignore=[{matrix.stem}].")
    X, rows, columns = as_float(matrix.X, matrix.name), matrix.rows, matrix.columns
    if request.ignore and rows and not all(kept := _not_ignored(rows, request)):
        X, rows = X[np.flatnonzero(kept)], list(compress(rows, kept))
    if request.ignore and columns and not all(kept := _not_ignored(columns, request)):
        X, columns = X[:, np.flatnonzero(kept)], list(compress(columns, kept))
    request.note(f"{matrix.name}: {X.shape[0]} samples and {X.shape[1]} features.")
    table = table_of_ids(replace(matrix, X=X, rows=rows))
    ids = None if request.id_column is False else rows
    return ViewTable(
        table, X, tuple(columns) if columns else None, ids, None, None, has_unnamed_ids=True
    )


def _not_ignored(names: list[str], request: LoadRequest) -> list[bool]:
    return [not request.ignores(name) for name in names]


def _description_table(raw: RawTable, request: LoadRequest) -> TextTable:
    return as_table(raw, request.for_descriptions(), may_be_text=True)


def _as_description(table: TextTable, contents: FolderContents) -> Description:
    return table.description(range(len(table.columns)), is_required=table.path is contents.samples)


def _check_named_columns(
    tables: list[TextTable], described: list[TextTable], request: LoadRequest
) -> None:
    listed = request.categorical if isinstance(request.categorical, list) else []
    if not tables and (listed or request.view_column):
        key = "categorical" if listed else "view_column"
        raise DataError(f"dataset.{key} does not apply to matrices. Leave it out.")
    if request.id_column and tables:
        require_column([*tables, *described], request.id_column, "id_column")
    for name in listed:
        require_column(tables, name, "categorical")


def _with_only_samples(
    tables: list[TextTable], ignored: set[str], request: LoadRequest
) -> list[TextTable]:
    """The tables without summaries, and without the rows that `ignore` names."""
    ignored = ignored - {name.casefold() for table in tables for name in table.columns}
    return [_without_summaries(_without_named(t, ignored, request), request) for t in tables]


def _without_named(table: TextTable, names: set[str], request: LoadRequest) -> TextTable:
    """The table without the rows that start with one of these names, which `ignore` gave."""
    starts = enumerate(table.column(0))
    rows = [
        i
        for i, cell in starts
        if cell.casefold() in names and is_text(cell) and request.ignores(cell)
    ]
    if len(rows) == len(table):
        raise DataError(f"dataset.ignore leaves no sample in {table.path.name}. Name fewer.")
    return table.without(rows)


def _without_summaries(table: TextTable, request: LoadRequest) -> TextTable:
    found = find_summaries(table.cells.tolist(), unclaimed_columns(table, request), request)
    if found.doubtful:
        place, names = table.place(min(found.doubtful)), ",".join(found.doubtful.values())
        if found.must_be_meant:
            raise DataError(
                f"{place} is called a total or a summary ({names}), but does not fit the samples. "
                f"Delete it, rename the sample, or set dataset.ignore=[{names}]."
            )
        request.caution(
            f"{place} ({names}) is no summary of the others, so it is read as a sample. To leave "
            f"it out, set dataset.ignore=[{names}]."
        )
    report_summaries(table.path, table.unit, table.lines[found.rows].tolist(), request)
    return table.without(found.rows)


def _id_names(
    tables: list[TextTable], labels: TextTable | None, request: LoadRequest
) -> list[str | None]:
    """The name of the id column of each table, and last of the table of labels."""
    asked = request.id_column or None
    own = [find_id_column(t, unclaimed_columns(t, request), asked, request) for t in tables]
    if labels is not None:
        tables, own = [*tables, labels], [*own, label_id_column(labels, request)]
    chosen = zip(tables, choose_id_columns(tables, own, request), own, strict=True)
    return [asked if j is None or j == usual else t.columns[j] for t, j, usual in chosen]


def _refuse_triplets(
    views: list[ViewTable], label_file: LabelFile | None, request: LoadRequest
) -> None:
    if request.orientation or any(view.ids or view.labels for view in views):
        return
    if any(s.feature_names and plain(s.feature_names[0]) not in _ROW_NAMES for s in views):
        return
    if are_triplets([view.X for view in views], label_file.counts if label_file else ()):
        raise DataError(
            f"{views[0].table.path.name} looks like (row, column, value) triplets. Give a table "
            "with a row per sample. If it is one, set dataset.orientation=rows."
        )


def _match(
    views: list[ViewTable], label_file: LabelFile | None, request: LoadRequest
) -> tuple[list[str] | None, int, list[Positions]]:
    """The samples' ids if there are any, their number, and the position of each table's rows."""
    tables = [view.table for view in views]
    if len(views) == 1:
        return views[0].ids, len(tables[0]), [np.arange(len(tables[0]))]
    id_lists = [view.ids for view in views if view.ids]
    has_one_order = all(ids == id_lists[0] for ids in id_lists)
    unkeyed = [view.table.path.name for view in views if not view.ids]
    if label_file and not label_file.ids:
        unkeyed.append(label_file.path.name)
    if unkeyed and not has_one_order:
        raise DataError(
            f"{unkeyed[0]} has no id column, and the other tables list their ids in different "
            "orders, so its rows cannot be matched. Add the ids, name their column with "
            "dataset.id_column=…, or match rows by their order with dataset.id_column=false."
        )
    if len(id_lists) == len(views):
        unnamed = [view.table.path.name for view in views if view.has_unnamed_ids]
        ids, positions = match_by_id(tables, id_lists, unnamed, request)
        return ids, len(ids), positions
    if id_lists and label_file and label_file.ids and list(label_file.ids) != id_lists[0]:
        request.caution(
            f"{unkeyed[0]} has no id column. Its rows are taken to be in the order of the other "
            f"views, which is not that of {label_file.path.name}. Add the ids to be sure."
        )
    n_samples, positions = match_by_order(
        tables, label_file.counts if label_file else set(), request
    )
    return next((ids for ids in id_lists if len(ids) == n_samples), None), n_samples, positions


def _merge_labels(
    views: list[ViewTable], positions: list[Positions], known: list[str]
) -> list[str]:
    """Add the labels in the views' own tables, which must agree with each other."""
    labels = list(known)
    for view, rows in zip(views, positions, strict=True):
        for own_row, (row, label) in enumerate(zip(rows, view.labels or [], strict=False)):
            if label and labels[row] not in ("", label):
                raise DataError(
                    f"{view.table.place(own_row)} has the label '{label}', but another "
                    f"file gives that sample '{labels[row]}'. Correct one, or name the file that "
                    "is right with dataset.labels=…."
                )
            labels[row] = labels[row] or label
    return labels
