"""Paired tests between two methods, and rank tests across data sets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # It loads scipy.stats, which is slow, only once a test needs it.
from numpy.typing import NDArray

from mvsub.report.cells import Cell, summarise

ALPHA = 0.05


@dataclass(frozen=True)
class PairedTest:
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
    return float(2 * scipy.stats.t.sf(abs(t), J - 1))


def compare(cell: Cell, reference: Cell, metric: str) -> PairedTest | None:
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
    return PairedTest(sum(differences) / len(differences), p_value)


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
    """Compare k methods on N problems, from an N×k array in which higher is better."""
    N, k = scores.shape
    ranks = ranks_of(scores)
    critical = normal_range_quantile(1 - ALPHA, k) * math.sqrt(k * (k + 1) / (12 * N))
    return RankTest(ranks.mean(axis=0), *_friedman(ranks), critical)


def ranks_of(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The ranks within each row. Scores that differ by rounding alone share their mean rank."""
    return scipy.stats.rankdata(-scores.round(9), axis=1)


def normal_range_quantile(probability: float, k: int) -> float:
    """The q with P(range of k standard normals ≤ q) = `probability`."""
    return float(scipy.stats.studentized_range.ppf(probability, k, np.inf))


def _friedman(ranks: NDArray[np.float64]) -> tuple[float, float]:
    if not np.ptp(ranks):
        return 0.0, 1.0
    if ranks.shape[1] == 2:
        # SciPy's test needs three methods. For two, it is the χ² test of their wins.
        test = scipy.stats.chisquare((ranks == 1).sum(axis=0))
    else:
        test = scipy.stats.friedmanchisquare(*ranks.T)
    return float(test.statistic), float(test.pvalue)
