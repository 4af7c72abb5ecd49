"""A fit on a user's file as one HTML page that needs no other file, and its markers as CSV."""

from dataclasses import astuple, dataclass, fields
from importlib.metadata import version

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from mvsub.report.figures.embeddings import palette, tsne_map
from mvsub.report.findings import (
    DOUBTFUL,
    MEASURES,
    STABLE,
    Explanation,
    Findings,
    Marker,
    Sample,
)
from mvsub.report.markup import render_template
from mvsub.report.spreadsheet import to_csv

_MAP_SIZE, _MAP_MARGIN = 600, 20
_PERPLEXITY = 30
_UNSURE = 0.7
_MARKERS_SHOWN = 5


@dataclass(frozen=True)
class _Dot:
    sample: Sample
    x: float
    y: float


def markers_csv(explanation: Explanation) -> bytes:
    rows = (
        [f"{value:.6g}" if isinstance(value, float) else value for value in astuple(marker)]
        for marker in explanation.markers
    )
    return to_csv([[field.name for field in fields(Marker)], *rows]).encode("utf-8-sig")


def fit_page(findings: Findings, explanation: Explanation, markers_name: str) -> str:
    """`markers_name` is the name of the markers' file, which the page holds too."""
    places = _places(explanation.points)
    dots = [_Dot(it, x, y) for it, (x, y) in zip(explanation.samples, places.tolist(), strict=True)]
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
        colours=[to_hex(colour) for colour in palette(len(findings.groups))],
        size=_MAP_SIZE,
        dots=dots,
        unsure=_UNSURE,
        middles={int(g): np.median(places[groups == g], axis=0) for g in np.unique(groups)},
        marked_views=list(dict.fromkeys(view for _, view in shown)),
        markers={key: strongest[:_MARKERS_SHOWN] for key, strongest in shown.items()},
        markers_csv=markers_csv(explanation),
        markers_name=markers_name,
        version=version("mvsub"),
    )


def _places(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The t-SNE map of the points, in the middle of the drawing."""
    # A random start can leave one group in two places.
    init = "pca" if points.shape[1] > 1 else "random"
    Y = tsne_map(points / (np.abs(points).max(initial=0) or 1), _PERPLEXITY, init)
    centred = Y - (Y.min(axis=0) + Y.max(axis=0)) / 2
    return _MAP_SIZE / 2 + centred * (_MAP_SIZE - 2 * _MAP_MARGIN) / (np.ptp(Y, axis=0).max() or 1)
