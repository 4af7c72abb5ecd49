"""Positive definite systems with many right-hand sides, solved without a dense factor."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from mvsub.numerics.arrays import Array, Sparse

# The factors of a graph fill in, so a system with more entries than this is solved iteratively.
_MOST_ENTRIES_FACTORISED = 30_000
_MOST_CG_STEPS = 1000


def solve_definite(A: Sparse, B: Array, *, shifted: bool = False) -> Array:
    """A⁻¹B for a sparse, positive definite A.

    Conjugate gradients suit a Laplacian of any size that is `shifted` by a positive diagonal.
    """
    if shifted or A.nnz > _MOST_ENTRIES_FACTORISED:
        scale = sparse.diags_array(1 / np.sqrt(A.diagonal()), format="csr")
        scaled = scale @ A @ scale
        solution, converged = conjugate_gradients(lambda X: scaled @ X, scale @ B)
        if converged:
            return scale @ solution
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


def conjugate_gradients(
    product: Callable[[Array], Array], B: Array, accuracy: float = 1e-12
) -> tuple[Array, bool]:
    """The X with product(X) = B, and whether the residual fell to the share `accuracy` of B.

    All columns are solved as one block-diagonal system, so each step is one matrix product.
    """
    blocks = LinearOperator(
        (B.size, B.size), lambda x: product(x.reshape(B.shape)).ravel(), dtype=B.dtype
    )
    solution, status = cg(blocks, B.ravel(), rtol=accuracy, maxiter=_MOST_CG_STEPS)
    return solution.reshape(B.shape), status == 0
