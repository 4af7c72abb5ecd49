"""Each fault that a user's method can have gets its own message."""

import numpy as np
import pytest
from scipy.ndimage import uniform_filter1d
from sklearn.cluster import KMeans

import mvsub
from mvsub import EstimatorCheckError, EstimatorCheckWarning, check_estimator
from mvsub.numerics.arrays import dense, one_hot


class Means(mvsub.Clusterer):
    def __init__(self, n_clusters=8, random_state=None):
        self.n_clusters, self.random_state = n_clusters, random_state

    def _fit(self, views, rng):
        return KMeans(self.n_clusters, n_init=1, random_state=rng).fit_predict(self.features(views))

    def features(self, views):
        return np.hstack([dense(X) for X in views.matrices])


class Centroids(mvsub.SemiSupervisedClassifier):
    def _fit(self, views, labels):
        X = self.features(views)
        centres = one_hot(labels, 3).T @ X / np.bincount(labels[labels >= 0])[:, None]
        return np.exp(-np.linalg.norm(X[:, None] - centres, axis=2) / 100)

    features = Means.features


class Identity(mvsub.Recognizer):
    def _fit(self, X, labels, views):
        self.components_ = np.eye(X.shape[1])


def flawed(base, **members):
    return type("Mine", (base,), members)


def smoothed(self, views):
    return uniform_filter1d(Means.features(self, views), 5, axis=0)


def in_place(self, views):
    views.matrices[0] *= 2
    return views.matrices[0]


def accumulating(self, X, labels, views):
    self.components_ = getattr(self, "components_", 0) + X[:5]


def by_nan(self, Xs, y=None, present=None):
    self.labels_ = np.nansum([dense(X).sum(axis=1) for X in Xs], axis=0).astype(int) % 3
    return self


def renaming(self, k=3):
    self.n_clusters = k


@pytest.mark.parametrize("method", [Means, Means(n_clusters=5), Centroids(), Identity])
def test_a_sound_method_passes_and_stays_unfitted(method):
    before = dict(vars(method))
    check_estimator(method)
    assert vars(method) == before


FAULTS = {
    "names no task": KMeans(),
    "under its own name": flawed(Means, __init__=renaming),
    "called n_clusters": flawed(Means, __init__=lambda self: None),
    "return self": flawed(Means, fit=lambda self, Xs: None),
    "labels_ must.*not set": flawed(Means, fit=lambda self, Xs: self),
    r"labels_ must.*shape \(20,\)": flawed(Means, features=lambda _, views: views.matrices[0].T),
    r"must be 0 to 2.*\[1, 2, 3\]": flawed(Means, _fit=lambda *args: Means._fit(*args) + 1),
    "NaN or infinity in label_scores_": flawed(Centroids, _fit=lambda *_: np.full((72, 3), np.nan)),
    r"IndexError at test_testing.py:\d+ when": flawed(Means, features=lambda _, v: v.matrices[3]),
    "in place": flawed(Means, features=in_place),
    "changes a parameter": flawed(Means, fit=lambda self, Xs: self.set_params(n_clusters=2)),
    "global generator": flawed(Means, _fit=lambda self, views, _: Means._fit(self, views, None)),
    "with one seed differ": flawed(Means, _fit=lambda *_: np.random.default_rng().choice(3, 72)),
    "the fit before it": flawed(Identity, _fit=accumulating),
    "`present` marks": flawed(Means, fit=by_nan, handles_missing_views=True),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::mvsub.EstimatorCheckWarning")
@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(EstimatorCheckError, match=message):
        check_estimator(FAULTS[message])


FLAWS = [
    ("order of the samples", flawed(Means, features=smoothed)),
    ("order of the samples", flawed(Centroids, features=smoothed)),
    (
        "order of the samples",
        flawed(Identity, has_own_classifier=True, predict=lambda _, X: np.arange(len(X)) // 12),
    ),
    ("sparse views", flawed(Means, features=lambda _, views: np.hstack(views.matrices))),
    ("others in its batch", flawed(Identity, _project=lambda _, X: X - X.mean(axis=0))),
    (
        "cannot be saved",
        flawed(Identity, _fit=lambda it, *_: vars(it).update(f=len), _project=lambda _, X: X),
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("message", "method"), FLAWS)
def test_a_flaw_gets_a_warning(message, method):
    with pytest.warns(EstimatorCheckWarning) as caught:
        check_estimator(method)
    assert [message in str(warning.message) for warning in caught] == [True]
