"""What every estimator promises. The estimators are found by walking the package."""

import copy
import importlib.util
import inspect
import pkgutil
import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import kneighbors_graph

import mvsub
from mvsub.methods.auto.base import AutoPaired
from mvsub.methods.base import Method
from mvsub.methods.parameters import estimator
from mvsub.views.cells import LARGEST, SMALLEST
from synthetic import corrupt, few_labels, incomplete_images, paired, unpaired
from tiny_networks import tiny

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings(
        "ignore:No label reaches",
        "ignore:.* clusters have far more scatter",
        "ignore::sklearn.exceptions.ConvergenceWarning",
    ),
]


def discover():
    package = importlib.import_module("mvsub.methods")
    for found in pkgutil.walk_packages(package.__path__, "mvsub.methods."):
        if found.name == "mvsub.methods.deep" and importlib.util.find_spec("torch") is None:
            continue
        for _, cls in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            concrete = hasattr(cls, "task") and not found.name.endswith(".base")
            if cls.__module__ == found.name and issubclass(cls, Method) and concrete:
                yield cls


ESTIMATORS = list(discover())
PAIRED = [cls for cls in ESTIMATORS if cls.task != "recognition"]
# Its transform runs along the samples, as published.
BY_ORDER = {"TSVDMSC"}
QUICKER = {
    mvsub.LMVSC: {"n_anchors": 5},
    mvsub.ConcatKMeans: {"n_init": 5},
    mvsub.DAIMC: {"n_init": 2},
}


def each(classes):
    return pytest.mark.parametrize("cls", classes, ids=lambda cls: cls.__name__)


def make(cls, **params):
    if hasattr(cls, "epochs"):
        return tiny(cls, **params)
    clusters = {"n_clusters": 3} if cls.task == "clustering" else {}
    return cls(**{"random_state": 0} | clusters | QUICKER.get(cls, {}) | params)


def make_quick(cls):
    """For promises that hold after any number of iterations."""
    if cls is mvsub.TSVDMSC:  # it starts slowly, and needs a higher λ for uncentred views
        return make(cls, max_iter=18, lam=0.2)
    return make(cls, **{name: 4 for name in make(cls).get_params() if name == "max_iter"})


def inputs(cls, **sizes):
    """The arguments of `fit`."""
    if cls.task == "recognition":
        X, y, views = unpaired(**{"noise": 0.8} | sizes)
        return {"X": X, "y": y, "views": views}
    Xs, y = paired(**{"noise": 1.0} | sizes)
    return {"Xs": Xs[:1] if cls.single_view else Xs, "y": few_labels(y)}


def fit(method, arguments):
    arguments = dict(arguments)
    return method.fit(arguments.pop("X" if "X" in arguments else "Xs"), **arguments)


def outcome(method, arguments):
    """The finest result that the method shows."""
    fit(method, arguments)
    if method.task == "recognition":
        result = method.predict_proba if method.has_own_classifier else method.transform
        return result(arguments["X"])
    if method.task == "semi_supervised":
        return method.label_scores_
    graph = getattr(method, "affinity_", getattr(method, "embedding_", None))
    return np.c_[
        getattr(method, "confidence_", method.labels_),
        method.labels_,
        graph.toarray() if sparse.issparse(graph) else graph,
    ]


def test_every_estimator_is_exported():
    assert len(ESTIMATORS) >= 27
    assert all(getattr(mvsub, cls.__name__) is cls for cls in ESTIMATORS)


@each(ESTIMATORS)
def test_it_passes_the_checks_that_users_methods_get(cls):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", mvsub.EstimatorCheckWarning)
        mvsub.check_estimator(make_quick(cls))
    flaws = [str(warning.message).split(": ")[1] for warning in caught]
    assert flaws == ["Its result depends on the order of the samples"] * (cls.__name__ in BY_ORDER)


@each([cls for cls in ESTIMATORS if hasattr(cls, "predict")])
def test_it_predicts_only_once_fitted(cls):
    arguments = inputs(cls)
    with pytest.raises(NotFittedError):
        make(cls).predict(arguments.get("X", arguments.get("Xs")))


@each([cls for cls in PAIRED if not cls.__name__.startswith("FirstView")])
def test_every_view_has_an_effect(cls):
    arguments = inputs(cls)
    whole, others = outcome(make(cls), arguments), inputs(cls, seed=1)["Xs"]
    for view, other in enumerate(others):
        Xs = [other if index == view else X for index, X in enumerate(arguments["Xs"])]
        assert not np.array_equal(outcome(make(cls), arguments | {"Xs": Xs}), whole)


@each([cls for cls in PAIRED if not cls.handles_missing_views])
def test_missing_views_are_refused_unless_they_are_handled(cls):
    arguments = inputs(cls)
    arguments["Xs"][0][::7] = np.nan
    with pytest.raises(ValueError, match="missing"):
        fit(make(cls), arguments)


def scaled(arguments, size):
    """With the largest value of each view at `size`."""
    if "X" in arguments:
        return arguments | {"X": size * (arguments["X"] / np.abs(arguments["X"]).max())}
    return arguments | {"Xs": [size * (X / np.abs(X).max()) for X in arguments["Xs"]]}


@each(ESTIMATORS)
@pytest.mark.parametrize("size", [LARGEST, SMALLEST])
@pytest.mark.filterwarnings("ignore:.* outweighs views")
def test_the_most_extreme_values_allowed_work_or_are_refused_by_name(cls, size):
    try:
        verdict = np.isfinite(outcome(make_quick(cls), scaled(inputs(cls), size))).all()
    except FloatingPointError as error:
        verdict = cls.__name__ in str(error) and "Scale the data" in str(error)
    assert verdict


@each(ESTIMATORS)
def test_bad_input_gets_a_clear_error(cls):
    arguments = inputs(cls)
    spoiled = copy.deepcopy(arguments)
    (spoiled["X"] if "X" in spoiled else spoiled["Xs"][0])[3, 1] = np.nan
    cases = [(spoiled, "NaN"), (rows(arguments, 1), "sample")]
    cases += [(scaled(arguments, 1e200), "overflows"), (scaled(arguments, 1e-200), "underflows")]
    if cls.task != "clustering":
        cases.append((arguments | {"y": arguments["y"][1:]}, "samples"))
        cases.append((arguments | {"y": np.minimum(arguments["y"], 0)}, "class"))
    if "Xs" in arguments and not cls.single_view:
        cases.append(
            (arguments | {"Xs": [*arguments["Xs"], np.ones((5, 2))]}, "numbers of samples")
        )
    for bad, message in cases:
        with pytest.raises(ValueError, match=message):
            fit(make(cls), bad)
    with pytest.raises(ValueError, match="random_state"):
        fit(make(cls, random_state="x"), arguments)


@each(ESTIMATORS)
def test_a_handful_of_samples_works_or_is_refused_by_name(cls):
    sizes = {"n_classes": 2, "per_cell": 1} if cls.task == "recognition" else {"per_class": 2}
    try:
        verdict = np.isfinite(outcome(make(cls), inputs(cls, **sizes))).all()
    except ValueError as error:
        verdict = cls.__name__ in str(error) and "samples" in str(error)
    assert verdict


def rows(arguments, count):
    return {
        name: [X[:count] for X in value] if name == "Xs" else value[:count]
        for name, value in arguments.items()
    }


def other_values(cls, name):
    """Values of a parameter to try, the most different first."""
    default, hint = getattr(make(cls), name), cls.__dataclass_fields__[name].type
    if isinstance(default, bool):
        return [not default]
    if isinstance(default, str):
        return [value for value in hint.__args__ if value != default]
    if isinstance(default, float):
        return [default * 1000, default / 1000, default * 2, default / 2, 0.5, 1e3, 1e-3]
    return [2, 1, 4, 0, 10]


def demanding_inputs(cls):
    """Input on which no step lies idle: corrupted images, or wide, textual and missing views."""
    if cls is mvsub.AutoRecognizer:
        X, y, views = incomplete_images(variation=1.0)
        return {"X": corrupt(X, 0.1), "y": y, "views": views}
    if cls is mvsub.ConcatKMeans:
        return inputs(cls, noise=5.0)
    if cls is not mvsub.SMCC and not getattr(cls, "handles_missing_views", False):
        return inputs(cls)
    arguments = inputs(cls, widths=(50, 40, 5), noise=1.5, per_class=30)
    arguments["Xs"][1] = np.maximum(arguments["Xs"][1] - 2, 0)
    if cls.handles_missing_views:
        arguments["Xs"][0][::7] = np.nan
    if issubclass(cls, AutoPaired):
        near = kneighbors_graph(arguments["Xs"][2], 3)
        arguments["Xs"] += [np.exp(arguments["Xs"][2]), near + near.T]
        rng = np.random.default_rng(0)
        depths = rng.lognormal(size=(near.shape[0], 1))
        arguments["Xs"].append(
            rng.poisson(20 * depths * np.exp(np.tile(arguments["Xs"][2], 2) / 4))
        )
    return arguments


def geometry(method, arguments):
    """What a fit found, in forms that no sign, rotation or numbering of the clusters changes."""
    result = outcome(method, arguments)
    if method.task == "clustering":
        confidence, labels, rest = result[:, 0], result[:, 1], result[:, 2:]
        parts = [labels[:, None] == labels, rest @ rest.T]
        return [*parts, confidence] if hasattr(method, "confidence_") else parts
    return [result] if method.task == "semi_supervised" else [result @ result.T]


def idle_parameters(cls):
    """The parameters that no value makes change a result by more than rounding could."""
    arguments = demanding_inputs(cls)
    # With as many components as features, any orthogonal projection would be a mere rotation.
    is_projection = cls.task == "recognition" and hasattr(cls, "n_components")
    base = {"n_components": 3} if is_projection else {}
    if cls is mvsub.DAIMC:  # β acts through α, whose default is 1e-4.
        base = {"alpha": 1.0}
    usual = make(cls, **base)
    expected = geometry(usual, arguments)

    def matters(name, value):
        method = make(cls, **base | {name: value})
        try:
            found = geometry(method, arguments)
        except ValueError:
            return False
        if name == "keep_path":
            return method.path_ is not None
        if name.endswith(("tol", "max_iter")) and method.n_iter_ != usual.n_iter_:
            return True
        # Rounding is all that a precision is meant to change.
        share = 0 if name == "dtype" else 1e-4
        return any(
            np.abs(1.0 * new - old).max() > share * np.abs(old).max()
            for new, old in zip(found, expected, strict=True)
        )

    # keep_gaps acts only on data with clear gaps, and auto/test_plain_cases.py shows that it does.
    names = sorted(usual.get_params().keys() - {"random_state", "keep_gaps"})
    return [name for name in names if not any(matters(name, v) for v in other_values(cls, name))]


# The deep methods have a quicker form of this test in deep/test_base.py.
@each([cls for cls in ESTIMATORS if not hasattr(cls, "epochs")])
def test_every_parameter_has_an_effect(cls):
    assert idle_parameters(cls) == []


@estimator
class Idle(mvsub.Recognizer):
    """Only `stretch` changes the distances between its features."""

    stretch: float = 2.0
    jitter: float = 1e-12
    flip: bool = False
    random_state: int = 0

    def _fit(self, X, labels, views):
        first = [self.stretch, 1 + 1e-12 * self.jitter]
        self.components_ = np.diag(first) @ np.eye(2, X.shape[1]) * (-1 if self.flip else 1)


def test_rounding_and_signs_do_not_count_as_an_effect():
    assert idle_parameters(Idle) == ["flip", "jitter"]
