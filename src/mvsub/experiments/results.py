"""What a run gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mvsub.report.cells import gather
from mvsub.report.formats import table_to_markdown
from mvsub.report.latex import table_to_latex
from mvsub.report.outputs import Rendered, parse_output, render
from mvsub.report.results import result_rows
from mvsub.report.selection import select
from mvsub.report.table import Table
from mvsub.runs.record import Record

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class PartResults:
    """A part of a preset: its records, its tables and figures, and why others were left out."""

    records: list[Record]
    outputs: list[Rendered]
    left_out: dict[str, str]


@dataclass(frozen=True)
class ResultsTable:
    """A table of mean±std."""

    table: Table

    def latex(self) -> str:
        return table_to_latex(self.table)

    def markdown(self) -> str:
        return table_to_markdown(self.table)

    __str__ = markdown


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

    def __repr__(self) -> str:
        return f"<Results of {len(self.records)} fits in {self.folder}>"

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """One row per score, with the columns of `results.csv`."""
        import pandas as pd

        header, *rows = result_rows(gather(self.records))
        return pd.DataFrame(rows, columns=header)

    def table(self, **fields: Any) -> ResultsTable:
        """A table, laid out by the fields of a preset's table, such as `rows` and `metrics`."""
        output = parse_output({"kind": "table", "name": "results", "title": "Results"} | fields)
        return ResultsTable(
            render(output, select(output, gather(self.records))).tables[output.name]
        )
