"""From a point to a complete config: each group's option, with the overrides that it takes."""

import inspect
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mvsub.config.components import ConfigError, Spec, parameters, suggestion, target
from mvsub.config.composing import ConfigOptions, anchored, interpolated
from mvsub.config.inputs import Inputs
from mvsub.config.keys import GROUPS, CellSettings, Role, checked_citation
from mvsub.config.overrides import Variant
from mvsub.config.suitability import UnsuitableError, check_suitable, task_of
from mvsub.config.sweeps import Point
from mvsub.data.containers import UNLABELLED, Dataset
from mvsub.data.files.tables.sources import stem_of
from mvsub.methods.clustering.base import Clusterer

# Keys of an option's YAML that describe it, and are not passed to its target.
_DESCRIPTIVE = {
    "dataset": ("about", "split", "mask"),
    "method": ("role", "cite", "grid", "preprocess"),
}
_SET_BY_RUNNER = ("name", "random_state", "data_dir")
NONE: Spec = {"name": "none"}
_REQUIRED = "???"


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
    taken: set[str] = field(default_factory=set)
    # For an override that some option does not take: that option's name, and what it does take.
    passed_over: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    _chosen: dict[tuple[str, str | None, str], ChosenOption] = field(default_factory=dict)

    def resolve(self, point: Point) -> ResolvedConfig:
        """The complete config of a point."""
        point = _with_variants_settings(point)
        settings = CellSettings.read(point)
        dataset, method = self.choose("dataset", point), self.choose("method", point)
        task = task_of(method.spec)
        defaults = self.task_defaults[task] | dataset.about | self._inherited(method) | method.about
        choices = {"dataset": dataset, "method": method}
        for group in GROUPS[2:]:
            choices[group] = self.choose(group, point, defaults.get(group, "none"))
        config: dict[str, Any] = {group: choice.spec for group, choice in choices.items()}
        config |= settings.model_dump(exclude={"repeats"})
        if "${" in repr([choice.spec for choice in choices.values()]):
            config = interpolated(config, point)
        self._set_grid(config, method, point)
        changed = [key for choice in choices.values() for key in choice.changed]
        # A method that takes missing views has no fill by default, so any fill is a change.
        if _is_asked_for("impute", point) and takes_gaps(target(method.spec)):
            changed = list(dict.fromkeys([*changed, "impute"]))
        changed += ["max_samples"] if settings.max_samples else []
        changed += ["shuffle_labels"] if settings.shuffle_labels else []
        changed += ["order"] if settings.order == "sorted" else []
        refusal = None
        try:
            check_suitable(config, changed, self.inputs.dataset(config["dataset"]), self.options)
        except UnsuitableError as error:
            refusal = error
        cite = checked_citation(method.about.get("cite"))
        return ResolvedConfig(
            config, _titles(choices), changed, _role(method), settings.repeats, refusal, cite
        )

    def choose(self, group: str, point: Point, default: str | None = None) -> ChosenOption:
        """A group's option for a point. Most points of a sweep share most of their options."""
        own = {key: value for key, value in point.items() if key.partition(".")[0] == group}
        key = group, default, repr(own)
        if key not in self._chosen:
            self._chosen[key] = self._choose(group, _with_variants_settings(own), default)
        return self._chosen[key]

    def _choose(self, group: str, point: Point, default: str | None) -> ChosenOption:
        asked = point.get(group)
        variant = asked if isinstance(asked, Variant) else None
        if variant and variant.definition:
            name, spec = variant.name, {"name": variant.name} | variant.definition
        elif found := self._option_name(group, variant.name if variant else asked, default):
            name, spec = found, {"name": found} | self.options.load(group, found)
        else:
            return self._override(group, point, dict(NONE), {}, [])
        if variant and variant.title:
            spec["title"] = variant.title
        descriptive = ("title", *_DESCRIPTIVE.get(group, ()))
        about = {key: spec.pop(key) for key in descriptive if key in spec}
        if "_target_" not in spec and name != "none":
            raise ConfigError(
                f"{group}/{name}.yaml has no _target_, so it would do nothing. Name its class, "
                "as in _target_: my_module.MyClass."
            )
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
            if key == "tune":
                raise ConfigError(
                    f"method={','.join(takers)} has no grid, or none that is not fixed by the "
                    "command. Give one, as in 'tune.grid.lam=[0.1,1]', or leave tune out."
                )
            group, parameter = key.split(".")[:2]
            names = self.options.names(group)
            owners = [name for name in names if parameter in self.options.load(group, name)]
            known = dict.fromkeys(name for accepted in takers.values() for name in accepted)
            hint = suggestion(parameter, known)
            if owners and group != "method":
                hint = f"It belongs to {group}={' or '.join(owners)}: add that."
            raise ConfigError(f"{group}={','.join(takers)} has no setting '{parameter}'. {hint}")

    def remarks(self, asked: Collection[str]) -> list[str]:
        """For each key that was asked for, the options that do not take it."""
        return [
            f"{key} does not apply to {', '.join(names)}."
            for key, names in self.passed_over.items()
            if key in asked
        ]

    def _set_grid(self, config: dict[str, Any], method: ChosenOption, point: Point) -> None:
        """Search the given grid, or the method's own less the parameters that the command fixes."""
        if "grid" not in config["tune"]:
            return
        fixed = {key.removeprefix("method.") for key in point if key.startswith("method.")}
        grid = config["tune"]["grid"]
        if not grid:
            own = method.about.get("grid") or {}
            grid = {name: values for name, values in own.items() if name not in fixed}
        elif not isinstance(grid, dict):
            raise ConfigError(f"tune.grid is {grid}. Name its parameter: 'tune.grid.lam=[0.1,1]'.")
        for name in grid.keys() & fixed:
            if f"method.{name}" in method.changed:
                raise ConfigError(f"method.{name} is set, and is also in tune.grid. Leave one out.")
        if not grid:
            self.passed_over.setdefault("tune", {})[method.spec["name"]] = []
            config["tune"] = NONE
            return
        self.taken.add("tune")
        config["tune"] = config["tune"] | {"grid": grid}
        config["method"] = {key: it for key, it in config["method"].items() if key not in grid}

    def _inherited(self, method: ChosenOption) -> dict[str, str]:
        """A user's variant or subclass of a packaged method gets the input that suits that one."""
        if method.spec["name"] in self._packaged_methods:
            return {}
        specs = [self.options.load("method", name) for name in self._packaged_methods]
        for base in inspect.getmro(target(method.spec)):
            is_ours = base.__module__.startswith("mvsub.")
            for spec in specs:
                if is_ours and spec["_target_"] == f"mvsub.{base.__name__}":
                    return {"preprocess": spec["preprocess"]} if "preprocess" in spec else {}
        return {}

    @cached_property
    def _packaged_methods(self) -> list[str]:
        return sorted(set(self.options.names("method")) - set(self.options.own_names("method")))

    def _option_name(self, group: str, asked: Any, default: str | None) -> str | None:
        names = self.options.names(group)
        if asked is None:
            asked = default
        if asked is None or (asked == "none" and asked not in names and group not in GROUPS[:2]):
            return None
        if group == "tune" and isinstance(asked, bool):
            return "grid" if asked else "none"
        if str(asked) not in names:
            own = {
                "method": f" Your own goes in method/{asked}.yaml under a --config-dir folder.",
                "dataset": " For your own, write dataset=file dataset.path=…",
            }
            hint = suggestion(str(asked), names) + own.get(group, "")
            raise ConfigError(f"There is no {group} '{asked}'. {hint}")
        return str(asked)

    def _override(
        self, group: str, point: Point, spec: Spec, about: dict[str, Any], changed: list[str]
    ) -> ChosenOption:
        accepted = {k: v for k, v in parameters(spec).items() if k not in _SET_BY_RUNNER}
        spec = _with_defaults(group, spec, accepted)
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


def with_cluster_count(method: Spec, data: Dataset) -> Spec:
    """The method with `n_clusters: null` replaced by the number of classes, or else by "auto"."""
    if method.get("n_clusters", 0) is not None:
        return method
    known = np.empty(0, int) if data.labels is None else data.labels[data.labels != UNLABELLED]
    n_classes = int(np.count_nonzero(np.bincount(known)))
    if not n_classes and target(method).fit is not Clusterer.fit:
        raise UnsuitableError(
            "The data has no labels, so the number of clusters is unknown, and a method with a "
            "`fit` of its own cannot have it chosen. Give it with method.n_clusters=…"
        )
    return method | {"n_clusters": n_classes or "auto"}


def imputation(resolved: ResolvedConfig, method: Any) -> Spec:
    """What fills missing views for a method: nothing, if it takes them as they are."""
    native = takes_gaps(method) and "impute" not in resolved.changed
    return NONE if native else resolved.config["impute"]


def takes_gaps(method: Any) -> bool:
    """Whether a method or its class needs no fill. One that sees a single view always does."""
    is_single_view = getattr(method, "single_view", False)
    return getattr(method, "handles_missing_views", False) and not is_single_view


def data_name(path: Path) -> str:
    """What to call a user's data. A dot in a folder's name starts no suffix."""
    return path.name if path.is_dir() else stem_of(path)


def _with_variants_settings(point: Point) -> Point:
    """A variant's settings are overrides too, which give way to those of the whole run."""
    variants = {group: it for group, it in point.items() if isinstance(it, Variant)}
    own = {f"{group}.{k}": v for group, it in variants.items() for k, v in it.settings.items()}
    return own | point


def _with_defaults(group: str, spec: Spec, accepted: dict[str, inspect.Parameter]) -> Spec:
    """An option's keys and its target's defaults, so that a record says all that was used."""
    for name in spec.keys() - accepted.keys() - {"name", "_target_"}:
        hint = suggestion(name, accepted)
        raise ConfigError(f"{group}/{spec['name']}.yaml sets the unknown '{name}'. {hint}")
    complete = dict(spec)
    if group == "method" and "n_clusters" in accepted:
        complete.setdefault("n_clusters", None)  # The number of classes, and not a fixed default.
    for name, parameter in accepted.items():
        if _is_scalar(parameter.default):
            complete.setdefault(name, parameter.default)
    return complete


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, bool | int | float | str)


def _is_asked_for(group: str, point: Point) -> bool:
    return any(key.partition(".")[0] == group and value is not None for key, value in point.items())


def _titles(choices: dict[str, ChosenOption]) -> dict[str, str]:
    """How tables write the options, by group."""
    titles = {group: str(it.about["title"]) for group, it in choices.items() if "title" in it.about}
    if "path" in choices["dataset"].spec:
        titles.setdefault("dataset", data_name(Path(choices["dataset"].spec["path"])))
    titles.setdefault("method", choices["method"].spec["name"])
    return titles


def _role(method: ChosenOption) -> Role:
    role = method.about.get("role", "user")
    if role not in get_args(Role):
        raise ConfigError(f"There is no role '{role}'. {suggestion(str(role), get_args(Role))}")
    return role
