"""Tables and figures as LaTeX floats."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from mvsub.report.formulas import split_at
from mvsub.report.literature import BIBLIOGRAPHY
from mvsub.report.tables.table import TICKED, ReportTable, TableEntry, fold, width
from mvsub.report.words import RAISED_LETTERS, sentences

# In characters and lines of \footnotesize: one column of a two-column paper, and its page.
COLUMN_WIDTH = 62
PAGE_WIDTH = 132
PAGE_LINES = 48
# Up to this width a table is shrunk to the page, which reads better than two bands.
MAX_UNFOLDED_WIDTH = 160
COLUMN_INCHES = 3.5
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
        TICKED: r"\checkmark{}",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "↑": r"$^\uparrow$",
        "↓": r"$^\downarrow$",
    }
)
_RAISED = re.compile(f"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹{RAISED_LETTERS}]+")


@dataclass(frozen=True)
class FloatHeading:
    """What an author gives a float. `caption` replaces the description, and `title` leads it."""

    title: str = ""
    caption: str = ""
    label: str = ""
    formulas: frozenset[str] = frozenset()

    def escape(self, text: str) -> str:
        """Text that LaTeX prints as it is, but for the formulas."""
        pieces = split_at(self.formulas, " ".join(text.split()))
        pieces[::2] = map(_escape, pieces[::2])
        return "".join(pieces)

    def needs(self, *packages: str) -> str:
        """The comment that names the packages."""
        mathematics = ("amsmath", "amssymb") if self.formulas else ()
        return f"% Needs \\usepackage{{{','.join(packages + mathematics)}}}"


def figure_to_latex(file: str, inches: float, heading: FloatHeading) -> str:
    """A float for an image that lies beside it. The image keeps its size if that fits the page."""
    kind = "figure*" if inches > COLUMN_INCHES else "figure"
    natural = f"{inches:.2f}in"
    options = (
        f"width=\\ifdim{natural}>\\linewidth\\linewidth\\else{natural}\\fi,"
        "height=0.8\\textheight,keepaspectratio"
    )
    lines = [
        heading.needs("graphicx"),
        _begin(kind),
        r"\graphicspath{{\CurrentFilePath/}}",
        f"\\includegraphics[{options}]{{{file}}}",
        f"\\caption{{{heading.escape(heading.caption)}}}",
        f"\\label{{{heading.label}}}",
        f"\\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def table_to_latex(table: ReportTable, heading: FloatHeading) -> str:
    """A float. A wide table is folded into bands, and a long one continued in further floats."""
    description = sentences(table.caption, _legend(table))
    caption = heading.caption or sentences(heading.title, description)
    notes = [description, *table.notes] if heading.caption else table.notes
    max_width = MAX_UNFOLDED_WIDTH if width(table) <= MAX_UNFOLDED_WIDTH else PAGE_WIDTH
    pieces = fold(table, max_width, PAGE_LINES - 8)
    pages = _pages(pieces, sum(1 + len(note) // _NOTE_WIDTH for note in notes))
    kind = "table*" if max(map(width, pieces)) > COLUMN_WIDTH else "table"

    needs = heading.needs("booktabs", "graphicx")
    lines = [f"{needs} and {BIBLIOGRAPHY}" if table.citations else needs]
    for page in pages:
        lines.append(_begin(kind))
        if page is pages[0]:
            lines += [f"\\caption{{{heading.escape(caption)}}}", f"\\label{{{heading.label}}}"]
        else:
            lines += [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"]
        if table.n_ticks:
            lines.append(r"\providecommand{\checkmark}{\ensuremath{\surd}}")
        lines.append(r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}")
        lines += _stack([_Tabular(piece, heading).lines() for piece in page])
        if notes and page is pages[-1]:
            lines.append(r"\par\smallskip\raggedright")
            lines += [f"{_cited(note, table, heading)}\\par" for note in notes]
        lines.append(f"\\end{{{kind}}}")
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    def lowered(raised: re.Match[str]) -> str:
        plain = unicodedata.normalize("NFKC", raised[0]).replace("−", "-")
        return f"$^{{{plain}}}$"

    return _RAISED.sub(lowered, text.translate(_ESCAPES))


def _cited(text: str, table: ReportTable, heading: FloatHeading) -> str:
    """A label or a note with its citation, which takes the place of "[key]" or else follows."""
    key = table.citations.get(text)
    if not key:
        return heading.escape(text)
    citation = f"~\\cite{{{key}}}"
    escaped, placeholder = heading.escape(text), _escape(f" [{key}]")
    if placeholder in escaped:
        return escaped.replace(placeholder, citation)
    return f"{escaped[:-1]}{citation}." if escaped.endswith(".") else escaped + citation


def _begin(kind: str) -> str:
    placement = "tp" if kind.endswith("*") else "htbp"
    return f"\\begin{{{kind}}}[{placement}]\n\\centering"


def _legend(table: ReportTable) -> str:
    entries = [entry for row in table.entries for entry in row]
    if any(entry.underlined for entry in entries):
        return "The best is in bold and the second underlined"
    return "The best is in bold" if any(entry.bold for entry in entries) else ""


def _pages(pieces: list[ReportTable], note_lines: int) -> list[list[ReportTable]]:
    """As many pieces to a page as fit. The last has room for the notes, even if for no more."""
    pages: list[list[ReportTable]] = [[]]
    used = 0
    for piece in pieces:
        lines = len(piece.rows) + len(piece.columns[0]) + len(piece.row_rules) // 2 + 2
        needed = lines + note_lines if piece is pieces[-1] else lines
        if pages[-1] and used + needed > PAGE_LINES:
            pages.append([])
            used = 0
        pages[-1].append(piece)
        used += lines
    if used + note_lines > PAGE_LINES + 5:
        pages.append([])
    return pages


def _stack(tabulars: list[list[str]]) -> list[str]:
    """The tabulars above each other, at one scale, and no wider than the line."""
    if not tabulars:
        return []
    body = "\\\\\\addlinespace\n".join("\n".join(lines) for lines in tabulars)
    if len(tabulars) > 1:
        body = f"\\begin{{tabular}}{{@{{}}c@{{}}}}\n{body}\n\\end{{tabular}}"
    return [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", body + "}"]


@dataclass(frozen=True)
class _Tabular:
    table: ReportTable
    heading: FloatHeading

    def lines(self) -> list[str]:
        table = self.table
        layout = "l" * (len(table.headings) - table.n_ticks) + "c" * table.n_ticks
        for j in range(len(table.columns)):
            layout += r"@{\hspace{2em}}c" if j in table.column_rules else "c"
        rows = [r"\toprule", *self._header(), *self._body(), r"\bottomrule"]
        return [f"\\begin{{tabular}}{{{layout}}}", *rows, r"\end{tabular}"]

    def _header(self) -> list[str]:
        table = self.table
        *upper, names = table.column_spans()
        offset = len(table.headings)
        lines = []
        for spans in upper:
            texts = [
                f"\\multicolumn{{{count}}}{{c}}{{{self._name(text)}}}" for text, count in spans
            ]
            lines += [_row([""] * offset + texts), _underlines([n for _, n in spans], offset)]
        last_line = [*table.headings, *(text for text, _ in names)]
        lines.append(_row(list(map(self._name, last_line))))
        if not table.column_rules:
            return [*lines, r"\midrule"]
        edges = [0, *sorted(table.column_rules), len(table.columns)]
        return [*lines, _underlines([offset, *(end - start for start, end in pairwise(edges))], 0)]

    def _body(self) -> list[str]:
        table = self.table
        first, last = table.n_group_parts + 1, len(table.headings) + len(table.columns)
        minor = table.minor_rules()
        lines = []
        for i, (label, entries) in enumerate(zip(table.sparse_rows(), table.entries, strict=True)):
            if i in table.row_rules:
                lines.append(f"\\cmidrule(l){{{first}-{last}}}" if i in minor else r"\midrule")
            lines.append(_row([*map(self._name, label), *map(_entry, entries)]))
        return lines

    def _name(self, text: str) -> str:
        return _cited(text, self.table, self.heading)


def _underlines(counts: list[int], offset: int) -> str:
    rules = []
    for count in counts:
        rules.append(f"\\cmidrule(lr){{{offset + 1}-{offset + count}}}")
        offset += count
    return " ".join(rules)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _entry(entry: TableEntry) -> str:
    text = _escape(re.sub(r"^-(?=\d)", "−", entry.text))
    if entry.bold:
        text = f"\\textbf{{{text}}}"
    elif entry.underlined:
        text = f"\\underline{{{text}}}"
    return text + _escape(entry.marks)
