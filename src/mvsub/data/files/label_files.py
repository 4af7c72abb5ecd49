"""Labels kept in a file of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mvsub.data.containers import row_numbers
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.labels import from_one_hot, is_label_variable, read_labels
from mvsub.data.files.arrays.variables import ARRAY_SUFFIXES, inventory, open_variables, pick
from mvsub.data.files.classes import without_points
from mvsub.data.files.contents import Description
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.columns import find_id_column, find_label_column, require_column
from mvsub.data.files.tables.matching import check_ids
from mvsub.data.files.tables.numbers import is_text
from mvsub.data.files.tables.orientation import has_labels_across
from mvsub.data.files.tables.sources import TableSource, stem_of
from mvsub.data.files.tables.table import RawTable, TextTable, as_table, read_raw_table
from mvsub.data.files.tables.turning import turn
from mvsub.views.ids import find_rows
from mvsub.views.names import NOWHERE, listing
from mvsub.views.vocabulary import plain


@dataclass(frozen=True, eq=False)
class LabelFile:
    """Labels, "" where unknown, with their ids and their table if the file has these."""

    path: TableSource
    labels: list[str]
    request: LoadRequest
    ids: list[str] | None = None
    table: TextTable | None = None
    id_column: int | None = None
    may_have_header: bool = False  # as the views' tables have one

    @property
    def counts(self) -> set[int]:
        """The numbers of samples that the file could label, by the order of its rows."""
        return {len(self.labels), self.table.n_slots if self.table else len(self.labels)}

    def descriptions(self) -> list[Description]:
        """The file as a part of the sample table, if it holds more than ids and labels."""
        table = self.table
        if table is None or len(table.columns) <= 1 + (self.ids is not None):
            return []
        columns = [j for j in range(len(table.columns)) if j != self.id_column]
        return [] if _is_binary(table, columns) else [table.description(columns, ids=self.ids)]

    def labels_for(self, ids: Sequence[str] | None, n_samples: int) -> list[str]:
        """A label for each sample: by id if both sides have ids, else by order."""
        if ids is None and self.ids and set(self.ids) <= set(row_numbers(n_samples)):
            ids = row_numbers(n_samples)
        by_id = ids is not None and self.ids is not None
        self.request.note(
            f"Labels are read from {self.path.name}, by {'id' if by_id else 'order'}."
        )
        return self._by_id(ids, self.ids) if ids and self.ids else self._by_order(n_samples)

    def ids_by_order(self, n_samples: int) -> list[str] | None:
        """The file's ids, to name samples that have none and were matched by order."""
        if self.ids is None or set(self.ids) <= set(row_numbers(n_samples)):
            return None
        return self.ids if len(self.ids) == n_samples else None

    def _by_id(self, wanted: Sequence[str], own: Sequence[str]) -> list[str]:
        assert self.table is not None
        check_ids(own, self.table)
        if self.table.has_header and is_text(name := self.table.columns[0]) and name in wanted:
            raise DataError(
                f"The first line of {self.path.name} reads as a header, but '{name}' is a sample. "
                "Add the header id,label."
            )
        rows = find_rows(wanted, own, self.path.name, self.request.rules)
        extra = set(own) - {own[row] for row in rows if row != NOWHERE}
        if len(extra) == len(own):
            raise DataError(
                f"No id in {self.path.name} ({listing(own, 3)}) is among the data's "
                f"({listing(wanted, 3)}). Choose the id column with dataset.id_column=…, or match "
                "rows by their order with dataset.id_column=false. If samples are columns, set "
                "dataset.orientation=columns."
            )
        if extra:
            self.request.caution(f"Ids that only {self.path.name} has: {listing(sorted(extra))}.")
        return ["" if row == NOWHERE else self.labels[row] for row in rows]

    def _by_order(self, n_samples: int) -> list[str]:
        labels, table = self.labels, self.table
        if len(labels) == n_samples:
            return labels
        if table and table.slots[-1] < n_samples <= table.n_slots:  # empty lines are unlabelled
            label_at = dict(zip(table.slots.tolist(), labels, strict=True))
            return [label_at.get(slot, "") for slot in range(n_samples)]
        if table and not table.has_header and len(labels) == n_samples + 1:
            is_own_name = labels[0] not in labels[1:] and not labels[0].isdigit()
            if is_own_name or (labels[0] == "0" and self.may_have_header):
                self.request.note(f"'{labels[0]}' is read as the header of {self.path.name}.")
                return labels[1:]
        raise DataError(
            f"{self.path.name} has {len(labels)} labels, but there are {n_samples} samples. Give "
            "each sample a line, empty if unlabelled, or add an id column. If its first line is a "
            "header, call the column 'label'."
        )


def read_label_file(
    path: TableSource, request: LoadRequest, id_name: str | None = None
) -> LabelFile:
    if isinstance(path, Path) and path.suffix.lower() in ARRAY_SUFFIXES:
        return LabelFile(path, _from_variables(path, request), request)
    table = read_label_table(path, request)
    free, label = _free_columns(table, request)
    if _is_row_vector(table, free):
        return LabelFile(path, without_points(table.cells[0].tolist()), request)
    identifier = label_id_column(table, request, id_name)
    labels = _from_columns(
        table, [j for j in free if j != identifier] if label is None else [label]
    )
    use_ids = identifier is not None and request.id_column is not False
    ids = without_points(table.column(identifier or 0)) if use_ids else None
    return LabelFile(path, labels, request, ids, table, identifier)


def read_label_table(path: TableSource, request: LoadRequest) -> TextTable:
    return as_label_table(read_raw_labels(path, request), request)


def read_raw_labels(path: TableSource, request: LoadRequest) -> RawTable:
    """With samples in rows. Only an orientation that names this file applies to it."""
    request = request.for_descriptions()
    raw = read_raw_table(path, request)
    stated = request.orientation_of(stem_of(path), path.name)
    is_turned = stated == "columns" or (not stated and has_labels_across(raw))
    return turn(raw, request) if is_turned else raw


def as_label_table(raw: RawTable, request: LoadRequest) -> TextTable:
    return as_table(raw, request.for_descriptions())


def label_id_column(table: TextTable, request: LoadRequest, name: str | None = None) -> int | None:
    """The id column of a table of labels. Of two columns, it is the one that is no label."""
    free, label = _free_columns(table, request)
    others = [j for j in free if j != label]
    if _is_row_vector(table, free) or (len(free) < 2 and plain(table.columns[0]) != "id"):
        return None
    name = request.id_column or None if name is None else name
    identifier = find_id_column(table, others, name, request)
    if identifier is None and len(free) == 2 and not _is_binary(table, free):
        is_remark = label is not None and len(set(table.column(others[0]))) < len(table)
        return None if is_remark else others[0]
    return identifier


def _free_columns(table: TextTable, request: LoadRequest) -> tuple[list[int], int | None]:
    """The columns that are not ignored, and the one that is named as the labels."""
    free = [j for j, name in enumerate(table.columns) if not request.ignores(name)]
    if request.batch and len(free) > 1:
        free = [j for j in free if j != table.find(request.batch)]
    if request.label_name and not _is_row_vector(table, free):
        require_column([table], request.label_name, "label_name")
        return free, table.find(request.label_name)
    return free, find_label_column(table, free)


def _is_row_vector(table: TextTable, free: list[int]) -> bool:
    return len(table) == 1 and len(free) > 2 and not table.has_header


def _from_variables(path: Path, request: LoadRequest) -> list[str]:
    variables = open_variables(path, request)
    if request.label_name:
        return read_labels([pick(variables, request.label_name)], None)
    usual = variables if len(variables) == 1 else list(filter(is_label_variable, variables))
    if len(usual) != 1:
        raise DataError(
            f"It is unclear where {path.name} keeps the labels. {inventory(variables)} Choose "
            "with dataset.label_name=…."
        )
    return read_labels(usual, None)


def _from_columns(table: TextTable, columns: list[int]) -> list[str]:
    if len(columns) == 1:
        return without_points(table.column(columns[0]))
    if columns and _is_binary(table, columns):
        marks = table.cells[:, columns].astype(float)
        return from_one_hot(marks, [table.columns[j] for j in columns], table.path.name)
    raise DataError(
        f"It is unclear which column of {table.path.name} holds the labels: "
        f"{listing(table.columns)}. Choose with dataset.label_name=…."
    )


def _is_binary(table: TextTable, columns: list[int]) -> bool:
    cells = list(set(table.cells[:, columns].ravel().tolist()))
    return set(without_points(cells)) <= {"0", "1"} and not any("," in cell for cell in cells)
