"""Which columns of a sample table go with the groups that a fit found."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics.cluster import contingency_matrix

from mvsub.numerics.arrays import Indices

_MOST_LEVELS = 1000
# Where a cell expects fewer samples, χ² does not follow its distribution, and is simulated.
_FEWEST_EXPECTED = 5
_SIMULATED_CELLS, _FEWEST_TABLES, _MOST_TABLES = 10_000_000, 999, 9999


@dataclass(frozen=True)
class Association:
    """How one column goes with the groups.

    Attributes:
        reading: "levels" are tested by χ², and "numbers" by Kruskal and Wallis's test of ranks.
        effect: From 0 for chance to 1: Cramér's V for levels, and the correlation ratio of the
            ranks for numbers. Both are corrected for what chance gives, and agree for two levels.
        p_value: Corrected for the number of columns, by Benjamini and Hochberg's rule.
        n_samples: How many samples have a value.
    """

    column: str
    reading: Literal["levels", "numbers"]
    effect: float
    p_value: float
    n_samples: int


def associations(samples: pd.DataFrame, groups: Indices) -> list[Association]:
    """Test each column against the groups, strongest first.

    A column that cannot tell groups apart, such as a constant or an id, is left out.
    """
    tested = (_test(str(name), column, groups) for name, column in samples.items())
    found = [each for each in tested if each is not None]
    if not found:
        return []
    corrected = stats.false_discovery_control([each.p_value for each in found])
    found = [replace(each, p_value=float(p)) for each, p in zip(found, corrected, strict=True)]
    return sorted(found, key=lambda each: -each.effect)


def as_numbers(column: pd.Series) -> pd.Series | None:
    """A column of numbers, dates or durations as floats, with NaN for gaps. Otherwise None."""
    if column.dtype.kind in "mM":
        return (column - column.min()).dt.total_seconds()
    if column.dtype.kind not in "iuf":
        return None
    numbers = column.astype(float)
    return numbers.where(np.isfinite(numbers))


def _test(name: str, column: pd.Series, groups: Indices) -> Association | None:
    numbers = as_numbers(column)
    values = column if numbers is None else numbers
    known = values.notna().to_numpy()
    values, groups = values[known], groups[known]
    levels, n = pd.factorize(values)[0], len(values)
    n_levels = len(np.unique(levels))
    if n_levels < 2 or not 2 <= len(np.unique(groups)) < n:
        return None
    readings = []
    if numbers is not None and n_levels > 2:
        readings.append(Association(name, "numbers", *_test_ranks(values.to_numpy(), groups), n))
    # Whole numbers that recur may be the codes of sites or families, whose order means nothing.
    may_be_levels = not readings or (2 * n_levels <= n and (values % 1 == 0).all())
    if may_be_levels and n_levels < min(n, _MOST_LEVELS):
        readings.append(Association(name, "levels", *_test_levels(levels, groups), n))
    if not readings:
        return None
    best = max(readings, key=lambda each: each.effect)
    return replace(best, p_value=min(best.p_value * len(readings), 1.0))


def _test_ranks(values: Any, groups: Indices) -> tuple[float, float]:
    """The effect and the p-value."""
    parts = [values[groups == group] for group in np.unique(groups)]
    result = stats.kruskal(*parts)
    explained = (result.statistic - len(parts) + 1) / (len(values) - len(parts))
    return float(np.sqrt(np.clip(explained, 0, 1))), float(result.pvalue)


def _test_levels(levels: Indices, groups: Indices) -> tuple[float, float]:
    """The effect, with Bergsma's correction of Cramér's V, and the p-value."""
    table = contingency_matrix(levels, groups)
    method = None
    if stats.contingency.expected_freq(table).min() < _FEWEST_EXPECTED:
        n_tables = int(np.clip(_SIMULATED_CELLS // table.size, _FEWEST_TABLES, _MOST_TABLES))
        method = stats.MonteCarloMethod(n_tables, batch=100, rng=np.random.default_rng(0))
    result = stats.chi2_contingency(table, correction=False, method=method)
    n, freedom = len(levels), np.array(table.shape) - 1
    excess = result.statistic / n - freedom.prod() / (n - 1)
    most = (freedom - freedom**2 / (n - 1)).min()
    return float(np.sqrt(np.clip(excess / most, 0, 1))), float(result.pvalue)
