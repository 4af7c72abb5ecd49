"""A finished table in no particular format, and how it is cut to fit a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from mvsub.report.cells import ABSENT, MeanStd
from mvsub.report.labels import Label


@dataclass(frozen=True)
class TableEntry:
    text: str = ABSENT
    marks: str = ""
    bold: bool = False
    underlined: bool = False


@dataclass(frozen=True)
class ReportTable:
    """`entries[i][j]` stands in row `rows[i]` and column `columns[j]`.

    `headings` name the parts of a row's label. A rule precedes each row and column whose index
    is in `row_rules` or `column_rules`. `notes` are the footnotes. `remarks` say how the data
    were read, which is for the one who ran them and not for a paper.
    """

    title: str
    caption: str
    headings: list[str]
    rows: list[Label]
    columns: list[Label]
    entries: list[list[TableEntry]]
    row_rules: set[int] = field(default_factory=set)
    column_rules: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # For LaTeX alone: the BibTeX key of each method's label, the user's caption, and the \label.
    citations: dict[str, str] = field(default_factory=dict)
    own_caption: str = ""
    label: str = ""

    def sparse_rows(self) -> list[Label]:
        """The row labels, with the leading parts that repeat the row above left blank."""
        return [
            tuple(
                "" if level < len(row) - 1 and row[: level + 1] == above[: level + 1] else part
                for level, part in enumerate(row)
            )
            for above, row in zip([(), *self.rows], self.rows, strict=False)
        ]

    def minor_rules(self) -> set[int]:
        """The rules that divide the rows of one group, and so span only the last heading."""
        return {i for i in self.row_rules if self.rows[i][:-1] == self.rows[i - 1][:-1] != ()}

    def column_spans(self) -> list[list[tuple[str, int]]]:
        """For each line of the header, its texts and how many columns each covers."""
        lines = []
        for level in range(len(self.columns[0])):
            starts = [
                j
                for j, column in enumerate(self.columns)
                if j == 0
                or j in self.column_rules
                or level == len(column) - 1
                or column[: level + 1] != self.columns[j - 1][: level + 1]
            ]
            ends = [*starts[1:], len(self.columns)]
            lines.append(
                [(self.columns[a][level], b - a) for a, b in zip(starts, ends, strict=True)]
            )
        return lines


def format_summary(summary: MeanStd, digits: int) -> str:
    spread = "" if summary.std is None else f"±{summary.std:.{digits}f}"
    return f"{summary.mean:z.{digits}f}{spread}"


def even_runs(sizes: Sequence[int], room: int) -> list[range]:
    """The fewest runs of items that each fit in `room`, of about equal length."""
    for count in range(min(math.ceil(sum(sizes) / max(room, 1)), len(sizes)), len(sizes) + 1):
        ends = [math.ceil(len(sizes) * part / count) for part in range(count + 1)]
        runs = list(map(range, ends, ends[1:]))
        if all(sum(sizes[j] for j in run) <= room for run in runs):
            break
    return runs


def fold(table: ReportTable, max_width: int, max_rows: int) -> list[ReportTable]:
    """Pieces within so many characters and rows, cut between groups where that is possible."""
    widths = _column_widths(table)
    column_groups = [count for _, count in table.column_spans()[0]]
    bands = _cut(widths, column_groups, max_width - _label_width(table))
    starts = [0, *sorted(table.row_rules - table.minor_rules()), len(table.rows)]
    runs = _cut([1] * len(table.rows), [end - start for start, end in pairwise(starts)], max_rows)
    return [_piece(table, rows, columns) for columns in bands for rows in runs]


def width(table: ReportTable) -> int:
    """About how many characters a row takes."""
    return _label_width(table) + sum(_column_widths(table))


def _cut(sizes: list[int], groups: list[int], room: int) -> list[range]:
    edges = [0, *accumulate(groups)]
    totals = [sum(sizes[start:end]) for start, end in pairwise(edges)]
    if max(totals) > room:
        return even_runs(sizes, room)
    return [range(edges[run.start], edges[run.stop]) for run in even_runs(totals, room)]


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
    return sum(max(len(t) + 4 * (t in table.citations) for t in texts) + 2 for texts in parts)


def _column_widths(table: ReportTable) -> list[int]:
    widths = [
        2 + max(len(row[j].text + row[j].marks) for row in table.entries)
        for j in range(len(table.columns))
    ]
    for spans in reversed(table.column_spans()):
        for (text, count), end in zip(spans, accumulate(n for _, n in spans), strict=True):
            needed = len(text) + 4 * (text in table.citations) + 2
            widths[end - 1] += max(needed - sum(widths[end - count : end]), 0)
    return widths
