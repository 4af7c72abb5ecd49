"""The matrices, data frames and vectors in R's .rds and .rda files. No R code is run.

`rdata` parses the file into a tree of R objects. Its conversion to Python is not used, since that
drops the names of vectors and fails on a function anywhere in a saved workspace.
"""

import bz2
import gzip
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mvsub.data.errors import DataError, explaining_damage, import_extra
from mvsub.data.files.contents import BYTES_PER_CELL, FilePart, NamedMatrix, Sheet, number_as_text
from mvsub.data.files.request import LoadRequest
from mvsub.views.names import listing
from mvsub.views.vocabulary import names_sample_table, natural_key, plain, tidy

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_NUMBERS = ("LGL", "INT", "REAL")
_LIST_CLASSES = {"list", "DGEList"}
_MATRIX_CLASS = re.compile(r"[dln][gs][CRT]Matrix|[dl]geMatrix")
_NA = "<NA>"

_HOW_TO_SAVE = (
    "In R, save matrices and a data frame of the samples, as in "
    "saveRDS(list(rna = counts, samples = metadata), 'study.rds')."
)
_GETTERS = {
    "Seurat": "GetAssayData(x, layer = 'counts') and x[[]]",
    "Experiment": "assay(x) and as.data.frame(colData(x))",
    "ExpressionSet": "exprs(x) and pData(x)",
    "phyloseq": "otu_table(x)@.Data and data.frame(sample_data(x))",
}

_Place = tuple[str, ...]  # the names of the lists around an object, and then its own


@dataclass(frozen=True, eq=False)
class _RObject:
    """A node of rdata's tree, with its attributes at hand."""

    node: Any
    encoding: str

    @property
    def type(self) -> str:
        return self.node.info.type.name

    @cached_property
    def attributes(self) -> dict[str, "_RObject"]:
        return dict(self._pairs(self.node.attributes))

    @property
    def classes(self) -> list[str]:
        return self.texts_of("class") or []

    @property
    def shape(self) -> tuple[int, ...]:
        sizes = self.attributes.get("dim") or self.attributes.get("Dim")
        return tuple(map(int, sizes.node.value)) if sizes else (len(self.node.value),)

    @property
    def is_matrix(self) -> bool:
        if self.type == "S4":
            return any(map(_MATRIX_CLASS.fullmatch, self.classes))
        return self.type in _NUMBERS and len(self.shape) == 2

    @property
    def is_vector(self) -> bool:
        return self.type in (*_NUMBERS, "STR") and len(self.shape) == 1

    @property
    def is_list(self) -> bool:
        return self.type in ("VEC", "LIST") and _LIST_CLASSES.issuperset(self.classes)

    def members(self) -> list[tuple[str, "_RObject"]]:
        """Those of a list or a data frame, with "" for no name."""
        if self.type == "LIST":
            return list(self._pairs(self.node))
        names = self.texts_of("names") or [""] * len(self.node.value)
        return list(zip(names, map(self._child, self.node.value), strict=True))

    def numbers(self) -> np.ndarray:
        return np.ma.filled(self.node.value.astype(np.float64, copy=False), np.nan)

    def texts(self) -> list[str]:
        """A vector's entries as R would write them to a table."""
        if self.type == "STR":
            return list(map(self._text, self.node.value))
        values = self.numbers().tolist()
        if (levels := self.texts_of("levels")) is not None:
            return [_NA if np.isnan(code) else levels[int(code) - 1] for code in values]
        if "Date" in self.classes:
            return [_NA if np.isnan(day) else str(np.datetime64(int(day), "D")) for day in values]
        if self.type == "LGL":
            return [{0: "FALSE", 1: "TRUE"}.get(value, _NA) for value in values]
        return [_NA if text == "nan" else text for text in map(number_as_text, values)]

    def texts_of(self, attribute: str) -> list[str] | None:
        return self.attributes[attribute].texts() if attribute in self.attributes else None

    def _pairs(self, node: Any) -> Iterator[tuple[str, "_RObject"]]:
        while node is not None and node.info.type.name == "LIST":
            symbol = node.tag.referenced_object or node.tag
            value, node = node.value
            yield self._text(symbol.value), self._child(value)

    def _child(self, node: Any) -> "_RObject":
        return _RObject(node.referenced_object or node, self.encoding)

    def _text(self, node: Any) -> str:
        from rdata.conversion import convert_char

        text = convert_char(node, default_encoding=self.encoding)
        if isinstance(text, bytes):
            raise DataError(
                f"The text {text!r} in an R file is not {self.encoding}. Name its encoding, such "
                "as dataset.encoding=cp1252."
            )
        return _NA if text is None else tidy(text)


def read_r_file(path: Path, request: LoadRequest) -> list[FilePart]:
    """Matrices as they are, and data frames and vectors as sheets of text."""
    rdata = import_extra("rdata", path)
    cure = f"It may be damaged or cut short: fetch it again. {_HOW_TO_SAVE}"
    with explaining_damage(path.name, "an R file", cure):
        parsed = rdata.parser.parse_data(_unpacked(path, request))
        root = _RObject(parsed.object, parsed.extra.encoding or request.encoding)
        objects = dict(_leaves(root, (), request))
        _refuse_train_and_test(objects, path)
        stems = _stems(list(objects), tidy(path.stem))
        parts, unknown = [], {}
        for stem, value in zip(stems, objects.values(), strict=True):
            name = path.name if len(objects) == 1 else f"{path.name}, {stem}"
            found = list(_as_parts(value, FilePart(file=path, name=name, stem=stem), request))
            parts += found
            if not found and not value.is_vector and value.type != "NILVALUE":
                unknown[stem] = next(iter(value.classes), _type_in_words(value))
    _report_unknown(unknown, parts, path, request)
    return parts


def _unpacked(path: Path, request: LoadRequest) -> bytes:
    with path.open("rb") as file:
        opener = _OPENERS.get(file.read(2), open)
    with opener(path, "rb") as file:
        return b"".join(request.chunks_of(file))


def _leaves(
    value: _RObject, place: _Place, request: LoadRequest
) -> Iterator[tuple[_Place, _RObject]]:
    """Whatever is no list. A member without a name, or with another's, goes by its number."""
    if not value.is_list:
        yield place, value
        return
    members = value.members()
    counts = Counter(name for name, _ in members)
    for number, (name, member) in enumerate(members, start=1):
        own = name if name and counts[name] == 1 else f"{name or 'X'}{number}"
        if not request.ignores(own):
            yield from _leaves(member, (*place, own), request)


def _refuse_train_and_test(objects: dict[_Place, _RObject], path: Path) -> None:
    tables = [place for place, it in objects.items() if it.is_matrix or "data.frame" in it.classes]
    counts = Counter(place[-1:] for place in tables)
    lists = sorted({p[-2] for p in tables if len(p) > 1 and counts[p[-1:]] > 1}, key=natural_key)
    if len(lists) > 1 and any(re.search("train|test", plain(name)) for name in lists):
        raise DataError(
            f"{path.name} holds the same views of different samples in {listing(lists)}. Leave "
            f"all but one out, as in dataset.ignore=[{','.join(lists[:-1])}]."
        )


def _stems(places: list[_Place], file_stem: str) -> list[str]:
    """Each object's own name, after that of its list if another object has it too."""
    if len(places) == 1:
        return [file_stem]
    counts = Counter(place[-1] for place in places)
    return [place[-1] if counts[place[-1]] == 1 else ".".join(place[-2:]) for place in places]


def _as_parts(value: _RObject, part: FilePart, request: LoadRequest) -> Iterator[FilePart]:
    if "data.frame" in value.classes:
        yield from _frame_parts(value, part, request)
    elif _is_table_of_samples(value, part):
        rows, names = _dimension_names(value)
        cells = np.reshape(np.array(value.texts(), dtype=object), value.shape, order="F")
        names = names or [f"V{j + 1}" for j in range(cells.shape[1])]
        columns = [[name, *column] for name, column in zip(names, cells.T, strict=True)]
        columns = [["", *rows], *columns] if rows else columns
        yield _sheet(columns, part, describes_samples="Surv" in value.classes)
    elif value.is_matrix:
        yield _matrix(value, part, request)
    elif value.is_vector and value.shape[0] > 1:
        ids, columns = value.texts_of("names"), [[part.stem, *value.texts()]]
        if ids and len(set(ids)) == len(ids):
            columns.insert(0, ["", *ids])
        factors = frozenset([part.stem] if "factor" in value.classes else [])
        yield _sheet(columns, part, describes_samples=True, factors=factors)


def _is_table_of_samples(value: _RObject, part: FilePart) -> bool:
    """Whether it is a plain matrix that is better read as a data frame is."""
    if value.type not in (*_NUMBERS, "STR") or len(value.shape) != 2:
        return False
    return value.type == "STR" or "Surv" in value.classes or names_sample_table(part.stem)


def _frame_parts(frame: _RObject, part: FilePart, request: LoadRequest) -> Iterator[FilePart]:
    """The ordinary columns, and each column that is a whole matrix, as spectra often are."""
    ids = frame.texts_of("row.names") or []
    has_ids = ids[:1] != [_NA] and ids != [str(row + 1) for row in range(len(ids))]
    ordinary = [(name, it) for name, it in frame.members() if it.is_vector]
    matrices = [(name, it) for name, it in frame.members() if it.is_matrix]
    for name, value in matrices:
        column = FilePart(file=part.file, name=f"{part.name}, {name}", stem=name)
        yield _matrix(value, column, request, ids=ids if has_ids else None, is_oriented=True)
    if ordinary:
        request.check_size(BYTES_PER_CELL * len(ordinary) * ordinary[0][1].shape[0])
        columns = [[name, *value.texts()] for name, value in ordinary]
        yield _sheet(
            [["", *ids], *columns] if has_ids else columns,
            part,
            factors=frozenset(name for name, value in ordinary if "factor" in value.classes),
            describes_samples=bool(matrices),
        )


def _sheet(columns: list[list[str]], part: FilePart, **facts: Any) -> Sheet:
    cells = [list(row) for row in zip(*columns, strict=True)]
    return Sheet(
        **vars(part), title=part.stem, cells=cells, has_header=True, decimal="point", **facts
    )


def _matrix(
    value: _RObject,
    part: FilePart,
    request: LoadRequest,
    ids: list[str] | None = None,
    is_oriented: bool = False,
) -> NamedMatrix:
    if value.type != "S4":
        X = value.numbers().reshape(value.shape, order="F")
    elif value.classes[0].endswith("geMatrix"):
        X = value.attributes["x"].numbers().reshape(value.shape, order="F")
    else:
        request.check_size(BYTES_PER_CELL * sum(value.shape))  # even an empty row has a cost
        X = _sparse(value)
    rows, columns = _dimension_names(value)
    return NamedMatrix(
        **vars(part), X=X, rows=ids or rows, columns=columns, is_oriented=is_oriented
    )


def _sparse(value: _RObject) -> Any:
    """A matrix of R's Matrix package, whose class spells out how it is stored."""
    structure, layout = value.classes[0][1], value.classes[0][2]
    slots = {name: slot.node.value for name, slot in value.attributes.items()}
    indices = slots["j" if layout == "R" else "i"]
    data = value.attributes["x"].numbers() if "x" in slots else np.ones(len(indices))
    if layout == "T":
        X = sparse.coo_array((data, (indices, slots["j"])), shape=value.shape)
    else:
        build = sparse.csr_array if layout == "R" else sparse.csc_array
        X = build((data, indices, slots["p"]), shape=value.shape)
        X.check_format(full_check=True)  # converting trusts the indices
    if structure == "s":  # symmetric, and stored as one triangle
        return X + X.T - sparse.diags_array(X.diagonal())
    return X


def _dimension_names(value: _RObject) -> list[list[str] | None]:
    names = value.attributes.get("dimnames") or value.attributes.get("Dimnames")
    if names is None:
        return [None, None]
    return [axis.texts() if axis.type == "STR" else None for _, axis in names.members()]


def _type_in_words(value: _RObject) -> str:
    return "array" if value.type in _NUMBERS else {"CLO": "function"}.get(value.type, "unknown")


def _report_unknown(
    unknown: dict[str, str], parts: list[FilePart], path: Path, request: LoadRequest
) -> None:
    found = listing(f"{name} (of the R class {kind})" for name, kind in unknown.items())
    if parts:
        if unknown:
            request.caution(f"Not used in {path.name}: {found}.")
        return
    getters = [
        how for end, how in _GETTERS.items() if any(k.endswith(end) for k in unknown.values())
    ]
    raise DataError(
        f"{path.name} holds no matrix, data frame or factor. Found: {found or 'nothing'}. "
        f"{_HOW_TO_SAVE}{''.join(f' They are {how}.' for how in getters)} To leave the file out "
        f"of a folder, set dataset.ignore=[{path.name}]."
    )
