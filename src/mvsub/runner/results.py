"""What a run gives back: its records, and the tables and figures to make of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mvsub.records.record import Record
from mvsub.records.rescoring import Score, own_scores, rescored
from mvsub.report.cells import collect, gather, poses_problem
from mvsub.report.outputs import Output, Rendered, parse_output, render
from mvsub.report.selection import select
from mvsub.report.spreadsheet import result_rows, skipped_rows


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


if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class PartResults:
    """A part of a preset: its records, its tables and figures, and why others were left out."""

    records: list[Record]
    outputs: list[Rendered]
    left_out: dict[str, str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Results:
    """The records that a run asked for, whether it computed them or found them stored.

    Attributes:
        n_computed: How many fits were not stored.
        n_unfinished: How many have no record, because their launcher stopped.
        written: The files that the run wrote beside its records.
    """

    records: list[Record]
    folder: Path
    n_computed: int = 0
    n_unfinished: int = 0
    parts: list[PartResults] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)

    @classmethod
    def read(cls, folder: str | PathLike[str], *more: str | PathLike[str]) -> Self:
        """The current records of these output folders, as `mvsub report` merges them."""
        paths = [Path(it).expanduser() for it in (folder, *more)]
        return cls(records=[it for c in collect(paths).cells for it in c.records], folder=paths[0])

    def __repr__(self) -> str:
        return f"<Results of {len(self.records)} fits in {self.folder}>"

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """One row per score, with the columns of `results.csv`."""
        import pandas as pd

        header, *rows = result_rows(gather(self.records))
        return pd.DataFrame(rows, columns=header)

    @cached_property
    def skipped(self) -> "pd.DataFrame":
        """One row per skipped cell, with its reason."""
        import pandas as pd

        header, *rows = skipped_rows(gather(self.records))
        return pd.DataFrame(rows, columns=header)

    def with_scores(self, *functions: Score, **named: Score) -> Self:
        """These results with further scores, each `f(truth, predicted)` of stored predictions."""
        added = own_scores(functions)[1] | named
        return replace(self, records=rescored(self.records, (), added))

    def table(self, kind: str = "table", **fields: Any) -> Rendered:
        """A table, by the `kind` and fields of a preset's output. A metric may be a function."""
        title = {"title": "Results"} if kind == "table" else {}
        return self._output({"kind": kind, "name": "results" if title else kind} | title | fields)

    def figure(self, kind: str, **fields: Any) -> Rendered:
        """A figure, likewise."""
        return self._output({"kind": kind, "name": kind} | fields)

    def _output(self, spec: dict[str, Any]) -> Rendered:
        known = {name for record in self.records for name in record.scores}
        return PlannedOutput.of(spec, known).render(self.records)

    def _repr_html_(self) -> str:
        return self.table().html()
