"""Seeded subsamples, which keep the cost of every check bounded."""

import numpy as np

from mvsub.numerics.arrays import Indices, Mask


def some_rows(among: Mask, count: int) -> Indices:
    """At most `count` of the marked rows, ascending. They are the same on every call."""
    rows = np.flatnonzero(among)
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
