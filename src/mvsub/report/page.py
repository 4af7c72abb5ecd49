"""The report as one HTML page that needs no other file."""

import base64
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from mvsub.report.cells import Cell, group_by
from mvsub.report.collection import Collection
from mvsub.report.naming import Naming
from mvsub.report.report import Report

MAX_LISTED = 50


@dataclass(frozen=True)
class FailureKind:
    message: str
    traceback: str
    runs: list[str]


def report_to_html(report: Report, collection: Collection, command: str) -> str:
    environment = Environment(
        loader=PackageLoader("mvsub.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    records = [record for cell in report.cells for record in cell.records]
    versions = sorted({item for record in records for item in record.versions.items()})
    return environment.get_template("report.html").render(
        report=report,
        collection=collection,
        command=command,
        version=version("mvsub"),
        n_records=len(records),
        n_failed=sum(bool(record.failure) for record in records),
        last_finished=max(record.finished for record in records),
        failures=_failures(report.cells),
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
