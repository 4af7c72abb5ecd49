"""Setting up one method on a user's whole file, with no split, mask or score."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mvsub.data.containers import Dataset
from mvsub.experiments.checking import Request, imputation, with_cluster_count
from mvsub.experiments.options.composing import Options, plain
from mvsub.experiments.overrides import Variant, absolute
from mvsub.experiments.resolving import Resolver
from mvsub.experiments.sweeps import Point, base_point, group_hint
from mvsub.runs.components import (
    ConfigError,
    Spec,
    add_import_folders,
    build,
    build_method,
    suggestion,
    target,
)
from mvsub.runs.inputs import Inputs
from mvsub.runs.model import Model
from mvsub.runs.model_file import class_name, load_model

_FIT_KEYS = ("dataset", "method", "preprocess", "impute", "seed")
_FEATURE_OPTIONS = ("image_size", "colour")


@dataclass(frozen=True)
class Application:
    """A model, and the file that it is about to be fitted on or applied to."""

    model: Model
    data: Dataset
    source: Path


def prepare_fit(options: Options, path: str, keys: Mapping[str, Any]) -> Application:
    """The unfitted model that `keys` ask for."""
    if "method" not in keys:
        raise ConfigError(
            "Name a method, as in method=auto_cluster, auto_classify or auto_recognize. "
            "`mvsub-run --help` lists them all."
        )
    resolver, point = _resolving(options, path, keys, _FIT_KEYS)
    request = resolver.request(point)
    resolver.check_all_taken()
    request.check()
    spec = request.config["dataset"]
    data = resolver.inputs.dataset(spec)
    return Application(_unfitted_model(request, data), data, Path(spec["path"]))


def prepare_prediction(
    options: Options, model_path: Path, path: str, keys: Mapping[str, Any]
) -> Application:
    """The saved model, and the new file, read as the model's own file was."""
    resolver, point = _resolving(options, path, keys, ("dataset",))
    spec: Spec = resolver.choose("dataset", point).spec
    resolver.check_all_taken()
    model = load_model(model_path, set(_own_classes(options)))
    spec |= {key: value for key, value in model.reading.items() if f"dataset.{key}" not in point}
    return Application(model, resolver.inputs.dataset(spec), Path(spec["path"]))


def _resolving(
    options: Options, path: str, keys: Mapping[str, Any], allowed: Sequence[str]
) -> tuple[Resolver, Point]:
    add_import_folders(options.user_folders)
    for key in keys:
        if key in ("dataset", "dataset.path"):
            raise ConfigError(f"This command takes its data as PATH. Leave {key} out.")
        if key.partition(".")[0] not in allowed:
            hint = group_hint(options, key, allowed) or suggestion(key, allowed)
            raise ConfigError(f"This command has no key '{key}'. {hint}")
    base = options.compose()
    point = base_point(options, base) | {"dataset": Variant("file", {"path": absolute(path)})}
    return Resolver(options, plain(base.task_defaults), Inputs(Path())), point | {**keys}


def _unfitted_model(request: Request, data: Dataset) -> Model:
    config = request.config
    method = build_method(with_cluster_count(config["method"], data), config["seed"])
    if getattr(method, "single_view", False) and len(data.view_names) > 1:
        raise ConfigError(
            f"method={config['method']['name']} works on one view. Choose it with "
            f"dataset.views=[NAME], from: {', '.join(data.view_names)}."
        )
    return Model(
        name=config["method"]["name"],
        method=method,
        preprocess=build(config["preprocess"]),
        # Kept even for complete data, since new data may have gaps.
        impute=build(imputation(request, method)),
        reading={key: value for key in _FEATURE_OPTIONS if (value := config["dataset"][key])},
    )


def _own_classes(options: Options) -> Iterator[str]:
    """The classes of the user's methods. A broken one must not block the others' models."""
    for name in options.own_names("method"):
        try:
            yield class_name(target({"name": name} | options.load("method", name)))
        except ValueError as error:
            warnings.warn(str(error), stacklevel=2)
