"""How sure a method is of each sample's class or cluster, from 0 to 1."""

import numpy as np

from mvsub.numerics.arrays import Array, Indices, Matrix, one_hot


def own_share(W: Matrix, labels: Indices) -> Array:
    """The share of each sample's links that stay within its own group; 0 if it has none."""
    votes = W @ one_hot(labels, labels.max() + 1)
    own, total = votes[np.arange(len(labels)), labels], votes.sum(axis=1)
    return np.divide(own, total, out=np.zeros(len(labels)), where=total > 0)
