"""What the package knows of the literature: BibTeX entries, and published scores."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from mvsub.report.cells import Cell, MeanStd, group_of
from mvsub.report.labels import Labeller

BIBLIOGRAPHY = "mvsub.bib"
_REFERENCES = files("mvsub.report") / "references"


def citations(labeller: Labeller) -> dict[str, str]:
    """The key of each method label that has one."""
    return {label: key for cell, label in labeller.methods.items() if (key := _key(cell))}


@cache
def bibliography() -> str:
    return (_REFERENCES / BIBLIOGRAPHY).read_text("utf-8")


def _key(cell: Cell) -> str | None:
    record = cell.first
    is_packaged = record.role != "user" and not record.imported
    return record.cite or (packaged_keys().get(cell.value("method")) if is_packaged else None)


@cache
def packaged_keys() -> dict[str, str]:
    """The key of each packaged method. An entry's first field names the methods that it is for."""
    entries = re.findall(r"@\w+\{(\w+),\s*mvsub = \{(.*?)\}", bibliography())
    return {method: key for key, methods in entries for method in methods.split(", ")}


_PROTOCOL_GROUPS = ("dataset", "split", "mask", "noise")
# Changes that the papers leave open, or that are checked on their own.
_HARMLESS = ("dataset", "split", "dataset.views", "dataset.path", "noise.values")


class Publication(BaseModel):
    """One table of one paper, on one data set."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    set: str
    label: str
    reference: str
    note: str = ""
    task: str
    where: dict[str, Any]
    views: list[str] = []
    all_views: bool = False
    # By split, method and score: the mean, and the standard deviation if there is one.
    splits: dict[str, dict[str, dict[str, list[float]]]]

    def figure(self, cell: Cell, metric: str) -> MeanStd | None:
        """The figure for the cell's method, if its data set, views and protocol are the same."""
        values = self.splits.get(cell.value("split"), {}).get(cell.value("method"), {}).get(metric)
        if not values or not self._same_protocol(cell) or not self._same_views(cell):
            return None
        return MeanStd(values[0], values[1] if len(values) > 1 else None)

    def citation(self) -> str:
        views = f"Views: {', '.join(self.views)}." if self.views else ""
        return " ".join(filter(None, [f"{self.reference}.", views, self.note]))

    def _same_protocol(self, cell: Cell) -> bool:
        changes = {key for key in cell.changed if group_of(key) in _PROTOCOL_GROUPS}
        return (
            cell.first.task == self.task
            and all(cell.value(key) == value for key, value in self.where.items())
            and changes <= {*self.where, *_HARMLESS}
            and cell.value("classifier.k") in (None, 1)
            and not cell.value("shuffle_labels")
            and not cell.is_audit
            and not cell.first.imported
        )

    def _same_views(self, cell: Cell) -> bool:
        if not self.views:
            return True
        if not cell.first.single_view:
            return sorted(cell.first.views) == sorted(self.views)
        # Papers give a single-view method's best view, so it must be the best of the same ones.
        offered = cell.value("dataset.views")
        same = self.all_views if offered is None else sorted(offered) == sorted(self.views)
        return same and "view" in cell.oracles


@cache
def publications() -> list[Publication]:
    texts = [(_REFERENCES / name).read_text("utf-8") for name in ("imsl.toml", "third_party.toml")]
    return [Publication(**entry) for text in texts for entry in tomllib.loads(text)["sources"]]
