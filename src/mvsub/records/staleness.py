"""Which of a folder's records are current, when a setting has run on several data or codes."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from mvsub.records.record import Record

# An option's group, its name, and where its code is from.
_OptionId: TypeAlias = tuple[str, str, str]


def current(records: Iterable[Record], in_use: Collection[str] = ()) -> list[Record]:
    """Drop duplicates, and records of a config that has since run on other data or code.

    The cells `in_use` count as the newest of their configs, as after a change has been undone.
    """
    by_age = sorted(records, key=last_used)
    if in_use:
        by_age.sort(key=lambda record: record.cell in in_use)
    cells = [record.cell for record in by_age]
    newest_first = dict(zip(reversed(cells), reversed(by_age), strict=True))
    configs = _current_configs(newest_first)
    kept: dict[tuple[str, int], Record] = {}
    for cell, record in zip(cells, by_age, strict=True):
        key = cell, record.repeat
        if cell in configs and (key not in kept or record.succeeded):
            kept[key] = _with_config(record, configs[cell])
    return list(kept.values())


def last_used(record: Record) -> datetime:
    return record.reused or record.finished


def _current_configs(newest_first: dict[str, Record]) -> dict[str, dict[str, Any]]:
    """The newest cell of each setting, and its config with the keys that the options have now."""
    signatures: dict[_OptionId, _Signature] = {}
    settings: set[str] = set()
    configs = {}
    for cell, record in newest_first.items():
        config = _with_newest_keys(record, signatures)
        setting = json.dumps(config, sort_keys=True)
        if setting not in settings:
            settings.add(setting)
            # Tables show a method's parameters, so it keeps those that it really ran with.
            configs[cell] = config | {"method": record.config["method"]}
    return configs


def _with_config(record: Record, config: dict[str, Any]) -> Record:
    if config == record.config:
        return record
    return record.model_copy(update={"config": config, "stored_cell": record.cell})


@dataclass
class _Signature:
    """The keys that an option has now, and the value of each where a record left it alone."""

    keys: list[str]
    defaults: dict[str, Any] = field(default_factory=dict)

    def updated(self, spec: dict[str, Any], chosen: list[str]) -> dict[str, Any]:
        for key, value in spec.items():
            if key in self.keys and key not in chosen:
                self.defaults.setdefault(key, value)
        updated = {key: value for key, value in spec.items() if key in self.keys or key in chosen}
        for key in self.keys:
            is_new = key not in spec and key not in chosen
            if key in self.defaults and (is_new or key == "_target_"):
                updated[key] = self.defaults[key]
        return updated


def _with_newest_keys(record: Record, signatures: dict[_OptionId, _Signature]) -> dict[str, Any]:
    """The record's config with the keys of each option's first entry into `signatures`.

    A parameter that was added since gets its default, and one that was dropped goes. So a setting
    stays one setting when somebody edits the signature of a method, a mask or a loader.
    """
    config = dict(record.config)
    for group, spec in record.config.items():
        if not isinstance(spec, dict):
            continue
        chosen = [key.partition(".")[2] for key in record.changed if key.startswith(f"{group}.")]
        if group == "method":
            chosen += record.config["tune"].get("grid") or []
        signature = signatures.setdefault(_option(group, spec), _Signature([*spec, *chosen]))
        config[group] = signature.updated(spec, chosen)
    return config


def _option(group: str, spec: dict[str, Any]) -> _OptionId:
    """A packaged option is known by its name alone, and a user's also by its target."""
    target = spec.get("_target_", "")
    return group, spec["name"], "mvsub" if target.startswith("mvsub.") else target
