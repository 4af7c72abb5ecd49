import warnings

import numpy as np
import pytest
from scipy import sparse

import mvsub
from mvsub.diagnostics.drift import extents, warn_if_far
from synthetic import few_labels, paired, unpaired

XS, LABELS = paired(per_class=40)
LOGGED = {name: X + 6 for name, X in zip(("rna", "mirna", "protein"), XS, strict=True)}


def part(views, rows):
    return {name: X[rows] for name, X in views.items()}


def fitted(views, method=None):
    method = method or mvsub.AutoClassifier()
    return method.fit(part(views, slice(60)), few_labels(LABELS[:60]))


@pytest.mark.parametrize("method", [mvsub.AutoClusterer(n_clusters=3), mvsub.MVAR()], ids=str)
def test_unlogged_values_are_far_and_their_view_is_named(method):
    new = part(LOGGED, slice(60, None))
    with pytest.warns(mvsub.DriftWarning, match=r"\(100% of the samples in view 'mirna'\)"):
        fitted(LOGGED, method).predict(new | {"mirna": 2 ** new["mirna"]})


def test_logged_values_are_far_from_unlogged_ones():
    model = fitted({name: 2**X for name, X in LOGGED.items()})
    with pytest.warns(mvsub.DriftWarning, match="'rna'.*'mirna'.*'protein'"):
        model.predict(part(LOGGED, slice(60, None)))


def test_shares_are_far_from_counts():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.2, size=(120, 200)))
    model = fitted(LOGGED | {"words": counts})
    with pytest.warns(mvsub.DriftWarning, match="'words'"):
        model.predict(LOGGED | {"words": counts / 40})


def test_one_class_a_lone_outlier_and_an_absent_view_raise_no_alarm(recwarn):
    new = part(LOGGED, np.flatnonzero(LABELS == 0)[-15:])
    new["rna"][0] *= 100
    del new["protein"]
    assert (fitted(LOGGED).predict(new)[1:] == 0).all()
    assert not recwarn


def test_a_recogniser_warns_too():
    X, labels, _ = unpaired()
    with pytest.warns(mvsub.DriftWarning, match="in X"):
        mvsub.KNN().fit(X, labels).predict(255 * X)


def test_new_samples_of_spiky_features_are_not_far():
    """As in counts of rare species, where a new sample's spike is many fitted deviations high."""
    X = np.random.default_rng(0).lognormal(sigma=4, size=(90, 300))
    present = np.ones((90, 1), dtype=bool)
    with warnings.catch_warnings(action="error"):
        warn_if_far(extents([X[:60]], present[:60], ["features"]), [X[60:]], present[60:], ["it"])
