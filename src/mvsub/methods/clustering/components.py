"""The last step of methods that learn a graph with one connected component per cluster."""

import warnings

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.exceptions import ConvergenceWarning

from mvsub.numerics.arrays import Indices, Sparse
from mvsub.numerics.spectral import spectral_clustering


def component_labels(
    graph: Sparse, n_clusters: int, rng: np.random.RandomState, method: str
) -> Indices:
    """The graph's components, or with a warning its spectral clusters if their number is wrong."""
    found, components = connected_components(graph, directed=False)
    if found == n_clusters:
        return components
    warnings.warn(
        f"{method}'s graph has {found} connected components instead of {n_clusters}, so "
        "spectral clustering divides it. Try another n_neighbors, or a higher max_iter.",
        ConvergenceWarning,
        stacklevel=4,
    )
    return spectral_clustering(graph, n_clusters, rng)
