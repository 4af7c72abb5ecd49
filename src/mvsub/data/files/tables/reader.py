"""A data set from one table, or from a table per view."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mvsub.data.errors import DataError
from mvsub.data.files.draft import Draft
from mvsub.data.files.impostors import are_triplets
from mvsub.data.files.label_files import LabelFile, read_label_file, read_label_table
from mvsub.data.files.names import plain, tidy
from mvsub.data.files.request import Request
from mvsub.data.files.tables.columns import Sheet, read_sheet, require_column
from mvsub.data.files.tables.matching import Positions, match_by_id, match_by_order, shared_id_name
from mvsub.data.files.tables.rows import TABLE_SUFFIXES
from mvsub.data.files.tables.table import Table, read_table

_ROW_NAMES = frozenset({"i", "row", "rows", "doc", "docid"})  # how a list of triplets starts


def read_tables(paths: Sequence[Path], label_path: Path | None, request: Request) -> Draft:
    request.check_size(sum(path.stat().st_size for path in paths))
    tables = [read_table(path, request) for path in paths]
    id_name = _id_name(tables, label_path, request)
    label_name = request.labels if request.labels and label_path is None else None
    if label_name:
        require_column(tables, label_name, "labels")
    label_file = None
    if label_path:
        label_file = read_label_file(label_path, request, id_name)
        label_file = replace(label_file, may_have_header=tables[0].has_header)
    sheets = [
        read_sheet(table, request, id_name=id_name, label_name=label_name, alone=len(tables) == 1)
        for table in tables
    ]
    _refuse_triplets(sheets, label_file, request)
    ids, n_samples, positions = _match(sheets, label_file, request)

    request.check_size(8 * n_samples * sum(sheet.X.shape[1] for sheet in sheets))
    draft = Draft([], [tidy(path.stem) for path in paths], ids, sample_views=sheets[0].views)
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
    labels = [""] * n_samples
    if label_file:
        labels = label_file.labels_for(ids, n_samples)
        draft.ids = ids or label_file.ids_by_order(n_samples)
    draft.labels = _merge_labels(sheets, positions, labels)
    return draft


def _id_name(tables: list[Table], label_path: Path | None, request: Request) -> str | None:
    if request.id_column is False:
        return None
    if request.id_column:
        require_column(tables, request.id_column, "id_column")
        return request.id_column
    if len(tables) == 1 and label_path and label_path.suffix.lower() in TABLE_SUFFIXES:
        return shared_id_name([*tables, read_label_table(label_path, request)], request)
    return shared_id_name(tables, request)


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
    n_samples, positions = match_by_order(
        tables, label_file.counts if label_file else set(), request
    )
    return next((ids for ids in id_lists if len(ids) == n_samples), None), n_samples, positions


def _merge_labels(sheets: list[Sheet], positions: list[Positions], known: list[str]) -> list[str]:
    """Add the labels in the views' own tables, which must agree with each other."""
    labels = list(known)
    for sheet, rows in zip(sheets, positions, strict=True):
        for row, line, label in zip(rows, sheet.table.lines, sheet.labels or [], strict=False):
            if label and labels[row] not in ("", label):
                raise DataError(
                    f"{sheet.table.path.name}, line {line} has the label '{label}', but another "
                    f"file gives that sample '{labels[row]}'. Correct one, or name the file that "
                    "is right with dataset.labels=…."
                )
            labels[row] = labels[row] or label
    return labels
