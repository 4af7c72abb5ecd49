"""A data set from one table, or from a table per view."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mvsub.data.errors import DataError
from mvsub.data.files.draft import Draft
from mvsub.data.files.label_copies import are_triplets
from mvsub.data.files.label_files import (
    LabelFile,
    as_label_table,
    label_id_column,
    read_label_file,
    read_label_frame,
)
from mvsub.data.files.names import plain
from mvsub.data.files.request import Request
from mvsub.data.files.tables.columns import (
    Sheet,
    find_id_column,
    read_sheet,
    require_column,
    unclaimed_columns,
)
from mvsub.data.files.tables.frames import Frame, read_frame
from mvsub.data.files.tables.ids import choose_id_columns
from mvsub.data.files.tables.matching import Positions, match_by_id, match_by_order
from mvsub.data.files.tables.numbers import is_text
from mvsub.data.files.tables.orientation import oriented
from mvsub.data.files.tables.sources import Source, is_table, stem_of
from mvsub.data.files.tables.summaries import find_summaries, report_summaries
from mvsub.data.files.tables.table import Table, as_table

_ROW_NAMES = frozenset({"i", "row", "rows", "doc", "docid"})  # how a list of triplets starts


def read_tables(paths: Sequence[Source], label_path: Source | None, request: Request) -> Draft:
    sheets, label_file = _read_sheets(paths, label_path, request)
    _refuse_triplets(sheets, label_file, request)
    ids, n_samples, positions = _match(sheets, label_file, request)

    request.check_size(8 * n_samples * sum(sheet.X.shape[1] for sheet in sheets))
    draft = Draft([], [stem_of(path) for path in paths], ids, sample_views=sheets[0].views)
    draft.positions = positions
    for sheet, rows in zip(sheets, positions, strict=True):
        X = np.full((n_samples, sheet.X.shape[1]), np.nan)
        X[rows] = sheet.X
        draft.matrices.append(X)
    if any(sheet.feature_names for sheet in sheets):
        draft.feature_names = [
            sheet.feature_names or tuple(str(j + 1) for j in range(sheet.X.shape[1]))
            for sheet in sheets
        ]
        draft.spellings = {
            view: {name.casefold(): name for name in sheet.table.columns}
            for view, sheet in zip(draft.names, sheets, strict=True)
        }
    _record_categorical(draft, sheets)
    labels = [""] * n_samples
    if label_file:
        labels = label_file.labels_for(ids, n_samples)
        draft.ids = ids or label_file.ids_by_order(n_samples)
    draft.labels = _merge_labels(sheets, positions, labels)
    return draft


def _record_categorical(draft: Draft, sheets: list[Sheet]) -> None:
    """New data may show too few values to tell these columns by, so they are kept by name."""
    by_view = {
        n: list(s.categorical) for n, s in zip(draft.names, sheets, strict=True) if s.categorical
    }
    if by_view:
        # A lone table is named after its file, and the next one will be named otherwise.
        draft.reading = {"categorical": by_view if len(sheets) > 1 else by_view[draft.names[0]]}
        draft.kinds = ["features" if sheet.categorical else None for sheet in sheets]


def _read_sheets(
    paths: Sequence[Source], label_path: Source | None, request: Request
) -> tuple[list[Sheet], LabelFile | None]:
    request.check_size(sum(path.stat().st_size for path in paths if isinstance(path, Path)))
    label_frame = None
    if label_path and is_table(label_path):
        label_frame = read_label_frame(label_path, request)
    tables = _read_samples(paths, label_frame, request)
    label_name = request.labels if request.labels and label_path is None else None
    for key, name in (("id_column", request.id_column), ("labels", label_name)):
        if name:
            require_column(tables, name, key)
    for name in request.categorical if isinstance(request.categorical, list) else []:
        require_column(tables, name, "categorical")
    label_table = as_label_table(label_frame, request) if label_frame else None
    id_names = _id_names(tables, label_table, request)
    label_file = None
    if label_path:
        label_file = read_label_file(label_path, request, id_names[-1] if label_frame else None)
        label_file = replace(label_file, may_have_header=tables[0].has_header)
    sheets = [
        read_sheet(table, request, id_name=id_name, label_name=label_name, alone=len(tables) == 1)
        for table, id_name in zip(tables, id_names, strict=False)
    ]
    return sheets, label_file


def _read_samples(paths: Sequence[Source], labels: Frame | None, request: Request) -> list[Table]:
    """Each file with a row per sample, and no other rows."""
    ignored = {name.casefold() for name in request.unmet("ignore")}  # but no file's name
    frames = oriented([read_frame(path, request) for path in paths], labels, request)
    tables = [as_table(frame, request) for frame in frames]
    ignored -= {name.casefold() for table in tables for name in table.columns}
    return [_without_summaries(_without_named(t, ignored, request), request) for t in tables]


def _without_named(table: Table, names: set[str], request: Request) -> Table:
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


def _without_summaries(table: Table, request: Request) -> Table:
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


def _id_names(tables: list[Table], labels: Table | None, request: Request) -> list[str | None]:
    """The name of the id column of each table, and last of the table of labels."""
    asked = request.id_column or None
    own = [find_id_column(t, unclaimed_columns(t, request), asked, request) for t in tables]
    if labels is not None:
        tables, own = [*tables, labels], [*own, label_id_column(labels, request)]
    chosen = zip(tables, choose_id_columns(tables, own, request), own, strict=True)
    return [asked if j is None or j == usual else t.columns[j] for t, j, usual in chosen]


def _refuse_triplets(sheets: list[Sheet], label_file: LabelFile | None, request: Request) -> None:
    if request.orientation or any(sheet.ids or sheet.labels for sheet in sheets):
        return
    if any(s.feature_names and plain(s.feature_names[0]) not in _ROW_NAMES for s in sheets):
        return
    if are_triplets([sheet.X for sheet in sheets], label_file.counts if label_file else ()):
        raise DataError(
            f"{sheets[0].table.path.name} looks like (row, column, value) triplets. Give a table "
            "with a row per sample. If it is one, set dataset.orientation=rows."
        )


def _match(
    sheets: list[Sheet], label_file: LabelFile | None, request: Request
) -> tuple[list[str] | None, int, list[Positions]]:
    """The samples' ids if there are any, their number, and the position of each table's rows."""
    tables = [sheet.table for sheet in sheets]
    if len(sheets) == 1:
        return sheets[0].ids, len(tables[0]), [np.arange(len(tables[0]))]
    id_lists = [sheet.ids for sheet in sheets if sheet.ids]
    has_one_order = all(ids == id_lists[0] for ids in id_lists)
    unkeyed = [sheet.table.path.name for sheet in sheets if not sheet.ids]
    if label_file and not label_file.ids:
        unkeyed.append(label_file.path.name)
    if unkeyed and not has_one_order:
        raise DataError(
            f"{unkeyed[0]} has no id column, and the other tables list their ids in different "
            "orders, so its rows cannot be matched. Add the ids, name their column with "
            "dataset.id_column=…, or match rows by their order with dataset.id_column=false."
        )
    if len(id_lists) == len(sheets):
        ids, positions = match_by_id(tables, id_lists, request)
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


def _merge_labels(sheets: list[Sheet], positions: list[Positions], known: list[str]) -> list[str]:
    """Add the labels in the views' own tables, which must agree with each other."""
    labels = list(known)
    for sheet, rows in zip(sheets, positions, strict=True):
        for own_row, (row, label) in enumerate(zip(rows, sheet.labels or [], strict=False)):
            if label and labels[row] not in ("", label):
                raise DataError(
                    f"{sheet.table.place(own_row)} has the label '{label}', but another "
                    f"file gives that sample '{labels[row]}'. Correct one, or name the file that "
                    "is right with dataset.labels=…."
                )
            labels[row] = labels[row] or label
    return labels
