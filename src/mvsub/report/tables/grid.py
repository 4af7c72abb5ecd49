"""Placing cells in rows and columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from mvsub.report.cells import Cell, group_of, poses_problem
from mvsub.report.labels import Label, Labeller, role_rank
from mvsub.report.literature import citations
from mvsub.report.selection import without_borrowed_fills
from mvsub.report.tables.table import ReportTable, TableEntry
from mvsub.report.words import key_title, metric_title

Position: TypeAlias = tuple[int, int]

MAX_METHODS_ACROSS = 20
MAX_SCORES_UNDER_A_PROBLEM = 4


@dataclass(frozen=True)
class Slot:
    cell: Cell
    metric: str


@dataclass(frozen=True)
class GridAxis:
    keys: list[str]
    labels: list[Label]
    # Neighbours in different sections have a rule between them.
    sections: list[object]

    def rules(self, kept: Sequence[int]) -> set[int]:
        pairs = enumerate(pairwise(self.sections[index] for index in kept), start=1)
        return {index for index, (before, after) in pairs if before != after}


@dataclass(frozen=True)
class Grid:
    """At most one score of one cell at each position."""

    labeller: Labeller
    metrics: Sequence[str]
    rows: GridAxis
    columns: GridAxis
    slots: dict[Position, Slot]

    def table(
        self, title: str, caption: str, entries: Mapping[Position, TableEntry], notes: list[str]
    ) -> ReportTable:
        """A table of the rows and columns that hold any of `entries`."""
        rows = sorted({i for i, _ in entries})
        columns = sorted({j for _, j in entries})
        return ReportTable(
            title=title,
            caption=caption,
            headings=[key_title(key) for key in self.rows.keys],
            rows=[self.rows.labels[i] for i in rows],
            columns=[self.columns.labels[j] for j in columns],
            entries=[[entries.get((i, j), TableEntry()) for j in columns] for i in rows],
            row_rules=self.rows.rules(rows),
            column_rules=self.columns.rules(columns),
            notes=notes,
            citations=citations(self.labeller),
        )


def arrange(
    cells: Sequence[Cell], rows: Sequence[str], columns: Sequence[str], metrics: Sequence[str]
) -> Grid:
    """Lay the cells out by these keys, and by any more that it takes to keep them apart."""
    given, rows, columns = (rows, columns), list(rows), list(columns)
    labeller = Labeller(cells, rows + columns)
    problems = columns if any(map(poses_problem, columns)) and "method" in rows else rows
    after = max((i + 1 for i, key in enumerate(problems) if poses_problem(key)), default=0)
    problems[after:after] = labeller.extra_keys
    if labeller.hides_method:
        columns.append("method")
    if "metric" not in rows + columns and (len(metrics) > 1 or not columns):
        (rows if "method" in columns else columns).append("metric")
    rows = rows or ["dataset"]
    beside_methods = map(group_of, rows if "method" in rows else columns)
    if "mask" in beside_methods and any(cell.borrows_fill for cell in cells):
        # Here a complete run starts no series, so it must not name a fill.
        return arrange(without_borrowed_fills(cells), *given, metrics)

    slots = [Slot(cell, metric) for cell in cells for metric in metrics]
    row_axis, row_of = _axis(labeller, rows, slots, metrics, is_rows=True)
    column_axis, column_of = _axis(labeller, columns, slots, metrics, is_rows=False)
    positions = zip(row_of, column_of, strict=True)
    return Grid(labeller, metrics, row_axis, column_axis, dict(zip(positions, slots, strict=True)))


def problem_keys(cells: Sequence[Cell]) -> list[str]:
    """The keys that tell the cells' problems apart."""
    return Labeller(cells, ["method"]).extra_keys


def default_axes(cells: Sequence[Cell], metrics: Sequence[str]) -> tuple[list[str], list[str]]:
    """Rows and columns as papers have them: methods across, unless the scores are."""
    labeller = Labeller(cells, ["method"])
    n_methods = len(set(labeller.methods.values()))
    if 1 < len(metrics) <= MAX_SCORES_UNDER_A_PROBLEM and n_methods > 1:
        return ["method"], [*labeller.extra_keys, "metric"]
    if len(metrics) > 1 or not labeller.extra_keys or n_methods > MAX_METHODS_ACROSS:
        return [*labeller.extra_keys, "method"], ["metric"]
    return labeller.extra_keys, ["method"]


def _axis(
    labeller: Labeller, keys: list[str], slots: list[Slot], metrics: Sequence[str], is_rows: bool
) -> tuple[GridAxis, list[int]]:
    """The axis, and each slot's index on it."""
    labels = [
        tuple(s.metric if k == "metric" else labeller.text(s.cell, k) for k in keys) for s in slots
    ]
    metric_ranks = {metric: rank for rank, metric in enumerate(metrics)}
    ranks = [metric_ranks if key == "metric" else labeller.order(key) for key in keys]
    examples = dict(zip(labels, slots, strict=True))
    ordered = sorted(examples, key=lambda label: list(map(dict.get, ranks, label)))

    def words(slot: Slot, key: str) -> str:
        if key != "metric":
            return (labeller.text if is_rows else labeller.heading)(slot.cell, key)
        is_short = not is_rows and len(keys) > 1 and slot.cell.first.task == "clustering"
        return "ACC" if is_short and slot.metric == "accuracy" else metric_title(slot.metric)

    sections: list[object] = [
        (
            label[:-1] if is_rows else None,
            role_rank(examples[label].cell) if "method" in keys else None,
        )
        for label in ordered
    ]
    index = {label: position for position, label in enumerate(ordered)}
    texts = [tuple(words(examples[label], key) for key in keys) for label in ordered]
    return GridAxis(keys, texts, sections), [index[label] for label in labels]
