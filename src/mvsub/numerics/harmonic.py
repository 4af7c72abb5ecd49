"""Label propagation by harmonic functions (Zhu, Ghahramani and Lafferty, ICML 2003)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg, splu

from mvsub.numerics.arrays import Array, Indices, Mask, Sparse, one_hot

# An edge this much weaker than the strongest is rounding error, such as a tie leaves behind.
_NEGLIGIBLE = 1e-12
# The factors of a neighbour graph fill in, so larger systems are solved iteratively.
_LARGEST_FACTORISED = 5000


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
    if len(B) > _LARGEST_FACTORISED:
        jacobi = sparse.diags_array(1 / A.diagonal())
        return np.column_stack([cg(A, b, rtol=1e-10, M=jacobi)[0] for b in B.T])
    # A definite matrix needs no pivoting, so its symmetric ordering survives.
    factors = splu(
        A.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    return factors.solve(B)
