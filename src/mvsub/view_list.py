"""The form in which paired views pass from one step to the next."""

from collections.abc import Iterable
from typing import Any

from mvsub.kinds import Kind


class ViewList(list[Any]):
    """A plain list of matrices, one for each view, that also knows their kinds.

    A kind of None is left to the rule.
    """

    def __init__(self, matrices: Iterable[Any], kinds: Iterable[Kind | None]) -> None:
        super().__init__(matrices)
        self.kinds = tuple(kinds)


def kinds_of(Xs: Any) -> tuple[Kind | None, ...] | None:
    """The kinds that come with Xs, unless views have been added or removed since."""
    return Xs.kinds if isinstance(Xs, ViewList) and len(Xs.kinds) == len(Xs) else None
