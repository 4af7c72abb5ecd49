"""A second opinion on a cut, from distances: groups that are very unequal, or thin and curved.

A graph of ranks gives every sample its neighbours, even across a gap. So its cut would rather halve
a large group than isolate a tiny one, or follow a ring.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize

from mvsub.methods.auto.screening import N_WITNESSES
from mvsub.methods.auto.spectrum import Spectrum, cloud_cost, cut_cost, leaving_shares
from mvsub.numerics.arrays import Array, Indices, Mask, Sparse, one_hot
from mvsub.numerics.graphs import nearest_neighbours, neighbour_graph

_REACH = 10
_FEWEST_SAMPLES = 3 * _REACH
# A group's squared distance from the others, over the usual one between neighbours.
_APART = 1.15
# Of the mean size. A smaller part may be a clique.
_SIZABLE = 0.25
# Of a group's near pairs. The cut that was found must part several times as many.
_NEXT_TO_NONE, _CHEAPER = 0.03, 4
# A group has a seam if it is so many times cheaper to cut than a Gaussian cloud.
_SEAM = 1.3
# In nats per sample. Halving a Gaussian group along its longest axis loses 0.19 or more.
_CLEARLY_LIKELIER = 0.2
# As shares of the mean variance: the groups are all but free in shape, or all but round.
_SHRINKAGES = (0.01, 1)


def cut_at_gaps(
    points: Array, residuals: Array, is_complete: Mask, found: Indices, n_groups: int
) -> Indices | None:
    """A cut of the graph of near pairs, if it is plainly better than the cut `found`.

    It is so if it parts next to no near pairs, or if its groups are far likelier as
    Gaussians. Samples that lack a view may lie apart for that reason alone, so they follow the
    nearest complete one.
    """
    X = points[is_complete]
    if len(X) < max(_FEWEST_SAMPLES, (N_WITNESSES + 1) * n_groups):
        return None
    G, spacing = near_pairs(X)
    n_parts, groups = connected_components(G, directed=False)
    if n_parts > n_groups:
        return None
    if n_parts < n_groups:
        vectors = normalize(Spectrum.of(G, n_groups).vectors)
        groups = KMeans(n_groups, n_init=2, random_state=0).fit_predict(vectors)
    earlier = found[is_complete]
    if not (_follows_gaps(G, groups, earlier) or _is_likelier(X, groups, earlier)):
        return None
    if not _is_apart(X, residuals[is_complete], spacing, groups == np.bincount(groups).argmin()):
        return None
    return groups if is_complete.all() else groups[nearest_neighbours(X, 1, points)[1][:, 0]]


def near_pairs(X: Array) -> tuple[Sparse, Array]:
    """The graph of near pairs, and each sample's squared distance to its nearest other.

    Two samples are near if each lies within the other's reach, which is the distance to its tenth
    neighbour, and no less than the usual one. Each is also joined to its three nearest.
    """
    # Beyond the tenth, since the members of a tight clique may be within the usual reach of others.
    squares, neighbours = nearest_neighbours(X, 2 * _REACH)
    reach = np.maximum(squares[:, _REACH - 1], np.median(squares[:, _REACH - 1]))
    is_near = squares <= np.minimum(reach[:, None], reach[neighbours])
    is_near[:, :N_WITNESSES] = True
    links = neighbour_graph(is_near.astype(np.float64), neighbours)
    return links.maximum(links.T).tocsr(), squares[:, 0]


def _is_apart(X: Array, residuals: Array, spacing: Array, members: Mask) -> bool:
    """A clique of similar documents seems apart only in the axes that were kept: count the rest."""
    if not members.any():
        return False
    squares = nearest_neighbours(X[~members], 1, X[members])[0][:, 0]
    across = np.median(squares + residuals[members]) + np.median(residuals)
    return bool(across > _APART * np.median(spacing + 2 * residuals))


def _follows_gaps(G: Sparse, groups: Indices, found: Indices) -> bool:
    """Whether the groups are sizable and part next to no near pairs, unlike those found."""
    sizes, ours = np.bincount(groups), leaving_shares(G, groups).max()
    is_cheaper = ours <= _NEXT_TO_NONE and _CHEAPER * ours < leaving_shares(G, found).max()
    return bool(is_cheaper and sizes.min() >= _SIZABLE * sizes.mean())


def _is_likelier(X: Array, groups: Indices, found: Indices) -> bool:
    """Whether the groups suit Gaussians far better, and join only what had no seam between it."""
    gains = _log_likelihoods(X, groups) - _log_likelihoods(X, found)
    if gains.min() < _CLEARLY_LIKELIER + 1 / np.sqrt(len(X)):
        return False
    hosts = contingency_matrix(found, groups).argmax(axis=1)
    for group, n_joined in enumerate(np.bincount(hosts)):
        if n_joined > 1:
            members = X[groups == group]
            members -= members.mean(axis=0)
            if cloud_cost(members, n_joined) > _SEAM * cut_cost(members, n_joined):
                return False
    return True


def _log_likelihoods(X: Array, groups: Indices) -> Array:
    """Per sample and up to a constant, of Gaussians of any sizes and one shrunk covariance."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    within = X - (one_hot(codes, len(sizes)).T @ X / sizes[:, None])[codes]
    variances, shares = np.linalg.eigvalsh(within.T @ within / len(X)), sizes / len(X)
    floors = np.multiply(_SHRINKAGES, X.var(axis=0).mean())[:, None]
    return shares @ np.log(shares) - np.log(variances + floors).sum(axis=1) / 2
