"""What the package knows of the literature: BibTeX entries, and published scores."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from mvsub.report.cells import CORRUPTIONS, Cell, MeanStd, group_of
from mvsub.report.labels import Labeller
from mvsub.report.words import sentences

BIBLIOGRAPHY = "mvsub.bib"
_REFERENCES = files("mvsub.report") / "references"
_SCORE_FILES = ("imsl.toml", "third_party.toml", "recent.toml")
_PROTOCOL_GROUPS = ("dataset", "max_samples", "split", *CORRUPTIONS)
# Changes that the papers leave open, or that are checked on their own.
_HARMLESS = ("dataset", "split", "dataset.views", "dataset.path", "dataset.title", "noise.values")


def citations(labeller: Labeller) -> dict[str, str]:
    """The key of each method label that has one."""
    return {label: key for cell, label in labeller.methods.items() if (key := _key(cell))}


@cache
def bibliography() -> str:
    return (_REFERENCES / BIBLIOGRAPHY).read_text("utf-8")


def bibtex_keys() -> list[str]:
    return re.findall(r"@\w+\{(\w+),", bibliography())


def _key(cell: Cell) -> str | None:
    record = cell.first
    is_packaged = record.role != "user" and not record.imported
    return record.cite or (packaged_keys().get(cell.value("method")) if is_packaged else None)


@cache
def packaged_keys() -> dict[str, str]:
    """The key of each packaged method. An entry's first field names the methods that it is for."""
    entries = re.findall(r"@\w+\{(\w+),\s*mvsub = \{(.*?)\}", bibliography())
    return {method: key for key, methods in entries for method in methods.split(", ")}


class Publication(BaseModel):
    """The figures of one paper, on one data set under one protocol."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    set: str
    label: str
    reference: str
    # How the paper's protocol differs from mvsub's: in general, and on this data set.
    note: str = ""
    data_note: str = ""
    decimals: int = 2
    task: str
    # The names under which mvsub offers the data set.
    datasets: list[str]
    # The mask, pairing, noise and label ratio. Those that it does not name are absent.
    where: dict[str, Any] = {}
    # Empty for all of the data set's views. `all_views` says that those named are all.
    views: list[str] = []
    all_views: bool = False
    # By split, method and score: the mean, and the standard deviation if there is one.
    splits: dict[str, dict[str, dict[str, list[float]]]]

    @property
    def is_whole_table(self) -> bool:
        return len(self.splits) > 1

    def figure(self, cell: Cell, metric: str) -> MeanStd | None:
        values = self._scores(cell).get(metric)
        return MeanStd(values[0], values[1] if values[1:] else None) if values else None

    def as_printed(self, figure: MeanStd) -> str:
        numbers = [figure.mean] if figure.std is None else [figure.mean, figure.std]
        return "±".join(f"{number:.{self.decimals}f}" for number in numbers)

    def remark(self) -> str:
        """What it says of its data."""
        return sentences(f"Views {', '.join(self.views)}" if self.views else "", self.data_note)

    def citation(self) -> str:
        return sentences(self.reference, self.note, self.remark())

    def has_run_like(self, cell: Cell) -> bool:
        """Whether it has the cell's method under the same protocol."""
        if not self._scores(cell):
            return False
        # A mask, pairing or noise at the rate 0 changes nothing.
        idle = set(CORRUPTIONS) - set(cell.corruptions)
        changes = {key for key in cell.changed if group_of(key) in {*_PROTOCOL_GROUPS} - idle}
        return (
            cell.first.task == self.task
            and all(cell.value(key) == value for key, value in self.where.items())
            and set(cell.corruptions) <= self.where.keys()
            and changes <= {*self.where, *_HARMLESS}
            and cell.value("classifier.k") in (None, 1)
            and not cell.value("shuffle_labels")
            and not cell.is_audit
            and not cell.first.imported
        )

    def has_views_of(self, cell: Cell) -> bool:
        offered = cell.value("dataset.views")
        if not self.views:
            return offered is None
        if not cell.first.single_view:
            return sorted(cell.first.views) == sorted(self.views)
        # Papers give a single-view method's best view, so it must be the best of the same ones.
        same = self.all_views if offered is None else sorted(offered) == sorted(self.views)
        return same and "view" in cell.oracles

    def _scores(self, cell: Cell) -> dict[str, list[float]]:
        return self.splits.get(cell.value("split"), {}).get(cell.value("method"), {})


@cache
def publications() -> list[Publication]:
    """Each paper's entry holds what its `tables` share."""
    found = []
    for name in _SCORE_FILES:
        for paper in tomllib.loads((_REFERENCES / name).read_text("utf-8"))["papers"]:
            tables = paper.pop("tables")
            found += [Publication(**paper | table) for table in tables]
    return found


@cache
def publications_on(dataset: str) -> list[Publication]:
    return [source for source in publications() if dataset in source.datasets]
