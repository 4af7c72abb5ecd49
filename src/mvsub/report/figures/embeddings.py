"""t-SNE of the raw views, and of what each method learned from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from mvsub.records.record import Points, Sketch
from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import PAGE_WIDTH, Drawing, add_legend, wrap
from mvsub.report.labels import Labeller
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.selection import NothingToShowError, without_borrowed_fills
from mvsub.report.specs import TsneOutput

MAX_ACROSS = 5
MAX_LEGEND_CLASSES = 20
_TIE_SPREAD = 0.06
_UNLABELLED_COLOUR = (0.75, 0.75, 0.75, 1.0)


@dataclass(frozen=True)
class _Panel:
    title: str
    source: str
    points: Points
    sketch: Sketch


def tsne(output: TsneOutput, cells: Sequence[Cell]) -> Drawing:
    cells = [cell for cell in without_borrowed_fills(cells) if "grid point" not in cell.oracles]
    shown = [cell for cell in cells if cell.first.sketch]
    if not shown:
        raise NothingToShowError("no run has kept an embedding")
    labeller = Labeller(cells, ["method"])
    problems = labeller.groups(labeller.extra_keys, shown)
    blocks = [_panels(labeller, problem) for problem in problems]
    longest = max(map(len, blocks))
    across = math.ceil(longest / math.ceil(longest / MAX_ACROSS))
    heights = [math.ceil(len(block) / across) for block in blocks]
    side = min(PAGE_WIDTH / across, 2.2)
    figure = Figure(figsize=(side * across, (side + 0.35) * sum(heights)), layout="constrained")
    for index, (problem, block) in enumerate(zip(problems, blocks, strict=True)):
        for place, panel in enumerate(block):
            axes = figure.add_subplot(
                sum(heights), across, across * sum(heights[:index]) + place + 1
            )
            _scatter(axes, panel, output.perplexity)
            axes.set_title(wrap(panel.title, 0.9 * side), y=1)
            axes.set_xlabel(wrap(panel.source, side), size=6.5, color="0.35")
            if not place % across:
                axes.set_ylabel(wrap(labeller.phrase(problem[0], labeller.extra_keys), side))
    sketches = [block[0].sketch for block in blocks]
    _legend(figure, sketches)

    notes = label_notes(labeller, shown) + unsound_notes(labeller, cells)
    if bare := dict.fromkeys(labeller.methods[c] for c in cells if c.finished and c not in shown):
        notes.append(f"No embedding was kept for {', '.join(bare)}.")
    if not all(sketch.classes for sketch in sketches):
        notes.append("Data without labels have no colours. t-SNE can show groups even in noise.")
    count = max(len(sketch.samples) for sketch in sketches)
    what = f"t-SNE of up to {count} samples in the first repeat, coloured by their true class."
    return Drawing(figure, ". ".join(filter(None, [labeller.caption, what])), notes)


def tsne_map(
    X: NDArray[np.float64], perplexity: float, init: str = "random"
) -> NDArray[np.float64]:
    from sklearn.manifold import TSNE  # No other output waits for scikit-learn.

    if len(X) < 4 or not np.ptp(X, axis=0).any():
        return np.zeros((len(X), 2))
    options = {"init": init, "random_state": 0, "max_iter": 500}
    Y = TSNE(perplexity=min(perplexity, (len(X) - 1) / 3), **options).fit_transform(X)
    # A graph whose components are its clusters gives each one point, which would hide its errors.
    _, group, sizes = np.unique(X.round(3), axis=0, return_inverse=True, return_counts=True)
    spread = _TIE_SPREAD * np.ptp(Y, axis=0) * np.sqrt((sizes[group.ravel(), None] - 1) / len(X))
    return Y + spread * np.random.default_rng(0).normal(size=Y.shape)


def _panels(labeller: Labeller, problem: list[Cell]) -> list[_Panel]:
    cells = [cell for group in labeller.groups(["method"], problem) for cell in group]
    sketches = {cell: cell.first.sketch for cell in cells if cell.first.sketch}
    raw = max(sketches.values(), key=lambda sketch: len(sketch.views))
    return [_Panel(name or "Input", "raw view", it, raw) for name, it in raw.views.items()] + [
        _Panel(labeller.methods[cell], it.source, it.learned, it) for cell, it in sketches.items()
    ]


def _scatter(axes: Axes, panel: _Panel, perplexity: float) -> None:
    X = panel.points.array()
    kept = np.isfinite(X).all(axis=1)
    classes = np.array(panel.sketch.classes or [-1] * len(X))[kept]
    colours = palette(len(panel.sketch.class_names))[classes]
    size = 5 if len(X) > 250 else 9
    x, y = tsne_map(X[kept], perplexity).T
    axes.scatter(x, y, c=colours, s=size, linewidths=0)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.7")


def palette(n_classes: int) -> NDArray[np.float64]:
    """A colour for each class, and last the one for a sample without a label."""
    if n_classes <= MAX_LEGEND_CLASSES:
        colours = colormaps["tab10" if n_classes <= 10 else "tab20"](np.arange(n_classes))
    else:
        colours = colormaps["turbo"](np.linspace(0, 1, n_classes))
    return np.vstack([colours, _UNLABELLED_COLOUR])


def _legend(figure: Figure, sketches: list[Sketch]) -> None:
    """Name the classes, if all panels have the same few."""
    names = sketches[0].class_names
    if len(names) <= MAX_LEGEND_CLASSES and all(it.class_names == names for it in sketches):
        look: dict[str, Any] = {"ls": "none", "marker": "o"}
        colours = zip(names, palette(len(names)), strict=False)
        add_legend(figure, {name: Line2D([], [], color=c, **look) for name, c in colours})
