"""What the comparison methods of the recognition task have in common."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from mvsub.methods.recognition import clrs_solver, latlrr, lrcs, lrcs_solver, rmsl, rmsl_solver
from mvsub.methods.recognition.clrs import CLRS
from mvsub.methods.recognition.fisherfaces import Fisherfaces
from mvsub.methods.recognition.lpp import LPP
from synthetic import unpaired

METHODS = [
    LPP(),
    Fisherfaces(),
    latlrr.LatLRR(),
    lrcs.LRCS(rho=2.0, max_iter=50),  # reaches the largest μ, as the default does in 200
    rmsl.RMSL(random_state=0),
    CLRS(random_state=0),
    CLRS(low_rank=False, random_state=0),
]
every_method = pytest.mark.parametrize("method", METHODS, ids=repr)

AWKWARD = {
    "duplicates": lambda X, y, v: (np.vstack([X, X]), np.tile(y, 2), np.tile(v, 2)),
    "constant_features": lambda X, y, v: (np.c_[X, 0 * y, 0 * y + 1], y, v),
    "zero_rows": lambda X, y, v: (X * (np.arange(len(X)) > 3)[:, None], y, v),
    "one_feature": lambda X, y, v: (X[:, :1], y, v),
    "rank_two": lambda X, y, v: (X[:, :2] @ X[:2], y, v),
    "more_features_than_samples": lambda X, y, v: (X[:10], y[:10], v[:10]),
    "one_view": lambda X, y, v: (X, y, None),
    "view_of_one_sample": lambda X, y, v: (X, y, np.arange(len(X)) == 0),
    "pixel_scale": lambda X, y, v: (255 * np.abs(X), y, v),
}


@every_method
def test_held_out_samples_are_recognised(method):
    X, y, views = unpaired(per_cell=12)
    assert clone(method).fit(X[:64], y[:64], views[:64]).score(X[64:], y[64:]) > 0.9


@every_method
def test_the_order_of_the_samples_does_not_matter(method):
    X, y, views = unpaired()
    order = np.argsort(y)
    shuffled, ordered = clone(method).fit(X, y, views), clone(method)
    ordered.fit(X[order], y[order], views[order])
    np.testing.assert_allclose(ordered.components_, shuffled.components_, atol=1e-7)


@pytest.mark.slow
@every_method
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_input_gives_finite_features(method, case):
    X, y, views = AWKWARD[case](*unpaired(per_cell=3, n_features=12))
    before = X.copy()
    features = clone(method).fit(X, y, views).transform(X)
    assert np.isfinite(features).all()
    assert features.any()
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize(
    ("module", "operator", "method"),
    [
        (latlrr, "soft_threshold", latlrr.LatLRR(mu=1.0, lam=1e-3)),
        (lrcs_solver, "clip_columns", lrcs.LRCS(n_components=4)),
        (rmsl_solver, "soft_threshold", rmsl.RMSL(n_components=4, random_state=0)),
        (clrs_solver, "shrink_columns", CLRS(n_components=4, random_state=0)),
    ],
)
def test_a_non_finite_iterate_ends_the_fit_at_the_last_finite_one(
    monkeypatch, module, operator, method
):
    data, healthy, calls = unpaired(), getattr(module, operator), iter(range(1000))

    def failing(A, t):
        return healthy(A, t) * (1 if next(calls) < 4 else np.nan)

    with monkeypatch.context() as patch:
        patch.setattr(module, operator, failing)
        with pytest.warns(ConvergenceWarning, match="non-finite"):
            stopped = clone(method).fit(*data)
    assert stopped.stop_reason_ == "non_finite"
    shorter = clone(method).set_params(max_iter=stopped.n_iter_).fit(*data)
    np.testing.assert_array_equal(stopped.components_, shorter.components_)
