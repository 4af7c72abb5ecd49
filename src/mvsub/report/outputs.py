"""From the description of a table or figure to its files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from rich.console import Console
from rich.text import Text

from mvsub.atomic import write_atomically
from mvsub.report.cells import Cell, default_metrics, gather
from mvsub.report.formats import table_to_csv, table_to_markdown
from mvsub.report.grid import arrange, default_axes
from mvsub.report.latex import table_to_latex
from mvsub.report.measured import measured_table
from mvsub.report.picture import Picture
from mvsub.report.published.tables import published_tables
from mvsub.report.ranking import rank, ranking_table
from mvsub.report.selection import NothingToShowError, select
from mvsub.report.specs import Output as Output
from mvsub.report.specs import RanksOutput, TableOutput
from mvsub.report.table import Table
from mvsub.report.terminal import print_table
from mvsub.runs.record import Record

_OUTPUT: TypeAdapter[Output] = TypeAdapter(Annotated[Output, Field(discriminator="kind")])


@dataclass(frozen=True)
class Rendered:
    """An output's tables, by the names of their files, and its figure."""

    name: str
    tables: dict[str, Table] = field(default_factory=dict)
    picture: Picture | None = None

    def files(self) -> dict[str, bytes]:
        contents = {}
        if self.tables:
            markdown = "\n".join(map(table_to_markdown, self.tables.values()))
            contents[f"{self.name}.md"] = markdown.encode()
        for name, table in self.tables.items():
            # Excel reads UTF-8 only after a byte-order mark.
            contents[f"{name}.csv"] = table_to_csv(table).encode("utf-8-sig")
            contents[f"{name}.tex"] = table_to_latex(table).encode()
        if self.picture:
            contents |= {f"{self.name}.{end}": file for end, file in self.picture.files.items()}
        return contents

    def write(self, folder: Path) -> list[Path]:
        contents = {folder / name: content for name, content in self.files().items()}
        for path, content in contents.items():
            write_atomically(path, content)
        return list(contents)


def parse_output(spec: Mapping[str, Any]) -> Output:
    """Check one entry of a preset's list of outputs."""
    if not isinstance(spec, Mapping) or not {"kind", "name"} <= spec.keys():
        raise ValueError(f"An output needs a kind and a name, but one is {spec}.")
    try:
        return _OUTPUT.validate_python(spec)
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
    if isinstance(output, TableOutput):
        return Rendered(output.name, _tables(output, cells))
    from mvsub.report.figures.draw import draw  # Tables do not wait for Matplotlib.

    tables = {}
    if isinstance(output, RanksOutput):
        ranking = rank(cells, output.metric)
        tables[output.name] = ranking_table(ranking, output.title or "Average ranks")
    return Rendered(output.name, tables, draw(output, cells, with_pdf))


def _tables(output: TableOutput, cells: Sequence[Cell]) -> dict[str, Table]:
    metrics = list(dict.fromkeys(output.metrics)) or default_metrics(cells)
    rows, columns = (output.rows, output.columns) if output.axes else default_axes(cells, metrics)
    grid = arrange(cells, rows, columns, metrics)
    title = output.title or output.name
    tables = {
        output.name: measured_table(grid, title, output.digits, output.against, output.average)
    }
    if output.published:
        published = published_tables(grid, title, output.published, output.average)
        tables |= {f"{output.name}_{suffix}": table for suffix, table in published.items()}
        if not published and output.published != "auto":
            tables[output.name].notes.append("No published figure has these data and protocol.")
    return tables
