"""Label propagation by harmonic functions (Zhu, Ghahramani and Lafferty, ICML 2003)."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from mvsub.numerics.arrays import Array, Indices, Mask, Sparse, one_hot
from mvsub.numerics.definite import solve_definite

# An edge this much weaker than the strongest is rounding error, such as a tie leaves behind.
_NEGLIGIBLE = 1e-12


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
        F[free] = solve_definite(rows[:, free], -(rows @ F))
    return F


def _reached(L: Sparse, labelled: Mask) -> Mask:
    strength = abs(L)
    _, component = connected_components(strength > _NEGLIGIBLE * strength.max(), directed=False)
    return np.isin(component, component[labelled])
