"""Which of a folder's records are current, when a setting has run on several data or codes."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from mvsub.records.record import Record

# Methods that were designed anew under the same name, and a parameter that came with that.
_REDESIGNED = {"auto_cluster": "fuse_ranks", "auto_classify": "fuse_ranks"}
_EARLIER = " (first design)"


def current(records: Iterable[Record], in_use: Collection[str] = ()) -> list[Record]:
    """Drop duplicates, and records of a config that has since run on other data or code.

    The cells `in_use` count as the newest of their configs, as after a change has been undone.
    """
    by_age = sorted(records, key=lambda record: record.reused or record.finished)
    if in_use:
        by_age.sort(key=lambda record: record.cell in in_use)
    shapes = _Shapes()
    stored = by_age
    by_age = [shapes.up_to_date(record) for record in reversed(by_age)][::-1]
    configs = [json.dumps(record.config, sort_keys=True) for record in by_age]
    versions = [(it.data_checksum, it.code_checksum, it.stored_cell) for it in by_age]
    newest = dict(zip(configs, versions, strict=True))
    kept: dict[tuple[str, int], Record] = {}
    for record, original, config, version in zip(by_age, stored, configs, versions, strict=True):
        key = (config, record.repeat)
        if version == newest[config] and (key not in kept or record.succeeded):
            kept[key] = _marked(original) if _is_of_first_design(original) else record
    return list(kept.values())


def _is_of_first_design(record: Record) -> bool:
    method = record.config["method"]
    name, package = _identity(method)
    return package == "mvsub" and name in _REDESIGNED and _REDESIGNED[name] not in method


def _marked(record: Record) -> Record:
    """Titled so that it shares no row with today's method."""
    title = record.titles["method"].removesuffix(_EARLIER) + _EARLIER
    return record.model_copy(update={"titles": record.titles | {"method": title}})


@dataclass
class _Shapes:
    """Gives older configs the keys of the newest, which it must see first.

    A parameter that was added since gets its default, and a default that was dropped goes. So a
    setting stays one setting when the code's signatures change.
    """

    # For each option, its newest keys, and the value of each where a record left it alone.
    keys: dict[Any, list[str]] = field(default_factory=dict)
    defaults: dict[Any, dict[str, Any]] = field(default_factory=dict)
    configs: dict[str, dict[str, Any] | None] = field(default_factory=dict)

    def up_to_date(self, record: Record) -> Record:
        if (seen := repr((record.config, record.changed))) not in self.configs:
            config = self._config(record.config, record.changed)
            self.configs[seen] = None if config == record.config else config
        if self.configs[seen] is None:
            return record
        return record.model_copy(update={"config": self.configs[seen], "stored_cell": record.cell})

    def _config(self, config: dict[str, Any], changed: list[str]) -> dict[str, Any]:
        shaped = {}
        for group, spec in config.items():
            if isinstance(spec, dict):
                own = [key.partition(".")[2] for key in changed if key.startswith(f"{group}.")]
                searched = config.get("tune", {}).get("grid") or {} if group == "method" else {}
                shaped[group] = self._shape((group, *_identity(spec)), spec, [*own, *searched])
        loose = {key: value for key, value in config.items() if key not in shaped}
        return shaped | self._shape(None, loose, changed)

    def _shape(self, option: Any, spec: dict[str, Any], chosen: list[str]) -> dict[str, Any]:
        keys = self.keys.setdefault(option, [*spec, *chosen])
        defaults = self.defaults.setdefault(option, {})
        for key in (spec.keys() & keys) - {*chosen}:
            defaults.setdefault(key, spec[key])
        added = {k: defaults[k] for k in keys if k in defaults and k not in (*spec, *chosen)}
        kept = {key: value for key, value in spec.items() if key in keys or key in chosen}
        moved = {"_target_": defaults["_target_"]} if "_target_" in kept else {}
        return kept | added | moved


def _identity(spec: dict[str, Any]) -> tuple[Any, str]:
    """A packaged option is known by its name alone, wherever its code has moved."""
    target = spec.get("_target_", "")
    return spec.get("name"), "mvsub" if target.startswith("mvsub.") else target
