"""A graph view as the content around each sample. A graph's own rows are poor features."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy import sparse

from mvsub.diagnostics.sampling import some_rows
from mvsub.methods.auto.reduction import MOST_FITTED, Scores, signal_axes
from mvsub.numerics.arrays import Array, Mask, Matrix, Sparse
from mvsub.numerics.kernels import densify_if_faster

# PageRank's usual restart. After ten steps, walks that long hold a fifth of the mass.
_RESTART, _STEPS = 0.15, 10
_STANDARD_ERRORS = 3
_ROUNDING = 1e-10


def as_links(X: Matrix) -> Sparse | None:
    """A graph's undirected links without loops; None for a kernel or distances, which are full."""
    if X.min() < 0 or 2 * (X != 0).sum() > X.shape[0] ** 2:
        return None
    links = sparse.csr_array(X, dtype=np.float64)
    links = (links.maximum(links.T) - sparse.diags_array(links.diagonal())).tocsr()
    return links if links.count_nonzero() else None


def homophily(links: Sparse, content: Scores, steps: Literal[1, 2]) -> float:
    """The correlation between a sample's content and another's, so many links away.

    It is that of the best view, less three standard errors, and so 0 for random links.
    """
    found = [0.0]
    for T, rows in zip(content.blocks, content.present.T, strict=True):
        start = np.column_stack([T, rows])
        sums = links @ start
        if steps == 2:
            sums = links @ sums - links.power(2).sum(axis=1)[:, None] * start
        if (linked := rows & (sums[:, -1] > _ROUNDING * sums[:, -1].max())).any():
            products = np.vecdot(T, sums[:, :-1])[linked] / sums[linked, -1]
            error = products.std() / np.sqrt(len(products) / 2)  # a link counts at both its ends
            found.append(products.mean() - _STANDARD_ERRORS * error)
    return max(found)


@dataclass(frozen=True)
class Smoothing:
    """Maps a sample's links and content to the principal scores of its surroundings' content.

    Attributes:
        sums: Each fitted sample's smoothed content, then the mass of each view that reached it.
        scale: The fitted samples' degrees to the power −½.
        unit: The weight of a sample's link to itself, which is the mean of the others.
    """

    sums: Array
    scale: Array
    unit: float
    gains: Array
    axes: Array
    offset: Array

    @classmethod
    def fit(cls, links: Sparse, content: Scores, gains: Array, rank: int) -> Self:
        """H ← r·X + (1 − r)·S·H, where S is the links with loops, normalised by degree."""
        unit = float(links.sum() / links.count_nonzero())
        scale = (links.sum(axis=1) + unit) ** -0.5
        looped = links + unit * sparse.eye_array(len(scale))
        walk = densify_if_faster((scale[:, None] * looped * scale).tocsr())
        sums = start = _with_mass(content)
        for _ in range(_STEPS - 1):
            sums = _RESTART * start + (1 - _RESTART) * (walk @ sums)
        means, reached = _means(sums, content, gains)
        means = means[some_rows(reached, MOST_FITTED)]
        axes = signal_axes(means, rank)
        return cls(sums, scale, unit, gains, axes, means.mean(axis=0) @ axes)

    def apply(self, links: Matrix, content: Scores) -> tuple[Array, Mask]:
        """The scores after one more step, and which samples some content reaches."""
        scale = (abs(links).sum(axis=1)[:, None] + self.unit) ** -0.5
        own = _with_mass(content)
        around = (abs(links) * self.scale) @ self.sums + self.unit * scale * own
        means, reached = _means(
            _RESTART * own + (1 - _RESTART) * scale * around, content, self.gains
        )
        return (means @ self.axes - self.offset) * reached[:, None], reached


def _with_mass(content: Scores) -> Array:
    return np.hstack([*content.blocks, content.present])


def _means(sums: Array, content: Scores, gains: Array) -> tuple[Array, Mask]:
    """Dividing by the mass fills a missing view from the neighbours that have it."""
    totals, mass = np.hsplit(sums, [sum(content.widths)])
    factors = np.divide(gains, mass, out=np.zeros_like(mass), where=mass > 0)
    return totals * np.repeat(factors, content.widths, axis=1), factors.sum(axis=1) > 0
