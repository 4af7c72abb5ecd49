"""IMSL's targets Y (1–2): the lowest generalised eigenvectors of S_w y = υ S_b y.

S_w and S_b are the Laplacians of Gaussian affinities within and between classes. Samples are rows.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.metrics.pairwise import euclidean_distances

from mvsub.methods.recognition.imsl_graphs import groups
from mvsub.numerics.arrays import Array, Indices, Sparse, one_hot
from mvsub.numerics.subspaces import column_signs, leading_eigenpairs

# Keeps a far outlier attached to its class, so that S_w has one null vector per class.
_LOWEST_LOG_AFFINITY = -20


def learn_targets(X: Array, labels: Indices, p: int) -> Array:
    """Y (p×n), with centred rows of unit length. The constant eigenvector is left out."""
    indicators = one_hot(labels, labels.max() + 1)
    Y = _class_contrasts(X, indicators)[:, :p]
    if p > Y.shape[1]:
        Y = np.hstack([Y, _within_class_vectors(X, labels, indicators, p - Y.shape[1])])
    Y = Y - Y.mean(axis=0)
    return np.ascontiguousarray((Y * column_signs(Y) / np.linalg.norm(Y, axis=0)).T)


def _class_contrasts(X: Array, indicators: Array) -> Array:
    """The eigenvectors with υ = 0: constant on classes, along their means' principal axes."""
    roots = np.sqrt(indicators.sum(axis=0))
    contrasts = (indicators / roots) @ linalg.null_space(roots[None])
    means = contrasts.T @ X
    return contrasts @ leading_eigenpairs(means @ means.T, len(means))[1]


def _within_class_vectors(X: Array, labels: Indices, indicators: Array, count: int) -> Array:
    """The `count` eigenvectors with the smallest υ > 0.

    Write y = R·b + N·a, where RᵀS_wR = I and N holds all class indicators but one. Such a y is
    S_b-orthogonal to N, which fixes a and leaves a symmetric problem in b with eigenvalues 1/υ.
    """
    S_b, R = _scatter_operators(X, labels)
    Rt, N = R.T.tocsr(), indicators[:, 1:]
    SN = S_b @ N
    elimination = linalg.solve(N.T @ SN, SN.T, assume_a="sym")

    def reduced(b: Array) -> Array:
        y = R @ b
        # Reading one triangle halves the memory traffic, which is what a Lanczos step costs.
        Sy = linalg.blas.dsymv(1.0, S_b.T, y) if y.ndim == 1 else S_b @ y
        return Rt @ (Sy - SN @ (elimination @ y))

    size = R.shape[1]
    if size <= 8 * count:
        b = leading_eigenpairs(reduced(np.eye(size)), count)[1]
    else:
        operator = LinearOperator((size, size), matvec=reduced, dtype=np.float64)
        start = np.random.default_rng(0).normal(size=size)
        b = eigsh(operator, count, which="LA", v0=start, tol=1e-13)[1][:, ::-1]
    y = R @ b
    return y - N @ (elimination @ y)


def _scatter_operators(X: Array, labels: Indices) -> tuple[Array, Sparse]:
    """S_b, and a basis R of S_w's range with RᵀS_wR = I. σ² is the mean squared distance."""
    G = euclidean_distances(X - X.mean(axis=0), squared=True)
    G /= -2 * G.mean()
    np.exp(np.maximum(G, _LOWEST_LOG_AFFINITY, out=G), out=G)
    classes, bases = groups(labels), []
    for members in classes:
        block = np.ix_(members, members)
        values, vectors = np.linalg.eigh(np.diag(G[block].sum(axis=1)) - G[block])
        bases.append(sparse.coo_array(vectors[:, 1:] / np.sqrt(values[1:])))
        G[block] = 0
    np.fill_diagonal(G, -G.sum(axis=1))
    R = sparse.block_diag(bases, format="csr")[np.argsort(np.concatenate(classes))]
    return np.negative(G, out=G), R
