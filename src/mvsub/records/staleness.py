"""Which of a folder's records are current, when a setting has run on several data or codes."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from mvsub.records.record import Record


def current(records: Iterable[Record], in_use: Collection[str] = ()) -> list[Record]:
    """Drop duplicates, and records of a config that has since run on other data or code.

    The cells `in_use` count as the newest of their configs, as after a change has been undone.
    """
    by_age = sorted(records, key=lambda record: record.reused or record.finished)
    if in_use:
        by_age.sort(key=lambda record: record.cell in in_use)
    cells = [record.cell for record in by_age]
    configs = _current_configs(dict(zip(reversed(cells), reversed(by_age), strict=True)))
    kept: dict[tuple[str, int], Record] = {}
    for cell, record in zip(cells, by_age, strict=True):
        key = cell, record.repeat
        if cell in configs and (key not in kept or record.succeeded):
            kept[key] = _with_config(record, configs[cell])
    return list(kept.values())


def _current_configs(newest_first: dict[str, Record]) -> dict[str, dict[str, Any]]:
    """The newest cell of each setting, and its config with the keys that the options have now."""
    signatures = _Signatures()
    settings: set[str] = set()
    configs = {}
    for cell, record in newest_first.items():
        config = signatures.updated(record.config, record.changed)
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


@dataclass
class _Signatures:
    """Gives older configs the keys of the newest, which it must see first.

    A parameter that was added since gets its default, and one that was dropped goes. So a setting
    stays one setting when somebody edits the signature of a method, a mask or a loader.
    """

    _by_option: dict[Any, _Signature] = field(default_factory=dict)

    def updated(self, config: dict[str, Any], changed: list[str]) -> dict[str, Any]:
        updated = dict(config)
        for group, spec in config.items():
            if not isinstance(spec, dict):
                continue
            chosen = [key.partition(".")[2] for key in changed if key.startswith(f"{group}.")]
            if group == "method":
                chosen += config["tune"].get("grid") or []
            newest = _Signature([*spec, *chosen])
            signature = self._by_option.setdefault(_option(group, spec), newest)
            updated[group] = signature.updated(spec, chosen)
        return updated


def _option(group: str, spec: dict[str, Any]) -> tuple[str, str, str]:
    """A packaged option is known by its name alone, and a user's also by its target."""
    target = spec.get("_target_", "")
    return group, spec["name"], "mvsub" if target.startswith("mvsub.") else target
