"""The evidence for each number of clusters, from quick cuts of one graph. See docs/trust.md."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from mvsub.kinds import take_samples
from mvsub.methods.assurance.sampling import some_rows
from mvsub.methods.clustering.auto import AutoClusterer
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.graphs import normalise_by_degree
from mvsub.numerics.spectral import leading_graph_eigenpairs

_MOST_CLUSTERS, _FEWEST_PER_CLUSTER = 200, 5
_MOST_SAMPLES = 3000
_PILOT_CLUSTERS, _NEIGHBOURS = 10, 10
_STEP = 1.2
_MANY_CLUSTERS = 20
# A cut gains from the finer eigenvectors, but they would blur a verdict on it.
_CUT_DECAY, _JUDGING_DECAY = 1.5, 2.0


def weigh_counts(clusterer: Any, views: Views) -> dict[str, Any]:
    """The columns of a table with a row for each candidate, ascending."""
    if views.n_samples < 3:
        raise ValueError(f"n_clusters='auto' needs at least 3 samples, but got {views.n_samples}.")
    W = pilot_graph(clusterer, views)
    counts = candidates(W.shape[0])
    graph = Spectrum.of(W, counts[-1])
    found: dict[int, Quality] = {}
    while counts:
        found |= {count: graph.quality(count) for count in counts}
        counts = _halfway(max(found, key=lambda count: found[count].score), sorted(found))
    counts = sorted(found)
    columns = np.transpose([found[count] for count in counts])
    return {"n_clusters": np.array(counts), **dict(zip(Quality._fields, columns, strict=True))}


def _halfway(best: int, tried: list[int]) -> list[int]:
    """The untried numbers in the middle between the best and its two neighbours."""
    at = tried.index(best)
    return sorted({(best + other) // 2 for other in tried[max(at - 1, 0) : at + 2]} - {*tried})


def candidates(n_samples: int) -> list[int]:
    """Every small number, and then steps of a fifth."""
    most, counts = min(n_samples // _FEWEST_PER_CLUSTER, _MOST_CLUSTERS), [2]
    while (following := max(counts[-1] + 1, int(counts[-1] * _STEP))) <= most:
        counts.append(following)
    return counts


def pilot_graph(clusterer: Any, views: Views) -> Sparse:
    """AutoClusterer's first graph, which no clusters have shaped, on a bounded subsample."""
    rows = some_rows(np.ones(views.n_samples, dtype=bool), _MOST_SAMPLES)
    kept = np.flatnonzero(views.present[rows].any(axis=0))
    part = Views(
        [take_samples(views.matrices[view], views.kinds[view], rows) for view in kept],
        views.present[np.ix_(rows, kept)],
        tuple(views.kinds[view] for view in kept),
    )
    pilot = clone(clusterer) if isinstance(clusterer, AutoClusterer) else AutoClusterer()
    count = min(_PILOT_CLUSTERS, candidates(len(rows))[-1])
    pilot.set_params(n_clusters=count, n_neighbors=_NEIGHBOURS, n_refinements=0, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        W = pilot.fit(part.as_list()).affinity_
    linked = np.flatnonzero(W.sum(axis=1))
    return W[np.ix_(linked, linked)]


class Quality(NamedTuple):
    """How good a cut is. Separation and cohesion favour few clusters, and modularity many.

    Attributes:
        score: separation × cohesion × √modularity.
        separation: The clusters' silhouette in the diffusion map.
        cohesion: The share of the graph's links that stay within clusters.
        modularity: That share, less what it would be by chance.
    """

    score: float
    separation: float
    cohesion: float
    modularity: float


@dataclass(frozen=True)
class Spectrum:
    """A graph, with its normalised Laplacian's lowest eigenvalues and their vectors."""

    W: Sparse
    values: Array
    vectors: Array

    @classmethod
    def of(cls, W: Sparse, most_clusters: int) -> Self:
        count = min(max(most_clusters * 4 // 3, 5), W.shape[0])
        values, vectors = leading_graph_eigenpairs(normalise_by_degree(W), count)
        return cls(W, np.maximum(1 - values, 0), vectors)

    def diffusion_map(self, count: int, decay: float) -> Array:
        """Unit rows of eigenvectors, which fade at a rate that suits this number of clusters."""
        weights = np.exp(-decay * self.values / max(self.values[count], 1e-9))
        return normalize((self.vectors * weights)[:, : 2 * count + 1])

    def cut(self, count: int) -> Indices:
        kmeans = KMeans(count, n_init=3 if count < _MANY_CLUSTERS else 1, random_state=0)
        with warnings.catch_warnings(action="ignore"):  # Equal samples leave clusters empty.
            return kmeans.fit_predict(self.diffusion_map(count, _CUT_DECAY).astype(np.float32))

    def quality(self, count: int) -> Quality:
        labels = np.unique(self.cut(count), return_inverse=True)[1]
        H = one_hot(labels, labels.max() + 1)
        links = H.T @ (self.W @ H) / self.W.sum()
        cohesion = np.trace(links)
        modularity = max(cohesion - (links.sum(axis=0) ** 2).sum(), 0)
        separation = max(_silhouette(self.diffusion_map(count, _JUDGING_DECAY), H), 0)
        return Quality(separation * cohesion * modularity**0.5, separation, cohesion, modularity)


def _silhouette(E: Array, H: Array) -> float:
    """Of rows of length 1, by root mean square distances, which the clusters' means give."""
    means = H.T @ E / H.sum(axis=0)[:, None]
    distances = np.sqrt(np.maximum(2 - 2 * E @ means.T, 0))
    own, rival = distances[H == 1], np.where(H == 1, 2, distances).min(axis=1)
    return float(np.mean((rival - own) / np.maximum(np.maximum(own, rival), 1e-9)))
