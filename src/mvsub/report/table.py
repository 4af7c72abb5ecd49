"""A finished table, in no particular format."""

from dataclasses import dataclass, field

from mvsub.report.cells import ABSENT, Summary
from mvsub.report.naming import Label


@dataclass(frozen=True)
class Entry:
    text: str = ABSENT
    marks: str = ""
    bold: bool = False
    underlined: bool = False


@dataclass(frozen=True)
class Table:
    """`entries[i][j]` stands in row `rows[i]` and column `columns[j]`.

    `headings` name the parts of a row's label. A rule precedes each row and column whose index
    is in `row_rules` or `column_rules`. `notes` are the footnotes. `remarks` say how the data
    were read, which is for the one who ran them and not for a paper.
    """

    title: str
    caption: str
    headings: list[str]
    rows: list[Label]
    columns: list[Label]
    entries: list[list[Entry]]
    row_rules: set[int] = field(default_factory=set)
    column_rules: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # For LaTeX alone: the BibTeX key of each method's label, the user's caption, and the \label.
    citations: dict[str, str] = field(default_factory=dict)
    own_caption: str = ""
    label: str = ""

    def sparse_rows(self) -> list[Label]:
        """The row labels, with the leading parts that repeat the row above left blank."""
        return [
            tuple(
                "" if level < len(row) - 1 and row[: level + 1] == above[: level + 1] else part
                for level, part in enumerate(row)
            )
            for above, row in zip([(), *self.rows], self.rows, strict=False)
        ]

    def minor_rules(self) -> set[int]:
        """The rules that divide the rows of one group, and so span only the last heading."""
        return {i for i in self.row_rules if self.rows[i][:-1] == self.rows[i - 1][:-1] != ()}

    def column_spans(self) -> list[list[tuple[str, int]]]:
        """For each line of the header, its texts and how many columns each covers."""
        lines = []
        for level in range(len(self.columns[0])):
            starts = [
                j
                for j, column in enumerate(self.columns)
                if j == 0
                or j in self.column_rules
                or level == len(column) - 1
                or column[: level + 1] != self.columns[j - 1][: level + 1]
            ]
            ends = [*starts[1:], len(self.columns)]
            lines.append(
                [(self.columns[a][level], b - a) for a, b in zip(starts, ends, strict=True)]
            )
        return lines


def format_summary(summary: Summary, digits: int) -> str:
    spread = "" if summary.std is None else f"±{summary.std:.{digits}f}"
    return f"{summary.mean:z.{digits}f}{spread}"
