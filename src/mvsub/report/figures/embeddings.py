"""What methods learned: t-SNE of their embeddings and of the raw views, and their affinities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from numpy.typing import NDArray

from mvsub.records.record import Points, Sketch
from mvsub.report.cells import Cell
from mvsub.report.figures.canvas import Canvas, Drawing, add_legend, even_width
from mvsub.report.figures.palette import Palette
from mvsub.report.figures.style import PAGE_WIDTH, font_scale, wrap
from mvsub.report.labels import Labeller
from mvsub.report.notes import label_notes, unsound_notes
from mvsub.report.selection import NothingToShowError, without_borrowed_fills
from mvsub.report.specs import AffinityOutput, TsneOutput
from mvsub.report.words import capitalised, sentences

MAX_ACROSS = 5
MAX_LEGEND_CLASSES = 20
# A few strong links would otherwise leave the rest of an affinity blank.
AFFINITY_PERCENTILE = 98
_TIE_SPREAD = 0.06
_UNLABELLED_COLOUR = (0.75, 0.75, 0.75, 1.0)
# Classes differ in shape too, for print in grey.
_CLASS_MARKERS = "o^sDvP<X>"
# In inches, at the usual font size.
_LEAST_SIDE, _USUAL_SIDE = 0.8, 2.2


@dataclass(frozen=True)
class _Scatter:
    """One t-SNE panel. The sketch gives the points' classes."""

    title: str
    subtitle: str
    points: Points
    sketch: Sketch


def tsne(output: TsneOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    cells = [cell for cell in without_borrowed_fills(cells) if "grid point" not in cell.oracles]
    labeller = Labeller(cells, ["method"])
    shown = [cell for cell in cells if cell.first.sketch]
    if output.steps:
        shown = [cell for cell in shown if cell.embedded_stages]
    if not shown:
        when = " during its fit" if output.steps else ""
        raise NothingToShowError(f"no run has kept an embedding{when}")
    keys = labeller.extra_keys
    if output.steps:
        keys = [*keys, "method"]
        groups = labeller.groups(keys, shown)
        blocks = [_stages(cell, output.steps) for (cell,) in groups]
    else:
        groups = labeller.groups(keys, shown)
        blocks = [_views_and_methods(labeller, problem) for problem in groups]
    figure = _draw_blocks(output, blocks, [labeller.phrase(group[0], keys) for group in groups])
    sketches = [block[0].sketch for block in blocks]
    _name_classes(figure, sketches)

    notes = label_notes(labeller, shown) + unsound_notes(labeller, cells)
    if bare := dict.fromkeys(labeller.methods[c] for c in cells if c.finished and c not in shown):
        notes.append(f"No embedding was kept for {', '.join(bare)}.")
    if not all(sketch.classes for sketch in sketches):
        notes.append("Data without labels have no colours. t-SNE can show groups even in noise.")
    count = max(len(sketch.samples) for sketch in sketches)
    what = f"t-SNE of up to {count} samples in the first repeat, coloured by their true class"
    return Drawing(figure, sentences(labeller.caption, what), notes)


def affinity(output: AffinityOutput, cells: Sequence[Cell], palette: Palette) -> Drawing:
    cells = [cell for cell in without_borrowed_fills(cells) if cell.first.affinity]
    canvas = Canvas(output, cells, palette, series_keys=None)
    canvas.figure.set_layout_engine("compressed")  # Square panels would push their titles out.
    for panel in canvas.panels(aspect=0.85, tallest=2.6):
        record = panel.cells[0].first
        weights = np.abs(np.array(record.affinity))
        top = np.percentile(weights[weights > 0], AFFINITY_PERCENTILE) if weights.any() else 1
        image = panel.axes.imshow(weights / top, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        order = "true class" if record.scores else "cluster found"
        panel.axes.set(xticks=[], yticks=[], xlabel=f"Samples, by {order}")
        panel.axes.spines[:].set_visible(True)
    canvas.figure.colorbar(
        image, ax=canvas.figure.axes, label="Relative affinity", extend="max", shrink=0.7, aspect=30
    )
    drawing = canvas.finish(
        "The affinity learned in the first repeat, averaged over blocks of samples and divided by "
        f"the {AFFINITY_PERCENTILE}th percentile of its positive values"
    )
    records = [cell.first for cell in canvas.cells]
    if any(record.scores and -1 in (record.truth or ()) for record in records):
        drawing.notes.append("Samples without a label come first.")
    if not all(record.scores for record in records):
        drawing.notes.append(
            "Without labels, samples are sorted by the clusters found. That gives blocks even for "
            "pure noise, so this picture cannot show that the clusters are real, or how many "
            "there are."
        )
    return drawing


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


def class_colours(n_classes: int) -> NDArray[np.float64]:
    """A colour for each class, and last the one for a sample without a label."""
    if n_classes <= MAX_LEGEND_CLASSES:
        colours = colormaps["tab10" if n_classes <= 10 else "tab20"](np.arange(n_classes))
    else:
        colours = colormaps["turbo"](np.linspace(0, 1, n_classes))
    return np.vstack([colours, _UNLABELLED_COLOUR])


def _views_and_methods(labeller: Labeller, problem: list[Cell]) -> list[_Scatter]:
    cells = [cell for group in labeller.groups(["method"], problem) for cell in group]
    sketches = {cell: cell.first.sketch for cell in cells if cell.first.sketch}
    raw = max(sketches.values(), key=lambda sketch: len(sketch.views))
    scatters = [_Scatter(name or "Input", "raw view", it, raw) for name, it in raw.views.items()]
    for cell, sketch in sketches.items():
        scatters.append(_Scatter(labeller.methods[cell], sketch.source, sketch.learned, sketch))
    return scatters


def _stages(cell: Cell, steps: Sequence[int | str]) -> list[_Scatter]:
    record = cell.first
    kept = [stage.step for stage in cell.embedded_stages]
    if absent := [step for step in steps if step not in [*kept, "all"]]:
        raise NothingToShowError(
            f"{cell.title('method')} kept no embedding at {record.step_name} {absent[0]}, but at "
            f"{', '.join(map(str, kept))}"
        )
    scatters = []
    for stage in record.stages:
        if record.sketch and stage.points and ("all" in steps or stage.step in steps):
            title = f"{capitalised(record.step_name)} {stage.step}"
            accuracy = stage.scores.get("accuracy")
            subtitle = "" if accuracy is None else f"accuracy {100 * accuracy:.1f}%"
            scatters.append(_Scatter(title, subtitle, stage.points, record.sketch))
    return scatters


def _draw_blocks(output: TsneOutput, blocks: list[list[_Scatter]], names: list[str]) -> Figure:
    """Each block starts a row of its own, which has its name at the left."""
    room = int(output.width(PAGE_WIDTH) / (_LEAST_SIDE * font_scale()))
    across = even_width(max(map(len, blocks)), min(max(room, 1), MAX_ACROSS))
    width = output.width(min(_USUAL_SIDE * across, PAGE_WIDTH))
    side = width / across
    n_rows = sum(math.ceil(len(block) / across) for block in blocks)
    figure = Figure(figsize=(width, (side + 0.3 * font_scale()) * n_rows), layout="constrained")
    first_place = 0
    for name, block in zip(names, blocks, strict=True):
        for place, scatter in enumerate(block):
            axes = figure.add_subplot(n_rows, across, first_place + place + 1)
            _draw_scatter(axes, scatter, output.perplexity, side)
            if place % across == 0:
                axes.set_ylabel(wrap(name, side))
        first_place += across * math.ceil(len(block) / across)
    return figure


def _draw_scatter(axes: Axes, scatter: _Scatter, perplexity: float, side: float) -> None:
    X = scatter.points.array()
    kept = np.isfinite(X).all(axis=1)
    classes = np.array(scatter.sketch.classes or [-1] * len(X))[kept]
    colours = class_colours(len(scatter.sketch.class_names))[classes]
    size = (3 if len(X) > 250 else 6) * side
    x, y = tsne_map(X[kept], perplexity).T
    points = axes.scatter(x, y, c=colours, s=size, linewidths=0)
    markers = [MarkerStyle(_class_marker(label)) for label in classes]
    points.set_paths([it.get_path().transformed(it.get_transform()) for it in markers])
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.7")
    axes.set_title(wrap(scatter.title, 0.9 * side), y=1)
    axes.set_xlabel(wrap(scatter.subtitle, side), size="small", color="0.3")


def _class_marker(label: int) -> str:
    return _CLASS_MARKERS[max(label, 0) % len(_CLASS_MARKERS)]


def _name_classes(figure: Figure, sketches: list[Sketch]) -> None:
    """Add a legend, if all panels have the same few classes."""
    names = sketches[0].class_names
    if len(names) > MAX_LEGEND_CLASSES or any(it.class_names != names for it in sketches):
        return
    colours = class_colours(len(names))
    look: dict[str, Any] = {"linestyle": "none", "markersize": 4}
    handles = {
        name: Line2D([], [], color=colours[label], marker=_class_marker(label), **look)
        for label, name in enumerate(names)
    }
    add_legend(figure, handles)
