"""The table of measured scores, with marks for the best, for significance and for doubt."""

import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mvsub.report.cells import ABSENT, Cell, MeanStd, group_by
from mvsub.report.labels import Labeller
from mvsub.report.notes import data_notes, skip_marks, skip_reason, table_notes, unsound_marks
from mvsub.report.significance import ALPHA, PairedTest, compare, holm
from mvsub.report.tables.grid import Grid, Position
from mvsub.report.tables.table import ReportTable, TableEntry, format_summary
from mvsub.report.words import metric_title

NO_MEAN_NOTE = "A mean is given only where every problem has a score."


def measured_table(
    grid: Grid,
    title: str,
    digits: int = 2,
    against: str | None = None,
    average: bool = False,
    std: bool = True,
) -> ReportTable:
    summaries = {
        position: summary if std else MeanStd(summary.mean, None)
        for position, slot in grid.slots.items()
        if (summary := slot.cell.summary(slot.metric))
    }
    places = _places(grid, summaries, digits)
    marks, test_notes = significance_marks(grid, against) if against else ({}, [])
    texts = {position: format_summary(summary, digits) for position, summary in summaries.items()}
    entries = entries_of(grid, texts)
    for at in summaries:
        bold, underlined = places.get(at) == 1, places.get(at) == 2
        entries[at] = TableEntry(texts[at], marks.get(at, "") + entries[at].marks, bold, underlined)
    notes = test_notes + table_notes(grid.labeller)
    table = grid.table(title, _caption(grid, bool(summaries), std), entries, notes)
    table = replace(table, remarks=data_notes(grid.labeller.cells))
    if not average:
        return table
    return with_mean_row(table, grid, {at: s.mean for at, s in summaries.items()}, f".{digits}f")


def entries_of(grid: Grid, texts: Mapping[Position, str]) -> dict[Position, TableEntry]:
    """These texts with their cells' marks, and at every other position, why it has none."""
    marks = skip_marks(grid.labeller.cells)
    entries = {}
    for position, slot in grid.slots.items():
        cell = slot.cell
        why = marks[skip_reason(cell)] if cell.skipped else ""
        if position in texts:
            count = len(cell.scores(slot.metric)) or len(cell.finished)
            entries[position] = TableEntry(texts[position], unsound_marks(cell, count) + why)
        else:
            text = ABSENT if cell.finished else "skipped" if cell.skipped else "failed"
            entries[position] = TableEntry(text, why)
    return entries


def with_mean_row(
    table: ReportTable, grid: Grid, values: Mapping[Position, float], style: str
) -> ReportTable:
    """Add the mean of each column that has a value in every row, if the rows are problems."""
    if len(table.rows) < 2 or {"metric", "method", "order"} & {*grid.rows.keys}:
        return table
    columns = group_by(values, lambda position: grid.columns.labels[position[1]])
    means = [
        TableEntry(format(statistics.fmean(values[position] for position in columns[label]), style))
        if len(columns.get(label, [])) == len(table.rows)
        else TableEntry()
        for label in table.columns
    ]
    return replace(
        table,
        rows=[*table.rows, ("Mean", *[""] * (len(table.headings) - 1))],
        entries=[*table.entries, means],
        row_rules=table.row_rules | {len(table.rows)},
        notes=table.notes + [NO_MEAN_NOTE] * (TableEntry() in means),
    )


def repeats_phrase(cells: Sequence[Cell], std: bool = True) -> str:
    counts = {max(cell.n_repeats_asked, len(cell.records)) for cell in cells}
    if counts == {1}:
        return "one repeat"
    span = f"{min(counts)}" if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"mean{'±std' * std} over {span} repeats"


def _places(grid: Grid, summaries: Mapping[Position, MeanStd], digits: int) -> dict[Position, int]:
    """First and second place, as rounded, on each problem and score. Coming last earns none."""
    means = {
        position: round(summary.mean, digits)
        for position, summary in summaries.items()
        if grid.slots[position].cell.competes
    }
    contests = group_by(
        means, lambda at: (grid.labeller.problem(grid.slots[at].cell), grid.slots[at].metric)
    )
    places: dict[Position, int] = {}
    for rivals in contests.values():
        top = sorted({means[at] for at in rivals}, reverse=True)[: min(2, len(rivals) - 1)]
        places |= {at: top.index(means[at]) + 1 for at in rivals if means[at] in top}
    return places


def _caption(grid: Grid, has_scores: bool, std: bool) -> str:
    cells = grid.labeller.cells
    what = metric_title(grid.metrics[0]) if len(grid.metrics) == 1 else "Scores"
    measure = f"{what} in %, measured, {repeats_phrase(cells, std)}"
    finished = [record for cell in cells for record in cell.finished]
    if not has_scores and finished and not any(record.scores for record in finished):
        measure = "No scores, since the data have no labels to compare with"
    return ". ".join(filter(None, [grid.labeller.caption, measure])) + "."


BETTER_MARK = "↑"
WORSE_MARK = "↓"


def significance_marks(grid: Grid, against: str) -> tuple[dict[Position, str], list[str]]:
    """The marks, and the notes that explain them. Each problem and score is one Holm family."""
    labeller = grid.labeller
    labels = _labels_of(labeller, against)
    if not labels:
        return {}, [f"No significance marks: {against} is not in this table."]
    if len(labels) > 1:
        return {}, [f"No significance marks: name one run of {against}, such as '{labels[0]}'."]
    (label,) = labels
    references = group_by(
        (c for c in labeller.cells if labeller.methods[c] == label and not c.is_audit),
        lambda cell: cell.problem,
    )
    comparisons: dict[Position, PairedTest] = {}
    untested = 0
    for position, slot in grid.slots.items():
        if not slot.cell.competes or labeller.methods[slot.cell] == label:
            continue
        reference = _counterpart(labeller, slot.cell, references.get(slot.cell.problem, []))
        if reference and (comparison := compare(slot.cell, reference, slot.metric)):
            comparisons[position] = comparison
        elif slot.cell.scores(slot.metric):
            untested += 1

    marks = {}
    families = group_by(
        comparisons, lambda at: (grid.slots[at].cell.problem, grid.slots[at].metric)
    )
    for family in families.values():
        adjusted = holm([comparisons[position].p_value for position in family])
        for position, p_value in zip(family, adjusted, strict=True):
            if p_value < ALPHA:
                marks[position] = (
                    BETTER_MARK if comparisons[position].difference > 0 else WORSE_MARK
                )
    return marks, _notes(labeller, label, len(comparisons), untested)


def _labels_of(labeller: Labeller, method: str) -> list[str]:
    """The labels that `method` can mean: it is a whole label, a title, or a method's name."""
    if method in labeller.methods.values():
        return [method]
    # A label leaves out a fill or tuning that all of its method's runs share.
    method = re.sub(r" \((\w+ fill|tuned|\w+ fill, tuned)\)$", "", method)
    named = [
        cell for cell in labeller.cells if method in (cell.value("method"), cell.title("method"))
    ]
    plain = [cell for cell in named if labeller.methods[cell] == cell.title("method")]
    return list(dict.fromkeys(labeller.methods[cell] for cell in plain or named if cell.competes))


def _counterpart(labeller: Labeller, cell: Cell, references: Sequence[Cell]) -> Cell | None:
    """The only reference on the cell's problem, or the one with the cell's other settings."""
    if len(references) > 1:
        keys = [key for key in labeller.keys if key != "method"]
        references = [
            r for r in references if labeller.label(r, keys) == labeller.label(cell, keys)
        ]
    return references[0] if references else None


def _notes(labeller: Labeller, label: str, tested: int, untested: int) -> list[str]:
    is_split = any(cell.value("split") != "none" and cell.first.n_train for cell in labeller.cells)
    test = "corrected resampled t-test" if is_split else "paired t-test"
    notes = []
    if tested:
        notes.append(
            f"{BETTER_MARK} better, {WORSE_MARK} worse than {label} at p < {ALPHA} ({test}, "
            "Holm-corrected over the methods on each problem and score)."
        )
    if untested:
        notes.append(
            f"Entries not tested, as they share fewer than two repeats with {label} or differ "
            f"from it by the same amount in each: {untested}."
        )
    return notes
