"""Mathematics in titles, as in `$L_{con}$`. All other text is set as it is, dollars included."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import PurePath

from mvsub.report.cells import Cell

# A formula touches both of its dollars and no digit follows it, so "$5 to $10" is none.
# The characters that end a line or a table cell in LaTeX cannot be part of one.
_FORMULA = re.compile(r"\$(?! )[^$%#&\n]+(?<![ \\])\$(?!\d)")


def formulas_in(titles: Iterable[str]) -> frozenset[str]:
    """The formulas of titles that an author wrote, each with its dollars."""
    found = {formula for title in titles for formula in _FORMULA.findall(title)}
    return frozenset(filter(_is_mathematics, found))


def written_titles(cells: Iterable[Cell]) -> set[str]:
    """The titles of methods, options and series. A file's name is no title that anyone wrote."""
    titles: set[str] = set()
    for cell in cells:
        titles.update(cell.history)
        for group, title in cell.first.titles.items():
            is_file_name = group == "dataset" and cell.path and PurePath(cell.path).stem in title
            if not is_file_name:
                titles.add(title)
    return titles


def split_at(formulas: Collection[str], text: str) -> list[str]:
    """Pieces that are text and formula by turns. The first and the last are text."""
    if not formulas:
        return [text]
    return re.split(f"({'|'.join(map(re.escape, sorted(formulas)))})", text)


@cache
def _is_mathematics(formula: str) -> bool:
    """Matplotlib knows TeX's mathematics, and none of the commands that read or write files."""
    from matplotlib.mathtext import MathTextParser  # Only a title with dollars waits for it.

    if not formula.isascii() or "^^" in formula:
        return False
    try:
        MathTextParser("path").parse(formula)
    except ValueError:
        return False
    return True
