"""From the description of a table or figure to the finished one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mvsub.records.record import Record
from mvsub.report.cells import Cell, default_metrics, gather, group_by
from mvsub.report.figures.palette import Palette
from mvsub.report.formulas import formulas_in, written_titles
from mvsub.report.latex import FloatHeading
from mvsub.report.quoted import Quote, for_their_tasks
from mvsub.report.rendered import Rendered
from mvsub.report.selection import select
from mvsub.report.specs import (
    DatasetsOutput,
    FigureOutput,
    LeaderboardOutput,
    Output,
    RanksOutput,
    RuntimeOutput,
    ScoresOutput,
    TableOutput,
    TabularOutput,
)
from mvsub.report.tables.descriptive import datasets_table, runtime_table
from mvsub.report.tables.grid import arrange, default_axes, find_ticks
from mvsub.report.tables.published import other_views_remarks, published_tables
from mvsub.report.tables.quotes import unplaced_remarks
from mvsub.report.tables.rankings import leaderboard, rank, ranking_table
from mvsub.report.tables.scores import score_table
from mvsub.report.tables.table import ReportTable
from mvsub.report.words import TASK_TITLES


@dataclass(frozen=True)
class OutputContext:
    """What the outputs of the same records share: the methods' styles, and the user's quotes."""

    records: Sequence[Record]
    quotes: Sequence[Quote]

    @classmethod
    def of(cls, records: Sequence[Record], quotes: Sequence[Quote] = ()) -> Self:
        return cls(records, for_their_tasks(quotes, gather(records)) if quotes else [])

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.records)


def render(output: Output, cells: Sequence[Cell], context: OutputContext) -> Rendered:
    """Make an output from the cells selected for it."""
    formulas = formulas_in([*output.written_titles, *written_titles(cells)])
    tables, headings = {}, {}
    if isinstance(output, TabularOutput):
        label = output.label or f"tab:{output.name}"
        own, published = _tables(output, cells, context.quotes)
        for suffix, table in (own | published).items():
            name = output.name + suffix
            tables[name] = table if output.cite else replace(table, citations={})
            # The user's words are for the measured scores alone.
            title, caption = (output.title, output.caption) if suffix in own else (table.title, "")
            headings[name] = FloatHeading(title, caption, _latex_label(label + suffix), formulas)
    if not isinstance(output, FigureOutput):
        return Rendered(output.name, tables, headings)

    from mvsub.report.figures.draw import draw  # Tables do not wait for Matplotlib.

    picture = draw(output.kind, output, cells, context.palette, formulas)
    # Where there is a table too, it has taken the name and the label.
    name, label = (f"{output.name}_figure", "") if tables else (output.name, output.label)
    label = _latex_label(label or f"fig:{output.name}")
    headings[name] = FloatHeading("", picture.caption, label, formulas)
    return Rendered(output.name, tables, headings, picture)


def summaries(records: Sequence[Record], quotes: Sequence[Quote] = ()) -> list[Rendered]:
    """The table of each task that a run shows if it was asked for no other."""
    cells, context = gather(records), OutputContext.of(records, quotes)
    rendered = []
    for task, found in group_by(cells, lambda cell: cell.first.task).items():
        # Six scores fit in 80 columns with one decimal.
        digits = 2 if len(default_metrics(found)) == 1 else 1
        output = TableOutput(name=task, digits=digits, oracle=True)
        rendered.append(render(output, select(output, found), context))
    return rendered


def _latex_label(text: str) -> str:
    return re.sub(r"[^\w:./+-]", "-", text, flags=re.ASCII)


def _tables(
    output: TabularOutput, cells: Sequence[Cell], quotes: Sequence[Quote]
) -> tuple[dict[str, ReportTable], dict[str, ReportTable]]:
    """Its own tables, and those of published figures, by the suffixes of their files' names."""
    match output:
        case RanksOutput():
            table = ranking_table(rank(cells, output.metric), output.title or "Average ranks")
            return {"": table}, {}
        case RuntimeOutput():
            return {"": runtime_table(cells, output.title or "Run time")}, {}
        case DatasetsOutput():
            return {"": datasets_table(cells, output.title or "Data sets")}, {}
        case LeaderboardOutput():
            metrics = output.metrics or ["accuracy"]
            own = {
                f"_{metric}" if len(metrics) > 1 else "": leaderboard(output, cells, metric, quotes)
                for metric in metrics
            }
        case TableOutput():
            metrics = output.metrics or default_metrics(cells)
            own = {"": _score_table(output, cells, metrics, quotes)}
    assert isinstance(output, ScoresOutput)
    last = list(own.values())[-1]
    if quotes:
        last.remarks.extend(unplaced_remarks(quotes, cells, metrics))
    if not output.published:
        return own, {}
    published = published_tables(cells, metrics, last.title, output.published)
    last.remarks.extend(other_views_remarks(cells, output.published))
    if not published and output.published != "auto":
        last.remarks.append("No published figure has these data and protocol.")
    return own, {f"_{suffix}": table for suffix, table in published.items()}


def _score_table(
    output: TableOutput, cells: Sequence[Cell], metrics: list[str], quotes: Sequence[Quote]
) -> ReportTable:
    rows, columns = output.rows, output.columns
    if not rows and not columns:
        has_quotes = any(quote.fits(cell) for quote in quotes for cell in cells)
        rows, columns = default_axes(cells, metrics, has_quotes)
    ticks = find_ticks(cells, rows, columns) if output.ticks is None else output.ticks
    grid = arrange(cells, rows, columns, metrics, ticks, quotes)
    tasks = dict.fromkeys(TASK_TITLES[cell.first.task] for cell in cells)
    title = output.title or ", ".join(tasks)
    return score_table(grid, title, output.digits, output.against, output.average, output.std)
