"""An experiment: one cell of a table, fully resolved and ready to run anywhere."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from mvsub.config.components import target
from mvsub.config.inputs import protocol_key
from mvsub.config.keys import GROUPS, Role
from mvsub.config.python_objects import objects_in_use
from mvsub.evaluation.draw import Task
from mvsub.methods.clustering.base import COUNT_CHOOSER
from mvsub.methods.parameters import is_auto
from mvsub.records.fingerprint import Fingerprint, fingerprint, library_versions
from mvsub.records.record import Record, cell_id

# The code that every record passes through, whatever its config names.
_PROTOCOL_CODE = ("mvsub.config.inputs.make_protocol", "mvsub.runner.repeat.Repeat")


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
    # The versions of the libraries that its code imports.
    libraries: dict[str, str] = field(default_factory=dict)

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

    @cached_property
    def shared_fields(self) -> dict[str, Any]:
        names = self.__dataclass_fields__.keys() - {"libraries"}
        return {name: getattr(self, name) for name in names}

    def record(self, repeat: int, command: str, **measured: Any) -> Record:
        return Record(
            **self.shared_fields,
            repeat=repeat,
            command=command,
            versions=library_versions() | self.libraries,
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


def config_fingerprint(config: dict[str, Any]) -> Fingerprint:
    """The fingerprint of the code that computes a config."""
    specs = [
        config[group] for group in GROUPS if group != "dataset" and "_target_" in config[group]
    ]
    from_python = objects_in_use().code
    targets = set(_PROTOCOL_CODE)
    for spec in specs:
        if spec["_target_"] not in from_python:
            target(spec)  # Importing a user's module may put its helpers on the path.
            targets.add(spec["_target_"].replace(":", "."))
    # The data's checksum covers whatever reads a data set or a file of masks.
    if "mvsub.FoldFile" in targets:
        targets = targets - {"mvsub.FoldFile"} | {"mvsub.FoldMask"}
    if is_auto(config["method"].get("n_clusters")):
        targets.add(COUNT_CHOOSER.replace(":", "."))
    live = [code for reference, code in from_python.items() if repr(reference) in repr(specs)]
    imports = frozenset(name for code in live for name in code.imports)
    found = fingerprint(frozenset(targets), imports)
    if not live:
        return found
    digests = found.checksum + "".join(sorted(code.digest for code in live))
    return replace(found, checksum=hashlib.sha256(digests.encode()).hexdigest())
