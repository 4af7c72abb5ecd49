"""The form in which paired views pass from one step to the next."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.views.kinds import Kind


@dataclass(frozen=True)
class Naming:
    """What the views, samples and columns are called, as far as the input says.

    Attributes:
        views: Each view's name, if they came as a dict.
        columns: For each view, its column names or None. A graph's columns are named by sample.
        ids: The samples' pandas Index.
        is_merged: Whether the ids were gathered from several views into an order of our making,
            which nothing without ids can be expected to follow.
    """

    views: tuple[str, ...] = ()
    columns: tuple[tuple[str, ...] | None, ...] = ()
    ids: Any = None
    is_merged: bool = False


class ViewList(list[Any]):
    """A plain list of matrices, one for each view, that also says what they are.

    Attributes:
        kinds: Each view's kind, or None to leave it to the rule.
        present: (n, n_views), if it is needed to mark the rows that sparse views lack.
    """

    def __init__(
        self,
        matrices: Iterable[Any],
        kinds: Iterable[Kind | None],
        present: NDArray[np.bool_] | None = None,
        naming: Naming | None = None,
    ) -> None:
        super().__init__(matrices)
        self.kinds, self.present, self.naming = tuple(kinds), present, naming or Naming()
        self._described = tuple(self)


def is_described(Xs: Any) -> bool:
    """Whether Xs is a ViewList that still holds the matrices that it was made with."""
    if not isinstance(Xs, ViewList):
        return False
    return len(Xs) == len(Xs._described) and all(map(is_, Xs, Xs._described))


def kinds_of(Xs: Any) -> tuple[Kind | None, ...] | None:
    """The kinds that come with Xs, if any do."""
    return Xs.kinds if is_described(Xs) else None
