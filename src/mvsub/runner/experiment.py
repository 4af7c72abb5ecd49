"""An experiment: one cell of a table, fully resolved and ready to run anywhere."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from mvsub.config.components import target
from mvsub.config.inputs import protocol_key
from mvsub.config.keys import Role
from mvsub.config.python_objects import objects_in_use
from mvsub.evaluation.draw import Task
from mvsub.methods.clustering.base import COUNT_CHOOSER
from mvsub.methods.parameters import is_auto
from mvsub.records.fingerprint import code_checksum, is_own, library_versions
from mvsub.records.record import Record, cell_id

_COMPUTING_GROUPS = (
    "split",
    "pairing",
    "noise",
    "preprocess",
    "impute",
    "classifier",
    "tune",
    "method",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """The fields that all its records share. Plain data, so that any launcher can ship it."""

    config: dict[str, Any]
    data_checksum: str
    code_checksum: str
    task: Task
    titles: dict[str, str]
    changed: list[str]
    role: Role
    views: list[str]
    single_view: bool
    repeats: int
    notes: list[str]
    caveats: list[str] = field(default_factory=list)
    cite: str | None = None

    @cached_property
    def cell(self) -> str:
        return cell_id(self.config, self.data_checksum, self.code_checksum)

    @property
    def name(self) -> str:
        """The overrides that would ask for this experiment, for messages."""
        words = [f"{group}={self.config[group]['name']}" for group in ("dataset", "method")]
        for key in self.changed:
            group, _, parameter = key.partition(".")
            value = self.config[group]
            value = value[parameter or "name"] if isinstance(value, dict) else value
            words.append(f"{key}={value}")
        return " ".join(words + ([f"(view {self.views[0]})"] if self.single_view else []))

    def shared_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def record(self, repeat: int, command: str, **measured: Any) -> Record:
        return Record(
            **self.shared_fields(),
            repeat=repeat,
            command=command,
            versions=library_versions(),
            finished=datetime.now(UTC),
            **measured,
        )


@dataclass(frozen=True)
class Job:
    """One repeat of one experiment."""

    experiment: Experiment
    repeat: int
    # Why it cannot run, if it cannot.
    skipped: str | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.experiment.cell, self.repeat

    @property
    def trial_key(self) -> tuple[int, str, int]:
        """Equal for jobs that can share a trial and its preprocessing."""
        config = self.experiment.config
        return self.repeat, protocol_key(config), config["threads"]


def config_code_checksum(config: dict[str, Any]) -> str:
    """The checksum of the code that computes a config. The data's checksum covers its readers."""
    specs = [config[group] for group in _COMPUTING_GROUPS if "_target_" in config[group]]
    if config["mask"]["name"] != "file" and "_target_" in config["mask"]:
        specs.append(config["mask"])
    live = [
        code for reference, code in objects_in_use().code.items() if repr(reference) in repr(specs)
    ]
    modules = {
        target(spec).__module__ for spec in specs if spec["_target_"] not in objects_in_use().code
    }
    modules |= {name for code in live for name in code.modules if is_own(name)}
    if is_auto(config["method"].get("n_clusters")):
        modules.add(COUNT_CHOOSER.partition(":")[0])
    checksum = code_checksum(frozenset({"mvsub.runner.repeat", *modules}))
    digests = "".join(sorted(code.digest for code in live))
    return hashlib.sha256((checksum + digests).encode()).hexdigest() if live else checksum
