"""The range of values in which every method's arithmetic holds."""

import numpy as np

from mvsub.numerics.arrays import Matrix

# Solvers form up to fourth powers and their sums, which stay well within double precision here.
# Those that work in single precision scale their input first.
LARGEST, SMALLEST = 1e50, 1e-50


def check_magnitude(X: Matrix, name: str, *, is_training: bool) -> None:
    """Refuse finite values that would overflow, or training data that would underflow throughout.

    New samples may be as small as they like: beside the training data, they are zero.
    """
    values = X if isinstance(X, np.ndarray) else X.data
    size = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    if size > LARGEST:
        raise ValueError(
            f"{name} has values as large as {size:.1e}, and the methods' arithmetic overflows "
            f"above {LARGEST:.0e}. Rescale it or take logarithms; if such a value marks a gap, "
            "write NaN instead."
        )
    if is_training and 0 < size < SMALLEST:
        raise ValueError(
            f"{name} has no value larger than {size:.1e}, and the methods' arithmetic underflows "
            f"below {SMALLEST:.0e}. Rescale it."
        )
