"""Views on a common scale that no method has shaped, in which any method's result is judged."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Array, Matrix, dense
from mvsub.numerics.products import gram
from mvsub.numerics.scaling import unit_rows, z_score
from mvsub.numerics.subspaces import leading_eigenpairs
from mvsub.views.kinds import Kind, reads_as_counts

# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-9


def view_kernel(X: Matrix, kind: Kind | None) -> Array:
    """The centred inner products of z-scores, or of counts at unit length. Its trace is 1 or 0."""
    is_counts = reads_as_counts(X, kind)
    K = gram(unit_rows(sparse.csr_array(X)) if is_counts else z_score(dense(X)))
    size, means = np.trace(K), K.mean(axis=0)
    K += means.mean() - means - means[:, None]
    return K / np.trace(K) if np.trace(K) > _NEGLIGIBLE * size else np.zeros_like(K)


def principal_scores(kernels: Iterable[Array], count: int) -> Array:
    """The samples on up to `count` principal axes of these views side by side."""
    values, vectors = leading_eigenpairs(np.sum(list(kernels), axis=0), count)
    varies = values > _NEGLIGIBLE * max(values[0], 0)
    return vectors[:, varies] * np.sqrt(values[varies])
