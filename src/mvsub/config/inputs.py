"""Loading the data that a config names, and setting up its protocol."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from mvsub.config.components import ConfigError, Spec, arguments, build, parameters, target
from mvsub.data.catalogue import load_dataset
from mvsub.data.containers import Dataset
from mvsub.evaluation.draw import Task
from mvsub.evaluation.masks import FoldMask
from mvsub.evaluation.problems import NearestNeighbours
from mvsub.evaluation.protocol import Protocol
from mvsub.validation import explain

# The name of a data set that was passed from Python.
IN_MEMORY = "memory"

_PROTOCOL_KEYS = (
    "dataset",
    "split",
    "mask",
    "pairing",
    "noise",
    "max_samples",
    "classifier",
    "shuffle_labels",
    "order",
    "seed",
)


@dataclass(frozen=True)
class FoldFile:
    """Reads one (n_samples, n_views) matrix of 0 and 1 per repeat. This is `mask=file`.

    Args:
        path: The file of masks, such as one that `export_splits=true` wrote.
        variable: Which variable holds the masks, if several could.

    Examples:
        >>> import mvsub, numpy as np, tempfile
        >>> data = mvsub.paired_data([np.arange(8.0).reshape(4, 2) + shift for shift in (1, 9)])
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     np.savez(f"{folder}/masks.npz", folds=[[1, 1], [1, 0], [0, 1], [1, 1]])
        ...     mask = FoldFile(f"{folder}/masks.npz").read(data)
        >>> [fold.shape for fold in mask.folds]
        [(4, 2)]
    """

    tasks = FoldMask.tasks

    path: str
    variable: str | None = None

    def read(self, data: Dataset) -> FoldMask:
        """The file's masks, checked against the size of the data."""
        from mvsub.data.files.arrays.folds import read_folds  # Slow to import, and seldom needed.

        shape = data.n_samples, len(data.view_names)
        return FoldMask(read_folds(Path(self.path).expanduser(), *shape, self.variable))


@dataclass
class Inputs:
    """Loads each data set and sets up each protocol once."""

    data_dir: Path
    _datasets: dict[str, Dataset] = field(default_factory=dict)
    _protocols: dict[str, Protocol] = field(default_factory=dict)

    def dataset(self, spec: Spec) -> Dataset:
        key = json.dumps(spec, sort_keys=True)
        if key not in self._datasets:
            self._datasets[key] = self._load(spec)
        return self._datasets[key]

    def protocol(self, config: dict[str, Any], task: Task) -> Protocol:
        key = f"{task} {protocol_key(config)}"
        if key not in self._protocols:
            data, mask = self.dataset(config["dataset"]), build(config["mask"])
            if isinstance(mask, FoldFile):
                mask = mask.read(data)
            self._protocols[key] = make_protocol(config, task, data, mask)
        return self._protocols[key]

    def _load(self, spec: Spec) -> Dataset:
        if isinstance(loaded := target(spec), Dataset):
            return loaded
        options = arguments(spec)
        if target(spec) is load_dataset:
            options["name"] = spec["name"]
        if "data_dir" in parameters(spec):
            options["data_dir"] = self.data_dir
        config = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
        try:
            return validate_call(config=config)(target(spec))(**options)
        except ValidationError as error:
            raise ConfigError(explain(error, prefix="dataset.")) from None


def make_protocol(config: dict[str, Any], task: Task, data: Dataset, mask: Any) -> Protocol:
    """The protocol of a config, given all that it reads from files."""
    name = config["dataset"]["name"]
    return Protocol(
        task=task,
        data=data,
        # A file draws the same splits by its path and once it is loaded.
        data_name="file" if name == IN_MEMORY else name,
        seed=config["seed"],
        split=build(config["split"]),
        mask=mask,
        pairing=build(config["pairing"]),
        noise=build(config["noise"]),
        max_samples=config["max_samples"],
        classifier=build(config["classifier"]) or NearestNeighbours(),
        shuffle_labels=config["shuffle_labels"],
        sort_by_class=config["order"] == "sorted",
    )


def protocol_key(config: dict[str, Any]) -> str:
    """Equal for configs whose methods meet the same trials."""
    return json.dumps([config.get(key) for key in _PROTOCOL_KEYS], sort_keys=True)


def data_checksum(protocol: Protocol) -> str:
    """A digest of all that a protocol read from files."""
    if not isinstance(protocol.mask, FoldMask):
        return protocol.data.checksum
    folds = b"".join(fold.tobytes() for fold in protocol.mask.folds)
    return hashlib.sha256(protocol.data.checksum.encode() + folds).hexdigest()
