"""From the keys of `mvsub fit` and `mvsub predict` to a model and its data."""

import copy
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mvsub.config.components import (
    ConfigError,
    Spec,
    add_import_folders,
    build,
    build_method,
    suggestion,
    target,
)
from mvsub.config.composing import ConfigOptions, plain
from mvsub.config.inputs import Inputs
from mvsub.config.overrides import Variant, absolute
from mvsub.config.resolving import ResolvedConfig, Resolver, imputation, with_cluster_count
from mvsub.config.sweeps import Point, base_point, group_hint
from mvsub.data.containers import Dataset
from mvsub.methods.auto.base import AutoPaired
from mvsub.model.file import class_name, load_model
from mvsub.model.model import Model
from mvsub.model.new_file import Prediction, predict_new_file, remembering

_FIT_KEYS = ("dataset", "method", "preprocess", "impute", "seed")
_SAVED_GROUPS = ("method", "preprocess", "impute")
_MOST_EMBEDDED = 100_000


@dataclass(frozen=True)
class PlannedFit:
    """A model, and the file that it is about to be fitted on."""

    model: Model
    data: Dataset
    source: Path
    seed: int


def prepare_fit(options: ConfigOptions, path: str, keys: Mapping[str, Any]) -> PlannedFit:
    """The unfitted model that `keys` ask for."""
    if "method" not in keys:
        raise ConfigError(
            "Name a method, as in method=auto_cluster, auto_classify or auto_recognize. "
            "`mvsub-run --help` lists them all."
        )
    resolver, point = _resolving(options, path, keys, _FIT_KEYS)
    request = resolver.resolve(point)
    resolver.check_all_taken()
    request.check()
    spec = request.config["dataset"]
    data = resolver.inputs.dataset(spec)
    source = Path(spec["path"])
    model = remembering(_unfitted_model(request, data), _dataset_keys(spec, keys), data, source)
    return PlannedFit(model, data, source, request.config["seed"])


def for_saving(model: Model) -> Model:
    """Without a large embedding that no prediction needs. It would be most of the file."""
    method = model.method
    if isinstance(method, AutoPaired) and len(method.embedding_) > _MOST_EMBEDDED:
        method = copy.copy(method)
        del method.embedding_
    return replace(model, method=method)


def apply_model(
    options: ConfigOptions, model_path: Path, path: str, keys: Mapping[str, Any]
) -> Prediction:
    """Load a saved model, and apply it to the file at `path`."""
    resolver, point = _resolving(options, path, keys, ("dataset",))
    spec = resolver.choose("dataset", point).spec
    resolver.check_all_taken()
    model = load_model(model_path, set(_own_classes(options)))
    if not isinstance(model, Model):
        raise ConfigError(
            f"{model_path} holds a bare {type(model).__name__}, which knows nothing of files. "
            "Apply it from Python with mvsub.load_model, or make a model with `mvsub fit`."
        )
    return predict_new_file(model, resolver.inputs, spec, _dataset_keys(spec, keys))


def _dataset_keys(spec: Spec, keys: Mapping[str, Any]) -> dict[str, Any]:
    """The data set's options that the user set."""
    named = {key.split(".")[1] for key in keys if key.startswith("dataset.")}
    return {key: value for key, value in spec.items() if key in named}


def _resolving(
    options: ConfigOptions, path: str, keys: Mapping[str, Any], allowed: Sequence[str]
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


def _unfitted_model(request: ResolvedConfig, data: Dataset) -> Model:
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
    )


def _own_classes(options: ConfigOptions) -> Iterator[str]:
    """The classes in the user's configs. A broken one must not block the others' models."""
    for group in _SAVED_GROUPS:
        for name in options.own_names(group):
            try:
                spec = {"name": name} | options.load(group, name)
                if "_target_" in spec:
                    yield class_name(target(spec))
            except ValueError as error:
                warnings.warn(str(error), stacklevel=2)
