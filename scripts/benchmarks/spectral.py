"""`auto_cluster` beside scikit-learn's spectral clustering on HW."""

import time

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.preprocessing import scale

import mvsub
from benchmarks import inputs
from mvsub.evaluation.scores import clustering_scores

_ROUNDS = 7


def measure() -> list[dict[str, str]]:
    """The least CPU time of each. They take turns, so that a busy machine slows both alike."""
    data = inputs.named("hw")
    count = len(set(data.truth))
    ours = mvsub.AutoClusterer(n_clusters=count, random_state=0)
    theirs = SpectralClustering(count, affinity="nearest_neighbors", random_state=0)
    fits = {
        "scikit-learn": lambda: theirs.fit_predict(scale(np.hstack(data.dense))),
        "auto_cluster": lambda: ours.fit_predict(data.Xs),
    }
    least, accuracy = dict.fromkeys(fits, np.inf), {}
    for _ in range(_ROUNDS):
        for name, fit in fits.items():
            start = time.process_time()
            found = fit()
            least[name] = min(least[name], time.process_time() - start)
            accuracy[name] = clustering_scores(data.truth, found)["accuracy"]
    return [
        {
            "Method": name,
            "CPU, s": f"{least[name]:.2f}",
            "Ratio": f"{least[name] / least['scikit-learn']:.1f}",
            "Accuracy, %": f"{100 * accuracy[name]:.1f}",
        }
        for name in fits
    ]
