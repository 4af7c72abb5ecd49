"""Figures that compare methods across problems: their ranks, and score against time."""

import math
import statistics
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from mvsub.report.cells import FIT_SECONDS, Cell
from mvsub.report.figures.canvas import Canvas, Drawing
from mvsub.report.figures.palette import Palette
from mvsub.report.figures.style import PAGE_WIDTH, font_scale, label_log_axis, spans_decades, wrap
from mvsub.report.labels import Labeller
from mvsub.report.notes import label_notes, repeats_phrase, unsound_notes
from mvsub.report.selection import NothingToShowError, without_audits, without_borrowed_fills
from mvsub.report.significance import ALPHA
from mvsub.report.specs import RanksOutput, TimeOutput
from mvsub.report.tables.rankings import rank
from mvsub.report.words import axis_title, counted, measured_words, sentences

_LINE_INCHES = 0.2
# A clock that is too coarse reads zero, which a logarithmic axis cannot show.
_LEAST_SECONDS = 1e-4


def ranks(output: RanksOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    """Demšar's diagram: the better half of the methods is named on the left of a scale of ranks."""
    ranking = rank(cells, output.metric)
    methods, averages = zip(*ranking.best_first(), strict=True)
    k, critical = len(methods), ranking.test.critical_difference
    # Nemenyi's test applies only once Friedman's has found a difference.
    groups = cliques(averages, critical) if ranking.test.p_value < ALPHA else [(0, k - 1)]
    first_line = 1 + 0.5 * len(groups)
    n_left = math.ceil(k / 2)
    depth = first_line + n_left

    width = output.width(PAGE_WIDTH)
    height = (0.5 + _LINE_INCHES * depth) * font_scale()
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.add_subplot()
    for index, (method, average) in enumerate(zip(methods, averages, strict=True)):
        is_left = index < n_left
        x, y = (1, first_line + index) if is_left else (k, first_line + k - 1 - index)
        style = palette.style(ranking.examples[method].first)
        (line,) = axes.plot([average, average, x], [0, y, y], **style.line())
        line.set(linestyle="-", markevery=[1], clip_on=False)
        axes.annotate(
            wrap(f"{method}  {average:.2f}", width / 3),
            (x, y),
            xytext=(-6 if is_left else 6, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            weight="bold" if style.is_own else "normal",
        )
    for level, (first, last) in enumerate(groups):
        ends, y = [averages[first], averages[last]], 0.5 + 0.5 * level
        axes.plot(ends, [y, y], color="black", lw=2.5, marker="s", ms=2, clip_on=False, zorder=4)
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


def time(output: TimeOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    # A record times only the grid point that tuning chose.
    cells = [cell for cell in without_audits(cells) if "grid point" not in cell.oracles]
    untimed = [cell for cell in cells if cell.finished and cell.seconds is None]
    cells = [cell for cell in cells if cell not in untimed]
    for metric in output.metrics:
        if not any(cell.scores(metric) for cell in cells):
            raise NothingToShowError(f"no run has {metric} and a time")
    drawing = (_pooled if output.pooled else _by_problem)(output, cells, palette)
    if not untimed:
        return drawing
    names = ", ".join(dict.fromkeys(cell.title("method") for cell in untimed))
    return replace(drawing, notes=[*drawing.notes, f"Imported without times: {names}."])


def _by_problem(output: TimeOutput, cells: list[Cell], palette: Palette) -> Drawing:
    canvas = Canvas(output, cells, palette, [] if "method" in output.panels else ["method"])
    for panel in canvas.panels(output.metrics):
        seconds = []
        for series in canvas.series(panel.cells):
            if score := series.cells[0].summary(panel.measure):
                seconds.append(_seconds(series.cells[0]))
                point = seconds[-1], score.mean, score.std or 0
                drawn = panel.axes.errorbar(*point, ls="", elinewidth=0.7, **series.style.point())
                canvas.handles[series.label] = drawn.lines[0]
        _label_axes(panel.axes, seconds, axis_title(FIT_SECONDS), axis_title(panel.measure))
    what = f"{measured_words(output.metrics)}, {repeats_phrase(cells)}"
    return canvas.finish(f"{what}, against the mean time to fit")


def _pooled(output: TimeOutput, cells: list[Cell], palette: Palette) -> Drawing:
    """One point for each method, over the problems on which all of them have a score."""
    if len({cell.problem for cell in cells}) == 1:
        cells = without_borrowed_fills(cells)
    labeller = Labeller(cells, ["method"])
    scored = [cell for cell in cells if all(map(cell.scores, output.metrics))]
    methods = labeller.groups(["method"], scored)
    problems = {labeller.problem(cell) for cell in scored}
    shared = problems.intersection(*(map(labeller.problem, runs) for runs in methods))
    if not shared:
        raise NothingToShowError("no problem has a score from every method")
    methods = [[cell for cell in runs if labeller.problem(cell) in shared] for runs in methods]

    width, n_panels = output.width(PAGE_WIDTH), len(output.metrics)
    height = output.size[1] if output.size[1:] else min(0.9 * width / n_panels, 3.8)
    figure = Figure(figsize=(width, height), layout="constrained")
    points_by_axes = {}
    for axes, metric in zip(
        figure.subplots(1, n_panels, squeeze=False)[0], output.metrics, strict=True
    ):
        points = {labeller.methods[runs[0]]: _mean_point(runs, metric) for runs in methods}
        for runs, point in zip(methods, points.values(), strict=True):
            axes.plot(*point, linestyle="none", **palette.style(runs[0].first).point())
        axes.margins(0.1, 0.08)
        seconds = [x for x, _ in points.values()]
        x_title = f"{axis_title(FIT_SECONDS)}, geometric mean"
        _label_axes(axes, seconds, x_title, f"{axis_title(metric)}, mean")
        points_by_axes[axes] = points
    figure.draw_without_rendering()  # Names are placed in the panels as they are laid out.
    for axes, points in points_by_axes.items():
        _name_points(axes, points)

    notes = label_notes(labeller, cells) + unsound_notes(labeller, cells)
    if len(shared) < len(problems):
        notes.insert(0, f"Over the {len(shared)} of {len(problems)} problems that all finished.")
    what = f"{measured_words(output.metrics)} against the time to fit"
    description = sentences(labeller.caption, f"{what}, over {counted(len(shared), 'problem')}")
    return Drawing(figure, description, notes)


def _mean_point(runs: list[Cell], metric: str) -> tuple[float, float]:
    means = [100 * statistics.fmean(cell.scores(metric).values()) for cell in runs]
    return statistics.geometric_mean(map(_seconds, runs)), statistics.fmean(means)


def _name_points(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Put each name at the nearest place around its point where it covers the least."""
    pixels = axes.figure.dpi / 72  # to a point, the unit of the offsets
    centres = axes.transData.transform(list(points.values()))
    taken = [Bbox([centre, centre]).padded(3 * pixels) for centre in centres]
    for name, point in points.items():
        text = axes.annotate(name, point, (0, 0), textcoords="offset points", size="small")
        text.set_in_layout(False)
        box = text.get_window_extent()
        width, height = box.width / pixels, box.height / pixels
        beside = [(5, -2.5), (-5 - width, -2.5), (-width / 2, 6), (-width / 2, -4 - height)]
        further = [(x, y) for y in (5, -10, 13, -18, 21, -26) for x in (6, -6 - width)]
        boxes = {(x, y): box.translated(x * pixels, y * pixels) for x, y in beside + further}
        collisions = {offset: _collisions(moved, taken, axes) for offset, moved in boxes.items()}
        x, y = text.xyann = min(collisions, key=collisions.__getitem__)
        taken.append(boxes[x, y])
        if (x, y) in further:
            line = {"arrowstyle": "-", "color": "0.6", "lw": 0.5, "shrinkA": 0}
            end = (6 if x > 0 else -6, y + 2.5)
            axes.annotate("", point, end, textcoords="offset points", arrowprops=line)


def _collisions(box: Bbox, taken: list[Bbox], axes: Axes) -> int:
    sticks_out = box.x0 < axes.bbox.x0 or box.x1 > axes.bbox.x1
    return box.count_overlaps(taken) + sticks_out


def _seconds(cell: Cell) -> float:
    return max(cell.seconds or 0, _LEAST_SECONDS)


def _label_axes(axes: Axes, seconds: list[float], x_title: str, y_title: str) -> None:
    if seconds and spans_decades(seconds, factor=8):
        axes.set_xscale("log")
        label_log_axis(axes.xaxis, min(seconds), max(seconds))
    else:
        axes.locator_params(axis="x", nbins=4)
    axes.set(xlabel=x_title, ylabel=y_title)
    axes.grid(axis="y")
