"""Rows whose views belong to different samples: making them, and pairing them again.

A pairing is called as `pairing(data, rng)`, and returns `partners` and `aligned`. Row i then shows
view v of the sample `partners[i, v]`. `aligned` marks the rows that a method is told to be rightly
paired, and is None if it is told nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from mvsub.data.containers import PairedData
from mvsub.evaluation.draw import (
    PAIRED_TASKS,
    ProtocolError,
    Rate,
    Task,
    ViewChoice,
    find_views,
    share,
)
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense
from mvsub.numerics.scaling import z_score
from mvsub.views.kinds import Kind, reads_as_counts, take_samples

Pairing: TypeAlias = Callable[[PairedData, np.random.Generator], tuple[Indices, Mask | None]]

_SUMMARY_AXES = 50
# The time of an assignment grows with the cube of its rows.
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class _Shuffle:
    tasks: ClassVar[tuple[Task, ...]] = PAIRED_TASKS

    rate: Rate = 0.5
    views: ViewChoice | None = None

    def _shuffle(self, data: PairedData, rng: np.random.Generator) -> tuple[Indices, Mask]:
        """The partners, and the rows that were left alone."""
        n, views = data.n_samples, self._shuffled_views(data.view_names)
        chosen = np.zeros(n, dtype=bool)
        chosen[rng.choice(n, share(self.rate, n), replace=False)] = True
        partners, movable = own_partners(data.present), _movable(data.present)
        for view in views:
            rows = np.flatnonzero(chosen & movable[:, view])
            partners[rows, view] = rng.permutation(rows)
        return partners, ~chosen

    def _shuffled_views(self, names: Sequence[str]) -> Sequence[int]:
        if len(names) < 2:
            raise ProtocolError(
                "A pairing needs two or more views, and the data has one. Use pairing=none."
            )
        if self.views is None:
            return range(1, len(names))
        views = sorted(find_views(self.views, names, "pairing.views"))
        if views[0] == 0:
            raise ProtocolError(
                f"pairing.views names the first view, {names[0]}, which stays with the labels. "
                "Put another view first with dataset.views."
            )
        return views


@dataclass(frozen=True)
class UnalignedPairing(_Shuffle):
    """round(`rate` × n) random rows are shuffled, and a method is told which.

    This is `pairing=unaligned`. Each view but the first is shuffled among those rows in its own
    way. A row keeps the first view that it has, and is scored by that sample's label.

    Args:
        rate: The share of the rows that are shuffled.
        views: The views to shuffle, by name or by number from 1. None is all but the first.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> partners, aligned = UnalignedPairing(rate=0.5)(data, np.random.default_rng(0))
        >>> partners.shape, int(aligned.sum())
        ((1797, 3), 898)
        >>> Xs = [X[rows] for X, rows in zip(data.views, partners.T)]
    """

    def __call__(self, data: PairedData, rng: np.random.Generator) -> tuple[Indices, Mask]:
        """`partners`, of shape (n, n_views), and `aligned`, of shape (n,)."""
        return self._shuffle(data, rng)


@dataclass(frozen=True)
class MismatchedPairing(_Shuffle):
    """The same shuffle as `UnalignedPairing`, of which a method is told nothing.

    This is `pairing=mismatched`.

    Examples:
        >>> import mvsub
        >>> data = mvsub.load_dataset("digits")
        >>> pairing = MismatchedPairing(rate=0.2, views="fourier")
        >>> partners, aligned = pairing(data, np.random.default_rng(0))
        >>> (partners != partners[:, :1]).mean(axis=0).round(1).tolist(), aligned
        ([0.0, 0.0, 0.2], None)
    """

    def __call__(self, data: PairedData, rng: np.random.Generator) -> tuple[Indices, None]:
        """`partners`, of shape (n, n_views), and None."""
        return self._shuffle(data, rng)[0], None


def own_partners(present: Mask) -> Indices:
    """The partners of rows that are all rightly paired."""
    return np.indices(present.shape)[0]


def paired_with(Xs: Sequence[Matrix], kinds: Sequence[Kind], partners: Indices) -> list[Matrix]:
    """The views with their rows exchanged. A graph's columns move with its rows."""
    parts = zip(Xs, kinds, partners.T, strict=True)
    return [take_samples(X, kind, rows) for X, kind, rows in parts]


def likely_partners(
    Xs: Sequence[Matrix], kinds: Sequence[Kind], present: Mask, aligned: Mask
) -> Indices:
    """Pair the rows that are not aligned again, by what the aligned ones show. No label is used.

    Each view in turn is matched one to one with the views before it, so that the pairs agree best
    along the canonical axes of the aligned rows. The aligned rows stay as they are.
    """
    partners, movable = own_partners(present), _movable(present)
    summaries = [_summary(*view) for view in zip(Xs, kinds, present.T, strict=True)]
    # A fixed shuffle, so that the batches show nothing of the order in which the rows came.
    order = np.random.default_rng(0).permutation(len(present))
    for view in range(1, len(Xs)):
        known = aligned & movable[:, view]
        unknown = order[(~aligned & movable[:, view])[order]]
        if known.sum() < 2 or not unknown.size:
            continue
        earlier = np.hstack([summaries[u][partners[:, u]] for u in range(view)])
        left, right = _canonical_scores(earlier, summaries[view], known)
        for rows in np.array_split(unknown, -(-len(unknown) // _ROWS_AT_ONCE)):
            _, matched = linear_sum_assignment(left[rows] @ right[rows].T, maximize=True)
            partners[rows, view] = rows[matched]
    return partners


def _movable(present: Mask) -> Mask:
    """All but the first view that each sample has, which says whose label the row carries."""
    return present & (present.cumsum(axis=1) > 1)


def _summary(X: Matrix, kind: Kind, present: Mask) -> Array:
    """The view on its leading axes, with a total variance of 1. An absent row is at the mean."""
    if reads_as_counts(X[present], kind):
        scaled = TfidfTransformer().fit_transform(sparse.csr_array(X[present]))
    else:
        scaled = z_score(dense(X[present]))
    U, sigma, _ = randomized_svd(scaled, min(_SUMMARY_AXES, *scaled.shape), random_state=0)
    scores = (U - U.mean(axis=0)) * sigma
    summary = np.zeros((len(present), len(sigma)))
    summary[present] = scores / (np.sqrt(scores.var(axis=0).sum()) or 1)
    return summary


def _canonical_scores(A: Array, B: Array, known: Mask) -> tuple[Array, Array]:
    """Regularised CCA of the `known` rows. The product of two rows' scores is their agreement."""
    A, B = _whitened(A, known), _whitened(B, known)
    U, correlations, Vt = np.linalg.svd(A[known].T @ B[known] / known.sum(), full_matrices=False)
    # The term of a Gaussian pair's log-likelihood that depends on both members.
    weights = correlations / (1 - correlations**2)
    return A @ U * weights, B @ Vt.T


def _whitened(X: Array, known: Mask) -> Array:
    """The mean variance is added to each axis, so that weak ones cannot correlate by chance."""
    X = X - X[known].mean(axis=0)
    variances, axes = np.linalg.eigh(X[known].T @ X[known] / known.sum())
    return X @ axes / np.sqrt(variances + (variances.mean() or 1))
