"""Figures of scores, or of the time to fit: bars, curves and heat maps."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mvsub.report.cells import FIT_SECONDS, Cell, is_number
from mvsub.report.figures.canvas import Canvas, Drawing, Panel
from mvsub.report.figures.palette import Palette
from mvsub.report.figures.style import label_log_axis, number_text, spans_decades, text_inches
from mvsub.report.notes import repeats_phrase
from mvsub.report.selection import NothingToShowError
from mvsub.report.specs import BarsOutput, CurveOutput, HeatmapOutput
from mvsub.report.words import axis_title, key_title, measured_words, value_words

# The share of the distance between two ticks that a group of bars takes.
_GROUP_WIDTH = 0.84
_MAX_NAMED_TICKS = 6
_MAX_WRITTEN_SIDE = 10


def bars(output: BarsOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    _require_values(cells, output.metrics)
    canvas = Canvas(output, cells, palette, output.series)
    for panel in canvas.panels(output.metrics, across=1, tallest=2.2):
        groups = canvas.labeller.groups(output.x, panel.cells)
        place = {cell: index for index, group in enumerate(groups) for cell in group}
        every_series = list(canvas.series(panel.cells))
        width = _GROUP_WIDTH / len(every_series)
        for index, series in enumerate(every_series):
            offset = (index + 0.5) * width - _GROUP_WIDTH / 2
            x = [place[cell] + offset for cell in series.cells]
            means, stds = _means_and_stds(series.cells, panel.measure)
            canvas.handles[series.label] = panel.axes.bar(x, means, width, **series.style.bar())
            panel.axes.errorbar(x, means, stds, fmt="none", c="black", elinewidth=0.6, capsize=1)
        labels = [", ".join(canvas.labeller.label(group[0], output.x)) for group in groups]
        _name_ticks(panel.axes, labels, panel.width - 0.6)
        panel.axes.set_xlim(-0.5, len(groups) - 0.5)
        _label_axes(panel, ", ".join(map(key_title, output.x)))
    return canvas.finish(f"{measured_words(output.metrics)}, {repeats_phrase(cells)}")


def curve(output: CurveOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    _require_values([cell for cell in cells if _has(cell, output.x)], output.metrics, output.x)
    canvas = Canvas(output, cells, palette, output.lines, problems_as_series=True)
    for panel in canvas.panels(output.metrics):
        _label_axes(panel, key_title(output.x))
        place = _place_on_x_axis(panel, canvas, output)
        for series in canvas.series(panel.cells):
            look = series.style.line()
            # A method that lacks the key is level.
            levels = [cell for cell in series.cells if cell not in place]
            for mean in filter(math.isfinite, _means_and_stds(levels, panel.measure)[0]):
                canvas.handles[series.label] = panel.axes.axhline(mean, **look)
            if points := sorted(place.keys() & set(series.cells), key=place.__getitem__):
                x = [place[cell] for cell in points]
                means, stds = _means_and_stds(points, panel.measure)
                drawn = panel.axes.errorbar(x, means, stds, elinewidth=0.7, **look)
                canvas.handles[series.label] = drawn.lines[0]
    return canvas.finish(f"{measured_words(output.metrics)}, {repeats_phrase(cells)}")


def heatmap(output: HeatmapOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    cells = [cell for cell in cells if _has(cell, output.x) and _has(cell, output.y)]
    _require_values(cells, output.metrics, output.x, output.y)
    canvas = Canvas(output, cells, palette, series_keys=None)
    for panel in canvas.panels(output.metrics, across=2, tallest=2.4):
        axes = panel.axes
        columns = canvas.labeller.groups([output.x], panel.cells)
        rows = canvas.labeller.groups([output.y], panel.cells)
        column_of = {cell: j for j, group in enumerate(columns) for cell in group}
        values = np.full((len(rows), len(columns)), np.nan)
        for i, row in enumerate(rows):
            values[i, [column_of[cell] for cell in row]] = _means_and_stds(row, panel.measure)[0]
        mesh = axes.imshow(
            values, cmap="viridis", origin="lower", aspect="auto", interpolation="none"
        )
        canvas.figure.colorbar(mesh, ax=axes, label=axis_title(panel.measure))
        plot_width = panel.width - text_inches(16)
        _write_values(axes, values, plot_width)
        _name_ticks(axes, _tick_texts([group[0] for group in columns], output.x), plot_width)
        step = math.ceil(len(rows) / 12)
        y_labels = _tick_texts([group[0] for group in rows], output.y)
        axes.set_yticks(range(0, len(rows), step), y_labels[::step])
        axes.set(xlabel=key_title(output.x), ylabel=key_title(output.y))
    what = f"{measured_words(output.metrics)}, {repeats_phrase(cells, std=False)}"
    return canvas.finish(f"{what}, each panel on its own scale")


def _place_on_x_axis(panel: Panel, canvas: Canvas, output: CurveOutput) -> dict[Cell, float]:
    """Set up the axis and place the cells: numbers at their values, anything else evenly."""
    axes, key = panel.axes, output.x
    cells = [cell for cell in panel.cells if _has(cell, key)]
    if any(cell.finished for cell in cells):
        # A fit on all samples that never ran does not tell how many they are.
        cells = [it for it in cells if key != "max_samples" or is_number(it.position(key))]
    place = {cell: cell.position(key) for cell in cells}
    values = sorted(set(place.values())) if all(map(is_number, place.values())) else []
    log = output.log
    if log is None and values:
        # Time against size is a straight line where both axes are logarithmic.
        is_scaling = key == "max_samples" and axes.get_yscale() == "log"
        log = is_scaling or spans_decades(values)
    if not values or (log and values[0] <= 0):
        groups = canvas.labeller.groups([key], cells)
        _name_ticks(axes, _tick_texts([group[0] for group in groups], key), panel.width - 0.6)
        return {cell: index for index, group in enumerate(groups) for cell in group}
    if log:
        axes.set_xscale("log")
        label_log_axis(axes.xaxis, values[0], values[-1])
    elif len(values) <= _MAX_NAMED_TICKS:
        texts = [f"{value:g}" for value in values]
        room = np.diff(values) / (np.ptp(values) or 1) * (panel.width - 0.7)
        if (room > text_inches(max(map(len, texts)) + 1)).all():
            axes.set_xticks(values, texts)
    return place


def _write_values(axes: Axes, values: NDArray[np.float64], inches: float) -> None:
    """Write each value into its square, if the squares are large enough."""
    known = values[np.isfinite(values)]
    room = inches / values.shape[1] / text_inches(6)
    if max(values.shape) > _MAX_WRITTEN_SIDE or room < 0.55:
        return
    font_size = rcParams["font.size"]
    for i, j in np.argwhere(np.isfinite(values)):
        is_light = values[i, j] - known.min() > 0.6 * np.ptp(known)
        text = axes.text(j, i, f"{values[i, j]:.1f}", ha="center", va="center", in_layout=False)
        text.set(color="black" if is_light else "white", size=min(room, 0.9) * font_size)


def _has(cell: Cell, key: str) -> bool:
    return key in cell.settings or cell.value(key) is not None


def _require_values(cells: Sequence[Cell], metrics: Sequence[str], *keys: str) -> None:
    for metric in metrics:
        if not any(cell.summary(metric) for cell in cells):
            raise NothingToShowError(f"no run has {' and '.join([metric, *keys])}")


def _means_and_stds(cells: Sequence[Cell], metric: str) -> tuple[list[float], list[float]]:
    """A cell without a value has the mean NaN, which leaves a gap."""
    summaries = [cell.summary(metric) for cell in cells]
    means = [summary.mean if summary else math.nan for summary in summaries]
    stds = [summary.std if summary and summary.std else 0 for summary in summaries]
    return means, stds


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
    most = max(int(inches / text_inches(2)), 2)
    step = max(math.ceil(len(labels) / most), 1)
    shown = labels[::step]
    slant: dict[str, Any] = {}
    if text_inches(max(map(len, shown), default=0) + 1) * len(shown) > inches:
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(0, len(labels), step), shown, **slant)


def _label_axes(panel: Panel, x_title: str) -> None:
    panel.axes.set(xlabel=x_title, ylabel=axis_title(panel.measure))
    panel.axes.grid(axis="y")
    seconds = [cell.seconds for cell in panel.cells if cell.seconds]
    if panel.measure == FIT_SECONDS and seconds and spans_decades(seconds, factor=8):
        panel.axes.set_yscale("log")
        label_log_axis(panel.axes.yaxis, min(seconds), max(seconds))
