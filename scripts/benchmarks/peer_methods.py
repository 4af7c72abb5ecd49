"""Runs in the peers' own environment: `peer_methods.py INPUT.npz` prints JSON rows."""

import json
import sys
import time
import warnings
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import graphlearning
import numpy as np
import pandas as pd
from imml.cluster import NEMO
from mvlearn.cluster import MultiviewCoRegSpectralClustering
from sklearn.cluster import SpectralClustering
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

Peer = Callable[[list[Any], Any, int], Any]


def spectral(Xs: list[Any], labels: Any, c: int) -> Any:
    method = SpectralClustering(c, affinity="nearest_neighbors", random_state=0)
    return method.fit_predict(np.hstack(Xs))


def coregularised(Xs: list[Any], labels: Any, c: int) -> Any:
    method = MultiviewCoRegSpectralClustering(c, affinity="nearest_neighbors", random_state=0)
    return method.fit_predict(Xs)


def nemo(Xs: list[Any], labels: Any, c: int) -> Any:
    return NEMO(n_clusters=c, random_state=0).fit_predict([pd.DataFrame(X) for X in Xs])


def laplace(Xs: list[Any], labels: Any, c: int) -> Any:
    graph, known = graphlearning.weightmatrix.knn(np.hstack(Xs), 10), np.flatnonzero(labels >= 0)
    return graphlearning.ssl.laplace(graph).fit_predict(known, labels[known])


def shrinkage_lda(Xs: list[Any], labels: Any, c: int) -> Any:
    X, method = np.hstack(Xs), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    return method.fit(X[labels >= 0], labels[labels >= 0]).predict(X)


PEERS: list[tuple[str, str, str, Peer]] = [
    ("scikit-learn", "spectral clustering", "clustering", spectral),
    ("mvlearn", "co-regularised spectral", "clustering", coregularised),
    ("imml", "NEMO", "clustering", nemo),
    ("graphlearning", "Laplace learning", "10% labels", laplace),
    ("scikit-learn", "shrinkage LDA", "supervised", shrinkage_lda),
]


def main(path: str) -> None:
    warnings.simplefilter("ignore")
    arrays = np.load(path)
    Xs = [arrays[name] for name in arrays if name.startswith("arr_")]
    rows = []
    for package, name, task, peer in PEERS:
        start = time.perf_counter()
        found = peer([scale(X) for X in Xs], arrays["labels"], len(set(arrays["truth"])))
        taken = time.perf_counter() - start
        rows.append([f"{package} {version(package)}, {name}", task, taken, found.tolist()])
    print(json.dumps(rows))


if __name__ == "__main__":
    main(sys.argv[1])
