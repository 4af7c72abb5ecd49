"""A graph's spectrum: the diffusion map in which it is cut, and how dear its cuts are."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import ArpackError, eigsh
from sklearn.preprocessing import normalize

from mvsub.methods.auto.fusion import Space, evenly_spread, fuse
from mvsub.numerics.arrays import EPS, Array, Indices, Sparse, dense, one_hot
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.spectral import leading_graph_eigenpairs

_DECAY = 1.5
_FEWEST_PROBES, _PROBES, _PROBES_PER_GROUP = 30, (300, 1000), 20
# Eigenvalues below this all mean that the groups are apart.
_APART = 0.002
_ROWS_PER_VECTOR = 20
_TOLERANCE, _MOST_RESTARTS, _NEARLY_APART = 1e-4, 100, 1e-4


@dataclass(frozen=True)
class Spectrum:
    """A graph, with its normalised Laplacian's lowest eigenvalues μ and their vectors."""

    W: Sparse
    values: Array
    vectors: Array

    @classmethod
    def of(cls, W: Sparse, count: int) -> Self:
        S, n = normalise_by_degree(W), W.shape[0]
        if n > _ROWS_PER_VECTOR * count and connected_components(S, directed=False)[0] == 1:
            # A cut needs few digits, which Lanczos iteration gives in a third of the time.
            with suppress(ArpackError):
                start = np.random.default_rng(0).random(n)
                values, vectors = eigsh(
                    S, count, which="LA", v0=start, tol=_TOLERANCE, maxiter=_MOST_RESTARTS
                )
                # Equal values betray parts that are all but apart: copies may have been missed.
                if values[-2] < 1 - _NEARLY_APART:
                    return cls(W, np.maximum(1 - values[::-1], 0), vectors[:, ::-1])
        values, vectors = leading_graph_eigenpairs(S, min(count, n))
        return cls(W, np.maximum(1 - values, 0), vectors)

    def diffusion_map(self, n_clusters: int, decay: float = _DECAY) -> Array:
        """Unit rows of the 2c + 1 first eigenvectors, weighted by exp(−decay·μ/μ_{c+1}).

        A cut after c eigenvectors loses a cluster whenever a tight clique takes one of them. Here
        the weights fade, and are the same for any scale of the eigenvalues.
        """
        weights = np.exp(-decay * self.values / max(self.values[n_clusters], 1e-9))
        return normalize((self.vectors * weights)[:, : 2 * n_clusters + 1])


def leaving_shares(W: Sparse, groups: Indices) -> Array:
    """The share of each group's links that leave it. Their mean is the normalised cut."""
    H = one_hot(groups, groups.max() + 1)
    links = H.T @ (W @ H)
    return 1 - np.diag(links) / (links.sum(axis=1) + EPS)


def cut_cost(Z: Array, n_groups: int) -> float:
    """How dear it is to cut the samples Z into groups; NaN if they are too few to tell.

    It is the mean of the normalised Laplacian's lowest eigenvalues, which bounds the normalised
    cut. Equal samples count once, and each has nearly as many neighbours as a mean group has
    members, so that cliques are not taken for groups.
    """
    Z = _probes(Z, n_groups)
    if len(Z) < max(3 * n_groups, _FEWEST_PROBES):
        return np.nan
    size = 3 * len(Z) // (4 * max(n_groups, 3))
    W = fuse([Space(Z, np.ones(len(Z)), 1)], size, deepest=2 * size).graph([size])
    values = np.linalg.eigvalsh(dense(normalise_by_degree(W)).astype(np.float32))
    return float(1 - values[-n_groups:-1].mean() + _APART)


def cloud_cost(Z: Array, n_groups: int) -> float:
    """The `cut_cost` of a Gaussian cloud with Z's covariance: few dimensions make cuts cheap."""
    Z = _probes(Z, n_groups)
    deviations = np.linalg.svd(Z - Z.mean(axis=0), compute_uv=False) / np.sqrt(len(Z))
    cloud = np.random.default_rng(0).normal(size=(len(Z), len(deviations))) * deviations
    return cut_cost(cloud, n_groups)


def _probes(Z: Array, n_groups: int) -> Array:
    distinct = Z[np.unique(Z.sum(axis=1).astype(np.float32), return_index=True)[1]]
    return distinct[evenly_spread(distinct, int(np.clip(_PROBES_PER_GROUP * n_groups, *_PROBES)))]
