"""The folder of records."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from mvsub.atomic import write_atomically
from mvsub.records.record import FORMAT_VERSION, Record
from mvsub.records.staleness import current as current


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
        """Whether the repeat is stored whole, and was fitted to its end."""
        record = self.get(cell, repeat)
        return record is not None and record.succeeded

    def put(self, record: Record) -> None:
        """Store a record. Nothing but a success replaces a success."""
        if not record.succeeded and self.has_result(record.cell, record.repeat):
            return
        write_atomically(self.path(record.cell, record.repeat), record.model_dump_json().encode())

    def read_all(self) -> tuple[list[Record], list[Path]]:
        """Every whole record, and the paths of the damaged ones."""
        found = {path: _read(path) for path in self.paths()}
        damaged = [path for path, record in found.items() if record is None]
        return [record for record in found.values() if record], damaged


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
