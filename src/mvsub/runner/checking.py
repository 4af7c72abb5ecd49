"""Checking a config against its data before any work, and completing it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np
from sklearn.model_selection import ParameterGrid

from mvsub.config.components import ConfigError, Spec, build, parameters, suggestion, target
from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.evaluation.draw import Draw, ProtocolError, Task
from mvsub.evaluation.masks import FoldMask
from mvsub.evaluation.protocol import Protocol
from mvsub.methods.clustering.base import Clusterer
from mvsub.methods.parameters import is_auto
from mvsub.records.record import Role
from mvsub.runner.experiment import Experiment, config_code_checksum
from mvsub.runner.inputs import Inputs, data_checksum, protocol_key
from mvsub.runner.limits import Limits
from mvsub.runner.tuning import validation_folds

NONE: Spec = {"name": "none"}
_PAPERS_REPEATS: dict[Task, int] = {"recognition": 5, "semi_supervised": 10, "clustering": 10}


class UnsuitableError(ConfigError):
    """A method does not suit a data set or an option, although each is valid."""


@dataclass(frozen=True)
class Request:
    """A config with every group chosen, and how to describe it."""

    config: dict[str, Any]
    titles: dict[str, str]
    changed: list[str]
    role: Role
    repeats: int | None
    # Why its options do not go together.
    refusal: UnsuitableError | None = None
    cite: str | None = None

    def check(self) -> None:
        if self.refusal is not None:
            raise self.refusal


@dataclass(frozen=True)
class Verdict:
    """A request's experiments: one, or one per view for a single-view method."""

    experiments: list[Experiment]
    # Why they cannot run.
    refusal: Exception | None = None

    @property
    def reason(self) -> str | None:
        """The refusal for a skipped cell. Its first sentence serves as a table's footnote."""
        if self.refusal is None:
            return None
        brief = "Too large" if isinstance(self.refusal, MemoryError) else "Not applicable"
        return f"{brief}. {str(self.refusal).splitlines()[0]}"


def task_of(method: Spec) -> Task:
    task: Any = getattr(target(method), "task", None) if "_target_" in method else None
    if task not in get_args(Task):
        raise ConfigError(
            f"The method '{method['name']}' names no task. Its _target_ must be a subclass of "
            "mvsub.Recognizer, mvsub.SemiSupervisedClassifier or mvsub.Clusterer."
        )
    return task


def with_cluster_count(method: Spec, data: Dataset) -> Spec:
    """The method with `n_clusters: null` replaced by the number of classes, or else by "auto"."""
    if method.get("n_clusters", 0) is not None:
        return method
    n_classes = 0 if data.labels is None else len(np.setdiff1d(data.labels, [UNLABELLED]))
    if not n_classes and target(method).fit is not Clusterer.fit:
        raise UnsuitableError(
            "The data has no labels, so the number of clusters is unknown, and a method with a "
            "`fit` of its own cannot have it chosen. Give it with method.n_clusters=…"
        )
    return method | {"n_clusters": n_classes or "auto"}


def imputation(request: Request, method: Any) -> Spec:
    """What fills missing views for a method: nothing, if it takes them as they are."""
    native = _takes_gaps(method) and "impute" not in request.changed
    return NONE if native else request.config["impute"]


@dataclass
class Planner:
    """Turns requests into experiments, and finds the errors that their runs would meet."""

    inputs: Inputs
    limits: Limits = field(default_factory=Limits)
    # On a cluster, this machine's free memory says nothing.
    runs_here: bool = True
    _draws: dict[tuple[str, int], Draw] = field(default_factory=dict)

    def plan(self, request: Request) -> Iterator[Experiment]:
        """A request's experiments, or its refusal."""
        verdict = self.examine(request)
        if verdict.refusal is not None:
            raise verdict.refusal
        yield from verdict.experiments

    def examine(self, request: Request) -> Verdict:
        """Raises only for what is wrong on any data, such as a parameter out of range."""
        config, task = dict(request.config), task_of(request.config["method"])
        protocol = self.inputs.protocol(config, task)
        data = protocol.data
        repeats = request.repeats or _default_repeats(protocol)
        seen, refusal = list(data.view_names), None
        try:
            request.check()
            config["method"] = with_cluster_count(config["method"], data)
            method = build(config["method"])
            draws = [self._draw(config, protocol, repeat) for repeat in range(repeats)]
            seen = _views_seen(data, draws[0])
            config["impute"] = _imputation_run(request, method, draws)
            self._check_size(config, method, data, draws[0])
            _check_tuning(config, data, draws[0])
        except (UnsuitableError, ProtocolError, MemoryError) as error:
            refusal = error
        single_view = getattr(target(config["method"]), "single_view", False)
        experiments = [
            Experiment(
                config=config | {"view": views[0] if single_view else None},
                data_checksum=data_checksum(protocol),
                code_checksum=config_code_checksum(config),
                task=task,
                titles=request.titles,
                changed=[key for key in request.changed if _is_set(config, key)],
                role=request.role,
                cite=request.cite,
                views=views,
                single_view=single_view,
                repeats=repeats,
                notes=list(data.notes),
                caveats=[] if refusal else [*protocol.caveats(), *_count_caveats(config["method"])],
            )
            for views in ([[name] for name in seen] if single_view else [seen])
        ]
        return Verdict(experiments, refusal)

    def _check_size(self, config: dict[str, Any], method: Any, data: Dataset, draw: Draw) -> None:
        size = _size(config, method, data, draw)
        limit = self.limits.memory_limit
        if limit and (needed := method.memory_needed(*size) / 1e9) > limit:
            raise MemoryError(
                f"{type(method).__name__} needs about {needed:,.2g} GB, and memory_limit is "
                f"{limit:g}. Raise that, or use {method.scalable_alternative}."
            )
        if self.runs_here:
            method.check_memory(*size)
        count = config["method"].get("n_clusters", 2)
        if not is_auto(count) and (isinstance(count, str) or not 2 <= count < data.n_samples):
            raise UnsuitableError(
                f"method.n_clusters must be at least 2 and below the {data.n_samples} samples, "
                f"or auto, but is {count}."
            )

    def _draw(self, config: dict[str, Any], protocol: Protocol, repeat: int) -> Draw:
        key = protocol_key(config), repeat
        if key not in self._draws:
            self._draws[key] = protocol.draw(repeat)
        return self._draws[key]


def _count_caveats(method: Spec) -> list[str]:
    chosen = "auto_cluster chose the number of clusters in each repeat, without labels."
    return [chosen] * is_auto(method.get("n_clusters"))


def _default_repeats(protocol: Protocol) -> int:
    if isinstance(protocol.mask, FoldMask):
        return len(protocol.mask.folds)
    return _PAPERS_REPEATS[protocol.task]


def _is_set(config: dict[str, Any], key: str) -> bool:
    group, _, parameter = key.partition(".")
    return parameter in config[group] if parameter else config[group] != NONE


def _takes_gaps(method: Any) -> bool:
    return getattr(method, "handles_missing_views", False) and not method.single_view


def _imputation_run(request: Request, method: Any, draws: list[Draw]) -> Spec:
    """The imputation that really runs, so that a record never names one that did nothing."""
    if all(draw.present is None or draw.present.all() for draw in draws):
        return NONE
    spec = imputation(request, method)
    if spec == NONE and not _takes_gaps(method):
        raise UnsuitableError(
            f"method={request.config['method']['name']} needs complete views, and some are "
            f"missing. Use impute=mean or impute=regression, or {method.scalable_alternative}."
        )
    return spec


def _views_seen(data: Dataset, draw: Draw) -> list[str]:
    if isinstance(data, PairedData):
        return list(data.view_names)
    return [data.view_names[view] for view in np.unique(data.views[draw.train])]


def _size(config: dict[str, Any], method: Any, data: Dataset, draw: Draw) -> tuple[int, list[int]]:
    """The number of samples and the widths of the views that the method will get."""
    if not isinstance(data, PairedData):
        width = min(data.X.shape[1], config["preprocess"].get("n_axes", data.X.shape[1]))
        return int(draw.train.sum()), [width]
    widths = [X.shape[1] for X in data.views]
    return data.n_samples, [max(widths)] if method.single_view else widths


def _check_tuning(config: dict[str, Any], data: Dataset, draw: Draw) -> None:
    search = build(config["tune"])
    if search is None:
        return
    known = parameters(config["method"])
    for name in search.grid.keys() - known.keys():
        raise ConfigError(f"The grid names '{name}', not a parameter. {suggestion(name, known)}")
    for params in ParameterGrid(search.grid):
        build(config["method"], **params)
    if data.labels is not None and draw.train.any():
        validation_folds(data.labels[draw.train], search.folds, np.random.default_rng(0))
