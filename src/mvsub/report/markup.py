"""Tables and captions as Markdown and CSV, and the HTML templates."""

import base64
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from mvsub.report.spreadsheet import to_csv
from mvsub.report.tables.table import ReportTable, TableEntry

# An underscore inside a word is plain text already.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")


def table_to_markdown(table: ReportTable) -> str:
    """Markdown has no rules, so an empty column stands between sections of columns."""

    def line(labels: Iterable[str], texts: Iterable[str], gap: str = "") -> str:
        parts = list(labels)
        for j, text in enumerate(texts):
            if j in table.column_rules:
                parts.append(gap)
            parts.append(text)
        return f"| {' | '.join(parts)} |"

    names = [_escape(", ".join(filter(None, column))) for column in table.columns]
    lines = [
        line(map(_escape, table.headings), names),
        line(["---"] * len(table.headings), ["--:"] * len(names), "-"),
    ]
    lines += [
        line(map(_escape, label), map(_markdown_entry, entries))
        for label, entries in zip(table.sparse_rows(), table.entries, strict=True)
    ]
    heading = f"**{_escape(table.title)}.** {_escape(table.caption)}"
    notes = "\n".join(f"- {_escape(note)}" for note in table.notes + table.remarks)
    return "\n\n".join(filter(None, [heading, "\n".join(lines), notes])) + "\n"


def figure_to_markdown(file: str, caption: str) -> str:
    return f"![]({quote(file)})\n\n{_escape(caption)}\n"


def table_to_csv(table: ReportTable) -> str:
    """The table with its marks, and under it what they mean."""
    header = [*table.headings, *(" / ".join(filter(None, column)) for column in table.columns)]
    body = [
        [*label, *(entry.text + entry.marks for entry in entries)]
        for label, entries in zip(table.rows, table.entries, strict=True)
    ]
    texts = ["", f"{table.title}. {table.caption}", *table.notes, *table.remarks]
    return to_csv([header, *body, *([text] + [""] * (len(header) - 1) for text in texts)])


def _markdown_entry(entry: TableEntry) -> str:
    text = f"**{entry.text}**" if entry.bold else _escape(entry.text)
    return f"{text} {entry.marks}".rstrip()


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def render_template(name: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # A run needs no HTML.

    environment = Environment(
        loader=PackageLoader("mvsub.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template(name).render(**values)
