"""From a point to a complete config: each group's option, with the overrides that it takes."""

import inspect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mvsub.config.components import ConfigError, Spec, parameters, suggestion, target
from mvsub.config.composing import ConfigOptions, anchored, interpolated
from mvsub.config.inputs import Inputs
from mvsub.config.keys import GROUPS, CellSettings, Role, checked_citation
from mvsub.config.overrides import Variant
from mvsub.config.sweeps import Point
from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.data.files.images import PAIRED_HINT
from mvsub.data.files.tables.sources import stem_of
from mvsub.evaluation.draw import Task
from mvsub.methods.clustering.base import Clusterer

# Keys of an option's YAML that describe it, and are not passed to its target.
_DESCRIPTIVE = {
    "dataset": ("about", "split", "mask"),
    "method": ("role", "cite", "grid", "preprocess"),
}
_SET_BY_RUNNER = ("name", "random_state", "data_dir")
NONE: Spec = {"name": "none"}
_REQUIRED = "???"
_TASK_WORDS = {"recognition": "recognition", "semi_supervised": "semi-supervised classification"}


class UnsuitableError(ConfigError):
    """A method does not suit a data set or an option, although each is valid."""


@dataclass(frozen=True)
class ResolvedConfig:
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
class ChosenOption:
    """A group's option after overrides: its spec, its descriptive keys, and what was changed."""

    spec: Spec
    about: dict[str, Any]
    changed: list[str]


@dataclass
class Resolver:
    """Resolves the points of one command, and tracks which overrides found a taker."""

    options: ConfigOptions
    task_defaults: dict[str, dict[str, str]]
    inputs: Inputs
    # A preset's choices for single methods, which come before their own.
    method_defaults: dict[str, dict[str, str]] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    # For an override that some option does not take: that option's name, and what it does take.
    passed_over: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def request(self, point: Point) -> ResolvedConfig:
        point = _with_variants_settings(point)
        settings = CellSettings.read(point)
        dataset, method = self.choose("dataset", point), self.choose("method", point)
        task = task_of(method.spec)
        defaults = self.task_defaults[task] | dataset.about | method.about
        defaults |= self.method_defaults.get(method.spec["name"], {})
        choices = {"dataset": dataset, "method": method}
        for group in GROUPS[2:]:
            choices[group] = self.choose(group, point, defaults.get(group, "none"))
        config: dict[str, Any] = {group: choice.spec for group, choice in choices.items()}
        config |= settings.model_dump(exclude={"repeats"})
        if "${" in repr([choice.spec for choice in choices.values()]):
            config = interpolated(config, point)
        _set_grid(config, method, point)
        changed = [key for choice in choices.values() for key in choice.changed]
        changed += ["shuffle_labels"] if settings.shuffle_labels else []
        changed += ["order"] if settings.order == "sorted" else []
        titles = {
            group: str(c.about["title"]) for group, c in choices.items() if "title" in c.about
        }
        if "path" in dataset.spec:
            titles.setdefault("dataset", data_name(Path(dataset.spec["path"])))
        titles.setdefault("method", method.spec["name"])
        refusal = self._refusal(choices, settings, task)
        cite = checked_citation(method.about.get("cite"))
        return ResolvedConfig(
            config, titles, changed, _role(method), settings.repeats, refusal, cite
        )

    def choose(self, group: str, point: Point, default: str | None = None) -> ChosenOption:
        point, given = _with_variants_settings(point), point.get(group)
        variant = given if isinstance(given, Variant) else None
        if variant and variant.definition:
            name, spec = variant.name, {"name": variant.name} | variant.definition
        elif found := self._option_name(group, variant.name if variant else given, default):
            name, spec = found, {"name": found} | self.options.load(group, found)
        else:
            return self._override(group, point, dict(NONE), {}, [])
        if variant and variant.title:
            spec["title"] = variant.title
        descriptive = ("title", *_DESCRIPTIVE.get(group, ()))
        about = {key: spec.pop(key) for key in descriptive if key in spec}
        chosen = [group] if default is not None and name != default else []
        # A packaged data set, which has an `about`, keeps its name in a sweep beside a user's.
        if group == "dataset" and "dataset.title" in point and "about" not in about:
            about["title"] = point["dataset.title"]
            point = {key: value for key, value in point.items() if key != "dataset.title"}
            self.taken.add("dataset.title")
        return self._override(group, point, spec, about, chosen)

    def check_all_taken(self) -> None:
        """An override must apply to at least one option of the command."""
        for key, takers in self.passed_over.items():
            if key in self.taken:
                continue
            group, parameter = key.split(".")[:2]
            names = self.options.names(group)
            owners = [name for name in names if parameter in self.options.load(group, name)]
            known = dict.fromkeys(name for accepted in takers.values() for name in accepted)
            hint = suggestion(parameter, known)
            if owners and group != "method":
                hint = f"It belongs to {group}={' or '.join(owners)}: add that."
            raise ConfigError(f"{group}={','.join(takers)} has no setting '{parameter}'. {hint}")

    def check_pair(self, dataset: ChosenOption, method: ChosenOption, task: Task) -> None:
        data = self.inputs.dataset(dataset.spec)
        if _suits(task, data):
            return
        tasks = {name: self._method_task(name) for name in self.options.names("method")}
        methods = [name for name, other in tasks.items() if other and _suits(other, data)]
        # A packaged data set is unpaired exactly if it names its own split.
        datasets = [
            name
            for name in self.options.names("dataset")
            if name != "file"
            and ("split" in self.options.load("dataset", name)) == (task == "recognition")
        ]
        kind = "paired" if isinstance(data, PairedData) else "unpaired"
        cure = f" {PAIRED_HINT}" if getattr(data, "image_size", None) else ""
        raise UnsuitableError(
            f"method={method.spec['name']} is for {_TASK_WORDS.get(task, task)}, which does not "
            f"suit the {kind} views of dataset={dataset.spec['name']}.{cure}\n"
            f"Methods for this data: {', '.join(methods)}.\n"
            f"Data for this method: {', '.join(datasets)}."
        )

    def check_task(self, group: str, spec: Spec, method: ChosenOption, task: Task) -> None:
        if _serves(spec, task):
            return
        names = self.options.names(group)
        suited = [n for n in names if _serves({"name": n} | self.options.load(group, n), task)]
        raise UnsuitableError(
            f"{group}={spec['name']} does not suit {_TASK_WORDS.get(task, task)}, the task of "
            f"method={method.spec['name']}. "
            + (f"Choose from: {', '.join(suited)}." if suited else "Leave it out.")
        )

    def _refusal(
        self, choices: dict[str, ChosenOption], settings: CellSettings, task: Task
    ) -> UnsuitableError | None:
        try:
            self.check_pair(choices["dataset"], choices["method"], task)
            for group in GROUPS[2:]:
                self.check_task(group, choices[group].spec, choices["method"], task)
        except UnsuitableError as error:
            return error
        if settings.shuffle_labels and task != "recognition":
            return UnsuitableError(
                "shuffle_labels is a control for recognition only. Leave it out."
            )
        return None

    def _method_task(self, name: str) -> Task | None:
        try:
            return task_of({"name": name} | self.options.load("method", name))
        except ValueError:
            return None

    def _option_name(self, group: str, given: Any, default: str | None) -> str | None:
        names = self.options.names(group)
        if given is None:
            return default if default in names else None
        if group == "tune" and isinstance(given, bool):
            return "grid" if given else "none"
        if str(given) not in names:
            own = {
                "method": f" Your own goes in method/{given}.yaml under a --config-dir folder.",
                "dataset": " For your own, write dataset=file dataset.path=…",
            }
            hint = suggestion(str(given), names) + own.get(group, "")
            raise ConfigError(f"There is no {group} '{given}'. {hint}")
        return str(given)

    def _override(
        self, group: str, point: Point, spec: Spec, about: dict[str, Any], changed: list[str]
    ) -> ChosenOption:
        accepted = {k: v for k, v in parameters(spec).items() if k not in _SET_BY_RUNNER}
        for name in spec.keys() - accepted.keys() - {"name", "_target_"}:
            hint = suggestion(name, accepted) if "_target_" in spec else "It lacks a _target_."
            raise ConfigError(f"{group}/{spec['name']}.yaml sets the unknown '{name}'. {hint}")
        spec |= {
            k: p.default for k, p in accepted.items() if k not in spec and _is_scalar(p.default)
        }
        for key, value in point.items():
            if not key.startswith(f"{group}."):
                continue
            name, _, inner = key.removeprefix(f"{group}.").partition(".")
            if name not in accepted:
                self.passed_over.setdefault(key, {})[spec["name"]] = list(accepted)
                continue
            self.taken.add(key)
            if inner:
                value = {**(spec[name] if isinstance(spec.get(name), dict) else {}), inner: value}
            if spec.get(name, ...) != value:
                changed = [*changed, f"{group}.{name}"]
            spec[name] = value
        for name, parameter in accepted.items():
            if spec.get(name, parameter.default) in (_REQUIRED, inspect.Parameter.empty):
                raise ConfigError(f"{group}={spec['name']} needs {group}.{name}=…")
            # So that lam=1 and lam=1.0 are one experiment.
            if type(spec.get(name)) is int and isinstance(parameter.default, float):
                spec[name] = float(spec[name])
        return ChosenOption(anchored(group, spec, self.options.user_folders), about, changed)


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


def imputation(request: ResolvedConfig, method: Any) -> Spec:
    """What fills missing views for a method: nothing, if it takes them as they are."""
    native = takes_gaps(method) and "impute" not in request.changed
    return NONE if native else request.config["impute"]


def takes_gaps(method: Any) -> bool:
    return getattr(method, "handles_missing_views", False) and not method.single_view


def data_name(path: Path) -> str:
    """What to call a user's data. A dot in a folder's name starts no suffix."""
    return path.name if path.is_dir() else stem_of(path)


def _with_variants_settings(point: Point) -> Point:
    """A variant's settings are overrides too, which give way to those of the whole run."""
    variants = {group: it for group, it in point.items() if isinstance(it, Variant)}
    own = {f"{group}.{k}": v for group, it in variants.items() for k, v in it.settings.items()}
    return own | point


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, bool | int | float | str)


def _suits(task: Task, data: Dataset) -> bool:
    return isinstance(data, PairedData) == (task != "recognition")


def _serves(spec: Spec, task: Task) -> bool:
    return "_target_" not in spec or task in getattr(target(spec), "tasks", (task,))


def _role(method: ChosenOption) -> Role:
    role = method.about.get("role", "user")
    if role not in get_args(Role):
        raise ConfigError(f"There is no role '{role}'. {suggestion(str(role), get_args(Role))}")
    return role


def _set_grid(config: dict[str, Any], method: ChosenOption, point: Point) -> None:
    """Search the given grid, or the method's own less the parameters that the command fixes."""
    if "grid" not in config["tune"]:
        return
    own = method.about.get("grid") or {}
    grid = config["tune"]["grid"] or {k: v for k, v in own.items() if f"method.{k}" not in point}
    config["tune"] = config["tune"] | {"grid": grid} if grid else NONE
    config["method"] = {key: value for key, value in config["method"].items() if key not in grid}
