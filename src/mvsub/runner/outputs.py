"""A table or figure that was asked for, together with the user's scores that it shows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from mvsub.records.record import Record
from mvsub.records.rescoring import Score, own_scores, rescored
from mvsub.report.cells import gather, poses_problem
from mvsub.report.outputs import Output, Rendered, parse_output, render
from mvsub.report.selection import select


@dataclass(frozen=True)
class PlannedOutput:
    output: Output
    metrics: list[str]
    functions: dict[str, Score]

    @classmethod
    def of(cls, spec: Mapping[str, Any], known_scores: Collection[str] = ()) -> Self:
        """Check a spec, in which a function or its dotted name may stand for a score."""
        key = "metric" if "metric" in spec else "metrics"
        given = spec.get(key, [])
        metrics, functions = own_scores(given if isinstance(given, list | tuple) else [given])
        if metrics:
            spec = {**spec, key: metrics if isinstance(given, list | tuple) else metrics[0]}
        return cls(parse_output(spec, [*known_scores, *functions]), metrics, functions)

    def render(self, records: Sequence[Record]) -> Rendered:
        cells = gather(rescored(_in_one_table(records), self.metrics, self.functions))
        return render(self.output, select(self.output, cells))


def _in_one_table(records: Sequence[Record]) -> list[Record]:
    """A task that was skipped altogether brings no protocol: its methods join the others' rows."""
    run = [record for record in records if not record.skipped]
    tasks = {record.task for record in run}
    hosts = {record.data_checksum: record for record in run}

    def placed(record: Record) -> Record:
        if record.task in tasks or (host := hosts.get(record.data_checksum)) is None:
            return record
        moved = {
            "config": host.config | {"method": record.config["method"], "view": None},
            "titles": host.titles | {"method": record.titles["method"]},
            "changed": [key for key in host.changed if poses_problem(key)],
        }
        return record.model_copy(update=moved | {"task": host.task, "stored_cell": record.cell})

    return list(map(placed, records))
