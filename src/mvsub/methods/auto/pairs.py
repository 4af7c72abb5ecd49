"""Wrong pairs: samples of which one view seems to be another sample's.

A sample's neighbours in the other views predict this view. Its p-value is the share of all samples
whose row fits that prediction better than its own. Wrong pairs have uniform p-values, so they show
as a flat floor under the peak of the right ones, and the floor's height is their share.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mvsub.methods.auto.fusion import evenly_spread
from mvsub.methods.auto.metrics import whitening
from mvsub.methods.auto.reduction import Scores
from mvsub.numerics.arrays import Array, Indices, Mask
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph
from mvsub.numerics.scaling import unit_rows

# A few samples settle whether a view has wrong pairs. More are needed to say which.
_PROBES = (300, 3000)
_FEWEST_PROBES = 50
_NEIGHBOURS = 30
_RIVALS = 400
# In multiples of the floor. At this density, two pairs in three are wrong.
_DENSITY = 1.5
# Fewer wrong pairs than this share cannot be told from odd samples.
_LEAST_SHARE = 0.06
# Weak views that agree with each other cannot outvote one with more weight than this.
_DOMINANT = 0.7
_FLAT, _LEAST_PEAK = 0.6, 0.2


@dataclass(frozen=True)
class PairCheck:
    """Tests one view against the others.

    Attributes:
        metrics: Each view's.
        gains: Each view's share in the search for neighbours, which is 0 for this one.
        rows: The samples among which neighbours are sought.
        others, own: Their directions in the other views, and in this one.
        limit: The p-value above which a pair is taken to be wrong.
    """

    view: int
    metrics: list[Array]
    gains: Array
    rows: Indices
    others: Array
    own: Array
    limit: float

    @classmethod
    def fit(
        cls, view: int, scores: Scores, rows: Indices, metrics: list[Array], weights: Array
    ) -> Self | None:
        """From the `scores` of the samples `rows`. None if the view shows no wrong pairs."""
        gains = np.sqrt(weights) * (np.arange(len(weights)) != view)
        testable = np.flatnonzero(_is_testable(view, scores.present))
        if len(testable) < _FEWEST_PROBES:
            return None
        for count in _PROBES:
            chosen = testable[evenly_spread(scores.blocks[view][testable], count)]
            others, own = _directions(view, scores.take(chosen), metrics, gains)
            p = _p_values(others, own, rows[chosen], others, own, rows[chosen])
            if _floor(p) < _LEAST_SHARE:
                return None
        if not _is_peak_on_floor(p):
            return None
        # Wrong pairs among the neighbours blur the predictions.
        kept = p <= _limit(p)
        probes = others[kept], own[kept], rows[chosen][kept]
        p = _p_values(others, own, rows[chosen], *probes)
        return cls(view, metrics, gains, probes[2], probes[0], probes[1], _limit(p))

    def are_wrong(self, scores: Scores, rows: Indices) -> Mask:
        wrong = np.zeros(len(rows), dtype=bool)
        if (testable := _is_testable(self.view, scores.present)).any():
            chosen = np.flatnonzero(testable)
            others, own = _directions(self.view, scores.take(chosen), self.metrics, self.gains)
            p = _p_values(others, own, rows[chosen], self.others, self.own, self.rows)
            wrong[chosen] = p > self.limit
        return wrong


def fit_pair_checks(
    scores: Scores, rows: Indices, weights: Array, n_groups: int
) -> list[PairCheck]:
    """A check for each view that has wrong pairs. Of two views, the first is taken to be right."""
    views = np.flatnonzero(scores.present.any(axis=0)).tolist()
    parts = zip(scores.blocks, scores.present.T, strict=True)
    metrics = [whitening(T[present], n_groups) for T, present in parts]
    suspects = views[1:]
    if len(views) > 2:
        suspects = [view for view in views if weights[view] <= _DOMINANT]
    checks = [PairCheck.fit(view, scores, rows, metrics, weights) for view in suspects]
    return [check for check in checks if check is not None]


def wrong_pairs(checks: list[PairCheck], scores: Scores, rows: Indices) -> Mask:
    """(n_samples, n_views). A sample's first view says who it is, unless two others outvote it."""
    wrong = np.zeros_like(scores.present)
    for check in checks:
        wrong[:, check.view] = check.are_wrong(scores, rows)
    undecided = np.flatnonzero((scores.present & ~wrong).sum(axis=1) < 2)
    wrong[undecided, scores.present[undecided].argmax(axis=1)] = False
    return wrong


def unaligned_pairs(present: Mask, aligned: Mask) -> Mask:
    """(n_samples, n_views); all but the first view of each row that is not known to be aligned."""
    return present & ~aligned[:, None] & (present.cumsum(axis=1) > 1)


def _is_testable(view: int, present: Mask) -> Mask:
    return present[:, view] & (present.sum(axis=1) > 1)


def _directions(
    view: int, scores: Scores, metrics: list[Array], gains: Array
) -> tuple[Array, Array]:
    views = zip(scores.blocks, metrics, strict=True)
    parts = [unit_rows(T @ metric) for T, metric in views]
    others = [gain * U for U, gain in zip(parts, gains, strict=True) if gain]
    return unit_rows(np.hstack(others)), parts[view]


def _p_values(
    others: Array,
    own: Array,
    rows: Indices,
    probe_others: Array,
    probe_own: Array,
    probe_rows: Indices,
) -> Array:
    count = int(np.clip(len(probe_rows) // 10, 1, _NEIGHBOURS))
    neighbours = nearest_neighbours(probe_others, count + 1, others)[1]
    # No sample may vouch for itself.
    is_other = probe_rows[neighbours] != rows[:, None]
    ranks = np.maximum(is_other.cumsum(axis=1), 1)
    weights = is_other * np.log((count + 1) / ranks)
    predicted = neighbour_graph(weights, neighbours, len(probe_rows)) @ probe_own
    rivals = probe_own[evenly_spread(probe_own, _RIVALS)]
    # Rows that fit equally well, such as the sample's own, are no evidence against it.
    fits = np.vecdot(predicted, own)[:, None] + 1e-9
    return (predicted @ rivals.T > fits).mean(axis=1)


def _floor(p: Array) -> float:
    """The density of the highest p-values, which right pairs all but never have."""
    return float(4 * np.mean(p > 0.75))


def _is_peak_on_floor(p: Array) -> bool:
    """Views that merely agree little have a sloping tail, or a low peak."""
    before = 4 * np.mean((p > 0.5) & (p <= 0.75))
    peak = (np.arange(1, len(p) + 1) / len(p) - np.sort(p)).max()
    return bool(_floor(p) >= _FLAT * before and peak >= _LEAST_PEAK)


def _limit(p: Array) -> float:
    """The p-value at which the density falls to near the floor, so that most pairs are wrong."""
    floor, ascending = 2 * np.mean(p > 0.5), np.sort(p)
    gains = np.arange(1, len(p) + 1) / len(p) - _DENSITY * floor * ascending
    return float(ascending[gains.argmax()])
