"""Tables as LaTeX, with booktabs."""

import re
import unicodedata
from itertools import pairwise

from mvsub.report.table import Entry, Table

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
        "ℓ": r"$\ell$",
        "–": "--",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "↑": r"$^\uparrow$",
        "↓": r"$^\downarrow$",
    }
)


def table_to_latex(table: Table) -> str:
    gaps = ["@{\\hspace{2em}}" * (j in table.column_rules) for j in range(len(table.columns))]
    layout = "l" * len(table.headings) + "".join(f"{gap}c" for gap in gaps)
    notes = [f"{escape(note)}\\par" for note in table.notes]
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}[htbp]",
        r"\centering",
        f"\\caption{{{escape(table.title)}. {escape(table.caption)}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        f"\\begin{{tabular}}{{{layout}}}",
        r"\toprule",
        *_header(table),
        *_body(table),
        r"\bottomrule",
        r"\end{tabular}}",
        *([r"\par\smallskip\raggedright\footnotesize", *notes] if notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def _header(table: Table) -> list[str]:
    *upper, names = table.column_spans()
    offset = len(table.headings)
    lines = []
    for spans in upper:
        texts = [f"\\multicolumn{{{count}}}{{c}}{{{escape(text)}}}" for text, count in spans]
        lines += [_row([""] * offset + texts), _underlines([count for _, count in spans], offset)]
    lines.append(_row([escape(text) for text in (*table.headings, *(text for text, _ in names))]))
    if not table.column_rules:
        return [*lines, r"\midrule"]
    edges = [0, *sorted(table.column_rules), len(table.columns)]
    return [*lines, _underlines([offset, *(end - start for start, end in pairwise(edges))], 0)]


def _body(table: Table) -> list[str]:
    width = len(table.headings) + len(table.columns)
    minor = table.minor_rules()
    lines = []
    for i, (label, entries) in enumerate(zip(table.sparse_rows(), table.entries, strict=True)):
        if i in table.row_rules:
            lines.append(f"\\cmidrule(l){{{len(label)}-{width}}}" if i in minor else r"\midrule")
        lines.append(_row([*map(escape, label), *map(_entry, entries)]))
    return lines


def _underlines(counts: list[int], offset: int) -> str:
    rules = []
    for count in counts:
        rules.append(f"\\cmidrule(lr){{{offset + 1}-{offset + count}}}")
        offset += count
    return " ".join(rules)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _entry(entry: Entry) -> str:
    text = escape(re.sub(r"^-(?=\d)", "−", entry.text))
    return (f"\\textbf{{{text}}}" if entry.bold else text) + escape(entry.marks)
