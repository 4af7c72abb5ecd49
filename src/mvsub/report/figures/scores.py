"""Figures of scores: bars, curves and heat maps."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mvsub.report.cells import Cell, is_number
from mvsub.report.figures.canvas import CHARACTERS_PER_INCH, PAGE_WIDTH, Canvas, Drawing, lay_out
from mvsub.report.figures.style import SeriesStyle, label_log_axis, number_text, spans_decades
from mvsub.report.selection import NothingToShowError
from mvsub.report.specs import BarsOutput, CurveOutput, HeatmapOutput
from mvsub.report.tables.scores import repeats_phrase
from mvsub.report.words import key_title, metric_title, value_words


def bars(output: BarsOutput, cells: Sequence[Cell]) -> Drawing:
    _require_scores(cells, output.metric)
    canvas = lay_out(output, cells, output.series)
    for axes, panel in canvas.axes(height=2.6, alone=PAGE_WIDTH, across=1):
        groups = canvas.labeller.groups(output.x, panel)
        place = {cell: index for index, group in enumerate(groups) for cell in group}
        series = list(canvas.series(panel))
        width = 0.84 / len(series)
        for index, (label, style, members) in enumerate(series):
            x = np.array([place[cell] for cell in members]) + (index + 0.5) * width - 0.42
            means, stds = _means_and_stds(members, output.metric)
            canvas.handles[label] = axes.bar(
                x, means, width, color=style.colour, hatch=style.hatch, edgecolor="white", lw=0.3
            )
            axes.errorbar(x, means, stds, fmt="none", ecolor="black", elinewidth=0.6, capsize=1)
        labels = [", ".join(canvas.labeller.label(group[0], output.x)) for group in groups]
        _name_ticks(axes, labels, PAGE_WIDTH - 0.7)
        axes.set_xlim(-0.5, len(groups) - 0.5)
        _label(axes, ", ".join(map(key_title, output.x)), output.metric)
    return canvas.finish(_measure(output.metric, cells))


def curve(output: CurveOutput, cells: Sequence[Cell]) -> Drawing:
    swept = [cell for cell in cells if _has(cell, output.x)]
    _require_scores(swept, output.metric, f" and {output.x}")
    canvas = lay_out(output, cells, output.lines, problems_share=True)
    for axes, panel in canvas.axes():
        place = _x_axis(axes, canvas, [cell for cell in panel if _has(cell, output.x)], output)
        for label, style, members in canvas.series(panel):
            points = sorted((cell for cell in members if cell in place), key=place.__getitem__)
            levels = [cell for cell in members if cell not in place]
            for mean in _means_and_stds(levels, output.metric)[0]:
                if math.isfinite(mean):
                    canvas.handles[label] = axes.axhline(mean, color=style.colour, ls=(0, (4, 2)))
            if points:
                x = [place[cell] for cell in points]
                means, stds = _means_and_stds(points, output.metric)
                canvas.handles[label] = axes.errorbar(x, means, stds, **_line(style)).lines[0]
        _label(axes, key_title(output.x), output.metric)
    return canvas.finish(_measure(output.metric, cells))


def heatmap(output: HeatmapOutput, cells: Sequence[Cell]) -> Drawing:
    cells = [cell for cell in cells if _has(cell, output.x) and _has(cell, output.y)]
    _require_scores(cells, output.metric, f", {output.x} and {output.y}")
    canvas = lay_out(output, cells, None)
    for axes, panel in canvas.axes(height=2.8, across=2):
        columns = canvas.labeller.groups([output.x], panel)
        rows = canvas.labeller.groups([output.y], panel)
        column_of = {cell: j for j, group in enumerate(columns) for cell in group}
        values = np.full((len(rows), len(columns)), np.nan)
        for i, row in enumerate(rows):
            values[i, [column_of[cell] for cell in row]] = _means_and_stds(row, output.metric)[0]
        mesh = axes.imshow(
            values, cmap="viridis", origin="lower", aspect="auto", interpolation="none"
        )
        canvas.figure.colorbar(mesh, ax=axes, label=f"{metric_title(output.metric)} (%)")
        if max(values.shape) <= 10:
            _write_values(axes, values)
        _name_ticks(axes, _tick_texts([group[0] for group in columns], output.x), 2.4)
        step = math.ceil(len(rows) / 12)
        y_labels = _tick_texts([group[0] for group in rows], output.y)
        axes.set_yticks(range(0, len(rows), step), y_labels[::step])
        axes.set(xlabel=key_title(output.x), ylabel=key_title(output.y))
    return canvas.finish(
        f"{metric_title(output.metric)} in %, mean over repeats, each panel on its own scale"
    )


def _x_axis(
    axes: Axes, canvas: Canvas, cells: list[Cell], output: CurveOutput
) -> dict[Cell, float]:
    """Set up the axis and place the cells: numbers at their values, anything else evenly."""
    groups = canvas.labeller.groups([output.x], cells)
    values = [group[0].value(output.x) for group in groups]
    labels = _tick_texts([group[0] for group in groups], output.x)
    numeric = bool(values) and all(map(is_number, values))
    log = numeric and (spans_decades(values) if output.log is None else output.log)
    if not numeric or (log and min(values) <= 0):
        _name_ticks(axes, labels, 2.0)
        return {cell: index for index, group in enumerate(groups) for cell in group}
    if log:
        axes.set_xscale("log")
        label_log_axis(axes.xaxis, min(values), max(values))
    elif len(values) <= 6 and (np.diff(sorted(values)) > np.ptp(values) / 8).all():
        axes.set_xticks(values, [f"{value:g}" for value in values])
    return {cell: cell.value(output.x) for cell in cells}


def _write_values(axes: Axes, values: NDArray[np.float64]) -> None:
    known = values[np.isfinite(values)]
    size = 5 if values.shape[1] > 6 else 7
    for i, j in np.argwhere(np.isfinite(values)):
        is_light = values[i, j] - known.min() > 0.6 * np.ptp(known)
        colour = "black" if is_light else "white"
        text = axes.text(j, i, f"{values[i, j]:.1f}", ha="center", va="center", size=size, c=colour)
        text.set_in_layout(False)


def _has(cell: Cell, key: str) -> bool:
    return key in cell.settings or cell.value(key) is not None


def _require_scores(cells: Sequence[Cell], metric: str, keys: str = "") -> None:
    if not any(cell.scores(metric) for cell in cells):
        raise NothingToShowError(f"no run has {metric}{keys}")


def _means_and_stds(cells: Sequence[Cell], metric: str) -> tuple[list[float], list[float]]:
    """A cell without a score has the mean NaN, which leaves a gap."""
    summaries = [cell.summary(metric) for cell in cells]
    means = [summary.mean if summary else math.nan for summary in summaries]
    return means, [(summary.std or 0) if summary else 0 for summary in summaries]


def _line(style: SeriesStyle) -> dict[str, Any]:
    return {"color": style.colour, "marker": style.marker, "ls": style.dashes, "elinewidth": 0.7}


def _tick_texts(cells: list[Cell], key: str) -> list[str]:
    values = [cell.value(key) for cell in cells]
    if not values or not all(map(is_number, values)):
        return [value_words(cell, key, ()) for cell in cells]
    powers = [number_text(value, as_power=True) for value in values]
    plain = [number_text(value, as_power=False) for value in values]
    all_powers = all(power != text for power, text in zip(powers, plain, strict=True))
    return powers if all_powers and max(map(len, plain)) > 4 else plain


def _name_ticks(axes: Axes, labels: list[str], inches: float) -> None:
    """Label the positions 0, 1, … of an x axis of this width, aslant if they would collide."""
    step = max(math.ceil(len(labels) / (6 * inches)), 1)
    shown = labels[::step]
    crowded = (max(map(len, shown), default=0) + 1) * len(shown) > inches * CHARACTERS_PER_INCH
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    )
    axes.set_xticks(range(0, len(labels), step), shown, **slant)


def _label(axes: Axes, x_title: str, metric: str) -> None:
    axes.set(xlabel=x_title, ylabel=f"{metric_title(metric)} (%)")
    axes.grid(axis="y")


def _measure(metric: str, cells: Sequence[Cell]) -> str:
    return f"{metric_title(metric)} in %, {repeats_phrase(cells)}"
