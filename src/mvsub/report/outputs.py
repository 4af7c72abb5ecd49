"""From the description of a table or figure to its files."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from rich.console import Console
from rich.text import Text

from mvsub.atomic import write_together
from mvsub.records.record import Record
from mvsub.report.cells import Cell, default_metrics, gather
from mvsub.report.literature import BIBLIOGRAPHY, bibliography
from mvsub.report.markup import render_template, table_to_csv, table_to_markdown
from mvsub.report.selection import NothingToShowError, select
from mvsub.report.specs import (
    DatasetsOutput,
    FigureOutput,
    LeaderboardOutput,
    Output,
    RanksOutput,
    RuntimeOutput,
    TableOutput,
    TabularOutput,
)
from mvsub.report.tables.facts import datasets_table, runtime_table
from mvsub.report.tables.grid import arrange, default_axes
from mvsub.report.tables.latex import table_to_latex
from mvsub.report.tables.published import published_tables
from mvsub.report.tables.rankings import leaderboard, rank, ranking_table
from mvsub.report.tables.scores import measured_table
from mvsub.report.tables.table import ReportTable
from mvsub.report.tables.terminal import print_table


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    # The content of each file, by its suffix.
    files: dict[str, bytes]
    width_inches: float
    omitted_panels: int


@dataclass(frozen=True)
class Rendered:
    """An output's tables, by the names of their files, and its figure. A notebook shows it."""

    name: str
    tables: dict[str, ReportTable] = field(default_factory=dict, repr=False)
    picture: Picture | None = field(default=None, repr=False)

    def latex(self) -> str:
        return "\n".join(map(table_to_latex, self._tables()))

    def markdown(self) -> str:
        return "\n".join(map(table_to_markdown, self._tables()))

    def csv(self) -> str:
        return "\r\n".join(map(table_to_csv, self._tables()))

    def html(self) -> str:
        """A fragment that needs no other file."""
        return render_template("fragment.html", output=self)

    def __str__(self) -> str:
        return self.markdown() if self.tables else repr(self)

    _repr_html_ = html

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file in the format of its suffix. LaTeX gets its bibliography beside it."""
        path = Path(path).expanduser()
        contents = self._as(path.suffix.lower())
        beside = self._bibliography() if path.suffix.lower() == ".tex" else {}
        write_together({path: contents} | {path.with_name(n): it for n, it in beside.items()})

    def files(self) -> dict[str, bytes]:
        contents = {f"{self.name}.md": self._as(".md")} if self.tables else {}
        for name, table in self.tables.items():
            alone = Rendered(name, {name: table})
            contents |= {name + suffix: alone._as(suffix) for suffix in (".csv", ".tex")}
        if self.picture:
            contents |= {f"{self.name}.{end}": file for end, file in self.picture.files.items()}
        return contents | self._bibliography()

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Write every format into a folder."""
        contents = {Path(folder).expanduser() / name: it for name, it in self.files().items()}
        write_together(contents)
        return list(contents)

    def _tables(self) -> list[ReportTable]:
        if not self.tables:
            raise ValueError(f"{self.name} is a figure, and has no table. Save it as .pdf or .png.")
        return list(self.tables.values())

    def _as(self, suffix: str) -> bytes:
        pictures = {f".{end}": it for end, it in self.picture.files.items()} if self.picture else {}
        tables = {".tex": self.latex, ".md": self.markdown, ".csv": self.csv} if self.tables else {}
        texts = tables | {".html": self.html}
        if suffix in pictures:
            return pictures[suffix]
        if suffix not in texts:
            choices = ", ".join([*pictures, *texts])
            raise ValueError(f"{self.name} cannot be saved as '{suffix}'. Choose from {choices}.")
        # Excel reads UTF-8 only after a byte-order mark.
        return texts[suffix]().encode("utf-8-sig" if suffix == ".csv" else "utf-8")

    def _bibliography(self) -> dict[str, bytes]:
        cites = any(table.citations for table in self.tables.values())
        return {BIBLIOGRAPHY: bibliography().encode()} if cites else {}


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


def _tables(output: TabularOutput, cells: Sequence[Cell]) -> dict[str, ReportTable]:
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


def _for_latex(output: TabularOutput, tables: dict[str, ReportTable]) -> dict[str, ReportTable]:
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


def _score_tables(output: TableOutput, cells: Sequence[Cell]) -> dict[str, ReportTable]:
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
