"""`mvsub fit` and `mvsub predict`: their words, their messages and the files that they write."""

import logging
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import isnan
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from mvsub.atomic import write_atomically, write_together
from mvsub.config.composing import ConfigOptions
from mvsub.config.overrides import absolute, parse_overrides
from mvsub.config.resolving import data_name
from mvsub.data.containers import Dataset, PairedData
from mvsub.diagnostics.stability import REFITS
from mvsub.model.applying import apply_model, for_saving, prepare_fit
from mvsub.model.explaining import colouring_column, explain
from mvsub.model.file import model_bytes
from mvsub.model.model import Model
from mvsub.model.reviewing import fit_and_review
from mvsub.model.scoring import score_predictions
from mvsub.numerics.arrays import Array
from mvsub.progress import progress_into
from mvsub.report.findings import Explanation, Findings
from mvsub.report.fit_terminal import fit_text, scorecard_text
from mvsub.report.spreadsheet import to_csv


def fit_file(args: Namespace) -> int:
    refits = REFITS if args.refits is None else args.refits
    if refits < 0:
        raise ValueError(f"--refits must be 0 or more, but is {refits}.")
    if args.colour_by is not None and args.report is None:
        raise ValueError("--colour-by colours the map of a report. Add --report FILE.")
    words = args.overrides + ([f"method={args.method}"] if args.method else [])
    with _warnings_noted() as warned:
        with ConfigOptions(args.config_dir) as options:
            planned = prepare_fit(options, args.path, _keys(words))
        data, source = planned.data, planned.source
        colour_by = None if args.colour_by is None else colouring_column(data, args.colour_by)
        out = (args.out or Path(f"{data_name(source)}_{planned.model.name}.csv")).expanduser()
        model_path = (args.model or out.with_suffix(".mvsub")).expanduser()
        pages = _report_paths(args.report)
        outputs = [("--out", out), ("--model", model_path), *(("--report", it) for it in pages)]
        _check_outputs(outputs, [source], args.overwrite)
        data = replace(data, cautions=(*data.cautions, *_fill_notes(planned.model, data)))
        _print_notes(data.cautions)
        with _status(f"Fitting {planned.model.name}"):
            review = fit_and_review(planned.model, data, refits, planned.seed)

    model = review.model
    contents = {
        out: _label_table(model, data, review.found, review.confidence, mark_given=True),
        model_path: model_bytes(for_saving(model)),
    }
    if pages:
        explanation = explain(review, source.name, warned, colour_by)
        contents |= _report(review.findings, explanation, *pages)
    write_together(contents)
    print(fit_text(review.findings), end="")
    _print_written(model, data, out)
    print(f"Wrote the model to {model_path}")
    if pages:
        print(f"Wrote the report to {pages[0]}, and its marker features to {pages[1]}")
    return 0


def predict_file(args: Namespace) -> int:
    source, model_path = Path(absolute(args.path)), args.model.expanduser()
    out = (args.out or Path(f"{data_name(source)}_predicted.csv")).expanduser()
    _check_outputs([("--out", out)], [source, model_path], args.overwrite)
    with ConfigOptions(args.config_dir) as options:
        prediction = apply_model(options, model_path, args.path, _keys(args.overrides))
    model, data, found = prediction.model, prediction.data, prediction.found
    _print_notes(data.cautions)
    write_atomically(out, _label_table(model, data, found, prediction.confidence, mark_given=False))
    if scorecard := score_predictions(model, data, found):
        print(scorecard_text(scorecard), end="")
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


def _check_outputs(outputs: list[tuple[str, Path]], inputs: list[Path], overwrite: bool) -> None:
    """Refuse before the work what could not be written after it. Each has its option."""
    taken = [path.resolve() for path in inputs]
    for option, path in outputs:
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


@contextmanager
def _warnings_noted() -> Iterator[list[str]]:
    """Warnings are shown as usual, and their texts listed."""
    texts: list[str] = []
    with warnings.catch_warnings():
        show = warnings.showwarning

        def note(message: Warning | str, *details: Any, **named: Any) -> None:
            texts.append(str(message))
            show(message, *details, **named)

        warnings.showwarning = note
        yield texts


@contextmanager
def _status(text: str) -> Iterator[None]:
    """On a terminal, a line with the text and what a method last told `mvsub.progress`."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield
        return

    class Shower(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            status.update(Text(f"{text}: {record.getMessage()}"))

    with console.status(Text(text)) as status, progress_into(Shower()):
        yield


def _fill_notes(model: Model, data: Dataset) -> list[str]:
    if model.impute is None or not isinstance(data, PairedData) or data.present.all():
        return []
    fill = getattr(model.impute, "strategy", type(model.impute).__name__)
    return [f"missing views are filled by impute={fill}."]


def _report_paths(report: Path | None) -> list[Path]:
    """The page, and the markers beside it."""
    if report is None:
        return []
    page = report.expanduser()
    return [page, page.parent / f"{page.stem}_markers.csv"]


def _report(
    findings: Findings, explanation: Explanation, page: Path, markers: Path
) -> dict[Path, bytes]:
    from mvsub.report.fit_page import fit_page, markers_csv  # Only a report waits for Matplotlib.

    html = fit_page(findings, explanation, markers.name)
    return {page: html.encode(errors="replace"), markers: markers_csv(explanation)}


def _label_table(
    model: Model, data: Dataset, found: Iterable[int], confidence: Array, *, mark_given: bool
) -> bytes:
    names = model.class_names
    columns = {"id": list(data.ids)}
    columns["label" if names else "cluster"] = [names[i] if names else str(i) for i in found]
    if mark_given and names:
        columns["source"] = ["given" if given else "predicted" for given in model.given(data)]
    columns["confidence"] = ["" if isnan(it) else f"{it:.3f}" for it in confidence.tolist()]
    rows = [columns, *zip(*columns.values(), strict=True)]
    # The byte-order mark lets spreadsheets show names in any script.
    return to_csv(rows).encode("utf-8-sig")


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _print_written(model: Model, data: Dataset, path: Path) -> None:
    found = "labels" if model.class_names else "clusters"
    print(f"Wrote the {found} of {data.n_samples} samples to {path}")
