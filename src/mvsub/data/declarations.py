"""The facts about each named data set, which its file in conf/dataset/ states under `about`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

from mvsub.data.locations import CONF_DIR
from mvsub.data.sources import Source
from mvsub.views.kinds import Kind


@dataclass(frozen=True)
class Size:
    """How large the whole set is."""

    samples: int
    classes: int
    views: int


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """A named data set.

    Attributes:
        loader: The path of the function that loads it.
        kinds: Of paired views, each one's name and kind, in the order of the file; else empty.
        reading: The keys of `mvsub.load` that its file needs.
        notes: Caveats to state with results, besides those that the loader finds.
        source: None if nothing is downloaded.
    """

    name: str
    title: str
    loader: str
    size: Size
    kinds: dict[str, Kind]
    reading: dict[str, Any]
    credit: str
    terms: str
    notes: tuple[str, ...]
    source: Source | None


@cache
def declarations() -> dict[str, Declaration]:
    """Every named set, by name."""
    paths = sorted((CONF_DIR / "dataset").glob("*.yaml"))
    configs = {path.stem: yaml.safe_load(path.read_bytes()) for path in paths}
    return {name: _read(name, config) for name, config in configs.items() if "about" in config}


def source_of(name: str) -> Source:
    """Where a set that is downloaded comes from."""
    source = declarations()[name].source
    assert source is not None
    return source


def _read(name: str, config: dict[str, Any]) -> Declaration:
    about = config["about"]
    kinds = about["views"] if isinstance(about["views"], dict) else {}
    named = {"name": name, "title": config["title"]} | {k: about[k] for k in ("credit", "terms")}
    return Declaration(
        loader=config["_target_"],
        size=Size(about["samples"], about["classes"], len(kinds) or about["views"]),
        kinds=kinds,
        reading=about.get("reading", {}),
        notes=tuple(about.get("notes", ())),
        source=_source(about["source"], named) if "source" in about else None,
        **named,
    )


def _source(keys: dict[str, Any], named: dict[str, Any]) -> Source:
    return Source(
        url=keys["url"],
        filename=keys.get("filename") or keys["url"].rpartition("/")[2],
        sha256=keys.get("sha256"),
        alternatives=tuple(keys.get("alternatives", ())),
        images=re.compile(keys["images"]) if "images" in keys else None,
        **named,
    )
