"""Tables in the terminal."""

import os
import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from mvsub.records.record import Record
from mvsub.report.cells import default_metrics, gather, group_by
from mvsub.report.selection import with_best_grid_points, with_best_views, with_complete_runs
from mvsub.report.tables.grid import arrange, default_axes
from mvsub.report.tables.scores import measured_table
from mvsub.report.tables.table import ReportTable, TableEntry, even_runs
from mvsub.report.words import TASK_TITLES

# Stands in for bold where the output has no styles.
BEST_MARK = "*"
GAP = 2
RULE = "│"
_UNLIMITED_WIDTH = 10_000


def table_console() -> Console:
    """Standard output. A pipe or a file has no width, so tables stay whole there."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _UNLIMITED_WIDTH
    return console


def print_summary(records: Iterable[Record], console: Console) -> None:
    """Print one table of mean±std for each task."""
    for task, cells in group_by(gather(records), lambda cell: cell.first.task).items():
        cells = with_best_views(with_best_grid_points(with_complete_runs(cells)), "auto")
        metrics = default_metrics(cells)
        grid = arrange(cells, *default_axes(cells, metrics), metrics)
        # Six scores fit in 80 columns with one decimal.
        digits = 2 if len(metrics) == 1 else 1
        print_table(measured_table(grid, TASK_TITLES[task], digits), console)


def print_table(table: ReportTable, console: Console) -> None:
    """Print a table, in several blocks of columns if it is wider than the console."""
    plain = console.color_system is None
    columns = [_column([row[j] for row in table.entries], plain) for j in range(len(table.columns))]
    widths = [
        max(column[0].cell_len, *(min(cell_len(word), 16) for word in " ".join(label).split()), 1)
        for column, label in zip(columns, table.columns, strict=True)
    ]
    label_widths = _label_widths(table, console.width - max(widths) - GAP)
    room = console.width - sum(label_widths) - GAP * (len(label_widths) - 1)

    console.print()
    console.print(Text(table.title, style="bold"))
    console.print(Text(table.caption))
    needs = [width + GAP + (GAP + 1) * (j in table.column_rules) for j, width in enumerate(widths)]
    for block in even_runs(needs, room):
        console.print()
        console.print(_block(table, block, columns, widths, label_widths), crop=False)
    starred = plain and any(entry.bold for row in table.entries for entry in row)
    notes = [f"{BEST_MARK} Best mean."] * starred + table.notes + table.remarks
    if notes:
        console.print()
        console.print(Text("\n".join(notes)))


def _column(entries: Sequence[TableEntry], plain: bool) -> list[Text]:
    """Texts of one width, with the numbers aligned and the marks hanging after them."""
    marks = [
        BEST_MARK * (plain and entry.bold) + entry.marks.replace("(", " (") for entry in entries
    ]
    wholes = [re.split("[.±]", entry.text)[0] for entry in entries]
    lead = max((len(whole) for whole in wholes if not whole.isalpha()), default=0)
    leads = list(map(cell_len, wholes))
    texts = [
        Text.assemble(" " * (lead - own), (entry.text, _style(entry)), mark)
        for entry, own, mark in zip(entries, leads, marks, strict=True)
    ]
    width = max(text.cell_len for text in texts)
    for text in texts:
        text.align("left", width)
    return texts


def _style(entry: TableEntry) -> str:
    return "bold" if entry.bold else "underline" if entry.underlined else ""


def _label_widths(table: ReportTable, room: int) -> list[int]:
    """Row labels keep their width if they can; otherwise the widest wrap."""
    widths = [max(map(cell_len, parts)) for parts in zip(table.headings, *table.rows, strict=True)]
    while sum(widths) + GAP * (len(widths) - 1) > room and max(widths) > 6:
        widths[widths.index(max(widths))] -= 1
    return widths


def _block(
    table: ReportTable,
    block: range,
    columns: list[list[Text]],
    widths: list[int],
    labels: list[int],
) -> RichTable:
    shown = RichTable(box=box.HORIZONTALS, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for heading, width in zip(table.headings, labels, strict=True):
        shown.add_column(Text(heading), width=width, overflow="fold")
    ruled = table.column_rules - {block[0]}
    for j in block:
        if j in ruled:
            shown.add_column(RULE, width=1)
        shown.add_column(Text("\n".join(table.columns[j])), width=widths[j], overflow="fold")
    # With a width of its own, Rich overflows a very narrow console and leaves numbers whole.
    shown.width = sum(column.width or 0 for column in shown.columns) + GAP * (
        len(shown.columns) - 1
    )
    minor = table.minor_rules()
    major = table.row_rules - minor
    for i, label in enumerate(table.sparse_rows()):
        if i in minor:
            shown.add_row(*[""] * (len(labels) - 1), "─" * labels[-1])
        texts = [text for j in block for text in [Text(RULE)] * (j in ruled) + [columns[j][i]]]
        shown.add_row(*map(Text, label), *texts, end_section=i + 1 in major)
    return shown
