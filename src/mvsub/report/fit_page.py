"""A fit on a user's file as one HTML page that needs no other file, and its markers as CSV."""

from collections import Counter
from dataclasses import astuple, dataclass, fields
from importlib.metadata import version
from math import isnan

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from numpy.typing import NDArray
from scipy.stats import rankdata

from mvsub.report.figures.embeddings import class_colours, tsne_map
from mvsub.report.findings import (
    DOUBTFUL,
    MEASURES,
    SIGNIFICANT,
    STABLE,
    Explanation,
    Findings,
    MappedColumn,
    Marker,
)
from mvsub.report.markup import render_template
from mvsub.report.spreadsheet import to_csv

_MAP_SIZE, _MAP_MARGIN = 600, 20
_PERPLEXITY = 30
_UNSURE = 0.7
_MARKERS_SHOWN = 5
_MOST_LEVELS = 30
_NO_VALUE, _OTHER_LEVEL = "#e3e6e9", "#8a96a3"
# The mean z-score at which the heat map's colours end.
_HOTTEST = 2.0


@dataclass(frozen=True)
class _Colouring:
    """A colour for each sample on the map, and the legend's texts with their colours."""

    name: str
    colours: list[str]
    legend: list[tuple[str, str]]


def markers_csv(explanation: Explanation) -> bytes:
    rows = (
        [f"{value:.6g}" if isinstance(value, float) else value for value in astuple(marker)]
        for marker in explanation.markers
    )
    return to_csv([[field.name for field in fields(Marker)], *rows]).encode("utf-8-sig")


def fit_page(findings: Findings, explanation: Explanation, markers_name: str) -> str:
    """`markers_name` is the name of the markers' file, which the page holds too."""
    places = _places(explanation.points)
    groups = np.array([sample.group for sample in explanation.samples])
    shown: dict[tuple[str, str], list[Marker]] = {}
    for marker in explanation.markers:
        shown.setdefault((marker.group, marker.view), []).append(marker)
    return render_template(
        "fit.html",
        findings=findings,
        about=explanation,
        n_samples=sum(group.size for group in findings.groups),
        measure=MEASURES[findings.measure],
        stable=STABLE,
        doubtful=DOUBTFUL,
        significant=SIGNIFICANT,
        colours=[to_hex(colour) for colour in class_colours(len(findings.groups))],
        size=_MAP_SIZE,
        places=places.round(1).tolist(),
        unsure=_UNSURE,
        middles={int(g): np.median(places[groups == g], axis=0) for g in np.unique(groups)},
        colourings=[_colouring(column) for column in explanation.columns],
        hottest=_HOTTEST,
        heat_style=_heat_style,
        marked_views=list(dict.fromkeys(view for _, view in shown)),
        markers={key: strongest[:_MARKERS_SHOWN] for key, strongest in shown.items()},
        markers_csv=markers_csv(explanation),
        markers_name=markers_name,
        distrusted_csv=_distrusted_csv(findings),
        version=version("mvsub"),
    )


def _distrusted_csv(findings: Findings) -> bytes:
    rows = ([each.kind, *place] for each in findings.distrusted for place in each.places)
    return to_csv([["kind", "id", "view", "feature"], *rows]).encode("utf-8-sig")


def _places(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The t-SNE map of the points, in the middle of the drawing."""
    # A random start can leave one group in two places.
    init = "pca" if points.shape[1] > 1 else "random"
    Y = tsne_map(points / (np.abs(points).max(initial=0) or 1), _PERPLEXITY, init)
    centred = Y - (Y.min(axis=0) + Y.max(axis=0)) / 2
    return _MAP_SIZE / 2 + centred * (_MAP_SIZE - 2 * _MAP_MARGIN) / (np.ptp(Y, axis=0).max() or 1)


def _colouring(column: MappedColumn) -> _Colouring:
    if column.numbers is None:
        colours, legend = _level_colours(column.texts)
    else:
        colours, legend = _number_colours(column.numbers, column.texts)
    if None in column.texts:
        legend.append(("no value", _NO_VALUE))
    return _Colouring(column.name, colours, legend)


def _level_colours(texts: list[str | None]) -> tuple[list[str], list[tuple[str, str]]]:
    counts = Counter(text for text in texts if text is not None)
    levels = sorted(level for level, _ in counts.most_common(_MOST_LEVELS))
    legend = list(zip(levels, map(to_hex, class_colours(len(levels))), strict=False))
    colour_of = {None: _NO_VALUE} | dict(legend)
    if len(counts) > len(levels):
        legend.append((f"{len(counts) - len(levels)} rarer values", _OTHER_LEVEL))
    return [colour_of.get(text, _OTHER_LEVEL) for text in texts], legend


def _number_colours(
    numbers: NDArray[np.float64], texts: list[str | None]
) -> tuple[list[str], list[tuple[str, str]]]:
    """By rank, so that one far value does not give all the others the same colour."""
    n_known = int(np.isfinite(numbers).sum())
    shares = (rankdata(numbers, nan_policy="omit") - 0.5) / max(n_known, 1)
    colours = [_NO_VALUE if isnan(it) else to_hex(colormaps["viridis"](it)) for it in shares]
    ascending = np.argsort(numbers)[:n_known]
    quartiles = ascending[np.linspace(0, n_known - 1, min(n_known, 5), dtype=int)]
    return colours, list(dict.fromkeys((str(texts[row]), colours[row]) for row in quartiles))


def _heat_style(z_score: float) -> str:
    """The CSS of a heat map's cell."""
    share = float(np.clip(z_score / _HOTTEST, -1, 1))
    ink = "#fff" if abs(share) > 0.6 else "inherit"
    return f"background: {to_hex(colormaps['RdBu_r']((share + 1) / 2))}; color: {ink}"
