"""10x Genomics' counts, as three files or as one .h5 file. Each type of feature is a view."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import h5py
import pandas as pd
import scipy.io
from scipy import sparse

from mvsub.data.errors import DataError, explaining_damage
from mvsub.data.files.arrays.matlab import hdf5_bytes
from mvsub.data.files.contents import FilePart, NamedMatrix
from mvsub.data.files.request import LoadRequest
from mvsub.views.annotated import AnnotatedView, split_by_type

# GEO puts an accession before each name, and Cell Ranger before version 3 wrote genes.tsv.
_MATRIX = re.compile(r"(.*?)(matrix)?\.mtx(\.gz)?", re.IGNORECASE)
_LISTS = {"features.tsv.gz": ("features", "genes", "peaks"), "barcodes.tsv.gz": ("barcodes",)}
_FILTERED = re.compile(r"(^|/)filtered_feature_bc_matrix(\.h5|/matrix\.mtx)")
_BY_PRODUCT = re.compile(r"raw_feature_bc_matrix|molecule_info|metrics_summary|feature_reference")
_USUAL_TYPE = "Gene Expression"
_BYTES_PER_ENTRY = 12  # a value and its column
_CURE = "It may be damaged or cut short: fetch it again."


def is_matrix_file(path: Path) -> bool:
    """Whether it is a .mtx file that is called, or accompanied, as 10x Genomics' are."""
    found = _MATRIX.fullmatch(path.name)
    return bool(found and (found[2] or any(_find_list(path, words) for words in _LISTS.values())))


def lists_of(matrix: Path) -> list[Path]:
    """The files of features and of barcodes that go with a matrix."""
    paths = []
    for usual, words in _LISTS.items():
        if not (path := _find_list(matrix, words)):
            raise DataError(
                f"{matrix.name} has no {usual} beside it. Give the folder as Cell Ranger wrote it, "
                f"with all three files, or set dataset.ignore=[{matrix.name}]."
            )
        paths.append(path)
    return paths


def one_file_per_matrix(top: Sequence[Path], files: Sequence[Path]) -> list[Path]:
    """The files at the top of a folder, and each matrix below it in place of its three files.

    Of Cell Ranger's `outs` folder, only the filtered matrix is kept, and only once.
    """
    matrices = [path for path in files if is_matrix_file(path)]
    paths = [*(path for path in top if path not in matrices), *matrices]
    if filtered := [path for path in paths if _FILTERED.search(_last_two(path))]:
        copies = [path for path in filtered if path.suffix == ".h5" and len(filtered) > 1]
        paths = [it for it in paths if it not in copies and not _BY_PRODUCT.search(_last_two(it))]
    lists = {each for path in paths if path in matrices for each in lists_of(path)}
    return [path for path in paths if path not in lists]


def _last_two(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _find_list(matrix: Path, words: Sequence[str]) -> Path | None:
    prefix = _MATRIX.sub(r"\1", matrix.name, count=1)
    for start, word, end in product((prefix, ""), words, (".tsv.gz", ".tsv")):
        if (path := matrix.with_name(start + word + end)).is_file():
            return path
    return None


def read_tenx_folder(matrix: Path, request: LoadRequest) -> list[FilePart]:
    features, barcodes = (_read_list(path, request) for path in lists_of(matrix))
    with explaining_damage(matrix.name, "a Matrix Market file", _CURE):
        n_rows, n_columns, n_entries, *_ = scipy.io.mminfo(matrix)
        if (n_rows, n_columns) != (len(features), len(barcodes)):
            raise DataError(
                f"{matrix.name} is {n_rows}×{n_columns}, but the files beside it list "
                f"{len(features)} features and {len(barcodes)} barcodes. Give the three files of "
                "one run, and remove any header from the lists."
            )
        request.check_size(_BYTES_PER_ENTRY * n_entries)
        X = sparse.csr_array(scipy.io.mmread(matrix).T)
    ids = features[0].tolist()
    names = features[1].tolist() if 1 in features else ids
    types = features[2].tolist() if 2 in features else [_USUAL_TYPE] * len(ids)
    return _views(matrix, X, barcodes[0].tolist(), _distinct_names(names, ids), types)


def read_tenx_h5(path: Path, request: LoadRequest) -> list[FilePart]:
    with explaining_damage(path.name, "10x Genomics' .h5 file", _CURE), h5py.File(path) as file:
        groups = [it for it in file.values() if isinstance(it, h5py.Group) and "indptr" in it]
        if len(groups) != 1 or "barcodes" not in groups[0]:
            raise DataError(
                f"{path.name} holds no single matrix with barcodes, as 10x Genomics' files do. "
                "If AnnData, MuData or MATLAB wrote it, end its name in .h5ad, .h5mu or .mat. To "
                f"leave it out of a folder, set dataset.ignore=[{path.name}]."
            )
        [group] = groups
        request.check_size(max(hdf5_bytes(path), _BYTES_PER_ENTRY * group["data"].size))
        if "features" in group:
            ids, names, types = (
                _texts(group["features"][k]) for k in ("id", "name", "feature_type")
            )
        else:  # before Cell Ranger 3
            ids, names = _texts(group["genes"]), _texts(group["gene_names"])
            types = [_USUAL_TYPE] * len(ids)
        # Converting while reading saves a copy, unless the matrix has yet to be split.
        data = group["data"].astype(float) if len(set(types)) == 1 else group["data"]
        arrays = (data[()], group["indices"][()], group["indptr"][()])
        X = sparse.csr_array(arrays, shape=tuple(group["shape"][()][::-1]))
        return _views(path, X, _texts(group["barcodes"]), _distinct_names(names, ids), types)


def _read_list(path: Path, request: LoadRequest) -> pd.DataFrame:
    with explaining_damage(path.name, "a list of names", _CURE):
        return pd.read_csv(
            path, sep="\t", header=None, dtype=str, na_filter=False, encoding=request.encoding
        )


def _texts(stored: h5py.Dataset) -> list[str]:
    return stored.asstr("utf-8")[()].tolist()


def _distinct_names(names: Sequence[str], ids: Sequence[str]) -> list[str]:
    """A symbol that several genes share gets the gene's id after it."""
    counts = Counter(names)
    pairs = zip(names, ids, strict=True)
    return [name if counts[name] == 1 or name == own else f"{name} ({own})" for name, own in pairs]


def _views(
    path: Path, X: Any, barcodes: list[str], names: list[str], types: Sequence[str]
) -> list[FilePart]:
    return [
        NamedMatrix(
            file=path,
            name=f"{path.name}, {kind}",
            stem=kind,
            X=view.X,
            rows=view.ids,
            columns=view.columns,
            is_oriented=True,
        )
        for kind, view in split_by_type(AnnotatedView(X, barcodes, names), types).items()
    ]
