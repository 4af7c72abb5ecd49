"""Records gathered into cells: the repeats of one experiment, which alone may be averaged."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mvsub.runs.record import Record

# These settings pose the problem. All others belong to the method that answers it.
PROBLEM_GROUPS = ("dataset", "split", "mask", "noise", "seed", "data", "task")
ABSENT = "–"
# Every record has these, but a table shows them only if asked, so that it stays narrow.
ON_REQUEST = ("purity", "nmi_max", "macro_f1", "balanced_accuracy")

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Summary:
    """The mean and the sample standard deviation, which one value does not have."""

    mean: float
    std: float | None


@dataclass(frozen=True, eq=False)
class Cell:
    """One experiment. `settings` is its config under dotted keys, with a group's name for it."""

    records: Sequence[Record]
    settings: dict[str, Any]
    # What was chosen on the test labels to make this cell, if anything.
    oracles: tuple[str, ...] = ()

    @property
    def first(self) -> Record:
        return self.records[0]

    @cached_property
    def finished(self) -> list[Record]:
        return [record for record in self.records if not record.failure]

    @property
    def asked(self) -> int:
        return max(record.repeats for record in self.records)

    @property
    def diverged(self) -> bool:
        return any(record.stop_reason in ("non_finite", "diverged") for record in self.records)

    @cached_property
    def changed(self) -> list[str]:
        """The keys that were set to something other than their default."""
        keys = (key.removesuffix(".name") for key in self.first.changed)
        return [key for key in dict.fromkeys(keys) if key in self.settings]

    @cached_property
    def texts(self) -> dict[str, str]:
        return {key: as_text(value) for key, value in self.settings.items()}

    @cached_property
    def problem(self) -> tuple[tuple[str, str], ...]:
        """Equal for cells whose repeats saw the same samples, masks and noise."""
        return tuple(sorted(item for item in self.texts.items() if poses_problem(item[0])))

    def value(self, key: str) -> Any:
        """A setting, or None where the cell has no such key."""
        if key in ("mask.rate", "noise.rate") and self.settings.get(group_of(key)) == "none":
            return 0
        return self.settings.get(key)

    def title(self, key: str) -> str:
        """A setting as tables write it."""
        if key in self.first.titles:
            return self.first.titles[key]
        if key in self.texts:
            return self.texts[key]
        return ABSENT if self.value(key) is None else as_text(self.value(key))

    def scores(self, metric: str) -> dict[int, float]:
        """The score of each repeat that has one."""
        found = ((record.repeat, record.scores.get(metric, math.nan)) for record in self.finished)
        return {repeat: score for repeat, score in found if math.isfinite(score)}

    def percent(self, metric: str) -> Summary | None:
        return summarise([100 * score for score in self.scores(metric).values()])


def gather(records: Iterable[Record]) -> list[Cell]:
    """The cells of these records, in order of first appearance. A repeat counts once."""
    # Hashing each record's config is the slow step, so equal-looking ones share a hash.
    alike = group_by(records, lambda r: (repr(r.config), r.data_checksum, r.code_checksum))
    cells = []
    for parts in group_by(alike.values(), lambda part: part[0].cell).values():
        members = [record for part in parts for record in part]
        successes_last = sorted(members, key=lambda record: not record.failure)
        by_repeat = {record.repeat: record for record in successes_last}
        repeats = [by_repeat[repeat] for repeat in sorted(by_repeat)]
        cells.append(Cell(repeats, settings_of(successes_last[-1])))
    return cells


def settings_of(record: Record) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for group, options in record.config.items():
        if isinstance(options, dict):
            settings[group] = options.get("name")
            settings |= {f"{group}.{key}": item for key, item in options.items() if key != "name"}
        else:
            settings[group] = options
    return settings | {
        "task": record.task,
        "role": record.role,
        "views": "+".join(record.views),
        "data": record.data_checksum[:8],
        "code": record.code_checksum[:8],
        "cell": record.cell,
    }


def metrics_of(cells: Iterable[Cell]) -> list[str]:
    names = (name for cell in cells for record in cell.finished for name in record.scores)
    return list(dict.fromkeys(names))


def default_metrics(cells: Iterable[Cell]) -> list[str]:
    return [metric for metric in metrics_of(cells) if metric not in ON_REQUEST] or ["accuracy"]


def summarise(values: Sequence[float]) -> Summary | None:
    if not values:
        return None
    mean = statistics.fmean(values)
    if len(values) == 1:
        return Summary(mean, None)
    return Summary(mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values) - 1))


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def group_of(key: str) -> str:
    return key.partition(".")[0]


def poses_problem(key: str) -> bool:
    return group_of(key) in PROBLEM_GROUPS


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_text(value: Any) -> str:
    """A value as it is typed on the command line."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, list):
        return f"[{','.join(map(as_text, value))}]"
    return str(value)
