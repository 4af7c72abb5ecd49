"""A finished figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    png: bytes
    pdf: bytes
    width_inches: float
