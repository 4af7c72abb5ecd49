"""The columns of a table that `categorical` turns into indicators."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mvsub.data.files.classes import encode, without_points
from mvsub.data.files.names import tidy
from mvsub.data.files.request import Request
from mvsub.data.files.tables.numbers import has_no_value
from mvsub.data.files.tables.sources import stem_of
from mvsub.data.files.tables.table import Table
from mvsub.views.categories import are_categories, indicators


def declared_categorical(table: Table, request: Request) -> list[int]:
    """The columns that the key names, whatever they hold."""
    names = request.categorical_names(stem_of(table.path))
    found = {table.find(tidy(name)) for name in names}
    return [j for j, name in enumerate(table.columns) if j in found and not request.ignores(name)]


def is_categorical(cells: Sequence[str]) -> bool:
    levels = _levels(cells)
    return any(levels) and are_categories(levels)


def encode_column(
    table: Table, column: int, name: str, request: Request
) -> tuple[NDArray[np.float64], list[str]]:
    kind = f"values in column {table.columns[column]} of {table.path.name}"
    codes, levels = encode(_levels(table.column(column)), kind, request)
    request.check_size(8 * len(table) * len(levels))
    return indicators(name, [levels[code] if code >= 0 else "" for code in codes])


def _levels(cells: Sequence[str]) -> list[str]:
    """Each cell is judged alone, so that it means the same in any file. `none` is a level."""
    is_unknown = {cell: has_no_value(cell) and cell.casefold() != "none" for cell in set(cells)}
    spelling = {cell: "" if it else without_points([cell])[0] for cell, it in is_unknown.items()}
    return [spelling[cell] for cell in cells]
