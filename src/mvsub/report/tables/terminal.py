"""Tables in the terminal."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console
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
    for band in table.column_bands(needs, room):
        lines = _Block(table, band, label_widths, widths, console).lines(columns)
        console.print()
        # On a very narrow console the lines overflow, which leaves the numbers whole.
        console.print(Text("\n").join(lines), soft_wrap=True)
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


@dataclass(frozen=True)
class _Block:
    """Some columns of a table beside its row labels. Rich's own tables are slow when long."""

    table: ReportTable
    columns: range
    label_widths: list[int]
    widths: list[int]
    console: Console

    def lines(self, entries: list[list[Text]]) -> list[Text]:
        """`entries` are those of the whole table, column by column."""
        table = self.table
        headers = {j: Text(_header(table, j, j == self.columns[0]), "bold") for j in self.columns}
        headings = [Text(heading, "bold") for heading in table.headings]
        lines = self._row(headings, headers, is_header=True)
        rule = Text("─" * lines[0].cell_len)
        lines.append(rule)
        minor = table.minor_rules()
        indent = sum(self.label_widths[:-1]) + GAP * (len(self.label_widths) - 1)
        for i, label in enumerate(table.sparse_rows()):
            if i in table.row_rules:
                lines.append(
                    Text(" " * indent + "─" * self.label_widths[-1]) if i in minor else rule
                )
            lines += self._row(list(map(Text, label)), {j: entries[j][i] for j in self.columns})
        return lines

    def _row(
        self, label: list[Text], texts: dict[int, Text], is_header: bool = False
    ) -> list[Text]:
        """The lines of one row. A header's texts stand at its bottom, and others at the top."""
        cells = list(zip(label, self.label_widths, strict=True))
        for j, text in texts.items():
            if j in self.table.column_rules and j != self.columns[0]:
                cells.append((Text(RULE), 1))
            cells.append((text, self.widths[j]))
        wrapped = [self._wrapped(text, width) for text, width in cells]
        height = max(map(len, wrapped))
        padded = []
        for own, (_, width) in zip(wrapped, cells, strict=True):
            blank = [Text(" " * width)] * (height - len(own))
            padded.append(blank + own if is_header else own + blank)
        return [Text(" " * GAP).join(line) for line in zip(*padded, strict=True)]

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        fits = text.cell_len <= width and "\n" not in text.plain
        lines = [text] if fits else list(text.wrap(self.console, width, overflow="fold"))
        for line in lines:
            line.pad_right(width - line.cell_len)
        return lines
