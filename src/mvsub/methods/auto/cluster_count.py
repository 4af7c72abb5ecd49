"""The evidence for each number of clusters, from quick cuts of two graphs. See docs/trust.md."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.cluster import KMeans

from mvsub.methods.auto.clusterer import AutoClusterer
from mvsub.methods.auto.spectrum import Spectrum
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.views.views import Views

# The largest candidate of each band, and the number of clusters that its graph is made for.
_BANDS = {15: 9, 50: 27, 200: 27}
# The last band costs most, and is tried only while the scores stay above this share of the best.
_PROMISING = 0.8
_FEWEST_PER_CLUSTER = 5
_ANCHORS, _MOST_VECTORS = 2000, 250
# Scores this close to the best nearly tie with it.
_NEAR_TIE = 0.03
_CHANCE_GAP = 2
_STEP = 1.2
_MANY_CLUSTERS = 20
# A cut gains from the finer eigenvectors, but they would blur a verdict on it.
_JUDGING_DECAY = 3.0
_MODULARITY_POWER = 0.75


class CountChoice(NamedTuple):
    """The chosen number of clusters, the one that nearly tied with it, and the evidence.

    Attributes:
        evidence: The columns of a table with a row for each candidate, ascending.
    """

    chosen: int
    runner_up: int | None
    evidence: dict[str, Array]


def choose_count(clusterer: Any, views: Views) -> CountChoice:
    """The number with the best score, or of several that nearly tie, the one that is stable."""
    settings = clusterer if isinstance(clusterer, AutoClusterer) else AutoClusterer()
    found = Search(settings, views).qualities()
    least = max(each.score for each in found.values()) - _NEAR_TIE
    tied = [count for count, each in found.items() if each.score >= least]
    # Where no gap is wider than chance makes it, the fewest clusters come first.
    tied.sort(key=lambda count: -max(found[count].stability, _CHANCE_GAP))
    runner_up = tied[1] if len(tied) > 1 else None
    evidence = dict(zip(Quality._fields, np.transpose(list(found.values())), strict=True))
    return CountChoice(tied[0], runner_up, {"n_clusters": np.array([*found]), **evidence})


class Quality(NamedTuple):
    """How good a cut is. Separation and cohesion favour few clusters, and modularity many.

    Attributes:
        score: separation × cohesion × modularity^¾.
        separation: The clusters' silhouette in the diffusion map.
        cohesion: The share of the graph's links that stay within clusters.
        modularity: That share, less what it would be by chance.
        stability: The gap after so many eigenvalues, over their mean spacing. The wider it is, the
            less a change of the graph can move the eigenvectors that are cut.
    """

    score: float
    separation: float
    cohesion: float
    modularity: float
    stability: float


def quick_cut(spectrum: Spectrum, count: int) -> Indices:
    """k-means in the diffusion map, with few restarts."""
    kmeans = KMeans(count, n_init=3 if count < _MANY_CLUSTERS else 1, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # Equal samples leave clusters empty.
        return kmeans.fit_predict(spectrum.diffusion_map(count).astype(np.float32))


def quality(spectrum: Spectrum, count: int) -> Quality:
    labels = np.unique(quick_cut(spectrum, count), return_inverse=True)[1]
    H = one_hot(labels, labels.max() + 1)
    links = H.T @ (spectrum.W @ H) / spectrum.W.sum()
    cohesion = np.trace(links)
    modularity = max(cohesion - (links.sum(axis=0) ** 2).sum(), 0)
    separation = max(_silhouette(spectrum.diffusion_map(count, _JUDGING_DECAY), H), 0)
    score = separation * cohesion * modularity**_MODULARITY_POWER
    last, following = spectrum.values[count - 1 : count + 1]
    stability = count * (following - last) / max(following, 1e-9)
    return Quality(score, separation, cohesion, modularity, stability)


@dataclass
class Search:
    """Tries numbers of clusters in the graphs that a clusterer with these settings would build."""

    settings: AutoClusterer
    views: Views
    _graphs: dict[int, Sparse] = field(default_factory=dict)
    _spectra: dict[int, Spectrum] = field(default_factory=dict)

    def qualities(self) -> dict[int, Quality]:
        """Of the candidates, and then of the numbers around the best, ascending."""
        found: dict[int, Quality] = {}
        for count in self.candidates():
            scores = [each.score for each in found.values()]
            if _band(count) == max(_BANDS) and scores[-1] < _PROMISING * max(scores):
                break
            found[count] = quality(self.spectrum(count), count)
        while nearby := _around_the_best(found):
            found |= {count: quality(self.spectrum(count), count) for count in nearby}
        return dict(sorted(found.items()))

    def candidates(self) -> Iterator[int]:
        """Every small number, and then steps of a fifth."""
        count, most = 2, min(self._most(self._graph(2).shape[0]), max(_BANDS))
        while count <= most:
            yield count
            count = max(count + 1, int(count * _STEP))

    def spectrum(self, count: int) -> Spectrum:
        """That of the graph in which this number is tried."""
        if (band := _band(count)) not in self._spectra:
            W = self._graph(count)
            most = min(band, self._most(W.shape[0]))
            self._spectra[band] = Spectrum.of(W, min(2 * most + 1, _MOST_VECTORS))
        return self._spectra[band]

    def _graph(self, count: int) -> Sparse:
        made_for = min(_BANDS[_band(count)], self._most(self.views.n_samples))
        if made_for not in self._graphs:
            pilot = clone(self.settings).set_params(n_clusters=made_for, n_anchors=_ANCHORS)
            _, anchors, links = pilot._link_anchors(self.views)
            sizes = pilot._neighbour_counts(len(anchors.rows))[0]
            self._graphs[made_for] = links.ranking.graph(sizes)
        return self._graphs[made_for]

    @staticmethod
    def _most(n_samples: int) -> int:
        return max(n_samples // _FEWEST_PER_CLUSTER, 2)


def _band(count: int) -> int:
    return next(largest for largest in _BANDS if count <= largest)


def _around_the_best(found: dict[int, Quality]) -> set[int]:
    """The untried numbers half-way between the best and its two neighbours."""
    tried, best = sorted(found), max(found, key=lambda count: found[count].score)
    at = tried.index(best)
    return {(best + other) // 2 for other in tried[max(at - 1, 0) : at + 2]} - found.keys()


def _silhouette(E: Array, H: Array) -> float:
    """Of rows of length 1, by root mean square distances, which the clusters' means give."""
    means = H.T @ E / H.sum(axis=0)[:, None]
    distances = np.sqrt(np.maximum(2 - 2 * E @ means.T, 0))
    own, rival = distances[H == 1], np.where(H == 1, 2, distances).min(axis=1)
    return float(np.mean((rival - own) / np.maximum(np.maximum(own, rival), 1e-9)))
