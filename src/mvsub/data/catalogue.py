"""The named data sets: what each is, whether it is on disk, and how to get it."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeAlias

from mvsub.data.containers import Dataset, find_names
from mvsub.data.declarations import Declaration, Size, declarations
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sources import Source

Kind: TypeAlias = Literal["paired", "unpaired"]
Status: TypeAlias = Literal["bundled", "present", "absent"]


@dataclass(frozen=True)
class Entry:
    """One data set. `load` takes the data folder; `source` is None if nothing is downloaded."""

    name: str
    title: str
    kind: Kind
    size: Size
    credit: str
    terms: str
    load: Callable[[Folder], Dataset]
    source: Source | None = None

    @classmethod
    def downloaded(
        cls, source: Source, kind: Kind, size: Size, load: Callable[[Folder], Dataset]
    ) -> Self:
        return cls(source.name, source.title, kind, size, source.credit, source.terms, load, source)

    @classmethod
    def bundled(
        cls, name: str, title: str, kind: Kind, size: Size, load: Callable[[], Dataset]
    ) -> Self:
        """A set that is made from scikit-learn's digits."""
        digits = declarations()["digits"]
        return cls(name, title, kind, size, digits.credit, digits.terms, lambda _: load())

    def path(self, data_dir: Folder = None) -> Path | None:
        """The file or folder that loading would read, if any."""
        return None if self.source is None else self.source.find(data_dir)

    def status(self, data_dir: Folder = None) -> Status:
        """Whether a copy is on disk. Only `verify` says whether it is sound."""
        if self.source is None:
            return "bundled"
        return "present" if self.path(data_dir) else "absent"

    def download(self, data_dir: Folder = None) -> Path | None:
        """Fetch the set unless it is on disk, check it, and return its path."""
        self.load(data_dir)
        return self.path(data_dir)

    def verify(self, data_dir: Folder = None) -> Dataset:
        """The set as it is on disk; a DataError if that is absent, partial or damaged."""
        if self.source is not None and self.path(data_dir) is None:
            raise DataError(
                f"{self.title} is absent. Run `mvsub data download {self.name}`, or do it by "
                f"hand. {self.source.manual_steps(data_dir)}"
            )
        return self.load(data_dir)


def _entry(declared: Declaration) -> Entry:
    kind: Kind = "paired" if declared.kinds else "unpaired"
    load = pkgutil.resolve_name(declared.loader)
    if declared.source is None:
        return Entry.bundled(declared.name, declared.title, kind, declared.size, load)
    return Entry.downloaded(declared.source, kind, declared.size, load)


ENTRIES = tuple(sorted(map(_entry, declarations().values()), key=lambda it: it.kind == "paired"))


def find_entry(name: str) -> Entry:
    """The entry with this name, in any letter case."""
    [index] = find_names([name], [entry.name for entry in ENTRIES], "data set")
    return ENTRIES[index]


def load_dataset(name: str, data_dir: Folder = None) -> Dataset:
    """A named data set with all of its views, downloaded first if it is absent."""
    return find_entry(name).load(data_dir)
