"""The files that a run leaves beside its records."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mvsub.atomic import write_atomically
from mvsub.exchange.export import export_protocol
from mvsub.records.record import Record
from mvsub.report.selection import NothingToShowError
from mvsub.report.spreadsheet import to_csv, write_results
from mvsub.runner.inputs import protocol_key
from mvsub.runner.planning import Plan, PlannedPart
from mvsub.runner.results import PartResults


def write_outputs(
    plan: Plan, records: Mapping[tuple[str, int], Record], everything: list[Record]
) -> tuple[list[PartResults], list[Path]]:
    """Write `results.csv` of `everything`, and the tables, figures and clusters of `records`."""
    folder = plan.settings.output_folder
    written = [folder / "results.csv"]
    write_results(everything, written[0])
    parts = [
        _rendered(part, with_imported(found, everything))
        for part in plan.parts
        if (found := [records[job.key] for job in part.jobs if job.key in records])
    ]
    written += [path for part in parts for it in part.outputs for path in it.write(folder)]
    return parts, list(dict.fromkeys(written)) + _write_assignments(records.values(), folder)


def write_splits(plan: Plan) -> Iterator[Path]:
    """Export each protocol's splits and masks. Yields the files' paths without their suffixes."""
    by_repeats = sorted(plan.experiments, key=lambda experiment: experiment.repeats)
    for experiment in {protocol_key(it.config): it for it in by_repeats}.values():
        protocol = plan.inputs.protocol(experiment.config, experiment.task)
        yield export_protocol(experiment, protocol, plan.settings.output_folder)


def with_imported(records: list[Record], everything: Iterable[Record]) -> list[Record]:
    """The records, and those that were imported for any of their protocols."""
    imported = [record for record in everything if record.imported]
    protocols = {_protocol_of(record) for record in records} if imported else set()
    return records + [record for record in imported if _protocol_of(record) in protocols]


def _protocol_of(record: Record) -> tuple[str, str]:
    return protocol_key(record.config), record.data_checksum


def _rendered(part: PlannedPart, records: list[Record]) -> PartResults:
    outputs, left_out = [], {}
    for planned in part.outputs:
        try:
            outputs.append(planned.render(records))
        except NothingToShowError as reason:
            left_out[planned.output.name] = str(reason)
    return PartResults(records, outputs, left_out)


def _write_assignments(records: Iterable[Record], folder: Path) -> list[Path]:
    """Clusters of unlabelled data: a file per experiment, with a column per repeat."""
    tables: dict[Path, dict[str, dict[str, int]]] = {}
    for record in records:
        if record.assignments:
            path = folder / f"clusters-{record.config['method']['name']}-{record.cell[:8]}.csv"
            tables.setdefault(path, {})[f"repeat_{record.repeat}"] = record.assignments
    for path, columns in tables.items():
        ids = next(iter(columns.values()))
        rows = ([sample, *(found[sample] for found in columns.values())] for sample in ids)
        write_atomically(path, to_csv([["id", *columns], *rows]).encode("utf-8-sig"))
    return list(tables)
