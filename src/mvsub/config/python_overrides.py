"""Python values as overrides: paths, loaded data and instances in place of names."""

import dataclasses
import inspect
import pickle
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mvsub.config.components import ConfigError, target
from mvsub.config.composing import ConfigOptions
from mvsub.config.inputs import IN_MEMORY
from mvsub.config.keys import FILE_KEYS, GROUPS, MAYBE_FILE_KEYS, RUN_PATH_KEYS
from mvsub.config.overrides import Overrides, Variant, absolute
from mvsub.config.python_objects import LiveCode, PythonObjects, is_importable, live_code
from mvsub.data.containers import Dataset
from mvsub.data.in_memory import paired_data
from mvsub.methods.parameters import AUTO, is_auto
from mvsub.views.annotated import is_annotated


@dataclass
class PythonOverrides:
    """Turns keys with Python values into overrides, and keeps the objects that they refer to."""

    options: ConfigOptions
    python_objects: PythonObjects = field(default_factory=PythonObjects)
    remarks: list[str] = field(default_factory=list)

    def overrides(self, keys: Mapping[str, Any]) -> Overrides:
        found = Overrides()
        for key, value in _with_annotated_data_read(keys).items():
            if key.lstrip("+").startswith(("hydra.", "hydra/")):
                found.for_hydra.append(f"{key}={'null' if value is None else value}")
            elif key == "experiment":
                found.experiment = value
            elif key == "+method":
                found.added_methods = self._values("method", value)
            else:
                found.values[key.lstrip("+")] = self._values(key.lstrip("+"), value)
        return found

    def _values(self, key: str, value: Any) -> list[Any]:
        if key in GROUPS and isinstance(value, Mapping):
            values = [self._option(key, item, str(title)) for title, item in value.items()]
        elif key in GROUPS:
            items = value if isinstance(value, list | tuple) else [value]
            values = [self._option(key, item) for item in items]
        else:
            swept = isinstance(value, list | range | np.ndarray)
            values = [self._setting(key, item) for item in (value if swept else [value])]
        if not values:
            raise ConfigError(f"{key} has no value. Give it one or more.")
        return values

    def _option(self, group: str, value: Any, title: str | None = None) -> Any:
        if group == "dataset":
            value = self._dataset(value, title)
        elif value is not None and not isinstance(value, str | bool):
            value = self._instance(group, value)
        if title is None:
            return value
        return replace(value if isinstance(value, Variant) else Variant(value), title=title)

    def _dataset(self, value: Any, title: str | None) -> str | Variant:
        if isinstance(value, Dataset):
            value = replace(value)  # Its arrays may have changed since it kept a checksum.
            title = title or f"data-{value.checksum[:6]}"
            reference = f"<{title}>"
            self.python_objects.objects[reference] = value
            return Variant(IN_MEMORY, definition={"_target_": reference}, title=title)
        if not isinstance(value, str | PathLike):
            raise ConfigError(
                f"A data set must be a name, a path, a MuData, an AnnData or what mvsub.load "
                f"returns, not a {type(value).__name__}. For arrays, pass "
                "mvsub.paired_data(Xs, y)."
            )
        if isinstance(value, str):
            path = Path(value).expanduser()
            is_word = path.name == value and not path.suffix and not path.exists()
            if is_word or value in self.options.names("dataset"):
                return value
        return Variant("file", {"path": absolute(value)})

    def _instance(self, group: str, value: Any) -> Variant:
        """The option that builds the same object, or else a new one."""
        cls = value if isinstance(value, type) else type(value)
        values = {} if value is cls else _arguments(value, group)
        defaults = {name: it.default for name, it in inspect.signature(cls).parameters.items()}
        values.pop("random_state", None)
        # mvsub's own default equals "auto", and only its identity tells it from a request for that.
        count, default = values.get("n_clusters", ...), defaults.get("n_clusters")
        if count is AUTO or (not is_auto(count) and count == default):
            del values["n_clusters"]
            if isinstance(count, int):
                self.remarks.append(
                    f"{cls.__name__} has its default n_clusters, so it gets each data set's "
                    f"number of classes. To keep {count}, set "
                    f"overrides={{'method.n_clusters': {count}}}."
                )
        settings = {name: self._plain(item) for name, item in values.items()}

        def differences(name: str) -> int:
            own = defaults | self.options.load(group, name)
            return sum(own.get(key) != item for key, item in settings.items())

        if names := [name for name in self.options.names(group) if self._builds(group, name, cls)]:
            return Variant(min(names, key=differences), settings)
        settings = {k: v for k, v in settings.items() if values[k] is not defaults.get(k, ...)}
        if "name" in settings:
            raise ConfigError(
                f"{cls.__name__} has a parameter called 'name', which records keep for the "
                f"{group}'s own name. Rename the parameter."
            )
        definition: dict[str, Any] = {"_target_": self._class_reference(cls)}
        if group == "method":
            definition["title"] = cls.__name__
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        if name in self.options.names(group):
            name = f"my_{name}"
        return Variant(name, settings, definition)

    def _builds(self, group: str, name: str, cls: type) -> bool:
        spec = {"name": name} | self.options.load(group, name)
        with suppress(ConfigError):  # A broken option of the user's must not block the others.
            return spec.get("_target_", "").endswith(f".{cls.__name__}") and target(spec) is cls
        return False

    def _class_reference(self, cls: type) -> str:
        reference = f"{cls.__module__}.{cls.__qualname__}"
        if is_importable(cls):
            return reference
        while self.python_objects.objects.get(reference, cls) is not cls:
            reference += "'"
        self.python_objects.code[reference] = _code_of(cls)
        self.python_objects.objects[reference] = cls
        return reference

    def _setting(self, key: str, value: Any) -> Any:
        if isinstance(value, str | PathLike):
            is_file = key in MAYBE_FILE_KEYS and Path(absolute(value)).is_file()
            if is_file or key in (*RUN_PATH_KEYS, *FILE_KEYS):
                return absolute(value)
        return self._plain(list(value) if isinstance(value, tuple) else value)

    def _plain(self, value: Any) -> Any:
        """The value as a record can hold it, or else a reference to it."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, PathLike):
            return absolute(value)
        if isinstance(value, list | tuple):
            items = [self._plain(item) for item in value]
            return items if isinstance(value, list) else tuple(items)
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {key: self._plain(item) for key, item in value.items()}
        code = _code_of(value)
        reference = f"<{getattr(value, '__name__', type(value).__name__)} {code.digest[:12]}>"
        self.python_objects.objects[reference] = value
        self.python_objects.code[reference] = code
        return reference


def _with_annotated_data_read(keys: Mapping[str, Any]) -> Mapping[str, Any]:
    """Each MuData or AnnData as a data set, made with keys such as `dataset.labels`."""
    asked = keys.get("dataset")
    is_titled = isinstance(asked, Mapping)
    listed = asked if isinstance(asked, list | tuple) else [asked]
    items = dict(asked if isinstance(asked, Mapping) else enumerate(listed))
    if not any(map(is_annotated, items.values())):
        return keys
    names = {f"dataset.{name}": name for name in inspect.signature(paired_data).parameters}
    names["dataset.labels"] = "y"
    arguments = {names[key]: value for key, value in keys.items() if key in names}
    read = {
        title: paired_data(item, **arguments) if is_annotated(item) else item
        for title, item in items.items()
    }
    are_used_up = all(map(is_annotated, items.values()))
    others = {key: value for key, value in keys.items() if not (are_used_up and key in names)}
    return others | {"dataset": read if is_titled else list(read.values())}


def _arguments(instance: Any, group: str) -> dict[str, Any]:
    if hasattr(instance, "get_params"):
        return instance.get_params(deep=False)
    if dataclasses.is_dataclass(instance):
        return {
            it.name: getattr(instance, it.name) for it in dataclasses.fields(instance) if it.init
        }
    raise ConfigError(
        f"A {group} must be a name, a scikit-learn estimator or a dataclass, not {instance!r}."
    )


def _code_of(value: Any) -> LiveCode:
    try:
        return live_code(value)
    except (pickle.PicklingError, TypeError, ValueError, RecursionError) as error:
        raise ConfigError(
            f"{value!r} uses something that cannot be sent to a worker process ({error}). "
            "Create that inside its fit, or move the code to a module of its own."
        ) from None
