"""The random choices of one repeat, which every method of a table shares."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from mvsub.numerics.arrays import Indices, Mask

Task: TypeAlias = Literal["recognition", "semi_supervised", "clustering"]


class ProtocolError(ValueError):
    """A split, mask or noise does not suit the data. The message names the cause and the cure."""


@dataclass(frozen=True)
class Draw:
    """Arrays over the samples, in the data set's own order.

    Attributes:
        order: The permutation in which a method sees the samples.
        train: Whose labels a method may use.
        test: Who is scored.
        present: For paired data, (n, n_views): which views a method sees.
    """

    order: Indices
    train: Mask
    test: Mask
    present: Mask | None
