"""A progress bar for long loops in the library, shown only where somebody can watch it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

_Item = TypeVar("_Item")


def with_progress(items: Sequence[_Item], description: str) -> Iterable[_Item]:
    """The items, with a bar on standard error if that is a terminal or a notebook."""
    console = Console(stderr=True)
    if not items or not (console.is_terminal or console.is_jupyter):
        return items
    return track(items, description, console=console, transient=True)
