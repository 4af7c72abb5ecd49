"""What a library finds in a workbook, an R file or a single-cell file, before it is judged."""

from dataclasses import dataclass
from pathlib import Path

from mvsub.data.errors import DataError
from mvsub.data.files.request import DecimalMark, LoadRequest

BYTES_PER_CELL = 64  # a Python string, while a table is being read


@dataclass(frozen=True, kw_only=True, eq=False)
class Part:
    """One of the things in a file. It has a `name` and a `stem`, as a file of its own would.

    Attributes:
        name: What a message calls it.
        stem: What a key calls it, and its name as a view.
    """

    file: Path
    name: str
    stem: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet(Part):
    """A workbook's sheet or an R data frame as text, which is read as a CSV file's cells are.

    Attributes:
        title: Its name within the file.
        cells: A rectangle from row 1, without the empty columns on either side.
        margin: How many empty columns there are on the left.
        has_fractions: Whether some cell is stored as a number with decimals.
        uncomputed: The address of a formula that has no stored result, if there is one.
        only_zero_results: Whether it has formulas, and each has the result 0.
    """

    title: str
    cells: list[list[str]]
    margin: int = 0
    is_hidden: bool = False
    has_fractions: bool = False
    uncomputed: str | None = None
    only_zero_results: bool = False

    def check_formulas(self, request: LoadRequest) -> None:
        """Programs that write formulas leave their results empty or 0, for Excel to compute."""
        cure = "Recalculate the workbook in Excel or LibreOffice, and save it."
        if self.uncomputed:
            raise DataError(f"{self.name}, {self.uncomputed} is a formula with no result. {cure}")
        if self.only_zero_results:
            request.caution(f"{self.name}: every formula gives 0, as if never computed. {cure}")


def number_as_text(value: float, decimal: DecimalMark | None = None) -> str:
    """Text that reads back as exactly this number. A whole number has no point."""
    if value % 1 == 0 and abs(value) < 1e16:
        return str(int(value))
    return repr(value).replace(".", ",") if decimal == "comma" else repr(value)
