"""The progress of long loops in the library, shown only where somebody can watch it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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


@contextmanager
def progress_into(handler: logging.Handler) -> Iterator[None]:
    """Give what a method tells the logger `mvsub.progress` to this handler alone."""
    logger = logging.getLogger("mvsub.progress")
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
