"""Bringing a record of an earlier format up to date. No other module knows those formats.

Each function takes the fields of one format and returns those of the next. It fills in only what
its format could lack, so a file that has lost any other field still counts as damaged.
"""

from typing import Any, TypeAlias

from mvsub.records.record import FORMAT_VERSION, cell_id

Fields: TypeAlias = dict[str, Any]

# Format 2 gained these one by one, so its early files lack some of them too.
_ADDED_IN_FORMAT_2: Fields = {
    "caveats": [],
    "cite": None,
    "imported": None,
    "reused": None,
    "skipped": None,
    "limit": {},
    "predictions": None,
    "truth": None,
    "peak_bytes": None,
    "data": None,
    "sketch": None,
}
_ADDED_IN_FORMAT_3: Fields = {
    "stages": [],
    "step_name": "iteration",
    "corruption_rates": {},
    "realigned": False,
}


def up_to_date(fields: Fields) -> Fields:
    """The fields of a stored record in today's format."""
    if fields["version"] == FORMAT_VERSION:
        return fields
    # The file is named for its config as it was written.
    cell = cell_id(fields["config"], fields["data_checksum"], fields["code_checksum"])
    while fields["version"] != FORMAT_VERSION:
        fields = _STEPS[fields["version"]](fields)
    return fields | {"stored_cell": cell}


def _from_1_to_2(fields: Fields) -> Fields:
    return _ADDED_IN_FORMAT_2 | fields | {"version": 2}


def _from_2_to_3(fields: Fields) -> Fields:
    config = {key: _with_public_target(value) for key, value in fields["config"].items()}
    config.setdefault("order", "shuffled")
    config |= {"pairing": {"name": "none"}, "max_samples": None}
    titles = fields["titles"]
    if _is_first_auto_design(config["method"]):
        titles = titles | {"method": f"{titles['method']} (first design)"}
    changes = {"version": 3, "config": config, "titles": titles}
    if fields["task"] == "recognition":
        changes |= _with_stages(fields["history"])
    return _ADDED_IN_FORMAT_2 | _ADDED_IN_FORMAT_3 | fields | changes


_STEPS = {1: _from_1_to_2, 2: _from_2_to_3}


def _with_stages(history: Fields) -> Fields:
    """Formats 1 and 2 kept a recogniser's test accuracy at each step in its history."""
    accuracies = history.get("accuracy", [])
    return {
        "history": {name: values for name, values in history.items() if name != "accuracy"},
        "stages": [{"step": i, "scores": {"accuracy": it}} for i, it in enumerate(accuracies)],
    }


def _with_public_target(spec: Any) -> Any:
    """Formats 1 and 2 named mvsub's classes by their modules, which have moved since."""
    if not isinstance(spec, dict) or not spec.get("_target_", "").startswith("mvsub."):
        return spec
    name = spec["_target_"].rpartition(".")[2]
    if name.startswith("load_"):  # Each named data set had a function of its own.
        return {"views": None, "kinds": None} | spec | {"_target_": "mvsub.load_dataset"}
    return spec | {"_target_": f"mvsub.{name}"}


def _is_first_auto_design(method: Fields) -> bool:
    """The auto methods were once other algorithms, which had no parameter `fuse_ranks`."""
    is_auto = method.get("_target_") in ("mvsub.AutoClusterer", "mvsub.AutoClassifier")
    return is_auto and "fuse_ranks" not in method
