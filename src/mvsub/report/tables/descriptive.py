"""Tables that hold no score: what the fits cost, and what the data sets are."""

import math
from collections.abc import Sequence

from mvsub.report.cells import ABSENT, Cell, group_by
from mvsub.report.labels import Label
from mvsub.report.notes import data_notes, table_notes
from mvsub.report.selection import NothingToShowError
from mvsub.report.tables.grid import arrange, problem_keys
from mvsub.report.tables.scores import entries_of
from mvsub.report.tables.table import ReportTable, TableEntry
from mvsub.report.words import sentences

_TIME, _MEMORY = "Time (s)", "Memory (MB)"


def runtime_table(cells: Sequence[Cell], title: str) -> ReportTable:
    # A record times only the grid point that tuning chose.
    cells = [cell for cell in cells if "grid point" not in cell.oracles]
    has_memory = any(_megabytes(cell) is not None for cell in cells)
    measures = [_TIME, _MEMORY] if has_memory else [_TIME]
    grid = arrange(cells, ["method"], problem_keys(cells), measures)
    texts = {}
    for position, score in grid.measured.items():
        if score.metric == _TIME and (seconds := score.cell.seconds) is not None:
            texts[position] = _rounded(seconds)
        elif score.metric == _MEMORY and (megabytes := _megabytes(score.cell)) is not None:
            texts[position] = _whole(megabytes)
    what = "Mean seconds of one fit, without tuning and preprocessing"
    if has_memory:
        what += ", and the most that a fit added to the process's memory"
    notes = table_notes(grid.labeller)
    if any(cell.first.imported and cell.seconds for cell in cells):
        notes.append("An imported method's times are its own, and perhaps from another machine.")
    return grid.table(title, sentences(grid.labeller.caption, what), entries_of(grid, texts), notes)


def datasets_table(cells: Sequence[Cell], title: str) -> ReportTable:
    known = [(cell, data) for cell in cells if cell.finished and (data := cell.finished[0].data)]
    if not known:
        raise NothingToShowError("its records do not describe their data; run them again")
    rows: list[Label] = []
    entries = []
    for name in group_by(cells, lambda cell: cell.title("dataset")):
        # One set may have run with several choices of views.
        sizes = dict.fromkeys(
            (data.n_samples, data.n_classes, data.n_views, ", ".join(map(str, data.widths)))
            for cell, data in known
            if cell.title("dataset") == name
        )
        for row in sizes or [(0, 0, 0, "")]:
            rows.append((name,))
            entries.append([TableEntry(str(size or ABSENT)) for size in row])
    # How a user's file was read is no part of a paper; a named set's caveats are.
    named = [cell for cell in cells if not cell.path and cell.value("dataset") != "memory"]
    return ReportTable(
        title=title,
        caption="Sizes of the data sets. Features are listed by view, unless all views share them.",
        headings=["Data set"],
        rows=rows,
        columns=[("Samples",), ("Classes",), ("Views",), ("Features",)],
        entries=entries,
        notes=data_notes(named, always_named=True),
    )


def _megabytes(cell: Cell) -> float | None:
    peaks = [record.peak_bytes for record in cell.finished if record.peak_bytes is not None]
    return max(peaks) / 1e6 if peaks else None


def _whole(value: float) -> str:
    return f"{value:.0f}" if value >= 1 else "<1"


def _rounded(value: float) -> str:
    """Three significant digits, but no more than three decimals and never an exponent."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:.{min(max(decimals, 0), 3)}f}"
