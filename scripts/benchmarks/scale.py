"""The methods that grow linearly, at 10,000 and 100,000 samples."""

import numpy as np

import mvsub
from benchmarks import inputs
from benchmarks.inputs import Input
from benchmarks.measuring import peak_gb, seconds
from mvsub.evaluation.scores import clustering_scores

_CLUSTERERS = {
    "auto_cluster": "AutoClusterer",
    "imvc_cbg": "IMVCCBG",
    "lmvsc": "LMVSC",
    "fpmvs": "FPMVS",
    "concat_kmeans": "ConcatKMeans",
}
METHODS = ("auto_recognize", "auto_classify", *_CLUSTERERS)
SIZES = (10_000, 100_000)
_NEW_SAMPLES = 5_000


def measure(name: str, n: int) -> dict[str, str]:
    """One row of the table. Accuracy is on new samples, unlabelled ones, or all, by task."""
    data = inputs.synthetic(n, unpaired=name == "auto_recognize")
    if name == "auto_recognize":
        recognizer = mvsub.AutoRecognizer(random_state=0)
        taken = seconds(lambda: data.fit(recognizer))
        new = inputs.synthetic(_NEW_SAMPLES, unpaired=True)
        accuracy = recognizer.score(new.Xs[0], new.truth)
    else:
        taken, accuracy = paired_result(name, data)
    return {
        "Method": name,
        "Samples": f"{n:,}",
        "Fit, s": f"{taken:.1f}",
        "Peak, GB": f"{peak_gb():.2f}",
        "Accuracy, %": f"{100 * accuracy:.1f}",
    }


def paired_result(name: str, data: Input) -> tuple[float, float]:
    """The seconds and accuracy of `auto_classify` or a clustering method."""
    if name in _CLUSTERERS:
        clusterer = getattr(mvsub, _CLUSTERERS[name])(
            n_clusters=len(set(data.truth)), random_state=0
        )
        taken = seconds(lambda: data.fit(clusterer))
        return taken, clustering_scores(data.truth, clusterer.labels_)["accuracy"]
    classifier = mvsub.AutoClassifier(random_state=0)
    taken = seconds(lambda: data.fit(classifier))
    return taken, float(np.mean((classifier.transduction_ == data.truth)[data.labels == -1]))
