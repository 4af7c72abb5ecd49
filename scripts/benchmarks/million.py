"""Our paired methods on a million samples: how time grows, and what memory they add."""

import time

import numpy as np
from sklearn.utils import gen_batches

import mvsub
from benchmarks.measuring import peak_gb
from mvsub.evaluation.scores import clustering_scores
from mvsub.numerics.arrays import Array, Indices

CASES = [
    (name, n, dtype)
    for name, dtype in (("auto_cluster", "float64"), ("auto_classify", "float32"))
    for n in (100_000, 1_000_000)
]
_WIDTHS, _CLASSES, _LATENT = (64, 64, 128), 10, 12


def measure(name: str, n: int, dtype: str) -> dict[str, str]:
    """One row of the table. The classifier gets 10% of the labels."""
    Xs, truth = _views(n, dtype)
    before, start = peak_gb(), time.process_time()
    if name == "auto_cluster":
        found = mvsub.AutoClusterer(n_clusters=_CLASSES, random_state=0).fit(Xs).labels_
    else:
        found = mvsub.AutoClassifier().fit(Xs, np.where(np.arange(n) % 10, -1, truth)).transduction_
    taken, added = time.process_time() - start, peak_gb() - before
    return {
        "Method": f"{name}, {dtype}",
        "Samples": f"{n:,}",
        "CPU, s": f"{taken:.1f}",
        "Data, GB": f"{sum(X.nbytes for X in Xs) / 1e9:.2f}",
        "Added, GB": f"{added:.2f}",
        "Accuracy, %": f"{100 * clustering_scores(truth, found)['accuracy']:.1f}",
    }


def _views(n: int, dtype: str) -> tuple[list[Array], Indices]:
    """Overlapping classes seen through non-linear views, made in parts so that no peak hides."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(_CLASSES, _LATENT))
    maps = [rng.normal(size=(_LATENT, width)) / np.sqrt(_LATENT) for width in _WIDTHS]
    truth = rng.integers(_CLASSES, size=n)
    Xs = [np.empty((n, width), dtype) for width in _WIDTHS]
    for rows in gen_batches(n, 10_000):
        latent = rng.normal(centres[truth[rows]], 0.7)
        for X, A in zip(Xs, maps, strict=True):
            X[rows] = rng.normal(np.tanh(latent @ A))
    return Xs, truth
