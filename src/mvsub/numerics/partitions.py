"""Products with the n×n matrices that a grouping of samples defines. Samples are columns."""

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Indices


class Partition:
    """The samples grouped by equal `keys`. Each product costs one pass over its argument."""

    def __init__(self, keys: Indices) -> None:
        _, self.group, self.sizes = np.unique(keys, return_inverse=True, return_counts=True)
        n = len(keys)
        self._indicator = sparse.csr_array((np.ones(n), (self.group, np.arange(n))))

    def sums(self, A: Array) -> Array:
        """The sum of each group's columns, one column per group."""
        return (self._indicator @ A.T).T

    def averaged(self, A: Array) -> Array:
        """A with each column replaced by the mean of its group."""
        return np.take(self.sums(A) / self.sizes, self.group, axis=1)

    def times_laplacian(self, A: Array) -> Array:
        """AL, where L is the Laplacian of the graph that joins every two samples of a group."""
        return A * self.sizes[self.group] - np.take(self.sums(A), self.group, axis=1)
