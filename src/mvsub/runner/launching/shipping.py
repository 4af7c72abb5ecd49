"""Sending a worker to another process, with the classes that only this one has."""

import pickle
import sys
from contextlib import ExitStack
from pathlib import Path

import cloudpickle

from mvsub.config.components import add_import_folders
from mvsub.runner.launching.launcher import Batch
from mvsub.runner.worker import Worker


def pack(worker: Worker) -> bytes:
    names = {name for code in worker.given.code.values() for name in code.shipped}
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
