"""Figures that compare methods across problems: their ranks, and score against time."""

import math
import statistics
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import PAGE_WIDTH, Drawing, lay_out, wrap
from mvsub.report.figures.style import SeriesStyle, label_log_axis
from mvsub.report.labels import Labeller, role_rank
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.selection import NothingToShowError, without_audits, without_borrowed_fills
from mvsub.report.significance import ALPHA
from mvsub.report.specs import RanksOutput, TimeOutput
from mvsub.report.tables.rankings import rank
from mvsub.report.tables.scores import repeats_phrase
from mvsub.report.words import metric_title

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
        axes.plot(ends, [y, y], color=SeriesStyle(0).colour, lw=3, marker="s", ms=2, clip_on=False)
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


# A clock that is too coarse reads zero, which a logarithmic axis cannot show.
_LEAST_SECONDS = 1e-4
_LABEL_SIZE = 7


def time(output: TimeOutput, cells: Sequence[Cell]) -> Drawing:
    # A record times only the grid point that tuning chose.
    cells = [cell for cell in without_audits(cells) if "grid point" not in cell.oracles]
    untimed = [cell for cell in cells if cell.finished and cell.seconds is None]
    cells = [cell for cell in cells if cell not in untimed]
    if not any(cell.scores(output.metric) for cell in cells):
        raise NothingToShowError(f"no run has {output.metric} and a time")
    drawing = (_pooled if output.pooled else _by_problem)(output, cells)
    names = ", ".join(dict.fromkeys(cell.title("method") for cell in untimed))
    return replace(
        drawing, notes=drawing.notes + [f"Imported without times: {names}."] * bool(names)
    )


def _by_problem(output: TimeOutput, cells: list[Cell]) -> Drawing:
    canvas = lay_out(output, cells, [] if "method" in output.panels else ["method"])
    for axes, panel in canvas.axes():
        seconds = []
        for label, style, (cell, *_) in canvas.series(panel):
            if score := cell.summary(output.metric):
                seconds.append(_seconds(cell))
                bar = axes.errorbar(seconds[-1], score.mean, score.std or 0, **_look(style))
                canvas.handles[label] = bar.lines[0]
        _set_up(axes, seconds, "Time to fit (s)", f"{metric_title(output.metric)} (%)")
    what = f"{metric_title(output.metric)} in %, {repeats_phrase(cells)}"
    return canvas.finish(f"{what}, against the mean time to fit")


def _pooled(output: TimeOutput, cells: list[Cell]) -> Drawing:
    """One point for each method, over the problems on which all of them have a score."""
    cells = without_borrowed_fills(cells) if len({c.problem for c in cells}) == 1 else cells
    labeller = Labeller(cells, ["method"])
    scores = {cell: found.mean for cell in cells if (found := cell.summary(output.metric))}
    methods = labeller.groups(["method"], scores)
    shared = set.intersection(*({labeller.problem(cell) for cell in runs} for runs in methods))
    if not shared:
        raise NothingToShowError("no problem has a score from every method")
    figure = Figure(figsize=(PAGE_WIDTH, 3.8), layout="constrained")
    axes = figure.add_subplot()
    points = {}
    for runs in methods:
        runs = [cell for cell in runs if labeller.problem(cell) in shared]
        point = (
            statistics.geometric_mean(map(_seconds, runs)),
            statistics.fmean(scores[c] for c in runs),
        )
        points[labeller.methods[runs[0]]] = point
        axes.errorbar(*point, **_look(SeriesStyle(role_rank(runs[0]))))
    score = metric_title(output.metric)
    seconds = [x for x, _ in points.values()]
    axes.margins(0.1, 0.08)
    _set_up(axes, seconds, "Time to fit (s), geometric mean", f"{score} (%), mean")
    _name_points(axes, points)
    n_problems = len({labeller.problem(cell) for cell in scores})
    notes = label_notes(labeller, cells) + unsound_notes(labeller, cells)
    if len(shared) < n_problems:
        notes.insert(0, f"Over the {len(shared)} of {n_problems} problems that all these finished.")
    what = f"{score} against the time to fit, over {len(shared)} problems."
    return Drawing(figure, ". ".join(filter(None, [labeller.caption, what])), notes)


def _name_points(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Put each name at the nearest place around its point where it covers the least."""
    axes.autoscale_view()
    pixels = axes.figure.dpi / 72
    taken = [
        Bbox([at, at]).padded(3 * pixels) for at in axes.transData.transform([*points.values()])
    ]
    for name, point in points.items():
        text = axes.annotate(name, point, (0, 0), textcoords="offset points", size=_LABEL_SIZE)
        text.set_in_layout(False)
        box = text.get_window_extent()
        width, height = box.width / pixels, box.height / pixels
        sides = [(5, -2.5), (-5 - width, -2.5), (-width / 2, 6), (-width / 2, -4 - height)]
        corners = [(x, y) for y in (5, -10, 13, -18, 21, -26) for x in (6, -6 - width)]

        def covered(offset: tuple[float, float], box: Bbox = box) -> int:
            moved = box.translated(offset[0] * pixels, offset[1] * pixels)
            return moved.count_overlaps(taken) + (
                moved.x1 > axes.bbox.x1 or moved.x0 < axes.bbox.x0
            )

        x, y = text.xyann = min(sides + corners, key=covered)
        taken.append(box.translated(x * pixels, y * pixels))
        if (x, y) in corners:
            line = {"arrowstyle": "-", "color": "0.6", "lw": 0.5, "shrinkA": 0}
            end = (6 if x > 0 else -6, y + 2.5)
            axes.annotate("", point, end, textcoords="offset points", arrowprops=line)


def _seconds(cell: Cell) -> float:
    return max(cell.seconds or 0, _LEAST_SECONDS)


def _look(style: SeriesStyle) -> dict[str, Any]:
    return {"color": style.colour, "marker": style.marker, "ls": "none", "ms": 5, "elinewidth": 0.7}


def _set_up(axes: Axes, seconds: list[float], x_title: str, y_title: str) -> None:
    if seconds and max(seconds) > 8 * min(seconds):
        axes.set_xscale("log")
        label_log_axis(axes.xaxis, min(seconds), max(seconds))
    else:
        axes.locator_params(axis="x", nbins=4)
    axes.set(xlabel=x_title, ylabel=y_title)
    axes.grid(axis="y")
