"""The table of measured scores, with marks for the best, for significance and for doubt."""

import re
import statistics
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mvsub.report.cells import ABSENT, Cell, MeanStd, group_by
from mvsub.report.labels import Labeller
from mvsub.report.notes import (
    data_notes,
    repeats_phrase,
    skip_marks,
    skip_reason,
    table_notes,
    unsound_marks,
)
from mvsub.report.significance import ALPHA, PairedTest, compare, holm
from mvsub.report.tables.grid import MAX_SCORES_UNDER_ANY_SETS, Grid, Position
from mvsub.report.tables.quotes import QUOTED_NOTE
from mvsub.report.tables.table import ReportTable, TableEntry, format_summary
from mvsub.report.words import measured_words, sentences

NO_MEAN_NOTE = "A mean is given only where every problem has a score."
BETTER_MARK = "↑"
WORSE_MARK = "↓"


def score_table(
    grid: Grid,
    title: str,
    digits: int = 2,
    against: str | None = None,
    average: bool = False,
    std: bool = True,
) -> ReportTable:
    summaries = {
        position: summary if std else MeanStd(summary.mean, None)
        for position, score in grid.measured.items()
        if (summary := score.cell.summary(score.metric))
    }
    places = _places(grid, summaries, digits)
    marks, test_notes = _significance_marks(grid, against) if against else ({}, [])
    texts = {position: format_summary(summary, digits) for position, summary in summaries.items()}
    entries = entries_of(grid, texts)
    for at in summaries:
        bold, underlined = places.get(at) == 1, places.get(at) == 2
        entries[at] = TableEntry(texts[at], marks.get(at, "") + entries[at].marks, bold, underlined)
    entries |= {at: quoted.entry(digits, std) for at, quoted in grid.quoted.items()}

    notes = test_notes + _quote_notes(grid) + table_notes(grid.labeller)
    table = grid.table(title, _caption(grid, bool(summaries), std), entries, notes)
    table = replace(table, remarks=data_notes(grid.labeller.cells))
    if not average:
        return table
    means = {at: summary.mean for at, summary in summaries.items()}
    means |= {at: float(quoted.quote.mean) for at, quoted in grid.quoted.items()}
    return with_mean_row(table, grid, means, f".{digits}f")


def entries_of(grid: Grid, texts: Mapping[Position, str]) -> dict[Position, TableEntry]:
    """These texts with their cells' marks, and for every other measured cell, why it has none."""
    marks = skip_marks(grid.labeller.cells)
    entries = {}
    for position, score in grid.measured.items():
        cell = score.cell
        why = marks[skip_reason(cell)] if cell.skipped else ""
        if position in texts:
            count = len(cell.scores(score.metric)) or len(cell.finished)
            entries[position] = TableEntry(texts[position], unsound_marks(cell, count) + why)
        elif cell.finished:
            entries[position] = TableEntry(ABSENT, why)
        else:
            entries[position] = TableEntry("skipped" if cell.skipped else "failed", why)
    return entries


def with_mean_row(
    table: ReportTable, grid: Grid, values: Mapping[Position, float], style: str
) -> ReportTable:
    """Add the mean of each column that has a value in every row, if the rows are problems."""
    if len(table.rows) < 2 or table.n_ticks or {"metric", "method", "order"} & {*grid.rows.keys}:
        return table
    columns = group_by(values, lambda position: grid.columns.labels[position[1]])
    means = []
    for label in table.columns:
        column = [values[position] for position in columns.get(label, [])]
        is_full = len(column) == len(table.rows)
        means.append(TableEntry(format(statistics.fmean(column), style) if is_full else ABSENT))
    return replace(
        table,
        rows=[*table.rows, ("Mean", *[""] * (len(table.headings) - 1))],
        entries=[*table.entries, means],
        row_rules=table.row_rules | {len(table.rows)},
        notes=[*table.notes, NO_MEAN_NOTE] if TableEntry() in means else table.notes,
    )


def _places(grid: Grid, summaries: Mapping[Position, MeanStd], digits: int) -> dict[Position, int]:
    """First and second place, as rounded, on each problem and score. Coming last earns none."""
    means = {
        position: round(summary.mean, digits)
        for position, summary in summaries.items()
        if grid.measured[position].cell.competes
    }
    contests = group_by(
        means, lambda at: (grid.labeller.problem(grid.measured[at].cell), grid.measured[at].metric)
    )
    places: dict[Position, int] = {}
    for rivals in contests.values():
        top = sorted({means[at] for at in rivals}, reverse=True)[: min(2, len(rivals) - 1)]
        places |= {at: top.index(means[at]) + 1 for at in rivals if means[at] in top}
    return places


def _caption(grid: Grid, has_scores: bool, std: bool) -> str:
    cells = grid.labeller.cells
    are_few = len(grid.metrics) <= MAX_SCORES_UNDER_ANY_SETS
    what = measured_words(grid.metrics) if are_few else "Scores in %"
    how = "measured unless quoted" if grid.quoted else "measured"
    measure = f"{what}, {how}, {repeats_phrase(cells, std)}"
    finished = [record for cell in cells for record in cell.finished]
    if not has_scores and finished and not any(record.scores for record in finished):
        measure = "No scores, since the data have no labels to compare with"
    return sentences(grid.labeller.caption, measure)


def _quote_notes(grid: Grid) -> list[str]:
    notes = {quoted.mark: quoted.note for quoted in grid.quoted.values()}
    in_order = sorted(notes, key=lambda mark: (len(mark), unicodedata.normalize("NFKC", mark)))
    return [*map(notes.__getitem__, in_order), QUOTED_NOTE] if notes else []


def _significance_marks(grid: Grid, against: str) -> tuple[dict[Position, str], list[str]]:
    """The marks, and the notes that explain them. Each problem and score is one Holm family."""
    labeller = grid.labeller
    labels = _labels_of(labeller, against)
    if not labels:
        return {}, [f"No significance marks: {against} is not in this table."]
    if len(labels) > 1:
        return {}, [f"No significance marks: name one run of {against}, such as '{labels[0]}'."]
    (label,) = labels
    runs = [cell for cell in labeller.cells if labeller.methods[cell] == label]
    references = group_by([cell for cell in runs if not cell.is_audit], lambda cell: cell.problem)
    comparisons: dict[Position, PairedTest] = {}
    untested = 0
    for position, score in grid.measured.items():
        if not score.cell.competes or labeller.methods[score.cell] == label:
            continue
        reference = _counterpart(labeller, score.cell, references.get(score.cell.problem, []))
        if reference and (comparison := compare(score.cell, reference, score.metric)):
            comparisons[position] = comparison
        elif score.cell.scores(score.metric):
            untested += 1

    marks = {}
    families = group_by(
        comparisons, lambda at: (grid.measured[at].cell.problem, grid.measured[at].metric)
    )
    for family in families.values():
        adjusted = holm([comparisons[position].p_value for position in family])
        for position, p_value in zip(family, adjusted, strict=True):
            is_better = comparisons[position].difference > 0
            if p_value < ALPHA:
                marks[position] = BETTER_MARK if is_better else WORSE_MARK
    return marks, _test_notes(labeller, label, len(comparisons), untested)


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
        settings = labeller.label(cell, keys)
        references = [it for it in references if labeller.label(it, keys) == settings]
    return references[0] if references else None


def _test_notes(labeller: Labeller, label: str, tested: int, untested: int) -> list[str]:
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
