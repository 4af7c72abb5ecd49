import warnings

import numpy as np
import pytest

from mvsub import CLRS, IMSL, LPP, LRCS, RMSL, Fisherfaces, LatLRR, StableIMSL
from mvsub.methods.recognition.scale import working_dtype
from synthetic import unpaired

X, LABELS, VIEWS = unpaired()


@pytest.mark.parametrize("cls", [LatLRR, LRCS, RMSL, CLRS, IMSL])
def test_a_solver_that_depends_on_the_scale_warns_away_from_unit_length(cls):
    method = cls(max_iter=1, random_state=0)
    for factor in (255, 1 / 255):
        with pytest.warns(UserWarning, match=f"{cls.__name__} suits .* preprocess=unit"):
            method.fit(factor * X, LABELS, VIEWS)
    with warnings.catch_warnings(action="error"):
        method.fit(X, LABELS, VIEWS)


@pytest.mark.parametrize("method", [LPP(), Fisherfaces(), StableIMSL(max_iter=3)], ids=repr)
def test_the_others_find_the_same_components_at_any_scale(method):
    expected = method.fit(X, LABELS, VIEWS).components_
    with warnings.catch_warnings(action="error"):
        found = method.fit(255 * X, LABELS, VIEWS).components_
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_single_precision_is_for_large_data_of_about_unit_length():
    large = np.tile(X, (110, 1))
    assert working_dtype("auto", large) == working_dtype("float32", X) == np.float32
    for precision, data in [("auto", X), ("auto", 9 * large), ("auto", large / 99)]:
        assert working_dtype(precision, data) == np.float64
    assert working_dtype("float64", large) == np.float64


@pytest.mark.parametrize(
    "method",
    [
        LatLRR(lam=0.1, tol=1e-3),
        LRCS(n_components=4, mu=1.0, max_iter=2),
        StableIMSL(n_components=6, mu=0.1, max_iter=20),
    ],
    ids=lambda method: type(method).__name__,
)
def test_single_precision_stays_near_double_and_gives_double_components(method):
    single, double = (
        method.set_params(dtype=dtype).fit(X, LABELS, VIEWS).components_
        for dtype in ("float32", "float64")
    )
    assert single.dtype == np.float64
    assert 1e-9 < np.abs(single - double).max() < 1e-3


@pytest.mark.slow
def test_latlrr_stops_early_on_large_data_unless_a_tolerance_is_asked_for():
    # Copies of the features make the data large, and leave the samples' inner products.
    copies = 100_000 // X.size + 1
    wide = np.tile(X, copies) / np.sqrt(copies)
    assert 1e-3 < LatLRR().fit(wide, LABELS).history_["residual"][-1] < 5e-3
    asked, double = LatLRR(tol=1e-6).fit(wide, LABELS), LatLRR(dtype="float64").fit(wide, LABELS)
    np.testing.assert_array_equal(asked.components_, double.components_)
