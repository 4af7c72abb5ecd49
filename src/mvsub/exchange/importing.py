"""`mvsub.import_results`: records for the predictions that another program made."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mvsub.config.keys import checked_citation
from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.scores import task_scores
from mvsub.exchange.export import Export, read_exports
from mvsub.exchange.predictions import Classes, Predictions
from mvsub.numerics.arrays import Array, Indices
from mvsub.records.fingerprint import library_versions
from mvsub.records.record import Record, Sketch
from mvsub.records.staleness import current
from mvsub.records.store import RecordStore
from mvsub.report.spreadsheet import write_results
from mvsub.runner.results import Results
from mvsub.runner.sketches import principal_points

# The gain in accuracy from undoing the shuffle at which a program has plainly not undone it.
_SHUFFLED_GAIN = 0.2


def import_results(
    *sources: Any,
    name: str,
    into: str | PathLike[str],
    protocol: str | None = None,
    classes: Classes | None = None,
    own: bool = False,
    cite: str | None = None,
    command: str | None = None,
) -> Results:
    """Score predictions for protocols that `export_splits=true` wrote, and store them as a method.

    Args:
        *sources: One for each protocol: a .mat, .npz or CSV file, a dict with such a file's
            variables, or the repeats × samples predictions alone.
        name: The method's name in tables. Importing under it again replaces its results.
        into: The `output_dir` of the run that exported the protocols.
        protocol: An exported file's name, or a part of it, if a source does not tell which.
        classes: How classes are written, if that is ambiguous: "from0", "from1" or "names".
        own: Whether it is your own method, which tables put last.
        cite: Its BibTeX key.
        command: What its records give as their origin.

    Returns:
        All results in the folder.

    Raises:
        ValueError: If any source does not fit its protocol. Nothing is stored then.

    Examples:
        Export two repeats, and import a program that put all 1,797 samples into one cluster.

        >>> import mvsub, tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> keys = {"hydra/launcher": "basic", "export_splits": True, "method.n_init": 1}
        >>> _ = mvsub.run("digits", "concat_kmeans", keys, repeats=2, output_dir=folder.name)
        >>> predictions = np.zeros((2, 1797))  # repeats × samples
        >>> results = mvsub.import_results(predictions, name="lazy", into=folder.name)
        >>> round(results.records[-1].scores["accuracy"], 2)
        0.1
        >>> folder.cleanup()
    """
    store, name = RecordStore(Path(into).expanduser()), name.strip()
    exports = read_exports(store.folder)
    if not sources or not name:
        raise ValueError("An import needs predictions, and a name for their method.")
    if classes not in (None, *get_args(Classes)):
        raise ValueError(f"classes is {classes!r}. Choose from: {', '.join(get_args(Classes))}.")
    stored = store.read_all()[0]
    if any(record.config["method"]["name"] == name and not record.imported for record in stored):
        raise ValueError(
            f"{store.folder} has runs of a method called {name}. Use another name, such as "
            f"{name}_matlab."
        )
    fields = {
        "role": "user" if own else "paper",
        "cite": checked_citation(cite),
        "command": command or f"mvsub.import_results(name={name!r})",
    }
    imported: dict[str, list[Record]] = {}
    for predictions in map(_predictions, sources):
        export = _find_export(exports, predictions, protocol)
        if export.name in imported:
            earlier = imported[export.name][0].imported
            raise ValueError(
                f"{earlier} and {predictions.source} are both for {export.name}. Give one."
            )
        imported[export.name] = _imported_records(export, predictions, name, classes, **fields)
    records = [record for found in imported.values() for record in found]
    for record in records:
        store.put(record)
    everything = current(stored + records)
    written = store.folder / "results.csv"
    write_results(everything, written)
    return Results(records=everything, folder=store.folder, written=[written])


def _predictions(source: Any) -> Predictions:
    if isinstance(source, str | PathLike):
        return Predictions.read(Path(source))
    variables = source if isinstance(source, Mapping) else {"predictions": source}
    return Predictions.of("The array", variables)


def _find_export(
    exports: Sequence[Export], predictions: Predictions, protocol: str | None
) -> Export:
    """The protocol that the user names, or else the file's variable, or else the file's name."""
    names = ", ".join(export.name for export in exports)
    found = [it for it in exports if protocol is None or protocol.removesuffix(".mat") in it.name]
    if not found:
        raise ValueError(f"No exported protocol is called {protocol}. Choose from: {names}.")
    if predictions.protocol is not None:
        name, identity = _described(predictions.protocol)
        matching = [it for it in found if identity in (it.name, _described(it.description)[1])]
        if not matching:
            changed = " on other data" if any(name == it.name for it in found) else ""
            raise ValueError(
                f"{predictions.source} was made for another protocol: {name}{changed}, and not "
                f"{' or '.join(it.name for it in found)}. Import it into the folder that exported "
                "it, or run the program on this folder's splits."
            )
        found = matching
    if len(found) > 1:
        found = [it for it in found if it.name in predictions.source] or found
    if len(found) > 1:
        raise ValueError(
            f"{predictions.source} does not say which protocol it is for. Save the exported "
            "variable protocol in it, or choose with --protocol from: "
            f"{', '.join(it.name for it in found)}."
        )
    return found[0]


def _imported_records(
    export: Export, predictions: Predictions, name: str, classes: Classes | None, **fields: Any
) -> list[Record]:
    """One scored record per repeat. `fields` are those of a record, such as its role."""
    blank = export.manifest.record
    codes, seconds = predictions.checked(export, classes)
    truths = np.where(export.test, export.labels, UNLABELLED)
    _warn_of_doubts(export, predictions, codes)
    shared = fields | {
        "config": blank.config | {"method": {"name": name}},
        "titles": blank.titles | {"method": name},
        # So that other predictions under this name supersede these.
        "code_checksum": hashlib.sha256(codes.tobytes()).hexdigest(),
        "stored_cell": None,
        "imported": predictions.source,
        "versions": library_versions(),
        "finished": datetime.now(UTC),
    }
    corruption_rates = export.manifest.corruption_rates or [{}] * len(codes)
    sketch = _sketch(export, predictions.points(export))
    records = []
    for repeat, predicted in enumerate(codes):
        measured = {
            "repeat": repeat,
            "scores": _scores(export, repeat, predicted),
            "predictions": predicted.tolist(),
            "truth": truths[repeat].tolist(),
            "missing_rates": export.manifest.missing_rates[repeat],
            "corruption_rates": corruption_rates[repeat],
            "n_train": int(export.train[repeat].sum()),
            "n_test": int(export.test[repeat].sum()),
            "fit_seconds": float(seconds[repeat]),
            "sketch": None if repeat else sketch,
        }
        records.append(blank.model_copy(update=shared | measured))
    return records


def _described(text: str) -> tuple[str, object]:
    """The name in a protocol's description, and what identifies it. Other text is a name."""
    with suppress(ValueError, KeyError, TypeError):
        fields = json.loads(text)
        return fields["name"], (fields["id"], fields["data"])
    return text, text


def _scores(export: Export, repeat: int, predicted: Indices) -> dict[str, float]:
    test = export.test[repeat]
    return task_scores(export.task, export.labels[test], predicted[test]) if test.any() else {}


def _warn_of_doubts(export: Export, predictions: Predictions, codes: Indices) -> None:
    has_noise = export.manifest.record.config["noise"]["name"] != "none"
    if has_noise and not export.manifest.corruption_rates:
        warnings.warn(
            f"{export.name} was exported without its noise, so {predictions.source} did not meet "
            "the same noise as the other methods. Export it again with export_splits=true.",
            stacklevel=1,
        )
    is_whole = export.order.shape == export.test.shape
    if export.task == "clustering" and is_whole and export.test[0].any():
        unshuffled = codes[0][np.argsort(export.order[0])]
        as_given, undone = (_scores(export, 0, it)["accuracy"] for it in (codes[0], unshuffled))
        if undone - as_given > _SHUFFLED_GAIN:
            warnings.warn(
                f"{predictions.source} seems to be in the shuffled order: its first repeat scores "
                f"{as_given:.0%}, and would score {undone:.0%}. Predictions must be in the data's "
                "own order, as in predictions(r, order(r, :)) = found.",
                stacklevel=1,
            )


def _sketch(export: Export, embedding: Array | None) -> Sketch | None:
    if embedding is None:
        return None
    samples = export.manifest.sketched
    return Sketch(
        samples=samples,
        classes=export.labels[samples].tolist() if export.class_names else [],
        class_names=export.class_names,
        views={},
        learned=principal_points(embedding[samples]),
        source="embedding",
    )
