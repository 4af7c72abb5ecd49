"""Tables in the terminal."""

import os
import re
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from mvsub.records.record import Record
from mvsub.report.outputs import summaries
from mvsub.report.quoted import Quote
from mvsub.report.tables.table import ReportTable, TableEntry

# Stands in for bold where the output has no styles.
BEST_MARK = "*"
GAP = 2
RULE = "│"
MAX_HEADER_WIDTH = 16
MAX_KEPT_TOGETHER = 3
LEAST_LABEL_WIDTH = 9
_UNLIMITED_WIDTH = 10_000


def table_console() -> Console:
    """Standard output. A pipe or a file has no width, so tables stay whole there."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _UNLIMITED_WIDTH
    return console


def print_summary(
    records: Sequence[Record], console: Console, quotes: Sequence[Quote] = ()
) -> None:
    """Print one table of mean±std for each task, and the published figures that it matches."""
    for summary in summaries(records, quotes):
        for table in summary.tables.values():
            print_table(table, console)


def print_table(table: ReportTable, console: Console) -> None:
    """Print a table, in several blocks of columns if it is wider than the console."""
    plain = console.color_system is None
    columns = [_column([row[j] for row in table.entries], plain) for j in range(len(table.columns))]
    widths = [max(column[0].cell_len, _header_width(table, j)) for j, column in enumerate(columns)]
    # Row labels wrap to keep a few columns together, unless that leaves them too little room.
    label_room = console.width - sum(widths) - GAP * len(widths)
    if len(widths) > MAX_KEPT_TOGETHER or label_room < LEAST_LABEL_WIDTH * len(table.headings):
        label_room = console.width - max(widths) - GAP
    label_widths = _label_widths(table, label_room)
    room = console.width - sum(label_widths) - GAP * (len(label_widths) - 1)

    console.print()
    console.print(Text(table.title, style="bold"))
    console.print(Text(table.caption))
    needs = [width + GAP for width in widths]
    for j in table.column_rules:
        needs[j] += len(RULE) + GAP
    for block in table.column_bands(needs, room):
        console.print()
        console.print(_block(table, block, columns, widths, label_widths), crop=False)
    notes = table.notes + table.remarks
    if plain and any(entry.bold for row in table.entries for entry in row):
        notes.insert(0, f"{BEST_MARK} Best mean.")
    if notes:
        console.print()
        console.print(Text("\n".join(notes)))


def _column(entries: Sequence[TableEntry], plain: bool) -> list[Text]:
    """Texts of one width, with the numbers aligned and the marks hanging after them."""
    wholes = [re.split("[.±]", entry.text)[0] for entry in entries]
    lead = max((len(whole) for whole in wholes if not whole.isalpha()), default=0)
    texts = []
    for entry, whole in zip(entries, wholes, strict=True):
        indent = " " * (lead - cell_len(whole))
        marks = (BEST_MARK if plain and entry.bold else "") + entry.marks.replace("(", " (")
        texts.append(Text.assemble(indent, (entry.text, _style(entry)), marks))
    width = max(text.cell_len for text in texts)
    for text in texts:
        text.align("left", width)
    return texts


def _style(entry: TableEntry) -> str:
    if entry.bold:
        return "bold"
    return "underline" if entry.underlined else ""


def _label_widths(table: ReportTable, room: int) -> list[int]:
    """Row labels keep their width if they can; otherwise the widest wrap."""
    widths = [max(map(cell_len, parts)) for parts in zip(table.headings, *table.rows, strict=True)]
    while sum(widths) + GAP * (len(widths) - 1) > room and max(widths) > 6:
        widths[widths.index(max(widths))] -= 1
    return widths


def _header_width(table: ReportTable, j: int) -> int:
    """A short label stays on one line, and a long one wraps between its words."""
    width = 1
    for level, text in enumerate(table.columns[j]):
        is_whole = table.starts_span(j, level) and cell_len(text) <= MAX_HEADER_WIDTH
        for piece in [text] if is_whole else text.split():
            width = max(width, min(cell_len(piece), MAX_HEADER_WIDTH))
    return width


def _header(table: ReportTable, j: int, starts_block: bool) -> str:
    """A column's label in lines. A group's name stands over its first column alone."""
    lines = enumerate(table.columns[j])
    return "\n".join(text if starts_block or table.starts_span(j, i) else "" for i, text in lines)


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
        header = _header(table, j, starts_block=j == block[0])
        shown.add_column(Text(header), width=widths[j], overflow="fold")
    # With a width of its own, Rich overflows a very narrow console and leaves numbers whole.
    shown.width = sum((column.width or 0) + GAP for column in shown.columns) - GAP
    minor = table.minor_rules()
    major = table.row_rules - minor
    for i, label in enumerate(table.sparse_rows()):
        if i in minor:
            shown.add_row(*[""] * (len(labels) - 1), "─" * labels[-1])
        texts = []
        for j in block:
            if j in ruled:
                texts.append(Text(RULE))
            texts.append(columns[j][i])
        shown.add_row(*map(Text, label), *texts, end_section=i + 1 in major)
    return shown
