"""Samples once each view is reduced, which is all that the later steps see."""

from dataclasses import dataclass
from typing import Self

from mvsub.numerics.arrays import Array, Indices, Mask


@dataclass(frozen=True)
class Scores:
    """Each view's centred principal scores, with rows of zeros where `present` is false."""

    blocks: list[Array]
    present: Mask

    @property
    def widths(self) -> list[int]:
        return [T.shape[1] for T in self.blocks]

    def take(self, rows: Indices) -> Self:
        return type(self)([T[rows] for T in self.blocks], self.present[rows])
