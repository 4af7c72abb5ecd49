"""Demšar's critical-difference diagram."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from matplotlib.figure import Figure

from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import PAGE_WIDTH, Drawing, wrap
from mvsub.report.figures.style import Style
from mvsub.report.ranking import rank
from mvsub.report.significance import ALPHA
from mvsub.report.specs import RanksOutput

_LINE_INCHES = 0.2


def ranks(output: RanksOutput, cells: Sequence[Cell]) -> Drawing:
    ranking = rank(cells, output.metric)
    methods, averages = zip(*ranking.best_first(), strict=True)
    k, critical = len(methods), ranking.test.critical_difference
    # Nemenyi's test applies only once Friedman's has found a difference.
    groups = cliques(averages, critical) if ranking.test.p_value < ALPHA else [(0, k - 1)]
    first_line = 1 + 0.5 * len(groups)
    left = math.ceil(k / 2)
    depth = first_line + left

    figure = Figure(figsize=(PAGE_WIDTH, 0.7 + _LINE_INCHES * depth), layout="constrained")
    axes = figure.add_subplot()
    for index, (method, average) in enumerate(zip(methods, averages, strict=True)):
        side, line = (0, index) if index < left else (1, k - 1 - index)
        y = first_line + line
        axes.plot(
            [average, average, (1, k)[side]], [0, y, y], color="#555555", lw=0.7, clip_on=False
        )
        axes.annotate(
            wrap(f"{method}  {average:.2f}", 2.4),
            ((1, k)[side], y),
            xytext=((-4, 4)[side], 0),
            textcoords="offset points",
            ha=("right", "left")[side],
            va="center",
        )
    for line, (first, last) in enumerate(groups):
        ends, y = [averages[first], averages[last]], 0.5 + 0.5 * line
        axes.plot(ends, [y, y], color=Style(0).colour, lw=3, marker="s", ms=2, clip_on=False)
    axes.set(xlim=(1, k), ylim=(depth, 0), yticks=[], xticks=range(1, k + 1, k // 16 + 1))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel(f"Average rank (critical difference {critical:.2f})")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    notes = ["A bar joins methods that the tests do not tell apart.", *ranking.notes]
    return Drawing(figure, f"{ranking.caption} {ranking.verdict()}", notes)


def cliques(averages: Sequence[float], critical: float) -> list[tuple[int, int]]:
    """The longest runs of ascending ranks that span less than `critical`, by first and last."""
    found: list[tuple[int, int]] = []
    for first, average in enumerate(averages):
        last = bisect_left(averages, average + critical) - 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found
