"""Methods in the order of their mean rank, with their score on each problem."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from mvsub.report.cells import Cell, group_by
from mvsub.report.grid import Grid, arrange, problem_keys
from mvsub.report.measured import NO_MEAN_NOTE, measured_table
from mvsub.report.ranking import rank
from mvsub.report.selection import NothingToShowError, without_audits
from mvsub.report.specs import LeaderboardOutput
from mvsub.report.table import Entry, Table


def leaderboard(output: LeaderboardOutput, cells: Sequence[Cell], metric: str, title: str) -> Table:
    cells = without_audits(cells)
    grid = arrange(cells, ["method"], problem_keys(cells) or ["dataset"], [metric])
    table = measured_table(grid, title, output.digits, output.against, std=output.std)
    try:
        ranking = rank(grid.naming.cells, metric)
    except NothingToShowError:  # As when the preset is narrowed to one data set or one method.
        return table
    ranks = ranking.columns("Mean rank")
    means = _means(grid, table, metric)
    extra = [(means, output.digits), *((values, 2) for values in ranks.values())]
    rows = sorted(
        zip(table.rows, table.entries, strict=True),
        key=lambda row: ranks["Mean rank"].get(row[0][0], math.inf),
    )
    above = ("",) * (len(grid.columns.keys) - 1)
    return replace(
        table,
        rows=[label for label, _ in rows],
        columns=table.columns + [(*above, heading) for heading in ("Mean", *ranks)],
        entries=[
            entries + [Entry(f"{of[name]:.{n}f}") if name in of else Entry() for of, n in extra]
            for (name,), entries in rows
        ],
        row_rules=set(),
        column_rules={len(table.columns)},
        notes=table.notes + [NO_MEAN_NOTE] * (len(means) < len(rows)) + ranking.rules,
    )


def _means(grid: Grid, table: Table, metric: str) -> dict[str, float]:
    """Each method's mean over the problems, if it has a score on all that anyone has."""
    scored = {
        at: found.mean for at, slot in grid.slots.items() if (found := slot.cell.percent(metric))
    }
    n_problems = len({column for _, column in scored})
    return {
        table.rows[row][0]: statistics.fmean(scored[at] for at in positions)
        for row, positions in group_by(scored, lambda at: at[0]).items()
        if len(positions) == n_problems
    }
