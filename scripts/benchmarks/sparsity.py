"""Views that are too full for sparse products, or too wide for dense axes, beside a revision."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from benchmarks.revisions import WORKING_TREE, Fit, source_at
from mvsub.numerics.arrays import Indices, Matrix

_CLASSES, _VOCABULARY = 3, 2_000_000


def full_graphs() -> tuple[list[Matrix], Indices]:
    """3,000 samples: 1,800 words at 5%, and graphs of 0 and 1 that are 20% and 40% full."""
    rng = np.random.default_rng(0)
    truth = rng.integers(_CLASSES, size=3000)
    words = rng.random((3000, 1800)) < rng.uniform(0, 0.1, (_CLASSES, 1800))[truth]
    chances = np.where(truth[:, None] == truth, 0.3, 0.15)
    graphs = [np.triu(rng.random(chances.shape) < times * chances, 1) for times in (1, 2)]
    return [sparse.csr_array(X, dtype=float) for X in (words, *(G | G.T for G in graphs))], truth


def wide_words(length: int) -> tuple[list[Matrix], Indices]:
    """600 documents in two views of 2,000,000 columns. A tenth of each is about its class."""
    rng = np.random.default_rng(0)
    truth, views = rng.integers(_CLASSES, size=600), []
    for _ in range(2):
        words = rng.integers(_VOCABULARY, size=(600, length))
        topics = rng.integers(_VOCABULARY, size=(_CLASSES, length))
        words[:, ::10] = rng.permuted(topics[truth], axis=1)[:, ::10]
        cells = np.repeat(np.arange(600), length), words.ravel()
        views.append(sparse.csr_array((np.ones(words.size), cells), shape=(600, _VOCABULARY)))
    return views, truth


_CONTROLS, _OURS = ("ConcatSpectral", "ConcatLP"), ("AutoClusterer", "AutoClassifier")
CASES: dict[str, tuple[Callable[[], tuple[list[Matrix], Indices]], tuple[str, ...]]] = {
    "Two 3,000×3,000 graphs, 20% and 40% full": (full_graphs, _CONTROLS),
    "2,000,000 columns, 200 words a sample": (lambda: wide_words(200), _OURS),
    "2,000,000 columns, 3,000 words a sample": (lambda: wide_words(3000), _OURS),
}


def compare(revision: str, only: str, threads: int) -> Iterator[dict[str, str]]:
    """A row of CPU seconds and peak memory for each case and method."""
    with source_at(revision) as old:
        for case, (make, estimators) in CASES.items():
            Xs, truth = make()
            labels = np.where(np.arange(len(truth)) % 10 == 0, truth, -1)
            for name in (name for name in estimators if only.casefold() in name.casefold()):
                clusters = {"n_clusters": _CLASSES} if name in (_CONTROLS[0], _OURS[0]) else {}
                fit = Fit(name, (Xs, labels), params={"random_state": 0} | clusters)
                row = {"Data": case, "Method": name}
                for title, source in ((revision, old), ("Now", WORKING_TREE)):
                    seconds, peak = fit.cost(source, threads)
                    row |= {f"{title}, s": f"{seconds:.1f}", f"{title}, GB": f"{peak:.2f}"}
                yield row
