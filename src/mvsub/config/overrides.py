"""What a user asks for on top of the defaults, from a command line or from Python."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any


@dataclass
class Overrides:
    """Each key's values; the methods that `+method=` adds to a preset; and Hydra's own keys."""

    values: dict[str, list[Any]] = field(default_factory=dict)
    added_methods: list[Any] = field(default_factory=list)
    for_hydra: list[str] = field(default_factory=list)
    experiment: str | None = None

    def for_launcher(self, *, in_process: bool = False) -> list[str]:
        """The words that compose the launcher's config. A preset may choose one itself."""
        if self.experiment:
            return [f"experiment={self.experiment}", *self.for_hydra]
        basic = in_process and not any("launcher" in word for word in self.for_hydra)
        return ["hydra/launcher=basic"] * basic + self.for_hydra


@dataclass(frozen=True)
class Variant:
    """A value of a group's key that says more than a name: an option with settings of its own.

    Attributes:
        settings: Overrides of the option's keys, for this value alone.
        definition: What the option's YAML file would hold, if it has none.
    """

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    definition: dict[str, Any] | None = None
    title: str | None = None


def absolute(path: str | PathLike[str]) -> str:
    """A path that means the same in every process."""
    return str(Path(path).expanduser().absolute())
