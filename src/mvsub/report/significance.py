"""Paired tests between two methods, and rank tests across data sets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from mvsub.report.cells import Cell, summarise

ALPHA = 0.05


@dataclass(frozen=True)
class Comparison:
    difference: float
    p_value: float


def corrected_t_test(differences: Sequence[float], test_to_train: float) -> float:
    """The two-sided p-value of Nadeau and Bengio's corrected resampled t-test.

    t = mean / √((1/J + n_test/n_train) s²) with J − 1 degrees of freedom. The second term allows
    for the overlap between random splits; without it this is the plain paired t-test.
    """
    summary = summarise(differences)
    if summary is None or summary.std is None:
        raise ValueError("A paired test needs at least two repeats.")
    if summary.std == 0:
        return float(summary.mean == 0)
    J = len(differences)
    t = summary.mean / (summary.std * math.sqrt(1 / J + test_to_train))
    return float(2 * special.stdtr(J - 1, -abs(t)))


def compare(cell: Cell, reference: Cell, metric: str) -> Comparison | None:
    """Test a cell against another, repeat by repeat.

    None if they share fewer than two, or if the difference never varies: deterministic methods on
    the same samples repeat one observation, which is no evidence.
    """
    ours, theirs = cell.scores(metric), reference.scores(metric)
    differences = [score - theirs[repeat] for repeat, score in ours.items() if repeat in theirs]
    if cell.problem != reference.problem or len(differences) < 2 or np.ptp(differences) < 1e-12:
        return None
    n_train = sum(record.n_train for record in cell.finished)
    n_test = sum(record.n_test for record in cell.finished)
    is_split = n_train > 0 and cell.value("split") != "none"
    p_value = corrected_t_test(differences, n_test / n_train if is_split else 0)
    return Comparison(sum(differences) / len(differences), p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the given order."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()


@dataclass(frozen=True)
class RankTest:
    """Average ranks (1 is best), Friedman's test, and Nemenyi's critical difference."""

    average_ranks: NDArray[np.float64]
    statistic: float
    p_value: float
    critical_difference: float


def rank_test(scores: NDArray[np.float64]) -> RankTest:
    """Compare k methods on N problems, from an N×k array in which higher is better.

    `scipy.stats` is the tests' oracle here. It is not imported, since that takes a second, and
    its Friedman test refuses two methods and divides by zero if all are tied.
    """
    N, k = scores.shape
    # Means that differ by rounding alone are ties, and ties share their mean rank.
    leads = np.sign((scores[:, :, None] - scores[:, None, :]).round(9))
    centred = -leads.sum(axis=2) / 2
    spread = (centred**2).sum()
    statistic = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0
    critical = normal_range_quantile(1 - ALPHA, k) * math.sqrt(k * (k + 1) / (12 * N))
    p_value = float(special.chdtrc(k - 1, statistic))
    return RankTest(centred.mean(axis=0) + (k + 1) / 2, statistic, p_value, critical)


def normal_range_quantile(probability: float, k: int) -> float:
    """The q with P(range of k standard normals ≤ q) = k ∫ φ(z) (Φ(z + q) − Φ(z))^(k−1) dz."""
    z, q = np.linspace(-8, 8, 161), np.linspace(2, 8, 601)
    inside = special.ndtr(z + q[:, None]) - special.ndtr(z)
    cdf = k * np.trapezoid(np.exp(-(z**2) / 2) * inside ** (k - 1), z) / math.sqrt(2 * math.pi)
    return float(np.interp(probability, cdf, q))
