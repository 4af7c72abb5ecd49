"""Views side by side, scaled so that none decides the distances alone. Samples are rows."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mvsub.numerics.arrays import Matrix, Sparse, dense
from mvsub.numerics.scaling import z_score
from mvsub.views.kinds import Kind, reads_as_counts


def concatenate_scaled(matrices: Sequence[Matrix], kinds: Sequence[Kind] = ()) -> Matrix:
    """The views side by side: z-scored, or with rows of one length if they are counts.

    Z-scores would let a text's rarest words decide its neighbours. A z-scored row's squared
    length averages its view's width, so rows of text are stretched to match the average view.
    """
    views = [(X, reads_as_counts(X, kind)) for X, kind in zip_longest(matrices, kinds)]
    counts = [sparse.csr_array(X) for X, is_counts in views if is_counts]
    scores = [z_score(dense(X)) for X, is_counts in views if not is_counts]
    if not counts:
        return np.hstack(scores)
    length = np.sqrt(np.mean([X.shape[1] for X in scores])) if scores else 1.0
    return sparse.hstack([*scores, *(length * _unit_rows(X) for X in counts)], format="csr")


def _unit_rows(X: Sparse) -> Sparse:
    """An empty row gets a feature of its own; at the origin it would be everyone's neighbour."""
    own = sparse.eye_array(X.shape[0], format="csr")[:, (X != 0).sum(axis=1) == 0]
    return sparse.hstack([normalize(X), own], format="csr")
