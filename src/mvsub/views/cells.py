"""What becomes of stray NaN or infinite cells. The choices are those that files have."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from mvsub.numerics.arrays import Array, Mask, Matrix
from mvsub.views.bad_cells import fill_strays, stray_rows

BadCells: TypeAlias = Literal["refuse", "mean", "zero", "missing"]


def treat_strays(
    matrices: Sequence[Matrix],
    present: Mask,
    bad_cells: BadCells,
    means: Sequence[Array] | None = None,
) -> tuple[list[Matrix], Mask]:
    """The views and their presence once treated. Without `means`, "mean" leaves the cells."""
    treated, present = list(matrices), present.copy()
    if bad_cells == "refuse" or (bad_cells == "mean" and means is None):
        return treated, present
    for view, X in enumerate(matrices):
        stray = stray_rows(X, present[:, view])
        if bad_cells == "missing":
            present[stray, view] = False
        elif stray.any():
            fillers = means[view] if means and bad_cells == "mean" else np.zeros(X.shape[1])
            treated[view] = X.copy()
            fill_strays(treated[view], fillers, stray)
    return treated, present
