"""What a library finds in a workbook, an R file or a single-cell file, before it is judged."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from mvsub.data.containers import Codes, Matrix
from mvsub.data.errors import DataError
from mvsub.data.files.request import DecimalMark, LoadRequest

BYTES_PER_CELL = 64  # a Python string, while a table is being read


@dataclass(frozen=True, kw_only=True, eq=False)
class FilePart:
    """One of the things in a file. It has a `name` and a `stem`, as a file of its own would.

    Attributes:
        name: What a message calls it.
        stem: What a key calls it, and its name as a view.
    """

    file: Path
    name: str
    stem: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet(FilePart):
    """A workbook's sheet or an R data frame as text, which is read as a CSV file's cells are.

    Attributes:
        title: Its name within the file.
        cells: A rectangle from row 1, without the empty columns on either side.
        margin: How many empty columns there are on the left.
        decimal: The mark that stored numbers were written with, if there are such.
        has_header: Whether the file says that the first row names the columns.
        factors: The columns that the file says hold categories, though they may be numbers.
        describes_samples: Whether it can be no view, as a lone vector cannot.
        uncomputed: The address of a formula that has no stored result, if there is one.
        only_zero_results: Whether it has formulas, and each has the result 0.
    """

    title: str
    cells: list[list[str]]
    margin: int = 0
    is_hidden: bool = False
    decimal: DecimalMark | None = None
    has_header: bool = False
    factors: frozenset[str] = frozenset()
    describes_samples: bool = False
    uncomputed: str | None = None
    only_zero_results: bool = False

    def check_formulas(self, request: LoadRequest) -> None:
        """Programs that write formulas leave their results empty or 0, for Excel to compute."""
        cure = "Recalculate the workbook in Excel or LibreOffice, and save it."
        if self.uncomputed:
            raise DataError(f"{self.name}, {self.uncomputed} is a formula with no result. {cure}")
        if self.only_zero_results:
            request.caution(f"{self.name}: every formula gives 0, as if never computed. {cure}")


@dataclass(frozen=True, kw_only=True, eq=False)
class NamedMatrix(FilePart):
    """Numbers, dense or sparse, with the names of their rows and columns if the file has these.

    Attributes:
        is_oriented: Whether the file's format says that the rows are the samples.
    """

    X: Any
    rows: list[str] | None = None
    columns: list[str] | None = None
    is_oriented: bool = False

    @property
    def path(self) -> Self:
        """It is its own source, as a table's is a file or a sheet."""
        return self

    def turned(self) -> Self:
        return replace(self, X=self.X.T, rows=self.columns, columns=self.rows)


@dataclass(frozen=True, kw_only=True, eq=False)
class Description(FilePart):
    """Columns that describe samples, not yet matched to them.

    Attributes:
        frame: A DataFrame. Without `ids` or `positions`, a column of it may hold the ids.
        positions: The sample that each row belongs to, if the columns came from a view's table.
        is_required: Whether a key named it, so that it may not be left out.
    """

    frame: Any
    ids: list[str] | None = None
    positions: Codes | None = None
    is_required: bool = False


def as_float(X: Any, title: str) -> Matrix:
    """A matrix from a file as a view: float64, and C-ordered or CSR without repeats and zeros."""
    if not sparse.issparse(X):
        return np.ascontiguousarray(X, dtype=np.float64)
    try:
        if X.format != "coo":
            X.check_format(full_check=True)  # converting trusts the indices
    except ValueError as error:
        raise DataError(f"{title} is damaged ({error}). Save the file again.") from error
    X = sparse.csr_array(X, dtype=np.float64 if X.format == "coo" else None)
    if not X.has_canonical_format:  # Small integers could overflow as repeats are added.
        X = X.astype(np.float64, copy=False)
        X.sum_duplicates()
    if not X.data.all():
        X.eliminate_zeros()
    X.data = X.data.astype(np.float64, copy=False)  # The matrix's own would copy the indices too.
    return X


def number_as_text(value: float, decimal: DecimalMark | None = None) -> str:
    """Text that reads back as exactly this number. A whole number has no point."""
    if value % 1 == 0 and abs(value) < 1e16:
        return str(int(value))
    return repr(value).replace(".", ",") if decimal == "comma" else repr(value)
