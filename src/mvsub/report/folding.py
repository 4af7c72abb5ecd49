"""Cutting a table that is too large for its page or terminal into pieces."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from mvsub.report.table import Table


def even_runs(sizes: Sequence[int], room: int) -> list[range]:
    """The fewest runs of items that each fit in `room`, of about equal length."""
    for count in range(min(math.ceil(sum(sizes) / max(room, 1)), len(sizes)), len(sizes) + 1):
        ends = [math.ceil(len(sizes) * part / count) for part in range(count + 1)]
        runs = list(map(range, ends, ends[1:]))
        if all(sum(sizes[j] for j in run) <= room for run in runs):
            break
    return runs


def fold(table: Table, max_width: int, max_rows: int) -> list[Table]:
    """Pieces within so many characters and rows, cut between groups where that is possible."""
    widths = _column_widths(table)
    column_groups = [count for _, count in table.column_spans()[0]]
    bands = _cut(widths, column_groups, max_width - _label_width(table))
    starts = [0, *sorted(table.row_rules - table.minor_rules()), len(table.rows)]
    runs = _cut([1] * len(table.rows), [end - start for start, end in pairwise(starts)], max_rows)
    return [_piece(table, rows, columns) for columns in bands for rows in runs]


def width(table: Table) -> int:
    """About how many characters a row takes."""
    return _label_width(table) + sum(_column_widths(table))


def _cut(sizes: list[int], groups: list[int], room: int) -> list[range]:
    edges = [0, *accumulate(groups)]
    totals = [sum(sizes[start:end]) for start, end in pairwise(edges)]
    if max(totals) > room:
        return even_runs(sizes, room)
    return [range(edges[run.start], edges[run.stop]) for run in even_runs(totals, room)]


def _piece(table: Table, rows: range, columns: range) -> Table:
    return replace(
        table,
        rows=[table.rows[i] for i in rows],
        columns=[table.columns[j] for j in columns],
        entries=[[table.entries[i][j] for j in columns] for i in rows],
        row_rules={i - rows.start for i in table.row_rules if i in rows[1:]},
        column_rules={j - columns.start for j in table.column_rules if j in columns[1:]},
    )


def _label_width(table: Table) -> int:
    parts = zip(table.headings, *table.rows, strict=True)
    return sum(max(len(t) + 4 * (t in table.citations) for t in texts) + 2 for texts in parts)


def _column_widths(table: Table) -> list[int]:
    widths = [
        2 + max(len(row[j].text + row[j].marks) for row in table.entries)
        for j in range(len(table.columns))
    ]
    for spans in reversed(table.column_spans()):
        for (text, count), end in zip(spans, accumulate(n for _, n in spans), strict=True):
            needed = len(text) + 4 * (text in table.citations) + 2
            widths[end - 1] += max(needed - sum(widths[end - count : end]), 0)
    return widths
