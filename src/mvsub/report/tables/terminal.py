"""Tables in the terminal."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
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
_BOLD, _UNDERLINED = Style(bold=True), Style(underline=True)
_GAP = Segment(" " * GAP)

# Pieces of text, each with its style.
_Line: TypeAlias = list[Segment]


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
    columns = [
        _column([row[j] for row in table.entries], _header_width(table, j), plain)
        for j in range(len(table.columns))
    ]
    widths = [Segment.get_line_length(column[0]) for column in columns]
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
        pieces = [piece for line in lines for piece in (*line, Segment.line())]
        console.print(Segments(pieces), soft_wrap=True)
    notes = table.notes + table.remarks
    if plain and any(entry.bold for row in table.entries for entry in row):
        notes.insert(0, f"{BEST_MARK} Best mean.")
    if notes:
        console.print()
        console.print(Text("\n".join(notes)))


def _column(entries: Sequence[TableEntry], least_width: int, plain: bool) -> list[_Line]:
    """Lines of one width, with the numbers aligned and the marks hanging after them."""
    wholes = [re.split("[.±]", entry.text)[0] for entry in entries]
    lead = max((len(whole) for whole in wholes if not whole.isalpha()), default=0)
    lines, widths = [], []
    for entry, whole in zip(entries, wholes, strict=True):
        indent = " " * (lead - cell_len(whole))
        marks = (BEST_MARK if plain and entry.bold else "") + entry.marks.replace("(", " (")
        lines.append([Segment(indent), Segment(entry.text, _style(entry)), Segment(marks)])
        widths.append(cell_len(indent + entry.text + marks))
    widest = max(least_width, *widths)
    return [[*line, _spaces(widest - width)] for line, width in zip(lines, widths, strict=True)]


def _style(entry: TableEntry) -> Style | None:
    if entry.bold:
        return _BOLD
    return _UNDERLINED if entry.underlined else None


def _spaces(count: int) -> Segment:
    return Segment(" " * count)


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

    def lines(self, entries: list[list[_Line]]) -> list[_Line]:
        """`entries` are those of the whole table, column by column."""
        table = self.table
        headers = {
            j: self._wrapped(_header(table, j, j == self.columns[0]), self.widths[j], _BOLD)
            for j in self.columns
        }
        lines = self._row(table.headings, headers, is_header=True)
        rule = [Segment("─" * Segment.get_line_length(lines[0]))]
        lines.append(rule)
        indent = sum(self.label_widths[:-1]) + GAP * (len(self.label_widths) - 1)
        minor_rule = [_spaces(indent), Segment("─" * self.label_widths[-1])]
        minor = table.minor_rules()
        for i, label in enumerate(table.sparse_rows()):
            if i in table.row_rules:
                lines.append(minor_rule if i in minor else rule)
            lines += self._row(label, {j: [entries[j][i]] for j in self.columns})
        return lines

    def _row(
        self, label: Sequence[str], entries: dict[int, list[_Line]], is_header: bool = False
    ) -> list[_Line]:
        """The lines of one row. A header's texts stand at its bottom, and others at the top."""
        cells = [
            (self._wrapped(text, width, _BOLD if is_header else None), width)
            for text, width in zip(label, self.label_widths, strict=True)
        ]
        for j, own in entries.items():
            if j in self.table.column_rules and j != self.columns[0]:
                cells.append(([[Segment(RULE)]], len(RULE)))
            cells.append((own, self.widths[j]))
        lines: list[_Line] = [[] for _ in range(max(len(own) for own, _ in cells))]
        for own, width in cells:
            if n_blank := len(lines) - len(own):
                blank = [[_spaces(width)]] * n_blank
                own = blank + own if is_header else own + blank
            for line, part in zip(lines, own, strict=True):
                line += [_GAP, *part] if line else part
        return lines

    def _wrapped(self, text: str, width: int, style: Style | None) -> list[_Line]:
        texts = [text]
        if cell_len(text) > width or not text.isprintable():
            texts = [it.plain for it in Text(text).wrap(self.console, width, overflow="fold")]
        return [[Segment(it, style), _spaces(width - cell_len(it))] for it in texts]
