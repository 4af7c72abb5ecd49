"""What every way of running jobs has in common, and sending a worker to another process."""

import pickle
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

import cloudpickle

from mvsub.config.components import add_import_folders
from mvsub.runner.experiment import Job
from mvsub.runner.worker import Worker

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


@dataclass(frozen=True)
class InProcess:
    """Runs the batches in turn, where a debugger can see them."""

    worker: Worker
    shares_memory = False

    def run(self, batches: list[Batch]) -> list[Death | None]:
        for batch in batches:
            self.worker.run(batch)
        return [None] * len(batches)


def pack(worker: Worker) -> bytes:
    names = {name for code in worker.python_objects.code.values() for name in code.shipped}
    with ExitStack() as undo:
        for name in names - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        # Unpickling the worker may import from these folders, so they go ahead of it.
        folders = (*worker.import_folders, *(Path(entry).absolute() for entry in sys.path))
        return pickle.dumps((folders, cloudpickle.dumps(worker)))


def unpack(packed: bytes) -> Worker:
    folders, worker = pickle.loads(packed)
    add_import_folders(folders)
    return pickle.loads(worker)


def run_packed(worker: bytes, batch: Batch) -> None:
    unpack(worker).run(batch)
