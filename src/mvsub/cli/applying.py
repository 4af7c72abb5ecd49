"""`mvsub fit` and `mvsub predict`: their words, their messages and the files that they write."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mvsub.atomic import write_atomically
from mvsub.cli.overrides import parse_overrides
from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.experiments.applying import prepare_fit, prepare_prediction
from mvsub.experiments.options.composing import Options
from mvsub.experiments.resolving import data_name
from mvsub.report.spreadsheet import to_csv
from mvsub.runs.model import Model
from mvsub.runs.model_file import save_model


def fit_file(
    path: str,
    words: list[str],
    folders: list[str],
    out: Path | None,
    model_path: Path | None,
    overwrite: bool,
) -> int:
    with Options(folders) as options:
        task = prepare_fit(options, path, _keys(words))
    model, data = task.model, task.data
    out = (out or Path(f"{data_name(task.source)}_{model.name}.csv")).expanduser()
    model_path = (model_path or out.with_suffix(".mvsub")).expanduser()
    _check_outputs({"--out": out, "--model": model_path}, [task.source], overwrite)
    if model.impute is not None and isinstance(data, PairedData) and not data.present.all():
        fill = getattr(model.impute, "strategy", type(model.impute).__name__)
        print(f"note: missing views are filled by impute={fill}.", file=sys.stderr)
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
        task = prepare_prediction(options, model_path, path, _keys(words))
    out = (out or Path(f"{data_name(task.source)}_predicted.csv")).expanduser()
    _check_outputs({"--out": out}, [task.source, model_path], overwrite)
    _write_labels(task.model, task.data, task.model.predict(task.data), out, mark_given=False)
    return 0


def _keys(words: list[str]) -> dict[str, Any]:
    overrides = parse_overrides([word.lstrip("+") for word in words], multirun=False)
    for key, values in overrides.values.items():
        if len(values) > 1:
            raise ValueError(f"{key} has several values. Give one, or write a list as [a,b].")
    # Launchers and presets are keys too, and the command refuses them like any that it lacks.
    return {word.lstrip("+").partition("=")[0]: None for word in words} | {
        key: value for key, (value,) in overrides.values.items()
    }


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
