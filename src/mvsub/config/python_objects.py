"""Objects that were passed from Python, which a config can only refer to."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from mvsub.records.live_code import LiveCode


@dataclass(frozen=True)
class Given:
    """Data sets, classes and parameter values, by the text that stands for each in a config."""

    objects: dict[str, Any] = field(default_factory=dict)
    # For the classes and values: what they compute with.
    code: dict[str, LiveCode] = field(default_factory=dict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Let configs refer to these objects."""
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)


_IN_USE: ContextVar[Given] = ContextVar("given")


def given() -> Given:
    """The objects in use; none outside `Given.in_use`."""
    return _IN_USE.get(Given())
