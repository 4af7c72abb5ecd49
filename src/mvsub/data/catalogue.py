"""The named data sets. Each one's file in conf/dataset/ states the facts about it under `about`."""

import pkgutil
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from mvsub.data.containers import Dataset, PairedData, find_names
from mvsub.data.errors import DataError
from mvsub.data.locations import CONF_DIR, Folder
from mvsub.data.sources import Source
from mvsub.views.kinds import Kind, KindChoice

# Most sets are ready features in one .mat file, and need no code of their own.
_USUAL_READER = "benchmarks.read_benchmark"


@dataclass(frozen=True, kw_only=True)
class NamedSet:
    """A data set that mvsub knows by name.

    Attributes:
        kinds: Of paired views, each one's name and kind, in the order of the file; else empty.
        widths: The views' numbers of features, if a file has to be checked against them.
        reader: The function in `mvsub.data.sets` that reads it, given this and the data folder.
        reading: The keys of `mvsub.load` that its file needs.
        notes: Caveats to state with results, besides those that the reader finds.
        source: None if nothing is downloaded.
    """

    name: str
    title: str
    n_samples: int
    n_classes: int
    n_views: int
    kinds: dict[str, Kind]
    widths: tuple[int, ...]
    reader: str
    reading: dict[str, Any]
    credit: str
    terms: str
    notes: tuple[str, ...]
    source: Source | None

    @property
    def is_paired(self) -> bool:
        return bool(self.kinds)

    def path(self, data_dir: Folder = None) -> Path | None:
        """The file or folder that loading would read, if any."""
        return None if self.source is None else self.source.find(data_dir)

    def status(self, data_dir: Folder = None) -> Literal["bundled", "present", "absent"]:
        """Whether a copy is on disk. Only `verify` says whether it is sound."""
        if self.source is None:
            return "bundled"
        return "present" if self.path(data_dir) else "absent"

    def load(self, data_dir: Folder = None) -> Dataset:
        """The whole set, downloaded first if it is absent."""
        data = pkgutil.resolve_name(f"mvsub.data.sets.{self.reader}")(self, data_dir)
        data = replace(data, notes=data.notes + self.notes)
        if not self.is_paired:
            return data
        return replace(data, view_names=tuple(self.kinds), kinds=tuple(self.kinds.values()))

    def verify(self, data_dir: Folder = None) -> Dataset:
        """The set as it is on disk; a DataError if that is absent, partial or damaged."""
        if self.source is not None and self.path(data_dir) is None:
            raise DataError(
                f"{self.title} is absent. Run `mvsub data download {self.name}`, or do it by "
                f"hand. {self.source.manual_steps(data_dir)}"
            )
        return self.load(data_dir)


def load_dataset(
    name: str,
    data_dir: Folder = None,
    views: str | Sequence[str] | None = None,
    kinds: KindChoice = None,
) -> Dataset:
    """A named data set, downloaded first if it is absent. `mvsub data` lists the names.

    Args:
        name: Such as "hw", in any letter case.
        data_dir: The folder of the downloads. By default it is MVSUB_DATA_DIR, or `data/` in a
            checkout, or the user's cache.
        views: The paired views to keep, by name and in this order. None is all.
        kinds: "features", "counts" or "graph", in order or by name, in place of the set's own.

    Returns:
        `PairedData`, with an (n_samples, n_features) matrix for each view, or `UnpairedData`.

    Raises:
        DataError: The name is unknown, or the set is damaged or cannot be downloaded.

    Examples:
        >>> data = load_dataset("digits", views=["fourier", "pixels"])
        >>> [X.shape for X in data.views], len(data.class_names)
        ([(1797, 40), (1797, 64)], 10)
    """
    named = find_set(name)
    if not named.is_paired and (views is not None or kinds is not None):
        raise DataError(
            f"The views of {named.title} are unpaired, so dataset.views and dataset.kinds do not "
            "apply. Choose its views with a split."
        )
    data = named.load(data_dir)
    if isinstance(data, PairedData) and views is not None:
        data = data.select_views([views] if isinstance(views, str) else views)
    if isinstance(data, PairedData) and kinds is not None:
        data = data.with_kinds(kinds)
    return data


def find_set(name: str) -> NamedSet:
    """The set of this name, in any letter case."""
    [index] = find_names([name], [named.name for named in named_sets()], "data set")
    return named_sets()[index]


@cache
def named_sets() -> tuple[NamedSet, ...]:
    """The unpaired sets and then the paired ones, each by name."""
    paths = sorted((CONF_DIR / "dataset").glob("*.yaml"))
    configs = [yaml.safe_load(path.read_bytes()) for path in paths]
    found = [_declared_set(config) for config in configs if "about" in config]
    return tuple(sorted(found, key=lambda named: named.is_paired))


def _declared_set(config: dict[str, Any]) -> NamedSet:
    about = config["about"]
    kinds = about["views"] if isinstance(about["views"], dict) else {}
    identity = {"name": config["name"], "title": config["title"]}
    identity |= {"credit": about["credit"], "terms": about["terms"]}
    return NamedSet(
        n_samples=about["samples"],
        n_classes=about["classes"],
        n_views=len(kinds) or about["views"],
        kinds=kinds,
        widths=tuple(about.get("widths", ())),
        reader=about.get("reader", _USUAL_READER),
        reading=about.get("reading", {}),
        notes=tuple(about.get("notes", ())),
        source=_declared_source(about["source"], identity) if "source" in about else None,
        **identity,
    )


def _declared_source(keys: dict[str, Any], identity: dict[str, Any]) -> Source:
    return Source(
        url=keys["url"],
        mirrors=tuple(keys.get("mirrors", ())),
        filename=keys.get("filename") or keys["url"].rpartition("/")[2],
        hashes={name: keys[name] for name in ("sha256", "md5") if name in keys},
        alternatives=tuple(keys.get("alternatives", ())),
        images=re.compile(keys["images"]) if "images" in keys else None,
        **identity,
    )
