"""Reading the predictions that another program made for an exported protocol."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mvsub.data.containers import UNLABELLED
from mvsub.data.files.arrays.matlab import read_variables
from mvsub.data.files.arrays.npz import read_arrays
from mvsub.data.files.request import MAX_GB, existing_path
from mvsub.data.files.tables.headers import heads_categories
from mvsub.data.files.tables.rows import read_cells
from mvsub.exchange.export import Export
from mvsub.numerics.arrays import Array, Indices

Classes: TypeAlias = Literal["from0", "from1", "names"]
Texts: TypeAlias = NDArray[np.str_]

_VARIABLES = ("predictions", "seconds", "embedding", "protocol")
_INDEX_HEADINGS = ("", "id", "repeat")
_BLANKS = ("", "nan", "na", "none")
_FRACTION = re.compile(r"[+-]?(inf|\d*\.\d+(e[+-]?\d+)?|\d+e-\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Predictions:
    """What a file holds, as it stands there. `source` names it in messages."""

    source: str
    predictions: Any
    seconds: Any = None
    embedding: Any = None
    protocol: str | None = None
    # Whether `predictions` is a CSV's cells, which may include a header, an index and seconds.
    is_table: bool = False

    @classmethod
    def read(cls, path: str | Path) -> Self:
        path = existing_path(path)
        match path.suffix.lower():
            case ".mat":
                return cls.of(path.name, read_variables(path))
            case ".npz" | ".npy":
                arrays = read_arrays(path, MAX_GB, lambda name: name not in _VARIABLES)
                alone = {"predictions": arrays[path.stem]} if path.suffix.lower() == ".npy" else {}
                return cls.of(path.name, arrays | alone)
            case ".csv" | ".tsv" | ".xlsx":
                return cls(path.name, read_cells(path), is_table=True)
        raise ValueError(f"{path.name} is no file of predictions. Give a .mat, .npz or .csv file.")

    @classmethod
    def of(cls, source: str, variables: Mapping[str, Any]) -> Self:
        if "predictions" not in variables:
            raise ValueError(
                f"{source} has no variable called predictions. Save a repeats × samples matrix "
                "under that name."
            )
        found = {name: variables[name] for name in _VARIABLES if name in variables}
        if "protocol" in found:
            found["protocol"] = "".join(map(str, np.ravel(found["protocol"])))
        return cls(source, **found)

    def checked(self, export: Export, classes: Classes | None) -> tuple[Indices, Array]:
        """Codes, repeats × samples and UNLABELLED where not predicted; and each repeat's time."""
        cells, seconds = self._texts(export), self.seconds
        if self.is_table:
            cells, seconds = _without_margins(cells, export, self.source)
        cells = self._oriented(cells, export)
        blank = np.isin(np.strings.lower(cells), _BLANKS)
        if (unpredicted := blank & export.test).any():
            repeat, sample = np.argwhere(unpredicted)[0]
            raise ValueError(
                f"{self.source} has no prediction for sample {export.ids[sample]} in repeat "
                f"{repeat + 1}, which is scored. Every test sample needs one."
            )
        codes = np.full(cells.shape, UNLABELLED)
        kept = export.queried & ~blank
        if export.task == "clustering":
            codes[kept] = self._clusters(cells[kept])
        else:
            codes[kept] = self._classes(cells[kept], export, classes)
        return codes, self._times(seconds, export)

    def points(self, export: Export) -> Array | None:
        """The embedding, with a row for each sample."""
        if self.embedding is None:
            return None
        embedding = self._in_order(self.embedding, export)
        with suppress(ValueError, TypeError):
            X, n = np.atleast_2d(np.asarray(embedding, dtype=np.float64)), len(export.ids)
            if X.ndim == 2 and n in X.shape:
                return X if len(X) == n else X.T
        raise ValueError(
            f"The embedding in {self.source} must be the first repeat's: a full matrix with a row "
            f"for each of the {len(export.ids)} samples."
        )

    def _texts(self, export: Export) -> Texts:
        predictions = self._in_order(self.predictions, export)
        try:
            cells = np.atleast_2d(np.asarray(predictions).astype(str))
        except ValueError:
            raise ValueError(
                f"The rows of {self.source} differ in length. Give every repeat a prediction, or "
                "NaN, for each sample."
            ) from None
        unique, inverse = np.unique(cells, return_inverse=True)
        return np.array([_canonical(text) for text in unique], str)[inverse].reshape(cells.shape)

    def _in_order(self, values: Any, export: Export) -> Any:
        """pandas objects go by their ids, unless they only number the samples from 0."""
        if isinstance(values, list | tuple):
            return [self._in_order(it, export) if hasattr(it, "axes") else it for it in values]
        for axis, index in enumerate(getattr(values, "axes", ())):
            if len(index) != len(export.ids):
                continue
            place = {str(name): i for i, name in enumerate(index)}
            if place.keys() == set(export.ids):
                return values.take([place[name] for name in export.ids], axis=axis)
            if list(index) != list(range(len(index))):
                raise ValueError(
                    f"{self.source} is indexed by other ids than those of {export.name}, such as "
                    f"{export.ids[0]}. Use its ids, or pass an array in the data's own order."
                )
        return values

    def _oriented(self, cells: Texts, export: Export) -> Texts:
        repeats, n = export.test.shape
        cells = np.atleast_2d(cells.squeeze())
        has_row_per_sample = len(cells) == n or cells.shape[1] == repeats
        if cells.ndim == 2 and cells.shape[1] != n and has_row_per_sample:
            cells = cells.T
        if cells.ndim != 2 or cells.shape[1] != n:
            raise ValueError(
                f"{self.source} has the wrong length: its predictions are "
                f"{' × '.join(map(str, cells.shape))}, and {export.name} has {n} samples. Give "
                f"{repeats} × {n}, in the data's own order, with NaN for a training sample."
            )
        if len(cells) != repeats:
            raise ValueError(
                f"{self.source} has the wrong repeat count: {len(cells)}, and {export.name} has "
                f"{repeats} repeats. Run them all, or export again with repeats={len(cells)}."
            )
        return cells

    def _clusters(self, cells: Texts) -> Indices:
        names, codes = np.unique(cells, return_inverse=True)
        for name in names:
            if _FRACTION.fullmatch(name):
                raise ValueError(
                    f"{self.source} holds {name}, which is no cluster. Give each sample's cluster "
                    "as a whole number or a name."
                )
        return codes

    def _classes(self, cells: Texts, export: Export, classes: Classes | None) -> Indices:
        count = len(export.class_names)
        spellings = {
            "from0": [str(code) for code in range(count)],
            "from1": [str(code + 1) for code in range(count)],
            "names": [_canonical(name) for name in export.class_names],
        }
        found, inverse = np.unique(cells, return_inverse=True)
        readings = {
            way: tuple(names.index(text) for text in found)
            for way, names in spellings.items()
            if classes in (None, way) and set(found) <= set(names)
        }
        if not readings:
            how = f" read as {classes}" if classes else ""
            raise ValueError(
                f"{self.source} predicts {', '.join(found[:12])}, which are not the {count} "
                f"classes of {export.name}{how}. Use the numbers "
                "in its labels, or its class_names."
            )
        if len(set(readings.values())) > 1:
            raise ValueError(
                f"The classes in {self.source} can be read in several ways. Choose one with "
                f"--classes: {' or '.join(readings)}. An exported .mat file counts from 1, and "
                "an .npz file from 0."
            )
        return np.array(next(iter(readings.values())))[inverse]

    def _times(self, seconds: Any, export: Export) -> Array:
        repeats = len(export.test)
        if seconds is None:
            return np.zeros(repeats)
        with suppress(ValueError, TypeError):
            times = np.asarray(seconds, dtype=np.float64).ravel()
            if len(times) == repeats and (np.isfinite(times) & (times >= 0)).all():
                return times
        raise ValueError(
            f"The seconds in {self.source} must be {repeats} numbers, one for each repeat."
        )


def _canonical(text: str) -> str:
    """One spelling for a whole number, so that 2, 2.0 and 2.000e+00 are the same."""
    text = text.strip()
    with suppress(ValueError):
        if not text.isdigit() and float(text).is_integer():
            return str(int(float(text)))
    return text


def _without_margins(cells: Texts, export: Export, source: str) -> tuple[Texts, Texts | None]:
    """The predictions and the seconds of a table. Ids in its header or index set the order."""
    if sorted(cells.shape) == sorted(export.test.shape) or not _has_header(cells):
        return cells, None
    header, body = np.strings.lower(cells[0]), cells[1:]
    has_index = header[0] in _INDEX_HEADINGS
    is_seconds = header == "seconds"
    kept = ~is_seconds
    if has_index:
        kept[0] = False
    table = body[:, kept]
    seconds = body[:, is_seconds.argmax()] if is_seconds.any() else None
    if table.shape[1] == len(export.ids):
        positions = _positions(cells[0, kept], export)
        return table[:, positions] if positions else table, seconds
    if not has_index or len(table) != len(export.ids):
        return table, seconds
    if not (positions := _positions(body[:, 0], export)):
        raise ValueError(
            f"The first column of {source} does not hold the ids of {export.name}, such as "
            f"{export.ids[0]}. Use its ids, or leave the column out."
        )
    return table[positions], seconds


def _has_header(cells: Texts) -> bool:
    first = np.strings.lower(cells[0])
    is_marked = "seconds" in first or first[0] in _INDEX_HEADINGS[1:]
    return len(cells) > 1 and (is_marked or heads_categories(cells.tolist()))


def _positions(labels: Texts, export: Export) -> list[int]:
    """Where each sample stands, if the labels are the samples' ids or numbers."""
    place, n = {text: position for position, text in enumerate(labels)}, len(export.ids)
    for wanted in (list(map(_canonical, export.ids)), _numbers(0, n), _numbers(1, n)):
        if place.keys() == set(wanted):
            return [place[text] for text in wanted]
    return []


def _numbers(start: int, count: int) -> list[str]:
    return [str(number) for number in range(start, start + count)]
