"""The folder of records, and the one reader of a record's file."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from mvsub.atomic import write_atomically
from mvsub.config.keys import GROUPS
from mvsub.records.migrations import up_to_date
from mvsub.records.record import FORMAT_VERSION, Record

_STORED_FIELDS = {name for name, field in Record.model_fields.items() if not field.exclude}
_CONFIG_KEYS = {*GROUPS, "seed", "threads", "shuffle_labels", "order", "max_samples", "view"}


class NewerFormatError(ValueError):
    """A record was written by a later release."""


@dataclass(frozen=True)
class RecordStore:
    """One JSON file per repeat under `<folder>/records`. Any number of writers may share it."""

    folder: Path

    def path(self, cell: str, repeat: int) -> Path:
        return self.folder / "records" / f"{cell}-{repeat}.json"

    def paths(self) -> list[Path]:
        return sorted((self.folder / "records").glob("*.json"), key=str)

    def get(self, cell: str, repeat: int) -> Record | None:
        """The stored record, or None if it is absent, damaged, or not the one that it claims."""
        record = read_record(self.path(cell, repeat))
        return record if record and (record.cell, record.repeat) == (cell, repeat) else None

    def has_result(self, cell: str, repeat: int) -> bool:
        """Whether the repeat is stored whole, and was fitted to its end."""
        record = self.get(cell, repeat)
        return record is not None and record.succeeded

    def put(self, record: Record) -> None:
        """Store a record. Nothing but a success replaces a success."""
        if not record.succeeded and self.has_result(record.cell, record.repeat):
            return
        write_atomically(self.path(record.cell, record.repeat), record.model_dump_json().encode())

    def read_each(self) -> list[tuple[Path, Record | None]]:
        """Every file with its record; None for a damaged one."""
        with _collector_paused():
            return [(path, read_record(path)) for path in self.paths()]

    def read_all(self) -> tuple[list[Record], list[Path]]:
        """Every whole record, and the paths of the damaged ones."""
        found = self.read_each()
        damaged = [path for path, record in found if record is None]
        return [record for _, record in found if record], damaged


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Spare the garbage collector from scanning many lasting objects again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_record(path: Path) -> Record | None:
    """The record in a file of any format; None if the file is absent or damaged."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        return None
    if record := _checked(content):  # Today's format needs only this one pass.
        return record
    try:
        fields = from_json(content)
    except ValueError:
        return None
    return parse_record(fields, path)


def parse_record(fields: Any, source: Path) -> Record | None:
    """The record that some JSON holds; None if a part of it is missing or malformed."""
    version = fields.get("version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerFormatError(
            f"{source} has record format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade mvsub."
        )
    try:
        return _checked(to_json(up_to_date(fields)))
    except (LookupError, TypeError, AttributeError):  # The JSON can be anything.
        return None


def _checked(content: bytes) -> Record | None:
    try:
        record = Record.model_validate_json(content, strict=True)
    except ValidationError:
        return None
    return record if _is_whole(record) else None


def _is_whole(record: Record) -> bool:
    """A field's default is for making a record. In a file, it would hide a loss."""
    config = record.config
    return (
        record.model_fields_set >= _STORED_FIELDS
        and config.keys() >= _CONFIG_KEYS
        and all(_is_option(config[group]) for group in GROUPS)
        and "method" in record.titles
    )


def _is_option(spec: Any) -> bool:
    return (
        isinstance(spec, dict)
        and isinstance(spec.get("name"), str)
        and isinstance(spec.get("_target_", ""), str)
    )
