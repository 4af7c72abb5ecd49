"""From the description of a table or figure to its files."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from rich.console import Console
from rich.text import Text

from mvsub.records.record import Record
from mvsub.report.cells import Cell, default_metrics, gather
from mvsub.report.facts import datasets_table, runtime_table
from mvsub.report.grid import arrange, default_axes
from mvsub.report.leaderboard import leaderboard
from mvsub.report.measured import measured_table
from mvsub.report.published.tables import published_tables
from mvsub.report.ranking import rank, ranking_table
from mvsub.report.rendered import Rendered as Rendered
from mvsub.report.selection import NothingToShowError, select
from mvsub.report.specs import (
    DatasetsOutput,
    FigureOutput,
    LeaderboardOutput,
    RanksOutput,
    RuntimeOutput,
    TableOutput,
    TabularOutput,
)
from mvsub.report.specs import Output as Output
from mvsub.report.table import Table
from mvsub.report.terminal import print_table

_OUTPUT: TypeAdapter[Output] = TypeAdapter(Annotated[Output, Field(discriminator="kind")])


def parse_output(spec: Mapping[str, Any], own_scores: Collection[str] = ()) -> Output:
    """Check one entry of a preset's list of outputs."""
    if not isinstance(spec, Mapping) or not {"kind", "name"} <= spec.keys():
        raise ValueError(f"An output needs a kind and a name, but one is {spec}.")
    try:
        return _OUTPUT.validate_python(spec, context=own_scores)
    except ValidationError as error:
        problems = "; ".join(
            ": ".join(
                [*map(str, problem["loc"][1:2]), problem["msg"].removeprefix("Value error, ")]
            )
            for problem in error.errors()
        )
        raise ValueError(f"Output '{spec['name']}': {problems}.") from None


def write_output(
    output: Output, records: Iterable[Record], folder: Path, console: Console
) -> list[Path]:
    """Print an output's tables and write its files. One that has no records is skipped."""
    try:
        rendered = render(output, select(output, gather(records)))
    except NothingToShowError as reason:
        console.print(Text(f"Skipped {output.name}: {reason}."))
        return []
    for table in rendered.tables.values():
        print_table(table, console)
    return rendered.write(folder)


def render(output: Output, cells: Sequence[Cell], with_pdf: bool = True) -> Rendered:
    """Make an output from the cells selected for it."""
    tables = _for_latex(output, _tables(output, cells)) if isinstance(output, TabularOutput) else {}
    if not isinstance(output, FigureOutput):
        return Rendered(output.name, tables)
    from mvsub.report.figures.draw import draw  # Tables do not wait for Matplotlib.

    return Rendered(output.name, tables, draw(output, cells, with_pdf))


def _tables(output: TabularOutput, cells: Sequence[Cell]) -> dict[str, Table]:
    name, title = output.name, output.title
    match output:
        case RanksOutput():
            return {name: ranking_table(rank(cells, output.metric), title or "Average ranks")}
        case RuntimeOutput():
            return {name: runtime_table(cells, title or "Run time")}
        case DatasetsOutput():
            return {name: datasets_table(cells, title or "Data sets")}
        case LeaderboardOutput():
            metrics = output.metrics or ["accuracy"]
            return {
                name + f"_{metric}" * (len(metrics) > 1): leaderboard(
                    output, cells, metric, title or "Leaderboard"
                )
                for metric in metrics
            }
    assert isinstance(output, TableOutput)
    return _score_tables(output, cells)


def _for_latex(output: TabularOutput, tables: dict[str, Table]) -> dict[str, Table]:
    """Give each table a label of its own. The user's caption is not for published figures."""
    stem = output.label or f"tab:{output.name}"
    return {
        name: replace(
            table,
            own_caption=output.caption
            * (name == output.name or isinstance(output, LeaderboardOutput)),
            label=re.sub(r"[^\w:./+-]", "-", stem + name.removeprefix(output.name), flags=re.ASCII),
            citations=table.citations if output.cite else {},
        )
        for name, table in tables.items()
    }


def _score_tables(output: TableOutput, cells: Sequence[Cell]) -> dict[str, Table]:
    metrics = list(dict.fromkeys(output.metrics)) or default_metrics(cells)
    rows, columns = (output.rows, output.columns) if output.axes else default_axes(cells, metrics)
    grid = arrange(cells, rows, columns, metrics)
    title = output.title or output.name
    tables = {
        output.name: measured_table(
            grid, title, output.digits, output.against, output.average, output.std
        )
    }
    if output.published:
        published = published_tables(grid, title, output.published, output.average)
        tables |= {f"{output.name}_{suffix}": table for suffix, table in published.items()}
        if not published and output.published != "auto":
            tables[output.name].notes.append("No published figure has these data and protocol.")
    return tables
