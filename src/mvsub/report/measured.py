"""The table of measured scores: mean±std, the best two marked, and every reason for doubt."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mvsub.report.cells import ABSENT, Cell, Summary, group_by
from mvsub.report.grid import Grid, Position
from mvsub.report.marks import significance_marks
from mvsub.report.notes import caveats, data_notes, doubts, skip_marks, skip_reason
from mvsub.report.table import Entry, Table, format_summary
from mvsub.report.words import metric_title

NO_MEAN_NOTE = "A mean is given only where every problem has a score."


def measured_table(
    grid: Grid,
    title: str,
    digits: int = 2,
    against: str | None = None,
    average: bool = False,
    std: bool = True,
) -> Table:
    summaries = {
        position: summary if std else Summary(summary.mean, None)
        for position, slot in grid.slots.items()
        if (summary := slot.cell.percent(slot.metric))
    }
    places = _places(grid, summaries, digits)
    marks, test_notes = significance_marks(grid, against) if against else ({}, [])
    texts = {position: format_summary(summary, digits) for position, summary in summaries.items()}
    entries = entries_of(grid, texts)
    for at in summaries:
        bold, underlined = places.get(at) == 1, places.get(at) == 2
        entries[at] = Entry(texts[at], marks.get(at, "") + entries[at].marks, bold, underlined)
    notes = test_notes + caveats(grid.naming)
    table = grid.table(title, _caption(grid, bool(summaries), std), entries, notes)
    table = replace(table, remarks=data_notes(grid.naming.cells))
    if not average:
        return table
    return with_mean_row(table, grid, {at: s.mean for at, s in summaries.items()}, f".{digits}f")


def entries_of(grid: Grid, texts: Mapping[Position, str]) -> dict[Position, Entry]:
    """These texts with their cells' marks, and at every other position, why it has none."""
    marks = skip_marks(grid.naming.cells)
    entries = {}
    for position, slot in grid.slots.items():
        cell = slot.cell
        why = marks[skip_reason(cell)] if cell.skipped else ""
        if position in texts:
            count = len(cell.scores(slot.metric)) or len(cell.finished)
            entries[position] = Entry(texts[position], doubts(cell, count) + why)
        else:
            text = ABSENT if cell.finished else "skipped" if cell.skipped else "failed"
            entries[position] = Entry(text, why)
    return entries


def with_mean_row(table: Table, grid: Grid, values: Mapping[Position, float], style: str) -> Table:
    """Add the mean of each column that has a value in every row, if the rows are problems."""
    if len(table.rows) < 2 or {"metric", "method", "order"} & {*grid.rows.keys}:
        return table
    columns = group_by(values, lambda position: grid.columns.labels[position[1]])
    means = [
        Entry(format(statistics.fmean(values[position] for position in columns[label]), style))
        if len(columns.get(label, [])) == len(table.rows)
        else Entry()
        for label in table.columns
    ]
    return replace(
        table,
        rows=[*table.rows, ("Mean", *[""] * (len(table.headings) - 1))],
        entries=[*table.entries, means],
        row_rules=table.row_rules | {len(table.rows)},
        notes=table.notes + [NO_MEAN_NOTE] * (Entry() in means),
    )


def repeats_phrase(cells: Sequence[Cell], std: bool = True) -> str:
    counts = {max(cell.asked, len(cell.records)) for cell in cells}
    if counts == {1}:
        return "one repeat"
    span = f"{min(counts)}" if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"mean{'±std' * std} over {span} repeats"


def _places(grid: Grid, summaries: Mapping[Position, Summary], digits: int) -> dict[Position, int]:
    """First and second place, as rounded, on each problem and score. Coming last earns none."""
    means = {
        position: round(summary.mean, digits)
        for position, summary in summaries.items()
        if grid.slots[position].cell.competes
    }
    contests = group_by(
        means, lambda at: (grid.naming.problem(grid.slots[at].cell), grid.slots[at].metric)
    )
    places: dict[Position, int] = {}
    for rivals in contests.values():
        top = sorted({means[at] for at in rivals}, reverse=True)[: min(2, len(rivals) - 1)]
        places |= {at: top.index(means[at]) + 1 for at in rivals if means[at] in top}
    return places


def _caption(grid: Grid, has_scores: bool, std: bool) -> str:
    cells = grid.naming.cells
    what = metric_title(grid.metrics[0]) if len(grid.metrics) == 1 else "Scores"
    measure = f"{what} in %, measured, {repeats_phrase(cells, std)}"
    finished = [record for cell in cells for record in cell.finished]
    if not has_scores and finished and not any(record.scores for record in finished):
        measure = "No scores, since the data have no labels to compare with"
    return ". ".join(filter(None, [grid.naming.caption, measure])) + "."
