"""`mvsub.import_results`: results from a program elsewhere."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from mvsub.exchange.export import read_exports
from mvsub.exchange.imported_records import find_export, imported_records
from mvsub.exchange.predictions import Classes, Predictions
from mvsub.records.record import Record, checked_citation
from mvsub.records.staleness import current
from mvsub.records.store import RecordStore
from mvsub.report.spreadsheet import write_results
from mvsub.runner.results import Results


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
    for given in map(_predictions, sources):
        export = find_export(exports, given, protocol)
        if export.name in imported:
            earlier = imported[export.name][0].imported
            raise ValueError(f"{earlier} and {given.source} are both for {export.name}. Give one.")
        imported[export.name] = imported_records(export, given, name, classes, **fields)
    records = [record for found in imported.values() for record in found]
    for record in records:
        store.put(record)
    everything = current(stored + records)
    write_results(everything, written := store.folder / "results.csv")
    return Results(records=everything, folder=store.folder, written=[written])


def _predictions(source: Any) -> Predictions:
    if isinstance(source, str | PathLike):
        return Predictions.read(Path(source))
    return Predictions.of(
        "The array", source if isinstance(source, Mapping) else {"predictions": source}
    )
