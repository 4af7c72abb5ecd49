"""Measure the choice of the number of clusters, or the classifier's calibration, for docs/trust.md.

python scripts/trust.py number
python scripts/trust.py calibration --sets msrcv1 yale
"""

import argparse
import time
import warnings
from functools import cache

import numpy as np
import pandas as pd
import yaml
from sklearn.metrics import adjusted_rand_score, silhouette_score

import mvsub
from mvsub.data.containers import UNLABELLED, PairedData
from mvsub.data.locations import CONF_DIR
from mvsub.evaluation.splits import LabelRatio
from mvsub.methods.auto.cluster_count import Search, choose_count, quick_cut
from mvsub.numerics.arrays import Array, Indices, Mask
from mvsub.views.checking import check_views

_BINS = 15
_NEW_SHARE = 0.2


def shuffled(name: str) -> tuple[PairedData, Indices]:
    data = mvsub.load_dataset(name)
    assert isinstance(data, PairedData)
    data = data.take(np.random.default_rng(0).permutation(data.n_samples))
    assert data.labels is not None
    return data, data.labels


def number(name: str) -> dict[str, float]:
    """Each rule's number, and AutoClusterer's ARI with it. All rules see the same graphs."""
    data, truth = shuffled(name)

    @cache
    def ari(count: int) -> float:
        model = mvsub.AutoClusterer(n_clusters=count, random_state=0)
        return 100 * adjusted_rand_score(truth, model.fit_predict(data.views))

    views, start = check_views(data.views), time.process_time()
    ours = choose_count(mvsub.AutoClusterer(), views).chosen
    seconds, search = time.process_time() - start, Search(mvsub.AutoClusterer(), views)
    candidates = list(search.candidates())
    every = range(2, candidates[-1] + 1)
    counts = {
        "true": len(set(truth)),
        "auto": ours,
        "eigengap": max(every, key=lambda k: np.diff(search.spectrum(k).values)[k - 1]),
        "silhouette": max(candidates, key=lambda count: _silhouette(search, count)),
    }
    scores = {f"{rule} ARI": ari(count) for rule, count in counts.items()}
    return counts | scores | {"seconds": seconds}


def _silhouette(search: Search, count: int) -> float:
    """In the space that k-means cuts."""
    spectrum = search.spectrum(count)
    return silhouette_score(spectrum.diffusion_map(count), quick_cut(spectrum, count))


def calibration(name: str, repeats: int) -> dict[str, float]:
    """The mean errors with 10% of the labels, and once with one label a class."""
    data, truth = shuffled(name)
    rngs = map(np.random.default_rng, range(repeats))
    fits = [_errors(data, LabelRatio(0.1)(data, rng)[0]) for rng in rngs]
    first = np.isin(np.arange(data.n_samples), np.unique(truth, return_index=True)[1])
    accuracy, error = np.mean(fits, axis=0)
    return {
        "accuracy": accuracy,
        "ECE": error,
        "ECE, new samples": _error_on_new(data),
        "ECE, one label": _errors(data, first)[1],
    }


def _errors(data: PairedData, shown: Mask) -> tuple[float, float]:
    assert data.labels is not None
    model = mvsub.AutoClassifier().fit(data.views, np.where(shown, data.labels, UNLABELLED))
    right = (model.transduction_ == data.labels)[~shown]
    return right.mean(), calibration_error(model.confidence_[~shown], right)


def _error_on_new(data: PairedData) -> float:
    """Of `predict_proba`, on unlabelled samples that the fit does not see."""
    assert data.labels is not None
    rng, views = np.random.default_rng(0), mvsub.MultiView(data.views)
    shown = LabelRatio(0.1)(data, rng)[0]
    new = ~shown & (rng.random(data.n_samples) < _NEW_SHARE)
    model = mvsub.AutoClassifier().fit(views[~new], np.where(shown, data.labels, UNLABELLED)[~new])
    P = model.predict_proba(views[new])
    return calibration_error(P.max(axis=1), model.classes_[P.argmax(axis=1)] == data.labels[new])


def calibration_error(confidence: Array, right: Mask) -> float:
    """The mean gap between confidence and accuracy, in bins of equal width."""
    bins = np.minimum((_BINS * confidence).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def main() -> None:
    lineups = yaml.safe_load((CONF_DIR / "lineups.yaml").read_text(encoding="utf-8"))["lineups"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["number", "calibration"])
    parser.add_argument("--sets", nargs="+", default=lineups["benchmark_sets"])
    parser.add_argument("--repeats", type=int, default=3, help="label draws, for calibration")
    args = parser.parse_args()
    # Neither warning may fire on these sets.
    for category in (mvsub.NoEvidenceWarning, mvsub.DriftWarning):
        warnings.simplefilter("error", category)
    rows = {
        name: number(name) if args.what == "number" else calibration(name, args.repeats)
        for name in args.sets
    }
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
