"""Records gathered into cells: the repeats of one experiment, which alone may be averaged."""

import json
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path, PurePath
from typing import Any, TypeVar

from mvsub.records.record import Record, ScoredStage
from mvsub.records.staleness import current, last_used
from mvsub.records.store import RecordStore

# These settings pose the problem. All others belong to the method that answers it.
PROBLEM_GROUPS = (
    *("dataset", "max_samples", "split", "mask", "pairing", "noise", "setting"),
    *("seed", "data", "task"),
)
# The groups that damage the data. The key `setting` stands for all three at once.
CORRUPTIONS = ("mask", "pairing", "noise")
_RATE_KEYS = {f"{group}.rate" for group in CORRUPTIONS}
ABSENT = "–"
# What figures may show in the place of a score.
FIT_SECONDS = "fit_seconds"
# Every record has these, but a table shows them only if asked, so that it stays narrow.
ON_REQUEST = ("purity", "nmi_max", "macro_f1", "balanced_accuracy")

Item = TypeVar("Item")
Shared = TypeVar("Shared", bound=Hashable)


@dataclass(frozen=True)
class MeanStd:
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
    # Whether it has nothing missing, and names a fill only to start the series of that fill.
    borrows_fill: bool = False

    @property
    def first(self) -> Record:
        return self.records[0]

    @cached_property
    def finished(self) -> list[Record]:
        return [record for record in self.records if record.succeeded]

    @cached_property
    def skipped(self) -> str | None:
        """Why a repeat was not fitted to its end, if one was not."""
        return next((record.skipped for record in self.records if record.skipped), None)

    @cached_property
    def started(self) -> bool:
        """Whether any fit began. If none did, its config names a fill that it may never get."""
        return any(record.limit or not record.skipped for record in self.records)

    @property
    def is_audit(self) -> bool:
        return self.settings.get("order") == "sorted"

    @property
    def competes(self) -> bool:
        """Whether its scores were reached with no help from the test labels."""
        return not self.oracles and not self.is_audit

    @property
    def path(self) -> str | None:
        """Where its data came from, if from a user's file."""
        return self.settings.get("dataset.path")

    @property
    def seconds(self) -> float | None:
        """The mean time of a fit."""
        summary = self.summary(FIT_SECONDS)
        return summary.mean if summary else None

    @property
    def n_repeats_asked(self) -> int:
        return max(record.repeats for record in self.records)

    @property
    def diverged(self) -> bool:
        return any(record.stop_reason in ("non_finite", "diverged") for record in self.records)

    @property
    def history(self) -> dict[str, list[float]]:
        """The series that the first finished repeat kept."""
        kept = self.finished[0].history if self.finished else {}
        return {name: values for name, values in kept.items() if values}

    @property
    def stage_scores(self) -> list[str]:
        """The names of the scores that its fits have for their stages."""
        stages = self.finished[0].stages if self.finished else []
        return list(stages[0].scores) if stages else []

    @property
    def embedded_stages(self) -> list[ScoredStage]:
        """The stages of its first repeat that kept an embedding."""
        return [stage for stage in self.first.stages if stage.points]

    @cached_property
    def changed(self) -> list[str]:
        """The keys that were set to something other than their default."""
        keys = (key.removesuffix(".name") for key in self.first.changed)
        return [key for key in dict.fromkeys(keys) if key in self.settings]

    @cached_property
    def texts(self) -> dict[str, str]:
        texts = {key: as_text(value) for key, value in self.settings.items()}
        if texts.get("dataset") in ("file", "memory"):  # Users' data have only their titles.
            texts["dataset"] = self.first.titles.get("dataset", texts["dataset"])
        return texts

    @cached_property
    def problem(self) -> tuple[tuple[str, str], ...]:
        """Equal for cells whose repeats saw the same samples, masks and noise."""
        return tuple(sorted(item for item in self.texts.items() if poses_problem(item[0])))

    @cached_property
    def corruptions(self) -> list[str]:
        """Which of mask, pairing and noise act on its data."""
        chosen = [group for group in CORRUPTIONS if self.value(group) not in (None, "none")]
        return [group for group in chosen if not _is_zero(self.rate(group))]

    def value(self, key: str) -> Any:
        """A setting, or None where the cell has no such key."""
        if key == "setting":
            return [f"{self.value(it)}={as_text(self.rate(it))}" for it in self.corruptions]
        if key in _RATE_KEYS and self.settings.get(group_of(key)) == "none":
            return 0
        return self.settings.get(key)

    def rate(self, group: str) -> Any:
        """The rate of a mask, pairing or noise: a number, one for each view, or None."""
        return self.settings.get(f"{group}.rate", self.settings.get(f"{group}.rates"))

    def position(self, key: str) -> Any:
        """Where a setting puts the cell on an axis. `max_samples` may exceed what there is."""
        if key == "max_samples" and self.finished and (data := self.finished[0].data):
            return data.n_samples
        return self.value(key)

    def title(self, key: str) -> str:
        """A setting as tables write it."""
        if key in self.first.titles:
            return self.first.titles[key]
        if key in self.texts:
            return self.texts[key]
        return ABSENT if self.value(key) is None else as_text(self.value(key))

    def scores(self, metric: str) -> dict[int, float]:
        """The score of each repeat that has one."""
        return {
            record.repeat: record.scores[metric]
            for record in self.finished
            if math.isfinite(record.scores.get(metric, math.nan))
        }

    def summary(self, metric: str) -> MeanStd | None:
        """A score over the repeats, in percent, or the time of a fit, in seconds."""
        if metric == FIT_SECONDS:
            # An imported method need not have a time.
            timed = [it for it in self.finished if it.fit_seconds or not it.imported]
            return summarise([record.fit_seconds for record in timed])
        return summarise([100 * score for score in self.scores(metric).values()])


def gather(records: Iterable[Record]) -> list[Cell]:
    """The cells of these records, in order of first appearance. A repeat counts once."""
    cells = []
    for members in group_by(records, lambda record: record.cell).values():
        successes_last = sorted(members, key=lambda it: (it.succeeded, not it.failure))
        by_repeat = {record.repeat: record for record in successes_last}
        repeats = [by_repeat[repeat] for repeat in sorted(by_repeat)]
        cells.append(Cell(repeats, _settings_of(successes_last[-1])))
    return _with_distinct_titles(_with_newest_titles(cells))


def _is_zero(rate: Any) -> bool:
    """Whether a rate, or that of every view, is 0."""
    if isinstance(rate, dict):
        return not any(rate.values())
    return not any(rate) if isinstance(rate, list) else rate == 0


def _with_newest_titles(cells: list[Cell]) -> list[Cell]:
    """A data set whose title was changed stays one data set."""

    if len({cell.title("dataset") for cell in cells}) == 1:
        return cells

    def dataset(cell: Cell) -> str:
        return json.dumps(cell.first.config["dataset"], sort_keys=True)

    by_age = sorted(cells, key=lambda cell: last_used(cell.first))
    titles = {dataset(cell): cell.title("dataset") for cell in by_age}
    return [_retitled(cell, titles[dataset(cell)]) for cell in cells]


def _with_distinct_titles(cells: list[Cell]) -> list[Cell]:
    """Tell files that share a title apart by their folders."""
    renamed: dict[Cell, str] = {}
    for namesakes in group_by(cells, lambda cell: cell.title("dataset")).values():
        paths = {cell.path for cell in namesakes}
        if len(paths) > 1:
            tails = _shortest_distinct_tails([path for path in paths if path])
            renamed |= {cell: tails[cell.path] for cell in namesakes if cell.path in tails}
    return [_retitled(cell, renamed[cell]) if cell in renamed else cell for cell in cells]


def _shortest_distinct_tails(paths: list[str]) -> dict[str | None, str]:
    """Each file's name, with the fewest folders that it takes to tell all of them apart."""
    parts = {path: PurePath(path).parts for path in paths}
    for depth in range(1, max(map(len, parts.values())) + 1):
        tails: dict[str | None, str] = {path: "/".join(parts[path][-depth:]) for path in paths}
        if len(set(tails.values())) == len(paths):
            return tails
    return {}


def _retitled(cell: Cell, dataset: str) -> Cell:
    if cell.title("dataset") == dataset:
        return cell
    update = {"titles": cell.first.titles | {"dataset": dataset}}
    return replace(cell, records=[record.model_copy(update=update) for record in cell.records])


def _settings_of(record: Record) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for group, options in record.config.items():
        if not isinstance(options, dict):
            settings[group] = options
            continue
        settings[group] = options.get("name")
        for key, item in options.items():
            if key != "name":
                settings[f"{group}.{key}"] = item
        if isinstance(rates := options.get("rates"), dict):  # Each view's rate can be an axis.
            settings |= {f"{group}.rates.{view}": rate for view, rate in rates.items()}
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


def summarise(values: Sequence[float]) -> MeanStd | None:
    if not values:
        return None
    mean = statistics.fmean(values)
    if len(values) == 1:
        return MeanStd(mean, None)
    return MeanStd(mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values) - 1))


def group_by(items: Iterable[Item], key: Callable[[Item], Shared]) -> dict[Shared, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def group_of(key: str) -> str:
    return key.partition(".")[0]


@cache
def poses_problem(key: str) -> bool:
    return group_of(key) in PROBLEM_GROUPS


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_text(value: Any) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, str):
        return value
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, list):
        return f"[{','.join(map(as_text, value))}]"
    if isinstance(value, dict):
        items = ",".join(f"{key}:{as_text(item)}" for key, item in value.items())
        return f"{{{items}}}"
    return str(value)


@dataclass(frozen=True)
class CollectedCells:
    """The cells to report, and the files that were left out."""

    folders: list[Path]
    cells: list[Cell]
    damaged: list[Path]
    superseded: list[Path]


def collect(
    folders: Sequence[Path], rescore: Callable[[list[Record]], list[Record]] = list
) -> CollectedCells:
    found: list[tuple[RecordStore, Record]] = []
    damaged: list[Path] = []
    for folder in folders:
        if not folder.is_dir():
            raise ValueError(f"{folder} is not a folder. Give the output_dir of a run.")
        store = RecordStore(folder)
        records, unreadable = store.read_all()
        if not records and not unreadable:
            raise ValueError(f"{folder} has no records. {_hint(folder)}")
        found += [(store, record) for record in records]
        damaged += unreadable
    if not found:
        raise ValueError(f"Every record is damaged, such as {damaged[0]}. Run the sweep again.")

    kept = current(record for _, record in found)
    # Records finish in no fixed order, and a report should not depend on it.
    cells = sorted(gather(rescore(kept)), key=_natural_order)
    kept_ids = set(map(id, kept))
    shown = {cell.value("cell") for cell in cells}
    superseded = [
        store.path(record.cell, record.repeat)
        for store, record in found
        if id(record) not in kept_ids and record.cell not in shown
    ]
    return CollectedCells(list(folders), cells, damaged, superseded)


def _hint(folder: Path) -> str:
    inner = sorted(str(path.parent) for path in folder.glob("*/records"))
    return f"These have: {', '.join(inner[:5])}" if inner else "Give the output_dir of a run."


def _natural_order(cell: Cell) -> tuple[object, ...]:
    """By name, with task2 before task10, and a method's defaults before its variations."""
    names = " ".join(cell.texts.get(key, "") for key in ("dataset", "split", "method"))
    parts = [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", names)]
    values = [(key, cell.value(key)) for key in cell.changed]
    changes = [(key, value if isinstance(value, int | float) else 0) for key, value in values]
    return parts, len(changes), changes, list(cell.texts.values())
