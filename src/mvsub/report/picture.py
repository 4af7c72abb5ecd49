"""A finished figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    # The content of each file, by its suffix.
    files: dict[str, bytes]
    width_inches: float
    omitted_panels: int
