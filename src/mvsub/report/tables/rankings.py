"""Methods ranked across problems: the table of average ranks, and the leaderboard."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mvsub.report.cells import Cell, group_by
from mvsub.report.labels import Labeller
from mvsub.report.literature import citations
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.quoted import Quote
from mvsub.report.selection import NothingToShowError, without_audits
from mvsub.report.significance import ALPHA, RankTest, rank_test, ranks_of
from mvsub.report.specs import LeaderboardOutput
from mvsub.report.tables.grid import Grid, arrange, problem_keys
from mvsub.report.tables.scores import NO_MEAN_NOTE, score_table
from mvsub.report.tables.table import ReportTable, TableEntry
from mvsub.report.words import metric_title


@dataclass(frozen=True)
class MethodRanking:
    """`methods` are in the order of `test.average_ranks`."""

    methods: list[str]
    test: RankTest
    caption: str
    notes: list[str]
    # Which of the notes say who was ranked and how, rather than what their runs were.
    ranking_notes: list[str]
    # Further average ranks of the methods, by the heading of their column.
    others: dict[str, dict[str, float]]
    citations: dict[str, str]
    # One run of each method.
    examples: dict[str, Cell]

    def best_first(self) -> list[tuple[str, float]]:
        pairs = zip(self.methods, self.test.average_ranks.tolist(), strict=True)
        return sorted(pairs, key=lambda pair: pair[1])

    def verdict(self) -> str:
        return (
            f"Friedman test: statistic {self.test.statistic:.2f}, p = {self.test.p_value:.2g}. "
            f"Nemenyi's critical difference at {ALPHA} is {self.test.critical_difference:.2f}."
        )

    def columns(self, heading: str) -> dict[str, dict[str, float]]:
        return {heading: dict(self.best_first())} | self.others


def rank(cells: Sequence[Cell], metric: str) -> MethodRanking:
    """Rank the methods that have a score on every problem, or were skipped, which ranks last."""
    cells = without_audits(cells)
    labeller = Labeller(cells, ["method"])
    means = {cell: summary.mean for cell in cells if (summary := cell.summary(metric))}
    problems = {labeller.problem(cell): cell.title("dataset") for cell in means}
    skipped = [c for c in cells if c.skipped and not c.finished and labeller.problem(c) in problems]
    complete = [
        sorted(runs, key=labeller.problem)
        for runs in labeller.groups(["method"], [*means, *skipped])
        if len(runs) == len(problems) and any(cell in means for cell in runs)
    ]
    if len(problems) < 2 or len(complete) < 2:
        raise NothingToShowError("ranks need two methods that both have a score on two problems")
    scores = np.array([[means.get(cell, -math.inf) for cell in runs] for runs in complete]).T
    ranked = [cell for runs in complete for cell in runs]
    examples = {labeller.methods[runs[0]]: runs[0] for runs in complete}
    labels = list(examples)

    rules, others = [], {}
    unskipped = scores[np.isfinite(scores).all(axis=1)]
    if len(unskipped) < len(scores):
        rules.append("On a problem where a method was skipped, it ranks last.")
    if 0 < len(unskipped) < len(scores):
        averages = ranks_of(unskipped).mean(axis=0).tolist()
        others[f"On the {len(unskipped)} with no skip"] = dict(zip(labels, averages, strict=True))
    if left_out := [label for label in labeller.order("method") if label not in labels]:
        rules.append(f"Left out, for lack of a score on some problem: {', '.join(left_out)}.")
    if len(set(problems.values())) < len(problems):
        rules.append("Problems that share a data set are not independent, as the tests assume.")
    notes = label_notes(labeller, ranked) + unsound_notes(labeller, ranked) + rules
    caption = f"{metric_title(metric)}: average rank over {len(problems)} problems; 1 is best."
    test = rank_test(scores)
    return MethodRanking(labels, test, caption, notes, rules, others, citations(labeller), examples)


def ranking_table(ranking: MethodRanking, title: str) -> ReportTable:
    methods = [method for method, _ in ranking.best_first()]
    columns = ranking.columns("Average rank")
    return ReportTable(
        title=title,
        caption=ranking.caption,
        headings=["Method"],
        rows=[(method,) for method in methods],
        columns=[(heading,) for heading in columns],
        entries=[
            [TableEntry(f"{ranks[name]:.2f}") for ranks in columns.values()] for name in methods
        ],
        notes=[ranking.verdict(), *ranking.notes],
        citations=ranking.citations,
    )


def leaderboard(
    output: LeaderboardOutput, cells: Sequence[Cell], metric: str, quotes: Sequence[Quote]
) -> ReportTable:
    """Methods by mean rank. Those that have none, as quoted ones never do, come last."""
    cells = without_audits(cells)
    grid = arrange(cells, ["method"], problem_keys(cells) or ["dataset"], [metric], quotes=quotes)
    title = output.title or "Leaderboard"
    table = score_table(grid, title, output.digits, output.against, std=output.std)
    try:
        ranking = rank(grid.labeller.cells, metric)
    except NothingToShowError:  # As when the preset is narrowed to one data set or one method.
        return table
    ranks, means = ranking.columns("Mean rank"), _means(grid, metric)
    rows = {}
    for (name,), entries in zip(table.rows, table.entries, strict=True):
        rank_entries = [_entry(column.get(name), 2) for column in ranks.values()]
        rows[name] = [*entries, _entry(means.get(name), output.digits), *rank_entries]
    names = sorted(rows, key=lambda name: ranks["Mean rank"].get(name, math.inf))
    above = ("",) * (len(grid.columns.keys) - 1)
    notes = [*table.notes, NO_MEAN_NOTE] if len(means) < len(rows) else table.notes
    return replace(
        table,
        rows=[(name,) for name in names],
        columns=table.columns + [(*above, heading) for heading in ("Mean", *ranks)],
        entries=[rows[name] for name in names],
        row_rules=set(),
        column_rules={len(table.columns)},
        notes=notes + ranking.ranking_notes,
    )


def _entry(value: float | None, digits: int) -> TableEntry:
    return TableEntry() if value is None else TableEntry(f"{value:.{digits}f}")


def _means(grid: Grid, metric: str) -> dict[str, float]:
    """Each method's mean over the problems, if it has a score on all that anyone has."""
    summaries = {at: score.cell.summary(metric) for at, score in grid.measured.items()}
    means = {at: summary.mean for at, summary in summaries.items() if summary}
    n_problems = len({column for _, column in means})
    return {
        grid.rows.labels[row][0]: statistics.fmean(means[at] for at in positions)
        for row, positions in group_by(means, lambda at: at[0]).items()
        if len(positions) == n_problems
    }
