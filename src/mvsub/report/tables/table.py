"""A finished table in no particular format, and how it is cut to fit a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from mvsub.report.cells import ABSENT, MeanStd
from mvsub.report.labels import Label

TICKED, UNTICKED = "✓", "×"


@dataclass(frozen=True)
class TableEntry:
    text: str = ABSENT
    marks: str = ""
    bold: bool = False
    underlined: bool = False


@dataclass(frozen=True)
class ReportTable:
    """`entries[i][j]` stands in row `rows[i]` and column `columns[j]`.

    `headings` name the parts of a row's label, of which the last `n_ticks` are ticks. A rule
    precedes each row and column whose index is in `row_rules` or `column_rules`. `notes` are the
    footnotes. `remarks` are for the one who ran the experiment, and not for a paper.
    """

    title: str
    caption: str
    headings: list[str]
    rows: list[Label]
    columns: list[Label]
    entries: list[list[TableEntry]]
    row_rules: set[int] = field(default_factory=set)
    column_rules: set[int] = field(default_factory=set)
    n_ticks: int = 0
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # The BibTeX key that LaTeX cites after a label or a note, by its text.
    citations: dict[str, str] = field(default_factory=dict)

    @property
    def n_group_parts(self) -> int:
        """How many leading parts of a label name the row's group."""
        return len(self.headings) - (self.n_ticks or 1)

    def sparse_rows(self) -> list[Label]:
        """The row labels, with the leading parts that repeat the row above left blank."""
        rows = []
        for above, row in pairwise([(), *self.rows]):
            depths = range(self.n_group_parts + 1)
            n_repeated = max(depth for depth in depths if row[:depth] == above[:depth])
            rows.append(("",) * n_repeated + row[n_repeated:])
        return rows

    def minor_rules(self) -> set[int]:
        """The rules that divide the rows of one group, and so do not span its name."""
        depth = self.n_group_parts
        if not depth:
            return set()
        return {i for i in self.row_rules if self.rows[i][:depth] == self.rows[i - 1][:depth]}

    def column_spans(self) -> list[list[tuple[str, int]]]:
        """For each line of the header, its texts and how many columns each covers."""
        lines = []
        for level in range(len(self.columns[0])):
            starts = [j for j in range(len(self.columns)) if self.starts_span(j, level)]
            edges = pairwise([*starts, len(self.columns)])
            lines.append([(self.columns[start][level], end - start) for start, end in edges])
        return lines

    def column_bands(self, widths: list[int], room: int) -> list[range]:
        """Runs of columns that each fit in `room`, cut between the largest groups that fit."""
        return _cut(widths, [[count for _, count in line] for line in self.column_spans()], room)

    def starts_span(self, j: int, level: int) -> bool:
        column = self.columns[j]
        if j == 0 or j in self.column_rules or level == len(column) - 1:
            return True
        return column[: level + 1] != self.columns[j - 1][: level + 1]


def format_summary(summary: MeanStd, digits: int) -> str:
    spread = "" if summary.std is None else f"±{summary.std:.{digits}f}"
    return f"{summary.mean:z.{digits}f}{spread}"


def _even_runs(sizes: Sequence[int], room: int) -> list[range]:
    """The fewest runs of items that each fit in `room`, of about equal length."""
    for count in range(min(math.ceil(sum(sizes) / max(room, 1)), len(sizes)), len(sizes) + 1):
        ends = [math.ceil(len(sizes) * part / count) for part in range(count + 1)]
        runs = list(map(range, ends, ends[1:]))
        if all(sum(sizes[j] for j in run) <= room for run in runs):
            break
    return runs


def fold(table: ReportTable, max_width: int, max_rows: int) -> list[ReportTable]:
    """Pieces within so many characters and rows, cut between groups where that is possible."""
    bands = table.column_bands(_column_widths(table), max_width - _label_width(table))
    starts = [0, *sorted(table.row_rules - table.minor_rules()), len(table.rows)]
    row_groups = [end - start for start, end in pairwise(starts)]
    runs = _cut([1] * len(table.rows), [row_groups], max_rows)
    return [_piece(table, rows, columns) for columns in bands for rows in runs]


def width(table: ReportTable) -> int:
    """About how many characters a row takes."""
    return _label_width(table) + sum(_column_widths(table))


def _cut(sizes: list[int], groupings: list[list[int]], room: int) -> list[range]:
    """Cut items between the groups of the first grouping whose groups all fit in `room`."""
    for counts in groupings:
        edges = [0, *accumulate(counts)]
        totals = [sum(sizes[start:end]) for start, end in pairwise(edges)]
        if max(totals) <= room:
            return [range(edges[run.start], edges[run.stop]) for run in _even_runs(totals, room)]
    return _even_runs(sizes, room)


def _piece(table: ReportTable, rows: range, columns: range) -> ReportTable:
    return replace(
        table,
        rows=[table.rows[i] for i in rows],
        columns=[table.columns[j] for j in columns],
        entries=[[table.entries[i][j] for j in columns] for i in rows],
        row_rules={i - rows.start for i in table.row_rules if i in rows[1:]},
        column_rules={j - columns.start for j in table.column_rules if j in columns[1:]},
    )


def _label_width(table: ReportTable) -> int:
    parts = zip(table.headings, *table.rows, strict=True)
    return sum(max(_name_width(table, text) for text in texts) for texts in parts)


def _name_width(table: ReportTable, text: str) -> int:
    return len(text) + (len(" [1]") if text in table.citations else 0) + 2


def _column_widths(table: ReportTable) -> list[int]:
    widths = [
        2 + max(len(row[j].text + row[j].marks) for row in table.entries)
        for j in range(len(table.columns))
    ]
    for spans in reversed(table.column_spans()):
        for (text, count), end in zip(spans, accumulate(n for _, n in spans), strict=True):
            widths[end - 1] += max(_name_width(table, text) - sum(widths[end - count : end]), 0)
    return widths
