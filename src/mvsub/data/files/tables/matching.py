"""Which rows of several tables are the same sample: by id, or else by order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mvsub.data.errors import DataError
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.table import TextTable
from mvsub.numerics.arrays import Indices
from mvsub.views.ids import match_ids
from mvsub.views.names import listing

Positions = Indices  # for each row of a table, the sample that it belongs to


def check_ids(ids: Sequence[str], table: TextTable) -> None:
    """Ids that match rows must be filled in and distinct."""
    counts = Counter(ids)
    for row, name in enumerate(ids):
        if not name or counts[name] > 1:
            fault = f"the id '{name}' comes {counts[name]} times" if name else "the id is empty"
            raise DataError(
                f"{table.place(row)}: {fault}. Give each sample its own id, choose "
                "another column with dataset.id_column=…, or match rows by their order with "
                "dataset.id_column=false."
            )


def match_by_id(
    tables: Sequence[TextTable],
    id_lists: Sequence[Sequence[str]],
    unnamed: Sequence[str],
    request: LoadRequest,
) -> tuple[list[str], list[Positions]]:
    """All ids, in the order of the longest table, and the position of each table's rows."""
    for table, ids in zip(tables, id_lists, strict=True):
        check_ids(ids, table)
    titles = [table.path.name for table in tables]
    matching = match_ids(dict(zip(titles, id_lists, strict=True)), request.rules, unnamed)
    return matching.ids, list(matching.positions)


def match_by_order(
    tables: Sequence[TextTable], label_counts: set[int], request: LoadRequest
) -> tuple[int, list[Positions]]:
    """The number of samples and the positions. Empty rows are spacing or else missing views."""
    readings: dict[str, tuple[int, list[Positions]]] = {}
    if len(set(map(len, tables))) == 1:
        readings["skip"] = len(tables[0]), [np.arange(len(table)) for table in tables]
    slots: list[Positions] = [table.slots for table in tables]
    n_slots = max(int(own[-1]) + 1 for own in slots)
    if all(t.n_slots >= n_slots for t in tables) and len(np.unique(np.hstack(slots))) == n_slots:
        readings["missing"] = n_slots, slots
    if request.empty_rows:
        readings = {key: readings[key] for key in readings if key == request.empty_rows}
    by_count = {reading[0]: reading for reading in readings.values()}
    counts = by_count.keys() & label_counts or by_count.keys()
    if not counts:
        sizes = listing(f"{table.path.name} has {len(table)}" for table in tables)
        raise DataError(
            f"The tables differ in their number of rows: {sizes}. Add an id column to each (see "
            "dataset.id_column), write a missing view as a row of NaN, or check dataset.header "
            "and dataset.orientation."
        )
    if len(counts) > 1:
        raise DataError(
            "The tables have no ids, and empty rows in different places. Set "
            "dataset.empty_rows=missing if those are missing views, or dataset.empty_rows=skip."
        )
    request.note("Rows are matched by their order, as not every table has an id column.")
    return by_count[min(counts)]
