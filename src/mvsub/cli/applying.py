"""`mvsub fit` and `mvsub predict`: their words, their messages and the files that they write."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mvsub.atomic import write_atomically, write_together
from mvsub.cli.overrides import parse_overrides
from mvsub.data.containers import UNLABELLED, Dataset, PairedData
from mvsub.experiments.applying import apply_model, prepare_fit
from mvsub.experiments.options.composing import Options
from mvsub.experiments.overrides import absolute
from mvsub.experiments.resolving import data_name
from mvsub.report.spreadsheet import to_csv
from mvsub.runs.model import Model
from mvsub.runs.model_file import model_bytes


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
    _print_notes(data.cautions)
    if model.impute is not None and isinstance(data, PairedData) and not data.present.all():
        fill = getattr(model.impute, "strategy", type(model.impute).__name__)
        _print_notes([f"missing views are filled by impute={fill}."])
    model, found = model.fit(data)
    labels = _label_table(model, data, found, mark_given=bool(model.class_names))
    write_together({out: labels, model_path: model_bytes(model)})
    _print_written(model, data, out)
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
    source = Path(absolute(path))
    out = (out or Path(f"{data_name(source)}_predicted.csv")).expanduser()
    _check_outputs({"--out": out}, [source, model_path], overwrite)
    with Options(folders) as options:
        model, data, found = apply_model(options, model_path, path, _keys(words))
    _print_notes(data.cautions)
    write_atomically(out, _label_table(model, data, found, mark_given=False))
    _print_written(model, data, out)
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


def _label_table(model: Model, data: Dataset, found: Iterable[int], *, mark_given: bool) -> bytes:
    names = model.class_names
    columns = {"id": list(data.ids)}
    columns["label" if names else "cluster"] = [names[i] if names else str(i) for i in found]
    if mark_given and data.labels is not None:
        columns["source"] = ["predicted" if i == UNLABELLED else "given" for i in data.labels]
    rows = [columns, *zip(*columns.values(), strict=True)]
    # The byte-order mark lets spreadsheets show names in any script.
    return to_csv(rows).encode("utf-8-sig")


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _print_written(model: Model, data: Dataset, path: Path) -> None:
    found = "labels" if model.class_names else "clusters"
    print(f"Wrote the {found} of {data.n_samples} samples to {path}")
