"""Methods ranked across problems."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvsub.report.cells import Cell
from mvsub.report.measured import doubt_notes
from mvsub.report.naming import Naming, metric_title
from mvsub.report.oracles import oracle_notes
from mvsub.report.selection import NothingToShowError
from mvsub.report.significance import ALPHA, RankTest, rank_test
from mvsub.report.table import Entry, Table


@dataclass(frozen=True)
class Ranking:
    """`methods` are in the order of `test.average_ranks`."""

    methods: list[str]
    test: RankTest
    caption: str
    notes: list[str]

    def best_first(self) -> list[tuple[str, float]]:
        pairs = zip(self.methods, self.test.average_ranks.tolist(), strict=True)
        return sorted(pairs, key=lambda pair: pair[1])

    def verdict(self) -> str:
        return (
            f"Friedman test: statistic {self.test.statistic:.2f}, p = {self.test.p_value:.2g}. "
            f"Nemenyi's critical difference at {ALPHA} is {self.test.critical_difference:.2f}."
        )


def rank(cells: Sequence[Cell], metric: str) -> Ranking:
    """Rank the methods that have a score on every problem."""
    naming = Naming(cells, ["method"])
    means = {cell: summary.mean for cell in cells if (summary := cell.percent(metric))}
    problems = {naming.problem(cell): cell.title("dataset") for cell in means}
    methods = naming.groups(["method"], means)
    complete = [runs for runs in methods if len(runs) == len(problems)]
    if len(problems) < 2 or len(complete) < 2:
        raise NothingToShowError("ranks need two methods that both have a score on two problems")
    scores = [[means[cell] for cell in sorted(runs, key=naming.problem)] for runs in complete]
    ranked = [cell for runs in complete for cell in runs]
    labels = [naming.methods[runs[0]] for runs in complete]

    notes = oracle_notes(ranked) + doubt_notes(naming, ranked)
    if left_out := [label for label in naming.ranks("method") if label not in labels]:
        notes.append(f"Left out, for lack of a score on some problem: {', '.join(left_out)}.")
    if len(set(problems.values())) < len(problems):
        notes.append("Problems that share a data set are not independent, as the tests assume.")
    caption = f"{metric_title(metric)}, ranked on each of {len(problems)} problems; 1 is best."
    return Ranking(labels, rank_test(np.array(scores).T), caption, notes)


def ranking_table(ranking: Ranking, title: str) -> Table:
    pairs = ranking.best_first()
    return Table(
        title=title,
        caption=ranking.caption,
        headings=["Method"],
        rows=[(method,) for method, _ in pairs],
        columns=[("Average rank",)],
        entries=[[Entry(f"{average:.2f}")] for _, average in pairs],
        notes=[ranking.verdict(), *ranking.notes],
    )
