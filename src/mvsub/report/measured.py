"""The table of measured scores: mean±std, the best in bold, and every reason for doubt."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mvsub.report.cells import ABSENT, Cell, Summary, group_by
from mvsub.report.grid import Grid, Position
from mvsub.report.marks import significance_marks
from mvsub.report.naming import Naming, metric_title
from mvsub.report.oracles import oracle_notes
from mvsub.report.table import Entry, Table, format_summary
from mvsub.runs.record import Role

DIVERGED_MARK = "‡"
MAX_FAILURE_NOTES = 5
MAX_NAMES = 8
ROLE_PHRASES: dict[Role, str] = {
    "variant": "Variants by mvsub",
    "control": "Controls",
    "ours": "mvsub's own methods",
}


def measured_table(
    grid: Grid, title: str, digits: int = 2, against: str | None = None, average: bool = False
) -> Table:
    summaries = {
        position: summary
        for position, slot in grid.slots.items()
        if (summary := slot.cell.percent(slot.metric))
    }
    best = _best(grid, summaries, digits)
    marks, test_notes = significance_marks(grid, against) if against else ({}, [])
    entries = {
        position: replace(
            _entry(
                slot.cell, slot.metric, summaries.get(position), digits, marks.get(position, "")
            ),
            bold=position in best,
        )
        for position, slot in grid.slots.items()
    }
    notes = test_notes + caveats(grid.naming)
    table = grid.table(title, _caption(grid, bool(summaries)), entries, notes)
    if not average:
        return table
    return with_mean_row(table, grid, {at: s.mean for at, s in summaries.items()}, f".{digits}f")


def with_mean_row(table: Table, grid: Grid, values: Mapping[Position, float], style: str) -> Table:
    """Add the mean of each column that has a value in every row, if the rows are problems."""
    if len(table.rows) < 2 or {"metric", "method"} & {*grid.rows.keys}:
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
    )


def caveats(naming: Naming) -> list[str]:
    """What a reader must know before trusting these cells."""
    cells = naming.cells
    notes = role_notes(naming) + oracle_notes(cells)
    if any(cell.diverged for cell in cells):
        notes.append(
            f"{DIVERGED_MARK} In at least one repeat the solver diverged or met non-finite values, "
            "and stopped early; the score is that of its last finite iterate."
        )
    if any(0 < len(cell.finished) < cell.asked for cell in cells):
        notes.append("(k/n) Only k of the n repeats asked for gave a score.")
    notes += _failure_notes(naming)
    return notes + list(dict.fromkeys(note for cell in cells for note in cell.first.notes))


def doubts(cell: Cell, n_scores: int) -> str:
    """The marks of a cell that diverged or lacks repeats."""
    short = f"({n_scores}/{cell.asked})" if n_scores < cell.asked else ""
    return DIVERGED_MARK * cell.diverged + short


def doubt_notes(naming: Naming, cells: Sequence[Cell]) -> list[str]:
    """For figures, which have no room for marks: the methods whose runs were not all sound."""
    kinds = {
        "Failed, and not shown": [cell for cell in cells if not cell.finished],
        "Fewer repeats than asked for": [c for c in cells if 0 < len(c.finished) < c.asked],
        "Stopped early by divergence": [cell for cell in cells if cell.diverged],
    }
    return [
        f"{kind}: some runs of {_listed([naming.methods[cell] for cell in found])}."
        for kind, found in kinds.items()
        if found
    ]


def role_notes(naming: Naming) -> list[str]:
    """Name the methods that are not from a paper, if others stand beside them."""
    roles = group_by(naming.cells, lambda cell: cell.first.role)
    parts = [
        f"{phrase}: {_listed([cell.title('method') for cell in roles[role]])}."
        for role, phrase in ROLE_PHRASES.items()
        if role in roles
    ]
    return [" ".join(parts)] if parts and len(roles) > 1 else []


def repeats_phrase(cells: Sequence[Cell]) -> str:
    counts = {max(cell.asked, len(cell.records)) for cell in cells}
    if counts == {1}:
        return "one repeat"
    span = f"{min(counts)}" if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"mean±std over {span} repeats"


def _entry(cell: Cell, metric: str, summary: Summary | None, digits: int, mark: str) -> Entry:
    if summary is None:
        return Entry(ABSENT if cell.finished else "failed")
    return Entry(format_summary(summary, digits), mark + doubts(cell, len(cell.scores(metric))))


def _best(grid: Grid, summaries: Mapping[Position, Summary], digits: int) -> set[Position]:
    """The winners, as rounded, wherever two or more methods meet on one problem and score."""
    means = {
        position: round(summary.mean, digits)
        for position, summary in summaries.items()
        if not grid.slots[position].cell.oracles
    }
    contests = group_by(
        means, lambda at: (grid.naming.problem(grid.slots[at].cell), grid.slots[at].metric)
    )
    best: set[Position] = set()
    for rivals in contests.values():
        if len(rivals) > 1:
            top = max(means[position] for position in rivals)
            best.update(position for position in rivals if means[position] == top)
    return best


def _caption(grid: Grid, has_scores: bool) -> str:
    what = metric_title(grid.metrics[0]) if len(grid.metrics) == 1 else "Scores"
    measure = f"{what} in %, measured, {repeats_phrase(grid.naming.cells)}"
    if not has_scores and any(cell.finished for cell in grid.naming.cells):
        measure = "No scores, since the data have no labels to compare with"
    return ". ".join(filter(None, [grid.naming.caption, measure])) + "."


def _failure_notes(naming: Naming) -> list[str]:
    failures = [
        (naming.methods[cell], record.failure.message.strip().partition("\n")[0])
        for cell in naming.cells
        for record in cell.records
        if record.failure
    ]
    kinds = group_by(failures, lambda failure: failure)
    notes = [
        f"{method} failed in {len(repeats)} repeat{'s' * (len(repeats) > 1)}: {message}"
        for (method, message), repeats in kinds.items()
    ]
    if len(notes) > MAX_FAILURE_NOTES:
        notes[MAX_FAILURE_NOTES:] = [f"And {len(notes) - MAX_FAILURE_NOTES} more kinds of failure."]
    return notes


def _listed(names: Sequence[str]) -> str:
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - MAX_NAMES} more" if len(unique) > MAX_NAMES else ""
    return ", ".join(unique[:MAX_NAMES]) + more
