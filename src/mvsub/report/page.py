"""A report as one HTML page that needs no other file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version

from mvsub.report.cells import Cell, CollectedCells, group_by
from mvsub.report.labels import Labeller
from mvsub.report.markup import render_template
from mvsub.report.overview import Report

MAX_LISTED = 50


@dataclass(frozen=True)
class FailureKind:
    message: str
    traceback: str
    runs: list[str]


def report_to_html(
    report: Report, files: Mapping[str, bytes], collection: CollectedCells, command: str
) -> str:
    """`files` hold the figures as PNG, by the names that `Rendered.files` gives them."""
    records = [record for cell in report.cells for record in cell.records]
    versions = sorted({item for record in records for item in record.versions.items()})
    return render_template(
        "report.html",
        report=report,
        files=files,
        collection=collection,
        command=command,
        version=version("mvsub"),
        n_records=len(records),
        n_failed=sum(bool(record.failure) for record in records),
        last_finished=max(record.finished for record in records),
        failures=_failures(report.cells),
        skipped=_skipped(report.cells),
        warnings=Counter(
            (record.titles.get("method", ""), text)
            for record in records
            for text in record.warnings
        ).most_common(),
        commands=Counter(record.command for record in records).most_common(),
        versions=group_by(versions, lambda item: item[0]),
        max_listed=MAX_LISTED,
    )


def _failures(cells: list[Cell]) -> list[FailureKind]:
    """The failed repeats, gathered by their message."""
    if not any(record.failure for cell in cells for record in cell.records):
        return []
    labeller = Labeller(cells, ["dataset", "method"])
    kinds: dict[str, FailureKind] = {}
    for cell in cells:
        for record in cell.records:
            if failure := record.failure:
                kind = FailureKind(failure.message, failure.traceback, [])
                run = f"{labeller.phrase(cell, labeller.keys)}, repeat {record.repeat}"
                kinds.setdefault(failure.message, kind).runs.append(run)
    return list(kinds.values())


def _skipped(cells: list[Cell]) -> list[str]:
    skipped = [cell for cell in cells if cell.skipped]
    if not skipped:
        return []
    labeller = Labeller(cells, ["dataset", "method"])
    return [f"{labeller.phrase(cell, labeller.keys)}: {cell.skipped}" for cell in skipped]
