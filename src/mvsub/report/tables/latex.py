"""Tables as LaTeX, with booktabs."""

import re
import unicodedata
from itertools import pairwise

from mvsub.report.literature import BIBLIOGRAPHY
from mvsub.report.tables.table import ReportTable, TableEntry, fold, width
from mvsub.report.words import SUPERSCRIPTS

# In characters and lines of \footnotesize: one column of a two-column paper, and its page.
COLUMN_WIDTH = 62
PAGE_WIDTH = 132
PAGE_LINES = 48
_NOTE_WIDTH = 90

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # At the start of a row these two would be read as arguments of the line break before it.
    | {character: "{" + character + "}" for character in "[*"}
    | {
        letter: f"$\\{name.lower() if letter.islower() else name.capitalize()}$"
        for letter, name in _GREEK.items()
    }
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "−": "$-$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "≈": r"$\approx$",
        "→": r"$\rightarrow$",
        "∞": r"$\infty$",
        "…": r"\ldots{}",
        "§": r"$^\S$",
        '"': "''",
        "ℓ": r"$\ell$",
        "–": "--",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "↑": r"$^\uparrow$",
        "↓": r"$^\downarrow$",
    }
)
_RAISED = re.compile(f"[{''.join(map(chr, SUPERSCRIPTS.values()))}]+")
_LOWERED = {raised: plain for plain, raised in SUPERSCRIPTS.items()}


def table_to_latex(table: ReportTable) -> str:
    """A float. A wide table is folded into bands, and a long one continued in further floats."""
    description = table.caption + _legend(table)
    caption = table.own_caption or f"{table.title}. {description}"
    notes = [description] * bool(table.own_caption) + table.notes
    pieces = fold(table, PAGE_WIDTH, PAGE_LINES - 8)
    pages = _pages(pieces, sum(1 + len(note) // _NOTE_WIDTH for note in notes))
    kind = "table*" if max(map(width, pieces)) > COLUMN_WIDTH else "table"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}" + f" and {BIBLIOGRAPHY}" * bool(table.citations)
    ]
    for number, page in enumerate(pages):
        lines += [f"\\begin{{{kind}}}[{'tp' if kind == 'table*' else 'htbp'}]", r"\centering"]
        if number:
            lines += [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"]
        else:
            lines += [
                f"\\caption{{{escape(caption)}}}",
                f"\\label{{{table.label}}}" * bool(table.label),
            ]
        lines += [r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}", *_stack(page)]
        if notes and page is pages[-1]:
            lines += [r"\par\smallskip\raggedright", *(f"{escape(note)}\\par" for note in notes)]
        lines.append(f"\\end{{{kind}}}")
    return "\n".join(filter(None, lines)) + "\n"


def escape(text: str) -> str:
    escaped = " ".join(text.split()).translate(_ESCAPES)
    return _RAISED.sub(lambda raised: f"$^{{{raised[0].translate(_LOWERED)}}}$", escaped)


def _legend(table: ReportTable) -> str:
    entries = [entry for row in table.entries for entry in row]
    if any(entry.underlined for entry in entries):
        return " The best is in bold and the second underlined."
    return " The best is in bold." * any(entry.bold for entry in entries)


def _pages(pieces: list[ReportTable], note_lines: int) -> list[list[ReportTable]]:
    """As many pieces to a page as fit. The last has room for the notes, even if for no more."""
    pages: list[list[ReportTable]] = [[]]
    used = 0
    for piece in pieces:
        lines = len(piece.rows) + len(piece.columns[0]) + len(piece.row_rules) // 2 + 2
        if pages[-1] and used + lines + note_lines * (piece is pieces[-1]) > PAGE_LINES:
            pages, used = [*pages, []], 0
        pages[-1].append(piece)
        used += lines
    return pages + [[]] * (used + note_lines > PAGE_LINES + 5)


def _stack(pieces: list[ReportTable]) -> list[str]:
    """The pieces above each other, at one scale, and no wider than the line."""
    if not pieces:
        return []
    body = "\\\\\\addlinespace\n".join("\n".join(_tabular(piece)) for piece in pieces)
    if len(pieces) > 1:
        body = f"\\begin{{tabular}}{{@{{}}c@{{}}}}\n{body}\n\\end{{tabular}}"
    return [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", body + "}"]


def _tabular(table: ReportTable) -> list[str]:
    gaps = ["@{\\hspace{2em}}" * (j in table.column_rules) for j in range(len(table.columns))]
    layout = "l" * len(table.headings) + "".join(f"{gap}c" for gap in gaps)
    rows = [r"\toprule", *_header(table), *_body(table), r"\bottomrule"]
    return [f"\\begin{{tabular}}{{{layout}}}", *rows, r"\end{tabular}"]


def _name(table: ReportTable, text: str) -> str:
    key = table.citations.get(text)
    return escape(text) + (f"~\\cite{{{key}}}" if key else "")


def _header(table: ReportTable) -> list[str]:
    *upper, names = table.column_spans()
    offset = len(table.headings)
    lines = []
    for spans in upper:
        texts = [f"\\multicolumn{{{count}}}{{c}}{{{_name(table, text)}}}" for text, count in spans]
        lines += [_row([""] * offset + texts), _underlines([count for _, count in spans], offset)]
    lines.append(_row([*map(escape, table.headings), *(_name(table, text) for text, _ in names)]))
    if not table.column_rules:
        return [*lines, r"\midrule"]
    edges = [0, *sorted(table.column_rules), len(table.columns)]
    return [*lines, _underlines([offset, *(end - start for start, end in pairwise(edges))], 0)]


def _body(table: ReportTable) -> list[str]:
    last = len(table.headings) + len(table.columns)
    minor = table.minor_rules()
    lines = []
    for i, (label, entries) in enumerate(zip(table.sparse_rows(), table.entries, strict=True)):
        if i in table.row_rules:
            lines.append(f"\\cmidrule(l){{{len(label)}-{last}}}" if i in minor else r"\midrule")
        lines.append(_row([*(_name(table, text) for text in label), *map(_entry, entries)]))
    return lines


def _underlines(counts: list[int], offset: int) -> str:
    rules = []
    for count in counts:
        rules.append(f"\\cmidrule(lr){{{offset + 1}-{offset + count}}}")
        offset += count
    return " ".join(rules)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _entry(entry: TableEntry) -> str:
    text = escape(re.sub(r"^-(?=\d)", "−", entry.text))
    command = "textbf" if entry.bold else "underline" if entry.underlined else None
    return (f"\\{command}{{{text}}}" if command else text) + escape(entry.marks)
