"""From overrides and their preset to the points that they ask for."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from mvsub.config.components import ConfigError, suggestion
from mvsub.config.composing import Config, ConfigOptions, plain
from mvsub.config.keys import GROUPS, CellSettings, PartSettings, RunSettings
from mvsub.config.overrides import Overrides, parse_values

# One value for each of some keys, such as {"method": "imsl", "method.lam": 0.1}.
Point: TypeAlias = dict[str, Any]
Sweep: TypeAlias = dict[str, list[Any]]

_TOP_KEYS = (*GROUPS, *CellSettings.model_fields, *RunSettings.model_fields, "experiment")


@dataclass(frozen=True)
class SweepPart:
    """Points, and the specs of the tables and figures to make of their records."""

    points: list[Point]
    outputs: list[dict[str, Any]]


def compose_base(options: ConfigOptions, overrides: Overrides, multirun: bool) -> Config:
    """The default config under the chosen preset and launcher."""
    words = overrides.for_hydra
    if overrides.experiment is None:
        stays_in_process = not multirun and not any("launcher" in word for word in words)
        return options.compose(["hydra/launcher=basic", *words] if stays_in_process else words)
    presets = options.names("experiment")
    if overrides.experiment not in presets:
        hint = suggestion(overrides.experiment, presets)
        raise ConfigError(f"There is no experiment '{overrides.experiment}'. {hint}")
    return options.compose([f"experiment={overrides.experiment}", *words])


def run_settings(base: Config, overrides: Overrides) -> RunSettings:
    values = {key: base[key] for key in RunSettings.model_fields}
    for key in values.keys() & overrides.values.keys():
        if len(overrides.values[key]) > 1:
            raise ConfigError(f"{key} holds for the whole command. Give it one value.")
        values[key] = overrides.values[key][0]
    return RunSettings.read(values)


def unused_keys(base: Config) -> list[str]:
    """A remark on each top-level key of a preset that is no setting, and that nothing refers to."""
    values = plain(base)
    known = (*_TOP_KEYS, "hydra", "lineups", "parts", "task_defaults")
    return [
        f"The preset's key '{key}' is no setting, so it has no effect of its own."
        for key in values
        if key not in known and f"${{{key}" not in repr(values)
    ]


def expand(
    options: ConfigOptions, base: Config, overrides: Overrides, multirun: bool
) -> list[SweepPart]:
    """The preset's parts, narrowed by the overrides; one part if there is no preset."""
    asked = {key: v for key, v in overrides.values.items() if key not in RunSettings.model_fields}
    for key, values in asked.items():
        if len(values) > 1 and not multirun:
            raise ConfigError(
                f"{key} has several values. Add -m to sweep, or write a list as [a,b]."
            )
    parts = _preset_parts(base)
    sweeps = [sweep for part_sweeps, _ in parts for sweep in part_sweeps]
    if overrides.added_methods:
        listed = [name for sweep in sweeps for name in sweep.get("method", [])]
        methods = [*asked.get("method", listed), *overrides.added_methods]
        asked["method"] = [it for i, it in enumerate(methods) if it not in methods[:i]]
    for key, values in asked.items():
        _narrow(sweeps, key, values)
    for key in {key for sweep in sweeps for key in sweep}:
        _check_key(options, key)
    start = base_point(options, base)
    expanded = [
        SweepPart([start | point for sweep in part_sweeps for point in _points(sweep)], outputs)
        for part_sweeps, outputs in parts
    ]
    if not any(part.points for part in expanded):
        raise ConfigError("No run of this preset matches all the overrides. Leave one out.")
    return [part for part in expanded if part.points]


def _preset_parts(base: Config) -> list[tuple[list[Sweep], list[dict[str, Any]]]]:
    parts = []
    for name, values in plain(base.parts, resolve=True).items():
        part = PartSettings.read(values, f"parts.{name}.")
        sweeps = [{key: _as_list(value) for key, value in sweep.items()} for sweep in part.sweeps]
        parts.append((sweeps, part.outputs))
    hydra_params = base.hydra.sweeper.params or {}
    return parts or [([{key: parse_values(str(text)) for key, text in hydra_params.items()}], [])]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _narrow(sweeps: list[Sweep], key: str, values: list[Any]) -> None:
    """A value that the preset lists stays where it is. A new one goes wherever the key varies."""
    listed = [value for sweep in sweeps for value in sweep.get(key, [])]
    varied = any(len(sweep.get(key, [])) > 1 for sweep in sweeps)
    for sweep in sweeps:
        own = values if key in CellSettings.model_fields else sweep.get(key, values)
        takes_new = len(own) > 1 or not varied
        sweep[key] = [v for v in values if v in own or (takes_new and v not in listed)]


def _points(sweep: Sweep) -> list[Point]:
    """Every combination of the values, but that each title goes with the path in its position."""
    paths, titles = sweep.get("dataset.path", []), sweep.get("dataset.title", [])
    if titles and len(titles) != max(len(paths), 1):
        raise ConfigError(
            f"dataset.title has {len(titles)} values and dataset.path has {len(paths)}. "
            "Give one title for each path."
        )
    points = [dict(zip(sweep, it, strict=True)) for it in itertools.product(*sweep.values())]
    if len(titles) < 2:
        return points
    pairs = list(zip(paths, titles, strict=True))
    return [it for it in points if (it["dataset.path"], it["dataset.title"]) in pairs]


def group_hint(options: ConfigOptions, key: str, groups: Sequence[str] = GROUPS) -> str:
    """Advice for a setting that was typed without its group; empty if it is no setting."""
    owners = [
        f"{group}.{key}"
        for group in GROUPS
        if group in groups and any(key in options.load(group, n) for n in options.names(group))
    ]
    return f"Did you mean {' or '.join(owners)}?" if owners and key not in GROUPS else ""


def _check_key(options: ConfigOptions, key: str) -> None:
    group, dot, _ = key.partition(".")
    known = GROUPS if dot else _TOP_KEYS
    if group not in known:
        hint = group_hint(options, key) or suggestion(group, known)
        raise ConfigError(f"There is no key '{key}'. {hint}")


def base_point(options: ConfigOptions, base: Config) -> Point:
    """The choices of the defaults list, and whatever the preset sets on top of them."""
    point: Point = {key: base[key] for key in CellSettings.model_fields}
    for group in GROUPS:
        name = point[group] = base.hydra.runtime.choices.get(group)
        own = options.load(group, name) if name else {}
        values = plain(base[group]) if group in base else {}
        point |= {f"{group}.{key}": v for key, v in values.items() if own.get(key, ...) != v}
    return point
