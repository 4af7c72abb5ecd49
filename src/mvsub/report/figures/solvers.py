"""Figures of what solvers did: their histories and the affinities that they learned."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import Drawing, lay_out
from mvsub.report.figures.style import label_log_axis, spans_decades
from mvsub.report.selection import without_borrowed_fills
from mvsub.report.specs import AffinityOutput, HistoryOutput
from mvsub.report.tables.scores import repeats_phrase

# A few strong links would otherwise leave the rest of an affinity blank.
AFFINITY_PERCENTILE = 98
UNLABELLED_NOTE = (
    "Without labels, samples are sorted by the clusters found. That gives blocks even for pure "
    "noise, so this picture cannot show that the clusters are real, or how many there are."
)


def history(output: HistoryOutput, cells: Sequence[Cell]) -> Drawing:
    measure = output.measure
    is_score = measure == "accuracy"
    cells = [cell for cell in cells if histories(cell, measure)]
    # Objectives of different problems have different scales.
    canvas = lay_out(output, cells, output.lines, problems_share=measure != "objective")
    for axes, panel in canvas.axes():
        drawn: list[float] = []
        for label, style, (cell,) in canvas.series(panel):
            runs = histories(cell, measure)
            values = 100 * _padded(runs) if is_score else np.array(runs[:1])
            mean = values.mean(axis=0)
            x = np.arange(len(mean)) + (0 if is_score else 1)
            look: dict[str, Any] = {
                "color": style.colour,
                "ls": style.dashes,
                "marker": style.marker,
            }
            (canvas.handles[label],) = axes.plot(x, mean, markevery=len(x) // 16 + 1, **look)
            if len(values) > 1:
                std = values.std(axis=0, ddof=1)
                axes.fill_between(x, mean - std, mean + std, color=style.colour, alpha=0.2, lw=0)
            drawn += mean[np.isfinite(mean) & (mean != 0)].tolist()
        positive = bool(drawn) and min(drawn) > 0
        if positive and (
            spans_decades(drawn) and not is_score if output.log is None else output.log
        ):
            axes.set_yscale("log", nonpositive="mask")
            label_log_axis(axes.yaxis, min(drawn), max(drawn))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel="Iteration", ylabel="Accuracy (%)" if is_score else measure.capitalize())
        axes.grid(axis="y")
    if is_score:
        return canvas.finish(f"Test accuracy in %, {repeats_phrase(cells)}; 0 is the start")
    return canvas.finish(f"The {measure} in the first repeat")


def affinity(output: AffinityOutput, cells: Sequence[Cell]) -> Drawing:
    canvas = lay_out(output, [c for c in without_borrowed_fills(cells) if c.first.affinity], None)
    canvas.figure.set_layout_engine("compressed")  # Square panels would push their titles out.
    for axes, (cell,) in canvas.axes(height=2.5, alone=3.4):
        weights = np.abs(np.array(cell.first.affinity))
        top = np.percentile(weights[weights > 0], AFFINITY_PERCENTILE) if weights.any() else 1
        image = axes.imshow(weights / top, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        order = "true class" if cell.first.scores else "cluster found (see note)"
        axes.set(xticks=[], yticks=[], xlabel=f"Samples, by {order}")
        axes.spines[:].set_visible(True)
    canvas.figure.colorbar(
        image, ax=canvas.figure.axes, label="Relative affinity", extend="max", shrink=0.7, aspect=30
    )
    drawing = canvas.finish(
        "The affinity in the first repeat, averaged over blocks of samples and divided by the "
        f"{AFFINITY_PERCENTILE}th percentile of its positive values"
    )
    if not all(cell.first.scores for cell in canvas.cells):
        drawing.notes.insert(0, UNLABELLED_NOTE)
    if any(cell.first.scores and -1 in (cell.first.truth or ()) for cell in canvas.cells):
        drawing.notes.insert(0, "Samples without a label come first.")
    return drawing


def histories(cell: Cell, measure: str) -> list[list[float]]:
    return [record.history[measure] for record in cell.finished if record.history.get(measure)]


def _padded(runs: list[list[float]]) -> NDArray[np.float64]:
    """A repeat that stopped early keeps its last value."""
    length = max(map(len, runs))
    return np.array([run + run[-1:] * (length - len(run)) for run in runs])
