"""The report as one HTML page that needs no other file."""

from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

from mvsub.report.cells import Cell, group_by
from mvsub.report.collection import Collection
from mvsub.report.naming import Naming
from mvsub.report.report import Report
from mvsub.report.templating import render_template

MAX_LISTED = 50


@dataclass(frozen=True)
class FailureKind:
    message: str
    traceback: str
    runs: list[str]


def report_to_html(report: Report, collection: Collection, command: str) -> str:
    records = [record for cell in report.cells for record in cell.records]
    versions = sorted({item for record in records for item in record.versions.items()})
    return render_template(
        "report.html",
        report=report,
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
    failed = [(cell, r.repeat, r.failure) for cell in cells for r in cell.records if r.failure]
    if not failed:
        return []
    naming = Naming(cells, ["dataset", "method"])
    return [
        FailureKind(
            message,
            runs[0][2].traceback,
            [f"{naming.phrase(cell, naming.keys)}, repeat {repeat}" for cell, repeat, _ in runs],
        )
        for message, runs in group_by(failed, lambda run: run[2].message).items()
    ]


def _skipped(cells: list[Cell]) -> list[str]:
    if not any(cell.skipped for cell in cells):
        return []
    naming = Naming(cells, ["dataset", "method"])
    return [f"{naming.phrase(c, naming.keys)}: {c.skipped}" for c in cells if c.skipped]
