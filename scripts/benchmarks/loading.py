"""What `mvsub.load` costs on a large single-cell file, beside the format's own library."""

import gzip
import struct
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
import scipy.io
from scipy import sparse

import mvsub
from benchmarks.measuring import isolated, peak_gb, seconds

N_CELLS, N_GENES, DENSITY = 50_000, 20_000, 0.05
CELLS = [f"cell{i}" for i in range(N_CELLS)]
GENES = [f"gene{j}" for j in range(N_GENES)]


def counts() -> sparse.csr_array:
    """Cells × genes. Each cell has one gene from every run of twenty."""
    rng, step = np.random.default_rng(0), round(1 / DENSITY)
    starts = np.arange(0, N_GENES, step, dtype=np.int32)
    indices = (starts + rng.integers(step, size=(N_CELLS, len(starts)), dtype=np.int32)).ravel()
    data = rng.integers(1, 5, size=len(indices), dtype=np.int32)
    indptr = np.arange(N_CELLS + 1, dtype=np.int32) * len(starts)
    return sparse.csr_array((data, indices, indptr), shape=(N_CELLS, N_GENES))


def annotated() -> Any:
    import anndata

    obs = pd.DataFrame({"donor": pd.Categorical(np.arange(N_CELLS) % 8)}, CELLS)
    return anndata.AnnData(counts().astype(np.float32), obs, pd.DataFrame(index=GENES))


def write_h5ad(path: Path) -> None:
    annotated().write(path, compression="gzip" if "gzip" in path.name else None)


def write_h5mu(path: Path) -> None:
    import mudata

    cells = annotated()
    mudata.MuData({"rna": cells[:, 100:].copy(), "protein": cells[:, :100].copy()}).write(path)


def write_h5(path: Path) -> None:
    X, lists = counts(), {"id": GENES, "name": GENES, "feature_type": ["Gene Expression"] * N_GENES}
    with h5py.File(path, "w") as file:
        for name in ("data", "indices", "indptr"):
            values = getattr(X, name)
            file.create_dataset(f"matrix/{name}", data=values, compression=1, shuffle=True)
        file["matrix/shape"], file["matrix/barcodes"] = X.shape[::-1], np.array(CELLS, dtype="S")
        for name, texts in lists.items():
            file[f"matrix/features/{name}"] = np.array(texts, dtype="S")


def write_mtx(path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=1) as file:
        scipy.io.mmwrite(file, counts().T)
    path.with_name("barcodes.tsv").write_text("\n".join(CELLS))
    path.with_name("features.tsv").write_text("\n".join(GENES))


def write_rds(path: Path) -> None:
    """A dgCMatrix in R's serialisation format, which rdata cannot write."""

    def ints(*values: int) -> bytes:
        return struct.pack(f">{len(values)}i", *values)

    def char(text: str) -> bytes:
        return ints(0x40009, len(text)) + text.encode()

    def texts(values: list[str]) -> bytes:
        return ints(16, len(values)) + b"".join(map(char, values))

    X = counts()
    slots = {
        "i": ints(13, X.nnz) + X.indices.astype(">i4").tobytes(),
        "p": ints(13, len(X.indptr)) + X.indptr.astype(">i4").tobytes(),
        "Dim": ints(13, 2, N_GENES, N_CELLS),
        "Dimnames": ints(19, 2) + texts(GENES) + texts(CELLS),
        "x": ints(14, X.nnz) + X.data.astype(">f8").tobytes(),
        "class": texts(["dgCMatrix"]),
    }
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.write(b"X\n" + ints(2, 0x40000, 0x20300, 0x10319))
        for name, value in slots.items():
            file.write(ints(0x402, 1) + char(name))
            file.write(value)
        file.write(ints(254))


def read_h5(path: Path) -> Any:
    with h5py.File(path) as file:
        group = file["matrix"]
        arrays = tuple(group[name][()] for name in ("data", "indices", "indptr"))
        return sparse.csc_array(arrays, shape=group["shape"][()]), group["barcodes"].asstr()[()]


def library_reader(path: Path) -> Callable[[Path], Any]:
    if path.suffix == ".h5ad":
        from anndata import read_h5ad as read
    elif path.suffix == ".h5mu":
        from mudata import read_h5mu as read
    elif path.suffix == ".rds":
        from rdata import read_rds as read
    else:
        return read_h5 if path.suffix == ".h5" else scipy.io.mmread
    return read


FORMATS: dict[str, tuple[str, Callable[[Path], None]]] = {
    ".h5ad": ("cells.h5ad", write_h5ad),
    ".h5ad, gzip": ("gzip.h5ad", write_h5ad),
    ".h5mu": ("cells.h5mu", write_h5mu),
    "10x .h5": ("cells.h5", write_h5),
    "10x folder": ("matrix.mtx.gz", write_mtx),
    ".rds": ("cells.rds", write_rds),
}


def write(name: str, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        FORMATS[name][1](path)


def cost(path: Path, by_library: bool) -> tuple[float, float]:
    """CPU seconds without imports, and the peak memory of the whole process."""
    with warnings.catch_warnings(action="ignore"):
        library = library_reader(path)
        read = library if by_library else mvsub.load
        return seconds(lambda: read(path), enough=12, clock=time.process_time), peak_gb()


def compare(only: str, threads: int) -> Iterator[dict[str, str]]:
    for name in (name for name in FORMATS if only in name):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, FORMATS[name][0])
            isolated(threads, write, name, path)
            their_time, their_peak = isolated(threads, cost, path, True)
            our_time, our_peak = isolated(threads, cost, path, False)
        yield {
            "Format": name,
            "Library, s": f"{their_time:.2f}",
            "mvsub, s": f"{our_time:.2f}",
            "Time ratio": f"{our_time / their_time:.1f}",
            "Library, GB": f"{their_peak:.2f}",
            "mvsub, GB": f"{our_peak:.2f}",
            "Memory ratio": f"{our_peak / their_peak:.1f}",
        }
