"""What every way of running jobs has in common."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

from mvsub.runner.worker import Job

Batch: TypeAlias = list[Job]


class LauncherError(RuntimeError):
    """Jobs cannot be started, or what became of them is unknown."""


@dataclass(frozen=True)
class Death:
    """Why a batch's process ended before its jobs did. If `final`, they are not tried again."""

    cause: str
    log: str = ""
    final: bool = False


class Launcher(Protocol):
    @property
    def shares_memory(self) -> bool:
        """Whether a process may have died for the memory that another one took."""

    def run(self, batches: list[Batch]) -> list[Death | None]:
        """Run each batch in order, and return once no process is left."""
