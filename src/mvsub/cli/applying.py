"""The work behind `mvsub fit` and `mvsub predict`."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mvsub.atomic import write_atomically
from mvsub.cli.options import Options, plain
from mvsub.cli.overrides import parse_overrides
from mvsub.cli.resolution import Resolver, data_name
from mvsub.cli.sweeps import Point, expand, group_hint
from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.report.spreadsheet import to_csv
from mvsub.runs.components import add_import_folders, build, build_method, suggestion, target
from mvsub.runs.inputs import Inputs
from mvsub.runs.model import Model
from mvsub.runs.model_file import class_name, load_model, save_model
from mvsub.runs.planning import Request, with_cluster_count

_FIT_KEYS = ("dataset", "method", "preprocess", "impute", "seed")
_FEATURE_OPTIONS = ("image_size", "colour")


def fit_file(
    path: str,
    words: list[str],
    folders: list[str],
    out: Path | None,
    model_path: Path | None,
    overwrite: bool,
) -> int:
    if not any(word.startswith("method=") for word in words):
        raise ValueError(
            "Name a method, as in method=auto_cluster, auto_classify or auto_recognize. "
            "`mvsub-run --help` lists them all."
        )
    with Options(folders) as options:
        resolver, point = _read_command(options, path, words, _FIT_KEYS)
        request = resolver.request(point)
        resolver.check_all_taken()
    data = resolver.inputs.dataset(request.config["dataset"])
    model = _unfitted_model(request, data)
    out = (out or Path(f"{request.titles['dataset']}_{model.name}.csv")).expanduser()
    model_path = (model_path or out.with_suffix(".mvsub")).expanduser()
    source = Path(request.config["dataset"]["path"])
    _check_outputs({"--out": out, "--model": model_path}, [source], overwrite)
    model, found = model.fit(data)
    _write_labels(model, data, found, out, mark_given=bool(model.class_names))
    save_model(model, model_path)
    print(f"Wrote the model to {model_path}")
    return 0


def predict_file(
    model_path: Path,
    path: str,
    words: list[str],
    folders: list[str],
    out: Path | None,
    overwrite: bool,
) -> int:
    with Options(folders) as options:
        resolver, point = _read_command(options, path, words, ("dataset",))
        spec = resolver.choose("dataset", point).spec
        resolver.check_all_taken()
        model = load_model(model_path, set(_own_classes(options)))
    spec |= {key: value for key, value in model.reading.items() if f"dataset.{key}" not in point}
    source = Path(spec["path"])
    out = (out or Path(f"{data_name(source)}_predicted.csv")).expanduser()
    _check_outputs({"--out": out}, [source, model_path], overwrite)
    data = resolver.inputs.dataset(spec)
    _write_labels(model, data, model.predict(data), out, mark_given=False)
    return 0


def _own_classes(options: Options) -> Iterator[str]:
    """The classes of the user's methods. A broken one must not block the others' models."""
    for name in options.own_names("method"):
        try:
            yield class_name(target({"name": name} | options.load("method", name)))
        except ValueError as error:
            warnings.warn(str(error), stacklevel=2)


def _read_command(
    options: Options, path: str, words: list[str], keys: Sequence[str]
) -> tuple[Resolver, Point]:
    add_import_folders(options.user_folders)
    for word in words:
        key = word.lstrip("+").partition("=")[0]
        if "=" in word and key.partition(".")[0] not in keys:
            hint = group_hint(options, key, keys) or suggestion(key, keys)
            raise ValueError(f"This command has no key '{key}'. {hint}")
    overrides = parse_overrides(["dataset=file", f"dataset.path={path}", *words], multirun=False)
    base = options.compose()
    (part,) = expand(options, base, overrides, multirun=False)
    return Resolver(options, plain(base.task_defaults), Inputs(Path())), part.points[0]


def _unfitted_model(request: Request, data: Dataset) -> Model:
    config = request.config
    method = build_method(with_cluster_count(config["method"], data), config["seed"])
    if getattr(method, "single_view", False) and len(data.view_names) > 1:
        raise ValueError(
            f"method={config['method']['name']} works on one view. Choose it with "
            f"dataset.views=[NAME], from: {', '.join(data.view_names)}."
        )
    # Kept even for complete data, since new data may have gaps.
    native = getattr(method, "handles_missing_views", False) and "impute" not in request.changed
    impute = None if native else build(config["impute"])
    if impute is not None and isinstance(data, PairedData) and not data.present.all():
        print(
            f"note: missing views are filled by impute={config['impute']['name']}.", file=sys.stderr
        )
    return Model(
        name=config["method"]["name"],
        method=method,
        preprocess=build(config["preprocess"]),
        impute=impute,
        reading={key: value for key in _FEATURE_OPTIONS if (value := config["dataset"][key])},
    )


def _check_outputs(outputs: dict[str, Path], inputs: list[Path], overwrite: bool) -> None:
    """Refuse before the work what could not be written after it. The keys are the options."""
    taken = [path.resolve() for path in inputs]
    for option, path in outputs.items():
        whole, cure = path.resolve(), f"choose another name with {option}."
        if whole in taken or whole.parent in taken:
            raise ValueError(f"{path} would replace or join an input or another output; {cure}")
        if path.is_dir():
            raise ValueError(f"{path} is a folder; {cure}")
        if path.exists() and not overwrite:
            raise ValueError(f"{path} exists. Add --overwrite, or {cure}")
        folder = next(parent for parent in whole.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise ValueError(f"{folder} is not a folder that can be written to; {cure}")
        taken.append(whole)


def _write_labels(
    model: Model, data: Dataset, found: Iterable[int], path: Path, *, mark_given: bool
) -> None:
    names = model.class_names
    columns = {"id": list(data.ids)}
    columns["label" if names else "cluster"] = [names[i] if names else str(i) for i in found]
    if mark_given and data.labels is not None:
        columns["source"] = ["predicted" if i == UNLABELLED else "given" for i in data.labels]
    rows = [columns, *zip(*columns.values(), strict=True)]
    # The byte-order mark lets spreadsheets show names in any script.
    write_atomically(path, to_csv(rows).encode("utf-8-sig"))
    print(f"Wrote the {'labels' if names else 'clusters'} of {data.n_samples} samples to {path}")
