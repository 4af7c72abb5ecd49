"""The published figures, and which runs each may stand beside."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict

from mvsub.report.cells import Cell, Summary, group_of

_PROTOCOL_GROUPS = ("dataset", "split", "mask", "noise")
# Changes that the papers leave open, or that are checked on their own.
_HARMLESS = ("dataset", "split", "dataset.views", "dataset.path", "noise.values")


class Source(BaseModel):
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

    def figure(self, cell: Cell, metric: str) -> Summary | None:
        """The figure for the cell's method, if its data set, views and protocol are the same."""
        values = self.splits.get(cell.value("split"), {}).get(cell.value("method"), {}).get(metric)
        if not values or not self._same_protocol(cell) or not self._same_views(cell):
            return None
        return Summary(values[0], values[1] if len(values) > 1 else None)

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
def sources() -> list[Source]:
    folder = files("mvsub.report.published")
    texts = [(folder / name).read_text("utf-8") for name in ("imsl.toml", "third_party.toml")]
    return [Source(**entry) for text in texts for entry in tomllib.loads(text)["sources"]]
