"""IMSL's two supervised graphs (10–11), which fall into blocks. Samples are rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Indices, Mask, Sparse


@dataclass(frozen=True)
class Blocks:
    """Groups of one size with no edge between them, and their Laplacians' eigenpairs."""

    members: Indices
    eigenvalues: Array
    eigenvectors: Array


@dataclass(frozen=True)
class BlockLaplacian:
    """A Laplacian L, as its blocks and as the triangular matrix whose symmetric part it is."""

    blocks: list[Blocks]
    triangle: Sparse

    def astype(self, dtype: np.dtype) -> "BlockLaplacian":
        blocks = [
            Blocks(it.members, it.eigenvalues.astype(dtype), it.eigenvectors.astype(dtype))
            for it in self.blocks
        ]
        return BlockLaplacian(blocks, self.triangle.astype(dtype))

    def solve(self, a: Array, b: Array, F: Array) -> Array:
        """The G whose row i solves gᵢ·(aᵢ·I + bᵢ·L) = fᵢ."""
        Gt = F.T.copy()
        for stack in self.blocks:
            spectrum = stack.eigenvectors.mT @ Gt[stack.members]
            spectrum /= a + stack.eigenvalues[:, :, None] * b
            Gt[stack.members] = stack.eigenvectors @ spectrum
        return Gt.T

    def quadratic_form(self, G: Array) -> Array:
        """G·L·Gᵀ."""
        half = G @ (self.triangle @ G.T)
        return (half + half.T) / 2


def groups(keys: Indices) -> list[Indices]:
    """The indices of the samples that share each key."""
    return [np.flatnonzero(keys == key) for key in np.unique(keys)]


def class_graph(X: Array, labels: Indices, k: int) -> BlockLaplacian:
    """(10): each sample is joined to its k nearest of the same class."""
    return _neighbours_within(X, labels, np.arange(len(X)), k)


def view_graph(X: Array, labels: Indices, views: Indices, k: int) -> BlockLaplacian:
    """(11): each sample is joined to its k nearest of the same view and another class."""
    return _neighbours_within(X, views, labels, k)


def _neighbours_within(X: Array, same: Indices, different: Indices, k: int) -> BlockLaplacian:
    blocks, entries = [], []
    for members in _stacked_by_size(groups(same)):
        codes = different[members]
        W = _join_nearest(X[members], codes[:, :, None] != codes[:, None], k)
        L = W.sum(axis=2, keepdims=True) * np.eye(members.shape[1]) - W
        blocks.append(Blocks(members, *np.linalg.eigh(L)))
        block, i, j = np.nonzero(np.triu(L))
        weights = L[block, i, j] * np.where(i == j, 1, 2)
        entries.append((weights, members[block, i], members[block, j]))
    weights, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return BlockLaplacian(blocks, sparse.csr_array((weights, (rows, columns)), (len(X), len(X))))


def _stacked_by_size(members: list[Indices]) -> list[Indices]:
    sizes = sorted({len(group) for group in members})
    return [np.stack([group for group in members if len(group) == size]) for size in sizes]


def _join_nearest(X: Array, allowed: Mask, k: int) -> Mask:
    """Per block of X, join two samples if either is among the other's k nearest allowed ones."""
    # Each row's own squared length would not change its order.
    distances = np.square(X).sum(axis=2)[:, None] - 2 * (X @ X.mT)
    distances[~allowed] = np.inf
    k = min(k, X.shape[1])
    W = np.zeros_like(allowed)
    np.put_along_axis(W, np.argpartition(distances, k - 1)[:, :, :k], True, axis=2)
    return (W | W.mT) & allowed
