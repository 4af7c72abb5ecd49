"""The other libraries' methods. This runs in their own environment, for `peer_process.ask`.

It reads a pickled list of jobs, and writes the answers to the file that its argument names.
"""

import copy
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import graphlearning
import numpy as np
import snf
from imml import cluster as imml
from mvlearn.cluster import MultiviewCoRegSpectralClustering
from sklearn.cluster import SpectralClustering, spectral_clustering
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale
from sklearn.utils import check_array

from benchmarks.measuring import seconds

# Each peer gives its `labels`, and whatever else there is to compare.
Found = dict[str, Any]

# snfpy 0.2.2 passes an argument that scikit-learn has renamed.
snf.compute.check_array = lambda X, force_all_finite, copy=False: check_array(
    X, ensure_all_finite=force_all_finite, copy=copy
)


def spectral(Xs: list[Any], labels: Any, c: int) -> Found:
    method = SpectralClustering(c, affinity="nearest_neighbors", random_state=0)
    return {"labels": method.fit_predict(scale(np.hstack(Xs)))}


def laplace(Xs: list[Any], labels: Any, c: int) -> Found:
    graph = graphlearning.weightmatrix.knn(scale(np.hstack(Xs)), 10)
    known = np.flatnonzero(labels >= 0)
    return {"labels": graphlearning.ssl.laplace(graph).fit_predict(known, labels[known])}


def shrinkage_lda(Xs: list[Any], labels: Any, c: int) -> Found:
    X, method = scale(np.hstack(Xs)), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    return {"labels": method.fit(X[labels >= 0], labels[labels >= 0]).predict(X)}


def coreg(Xs: list[Any], labels: Any, c: int) -> Found:
    method = MultiviewCoRegSpectralClustering(c, random_state=0).fit(Xs)
    return {"labels": method.labels_, "embedding": method.embedding_}


def network_fusion(Xs: list[Any], labels: Any, c: int) -> Found:
    kernels = snf.make_affinity(Xs, normalize=False)
    fused = snf.snf(kernels)
    clusters = spectral_clustering(fused, n_clusters=c, random_state=0)
    return {"labels": clusters, "kernels": kernels, "affinity": fused}


def nemo(Xs: list[Any], labels: Any, c: int) -> Found:
    method = imml.NEMO(n_clusters=c, random_state=0).fit(Xs)
    return {"labels": method.labels_, "affinity": np.asarray(method.affinity_matrix_)}


def embedded(name: str, starts: list[str], Xs: list[Any], labels: Any, c: int) -> Found:
    """One of iMML's iterative methods, with all that its functions named in `starts` returned."""
    method, start = getattr(imml, name)(n_clusters=c, random_state=0), []

    def record(function: Callable[..., Any], *args: Any) -> Any:
        start.append(function(*args))
        return copy.deepcopy(start[-1])

    for function in starts:
        setattr(method, function, partial(record, getattr(method, function)))
    method.fit(Xs)
    return {"labels": method.labels_, "embedding": method.embedding_, "start": start}


PEERS: dict[str, tuple[str, Callable[[list[Any], Any, int], Found]]] = {
    "spectral clustering": ("scikit-learn", spectral),
    "Laplace learning": ("graphlearning", laplace),
    "shrinkage LDA": ("scikit-learn", shrinkage_lda),
    "CoReg": ("mvlearn", coreg),
    "SNF": ("snfpy", network_fusion),
    "NEMO": ("imml", nemo),
    "DAIMC": ("imml", partial(embedded, "DAIMC", ["_new_init"])),
    "EEIMVC": ("imml", partial(embedded, "EEIMVC", ["_my_initialization_Hp", "_my_kernal_kmeans"])),
    "PIMVC": ("imml", partial(embedded, "PIMVC", ["_pca_init"])),
}


def answer(name: str, *args: Any) -> Found:
    (package, peer), found = PEERS[name], {}
    taken = seconds(lambda: found.update(peer(*args)), clock=time.process_time)
    return found | {"library": f"{package} {version(package)}", "seconds": taken}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    answers = [answer(*job) for job in pickle.load(sys.stdin.buffer)]
    Path(sys.argv[1]).write_bytes(pickle.dumps(answers))
