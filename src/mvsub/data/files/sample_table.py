"""The sample table: what a study's files say about its samples, and what no method may see."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mvsub.data.containers import Codes, row_numbers
from mvsub.data.errors import DataError
from mvsub.data.files.classes import without_points
from mvsub.data.files.contents import Description, number_as_text
from mvsub.data.files.draft import Draft
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.numbers import NotANumberError, is_unknown, parse_numbers
from mvsub.views.ids import AmbiguousIdsError, count_rows, find_rows, shortened
from mvsub.views.marks import are_continents
from mvsub.views.names import NOWHERE, are_names, find_column, id_key, listing
from mvsub.views.vocabulary import LABEL_NAMES, is_id_name, is_row_index, is_subject_name, plain

_IDS_TO_JUDGE = 500
_WORD_LIKE_NUMBER = re.compile(r"0\d+|\d+_\d.*|none|true|false", flags=re.IGNORECASE)


def add_sample_table(
    draft: Draft, descriptions: Sequence[Description], label_name: str | None, request: LoadRequest
) -> None:
    """Join the tables into `draft.samples`, and take the labels from there if it has them.

    Args:
        label_name: The column of labels that the user named, unless they were found elsewhere.
    """
    columns: dict[str, pd.Series] = {}
    for description in descriptions:
        if (frame := _in_sample_order(description, draft, request)) is not None:
            _add_columns(columns, frame, description, request)
    if label_name:
        _take_labels(draft, columns, _named_column(columns, label_name), request)
    elif request.labels is None and not any(draft.labels or ()):
        _take_labels(draft, columns, usual_label_column(columns), request)
    if columns and request.samples is not False:
        draft.samples = pd.DataFrame({name: _typed(it, request) for name, it in columns.items()})


def _in_sample_order(
    description: Description, draft: Draft, request: LoadRequest
) -> pd.DataFrame | None:
    """The table with a row for each sample, or None if it turns out to be about something else."""
    frame = description.frame.reset_index(drop=True)
    try:
        rows, frame = _find_rows(description, frame, draft, request)
    except DataError as error:
        named = [name for name in (request.labels, request.batch) if name]
        is_needed = any(find_column(frame, it) is not None for it in named)
        if description.is_required or is_needed or isinstance(error, AmbiguousIdsError):
            raise
        request.caution(f"{description.name} is left out. {error}")
        return None
    if (n_lacking := int((rows == NOWHERE).sum())) and description.positions is None:
        request.note(f"{description.name} has no row for {n_lacking} of {len(rows)} samples.")
    return frame.reindex(rows).reset_index(drop=True)


def _find_rows(
    description: Description, frame: pd.DataFrame, draft: Draft, request: LoadRequest
) -> tuple[Codes, pd.DataFrame]:
    """Each sample's row or NOWHERE, and the table without the column of ids that told so."""
    n_samples = draft.matrices[0].shape[0]
    if description.positions is not None:
        return _inverse(description.positions, n_samples), frame
    if request.id_column is False:
        return _rows_by_order(len(frame), description.name, draft), frame
    if description.ids is not None and description.ids == draft.ids:
        return np.arange(n_samples), frame

    ids, column = description.ids, None
    if ids is None and (column := _id_column(frame, draft.ids, request)) is not None:
        if draft.ids:  # Exports often repeat a row, once for each treatment or file.
            frame = frame.drop_duplicates().reset_index(drop=True)
        ids = without_points(_as_texts(frame.pop(column)))
    if ids is None:
        return _rows_by_order(len(frame), description.name, draft), frame
    if draft.ids is None and not set(ids) <= set(row_numbers(n_samples)):
        rows = _rows_by_order(len(frame), description.name, draft)
        if len(set(ids)) == n_samples and are_names(ids):
            draft.ids = [ids[row] for row in rows]
        return rows, frame
    return _rows_by_id(draft.ids or row_numbers(n_samples), ids, description.name, request), frame


def _rows_by_id(
    sample_ids: Sequence[str], own_ids: list[str], title: str, request: LoadRequest
) -> Codes:
    filled = np.flatnonzero([bool(each) for each in own_ids])
    rows = find_rows(sample_ids, [own_ids[row] for row in filled], title, request.rules)
    if (rows == NOWHERE).all():
        raise DataError(
            f"The rows of {title} ({listing(own_ids, 3)}) match no sample "
            f"({listing(sample_ids, 3)}). If they should, name the column of ids with "
            "dataset.id_column=…, or compare a part of each id with dataset.id_prefix=…."
        )
    return np.where(rows == NOWHERE, NOWHERE, filled[rows])


def _rows_by_order(n_rows: int, title: str, draft: Draft) -> Codes:
    """A table without ids follows the views that are as long as it, if these have one order."""
    n_samples = draft.matrices[0].shape[0]
    orders = [rows for rows in draft.positions or () if len(rows) == n_rows]
    if not orders and n_rows == n_samples and not draft.ids:
        return np.arange(n_samples)
    if not orders and (draft.positions or n_rows != n_samples):
        raise DataError(
            f"{title} has no ids, and {n_rows} rows for {n_samples} samples. Add a column of ids."
        )
    if any(not np.array_equal(rows, orders[0]) for rows in orders):
        raise DataError(f"{title} has no ids, and the views differ in their order. Add the ids.")
    return _inverse(orders[0], n_samples) if orders else np.arange(n_samples)


def _inverse(positions: Codes, n_samples: int) -> Codes:
    rows = np.full(n_samples, NOWHERE)
    rows[positions] = np.arange(len(positions))
    return rows


def _id_column(frame: pd.DataFrame, ids: Sequence[str] | None, request: LoadRequest) -> str | None:
    """The column that the key names; or that holds most of the samples' ids; or looks like ids."""
    if request.id_column and (found := find_column(frame, request.id_column)) is not None:
        return frame.columns[found]
    step = 1 + len(ids or ()) // _IDS_TO_JUDGE
    wanted = set(map(id_key, shortened((ids or [])[::step], request.rules)))
    ranks = {}
    for position, (name, column) in enumerate(frame.items()):
        cells = without_points(_as_texts(column.drop_duplicates()))
        is_named = is_id_name(name) or is_subject_name(name) or is_row_index(name)
        is_first = position == 0 and len(frame.columns) > 1
        is_varied = 2 * len(cells) > len(column)
        # Numbers under another name, such as ages, may equal the ids by chance.
        if not (is_named or are_names(filter(None, cells)) or (is_first and is_varied)):
            continue
        n_shared = len(wanted.intersection(map(id_key, shortened(cells, request.rules))))
        is_counter = is_row_index(name) and count_rows(cells)
        if is_counter and (not wanted or n_shared < len(wanted)):
            continue
        looks_like_ids = is_varied and (is_named or (is_first and _are_words(cells)))
        if looks_like_ids or 2 * n_shared > min(len(wanted), len(column)):
            ranks[name] = (n_shared, not is_counter, is_id_name(name), -position)
    return max(ranks, key=ranks.__getitem__, default=None)


def _are_words(cells: list[str]) -> bool:
    return any(char.isalpha() for cell in cells[:_IDS_TO_JUDGE] for char in cell)


def _add_columns(
    columns: dict[str, pd.Series], frame: pd.DataFrame, source: Description, request: LoadRequest
) -> None:
    """A column that two tables have is one column if they agree, and otherwise two."""
    added = []
    for name, column in frame.items():
        name = str(name)
        is_empty = (column.isna() | column.isin([""])).all()
        if request.ignores(name) or is_row_index(name) or is_empty:
            continue
        if name in columns:
            first, second = _as_texts(columns[name]), _as_texts(column)
            if all(a == b for a, b in zip(first, second, strict=True) if a and b):
                if first != second:
                    merged = [a or b for a, b in zip(first, second, strict=True)]
                    columns[name] = pd.Series(merged, dtype=object)
                continue
            name = f"{source.file.stem if source.stem == 'obs' else source.stem}:{name}"
        columns[name] = column
        added.append(name)
    if added and source.positions is None:
        request.note(f"{source.name} describes the samples: {listing(added)}.")


def _named_column(columns: Mapping[str, pd.Series], wanted: str) -> str:
    if (found := find_column(columns, wanted)) is not None:
        return list(columns)[found]
    known = (
        f"The sample table has: {listing(columns, 20)}." if columns else "There is no sample table."
    )
    raise DataError(
        f"dataset.labels={wanted} names no column. {known} In a separate file of labels, use "
        "dataset.label_name."
    )


def usual_label_column(columns: Mapping[str, pd.Series]) -> str | None:
    """The column that is called `label`, `class` or the like, and holds no measurements."""
    found = []
    for name, column in columns.items():
        word = plain(name.rpartition(":")[2])
        is_coordinate = word == "y" and "x" in map(plain, columns)
        if word in LABEL_NAMES and not is_coordinate and not _has_fractions(column):
            found.append(name)
    if len({tuple(_as_texts(columns[name])) for name in found}) > 1:
        raise DataError(
            f"Several columns of the sample table could hold the labels: {listing(found)}. Choose "
            f"one, as in dataset.labels={found[0]}, or set dataset.labels=false."
        )
    return found[0] if found else None


def _has_fractions(column: pd.Series) -> bool:
    return bool((pd.to_numeric(column.astype(object), errors="coerce").dropna() % 1).any())


def _take_labels(
    draft: Draft, columns: dict[str, pd.Series], name: str | None, request: LoadRequest
) -> None:
    if name is not None:
        draft.labels = without_points(_as_texts(columns[name]))
        request.note(f"Labels are read from the sample table's column '{name}'.")


def _as_texts(column: pd.Series) -> list[str]:
    cells: list[Any] = column.astype(object).where(column.notna(), "").tolist()
    return [number_as_text(cell) if isinstance(cell, float) else str(cell) for cell in cells]


def _typed(column: pd.Series, request: LoadRequest) -> pd.Series:
    """Text as numbers if it is nothing else, with NaN for NA and its like. 007 is no number."""
    if column.dtype != object and not isinstance(column.dtype, pd.StringDtype):
        return column
    texts = _as_texts(column)
    unknown = {text for text in set(texts) if is_unknown(text)}
    if are_continents(set(texts) - unknown):
        unknown.discard("NA")
    cells = np.array(["" if text in unknown else text for text in texts], dtype=object)
    if not any(map(_WORD_LIKE_NUMBER.fullmatch, set(texts))):
        with suppress(NotANumberError):
            values = parse_numbers(cells[:, None], request.decimal, "point")[0][:, 0]
            is_whole = np.isfinite(values).all() and (values % 1 == 0).all()
            return pd.Series(values.astype(np.int64) if is_whole else values)
    return pd.Series(np.where(cells == "", np.nan, cells), dtype=object)
