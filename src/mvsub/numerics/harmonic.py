"""Label propagation by harmonic functions (Zhu, Ghahramani and Lafferty, ICML 2003)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg, splu

from mvsub.numerics.arrays import Array, Indices, Mask, Sparse, one_hot

# An edge this much weaker than the strongest is rounding error, such as a tie leaves behind.
_NEGLIGIBLE = 1e-12
# The factors of a graph fill in, so a system with more entries than this is solved iteratively.
_MOST_ENTRIES_FACTORISED = 30_000
_MOST_CG_STEPS = 1000


def harmonic(L: Sparse, labels: Indices, n_classes: int) -> Array:
    """The (n, n_classes) F that minimises tr(FᵀLF) with its labelled rows one-hot.

    That is F_u = −L_uu⁻¹·L_ul·Y, for a Laplacian L. The label -1 means unlabelled. In a connected
    component without a label the minimiser is not unique, and the rows are 0.
    """
    F = one_hot(labels, n_classes)
    labelled = labels >= 0
    free = np.flatnonzero(_reached(L, labelled) & ~labelled)
    if free.size:
        rows = L[free]
        F[free] = _solve_definite(rows[:, free], -(rows @ F))
    return F


def _reached(L: Sparse, labelled: Mask) -> Mask:
    strength = abs(L)
    _, component = connected_components(strength > _NEGLIGIBLE * strength.max(), directed=False)
    return np.isin(component, component[labelled])


def _solve_definite(A: Sparse, B: Array) -> Array:
    if A.nnz > _MOST_ENTRIES_FACTORISED:
        solution, converged = _conjugate_gradients(A, B)
        if converged:
            return solution
    # Long, thin graphs defeat conjugate gradients, but hardly fill in. A definite matrix needs no
    # pivoting, so its symmetric ordering survives.
    factors = splu(
        A.tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        panel_size=4,
        options={"SymmetricMode": True},
    )
    return factors.solve(B)


def _conjugate_gradients(A: Sparse, B: Array) -> tuple[Array, bool]:
    """All columns as one block-diagonal system, scaled to a unit diagonal."""
    scale = sparse.diags_array(1 / np.sqrt(A.diagonal()), format="csr")
    scaled = scale @ A @ scale
    blocks = LinearOperator(
        (B.size, B.size), lambda x: (scaled @ x.reshape(B.shape)).ravel(), dtype=B.dtype
    )
    solution, status = cg(blocks, (scale @ B).ravel(), rtol=1e-12, maxiter=_MOST_CG_STEPS)
    return scale @ solution.reshape(B.shape), status == 0
