"""scikit-learn's own checks of an estimator, wherever they apply."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

import model_fixtures
import mvsub
from synthetic import unpaired

ESTIMATORS = model_fixtures.estimators()
# The others take a list of views, which scikit-learn's checks cannot make.
ON_ONE_MATRIX = [
    cls
    for cls in ESTIMATORS
    if issubclass(cls, mvsub.Recognizer) or getattr(cls, "tasks", ()) == ("recognition",)
]
WITHOUT_DATA = [
    checks.check_no_attributes_set_in_init,
    checks.check_parameters_default_constructible,
    checks.check_get_params_invariance,
    checks.check_set_params,
    checks.check_estimator_cloneable,
    checks.check_estimator_repr,
    checks.check_mixin_order,
]
ON_DATA_FRAMES = [
    checks.check_set_output_transform,
    checks.check_set_output_transform_pandas,
    checks.check_transformer_get_feature_names_out,
    checks.check_get_feature_names_out_error,
]


def each(classes):
    return pytest.mark.parametrize("cls", classes, ids=lambda cls: cls.__name__)


def quick(cls):
    if cls is mvsub.AutoRecognizer:
        return cls(adapt=False, repair=False)
    estimator = cls()
    return estimator.set_params(max_iter=2) if hasattr(estimator, "max_iter") else estimator


@each(ESTIMATORS)
def test_the_checks_that_need_no_data(cls):
    for check in WITHOUT_DATA:
        check(cls.__name__, cls())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # The data is tiny, and of any scale.
@each(ON_ONE_MATRIX)
def test_all_the_checks_of_an_estimator_on_one_matrix(cls):
    results = checks.check_estimator(quick(cls), on_fail=None)
    failed = {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"}
    assert failed == {}
    for check in ON_DATA_FRAMES:
        check(cls.__name__, quick(cls))


@pytest.mark.parametrize("step", [mvsub.UnitLength(), mvsub.PrincipalAxes(n_axes=5)], ids=str)
def test_a_pipeline_gives_data_frames_if_asked(step):
    X, y, _ = unpaired()
    frame = pd.DataFrame(X).add_prefix("x").add_prefix("sample ", axis=0)
    plain = make_pipeline(step, mvsub.ShrinkageLDA()).fit(frame, y)
    features, labels = plain.transform(frame), plain.predict(frame)
    framed = plain.set_output(transform="pandas").fit(frame, y)
    assert framed.transform(frame).index.equals(frame.index)
    np.testing.assert_allclose(framed.transform(frame), features, atol=1e-9)
    np.testing.assert_array_equal(framed.predict(frame), labels)
