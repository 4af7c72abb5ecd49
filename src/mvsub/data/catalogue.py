"""The named data sets: what each is, whether it is on disk, and how to get it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeAlias

from mvsub.data.containers import Dataset, find_names
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets import benchmarks, digits, faces, pie, turntable
from mvsub.data.sources import Source

Kind: TypeAlias = Literal["paired", "unpaired"]
Status: TypeAlias = Literal["bundled", "present", "absent"]


@dataclass(frozen=True)
class Size:
    """How large the whole set is."""

    samples: int
    classes: int
    views: int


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
        return cls(name, title, kind, size, digits.CREDIT, digits.TERMS, lambda _: load())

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


ENTRIES = (
    Entry.downloaded(pie.PIE, "unpaired", Size(11554, 68, 5), pie.load_pie),
    Entry.downloaded(turntable.COIL100, "unpaired", Size(7200, 100, 4), turntable.load_coil100),
    Entry.downloaded(turntable.ALOI100, "unpaired", Size(7200, 100, 4), turntable.load_aloi100),
    Entry.bundled(
        "digit_poses", "Digit poses", "unpaired", Size(1797, 10, 4), digits.load_digit_poses
    ),
    Entry.downloaded(faces.ORL, "paired", Size(400, 40, 3), faces.load_orl),
    Entry.downloaded(faces.YALE, "paired", Size(165, 15, 3), faces.load_yale),
    Entry.downloaded(benchmarks.MSRCV1, "paired", Size(210, 7, 5), benchmarks.load_msrcv1),
    Entry.downloaded(benchmarks.HW, "paired", Size(2000, 10, 6), benchmarks.load_hw),
    Entry.downloaded(benchmarks.BBCSPORT, "paired", Size(544, 5, 2), benchmarks.load_bbcsport),
    Entry.bundled("digits", "Digits", "paired", Size(1797, 10, 3), digits.load_digits),
)


def find_entry(name: str) -> Entry:
    """The entry with this name, in any letter case."""
    [index] = find_names([name], [entry.name for entry in ENTRIES], "data set")
    return ENTRIES[index]


def load_dataset(name: str, data_dir: Folder = None) -> Dataset:
    """A named data set with all of its views, downloaded first if it is absent."""
    return find_entry(name).load(data_dir)
