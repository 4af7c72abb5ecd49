"""The folder of records."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from mvsub.atomic import write_atomically
from mvsub.runs.record import FORMAT_VERSION, Record


class NewerFormatError(ValueError):
    """A record was written by a later release."""


@dataclass(frozen=True)
class RecordStore:
    """One JSON file per repeat under `<folder>/records`. Any number of writers may share it."""

    folder: Path

    def path(self, cell: str, repeat: int) -> Path:
        return self.folder / "records" / f"{cell}-{repeat}.json"

    def paths(self) -> list[Path]:
        return sorted((self.folder / "records").glob("*.json"))

    def get(self, cell: str, repeat: int) -> Record | None:
        """The stored record, or None if it is absent or damaged."""
        return _read(self.path(cell, repeat))

    def has_result(self, cell: str, repeat: int) -> bool:
        """Whether the repeat is stored whole, and did not fail."""
        record = self.get(cell, repeat)
        return record is not None and record.failure is None

    def put(self, record: Record) -> None:
        """Store a record. A failure never replaces a success that another sweep has stored."""
        if record.failure and self.has_result(record.cell, record.repeat):
            return
        write_atomically(self.path(record.cell, record.repeat), record.model_dump_json().encode())

    def read_all(self) -> tuple[list[Record], list[Path]]:
        """Every whole record, and the paths of the damaged ones."""
        found = {path: _read(path) for path in self.paths()}
        damaged = [path for path, record in found.items() if record is None]
        return [record for record in found.values() if record], damaged


def current(records: Iterable[Record], in_use: Collection[str] = ()) -> list[Record]:
    """Drop duplicates, and records of a config that has since run on other data or code.

    The cells `in_use` count as the newest of their configs, as after a change has been undone.
    """
    by_age = sorted(records, key=lambda record: record.finished)
    if in_use:
        by_age.sort(key=lambda record: record.cell in in_use)
    configs = [json.dumps(record.config, sort_keys=True) for record in by_age]
    versions = [(record.data_checksum, record.code_checksum) for record in by_age]
    newest = dict(zip(configs, versions, strict=True))
    kept: dict[tuple[str, int], Record] = {}
    for record, config, version in zip(by_age, configs, versions, strict=True):
        key = (config, record.repeat)
        if version == newest[config] and (key not in kept or not record.failure):
            kept[key] = record
    return list(kept.values())


def _read(path: Path) -> Record | None:
    try:
        return Record.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        for problem in error.errors():
            version = problem["input"] if problem["loc"] == ("version",) else None
            if isinstance(version, int) and version > FORMAT_VERSION:
                raise NewerFormatError(
                    f"{path} has record format {version}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade mvsub."
                ) from None
        return None
