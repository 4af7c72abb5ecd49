"""How a fit went, step by step: the scores of its stages, and the series of its history."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import Canvas, Drawing, Panel, Series
from mvsub.report.figures.palette import Palette
from mvsub.report.figures.style import label_log_axis, spans_decades
from mvsub.report.notes import repeats_phrase
from mvsub.report.selection import NothingToShowError, without_borrowed_fills
from mvsub.report.specs import HistoryOutput
from mvsub.report.words import axis_title, capitalised, in_a_row, measured_words, series_words

_MAX_MARKERS = 10


def history(output: HistoryOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    cells = [cell for cell in without_borrowed_fills(cells) if "grid point" not in cell.oracles]
    scores = list(dict.fromkeys(name for cell in cells for name in cell.stage_scores))
    series = list(dict.fromkeys(name for cell in cells for name in cell.history))
    measures = output.measures or list(dict.fromkeys(scores[:1] + series))
    if not measures:
        raise NothingToShowError("no run has kept a history")
    for measure in measures:
        if measure not in scores + series:
            kept = ", ".join(dict.fromkeys(scores + series)) or "nothing"
            raise NothingToShowError(f"no run has kept {measure} by step; they have kept {kept}")

    cells = [cell for cell in cells if {*cell.stage_scores, *cell.history} & set(measures)]
    # Objectives of different problems have different scales.
    canvas = Canvas(output, cells, palette, output.lines, "objective" not in measures)
    for panel in canvas.panels(measures):
        _draw_panel(panel, canvas, is_score=panel.measure in scores, log=output.log)
    return canvas.finish(_description(cells, measures, scores))


def _draw_panel(panel: Panel, canvas: Canvas, is_score: bool, log: bool | None) -> None:
    axes, drawn = panel.axes, []
    for series in canvas.series(panel.cells):
        (cell,) = series.cells
        steps, runs = (_stage_scores if is_score else _history_series)(cell, panel.measure)
        if len(steps):
            mean = _draw_line(panel, canvas, series, steps, runs)
            drawn += mean[np.isfinite(mean) & (mean != 0)].tolist()
    if not drawn:
        axes.set(xticks=[], yticks=[])
    elif min(drawn) > 0 and not is_score and (spans_decades(drawn) if log is None else log):
        axes.set_yscale("log", nonpositive="mask")
        label_log_axis(axes.yaxis, min(drawn), max(drawn))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(capitalised(_step_name(panel.cells)))
    axes.set_ylabel(
        axis_title(panel.measure) if is_score else capitalised(series_words(panel.measure))
    )
    axes.grid(axis="y")


def _draw_line(
    panel: Panel, canvas: Canvas, series: Series, steps: Sequence[int], runs: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Draw the mean of the runs, with a band of one standard deviation. Returns the mean."""
    mean = runs.mean(axis=0)
    every = len(steps) // _MAX_MARKERS + 1
    (line,) = panel.axes.plot(steps, mean, markevery=every, **series.style.line())
    canvas.handles[series.label] = line
    if len(runs) > 1:
        std = runs.std(axis=0, ddof=1)
        colour = series.style.colour
        panel.axes.fill_between(steps, mean - std, mean + std, color=colour, alpha=0.2, lw=0)
    return mean


def _stage_scores(cell: Cell, metric: str) -> tuple[Sequence[int], NDArray[np.float64]]:
    """The steps, and each repeat's score in percent. A repeat keeps its score until its next."""
    runs = [
        {stage.step: stage.scores[metric] for stage in record.stages if metric in stage.scores}
        for record in cell.finished
    ]
    runs = [dict(sorted(run.items())) for run in runs if run]
    start = max((min(run) for run in runs), default=0)
    steps = sorted({step for run in runs for step in run if step >= start})
    values = []
    for run in runs:
        latest = np.searchsorted(list(run), steps, side="right") - 1
        values.append(np.array(list(run.values()))[latest])
    return steps, 100 * np.array(values)


def _history_series(cell: Cell, name: str) -> tuple[Sequence[int], NDArray[np.float64]]:
    """The steps, and the series of the first repeat as the only row."""
    values = cell.history.get(name, [])
    return range(1, len(values) + 1), np.array([values])


def _step_name(cells: Sequence[Cell]) -> str:
    return " or ".join(dict.fromkeys(cell.finished[0].step_name for cell in cells))


def _description(cells: Sequence[Cell], measures: list[str], scores: list[str]) -> str:
    parts = []
    if shown := [measure for measure in measures if measure in scores]:
        parts.append(
            f"{measured_words(shown)} by {_step_name(cells)}, {repeats_phrase(cells)}; these "
            "scores were computed after the fit, and nothing was chosen by them"
        )
    if shown := [series_words(measure) for measure in measures if measure not in scores]:
        parts.append(f"The {in_a_row(shown)} by {_step_name(cells)}, in the first repeat")
    return ". ".join(parts)
