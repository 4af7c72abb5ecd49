import numpy as np
import pytest
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from literal.imsl import imsl
from mvsub.data.catalogue import load_dataset
from mvsub.methods.recognition.imsl import IMSL
from mvsub.methods.recognition.imsl_stable import StableIMSL
from mvsub.methods.recognition.knn import KNN
from synthetic import unpaired


def incomplete(per_cell=8, **sizes):
    X, labels, views = unpaired(per_cell=per_cell, **sizes)
    kept = (labels != 0) | (views != 1)
    return X[kept], labels[kept], views[kept]


def both_solvers(cls, data, n_components=6, **params):
    model = cls(n_components=n_components, keep_path=True, random_state=0, **params).fit(*data)
    return model, imsl(*data, model.path_[0].T, stable=cls is StableIMSL, **params)


def assert_same_path(model, run, atol):
    np.testing.assert_allclose(model.path_, [P.T for P in run.path], rtol=0, atol=atol)


@pytest.mark.slow
@pytest.mark.parametrize("mu", [0.1, 1e-3])
def test_stable_variant_equals_the_literal_one_with_every_threshold_active(mu):
    model, run = both_solvers(StableIMSL, incomplete(), mu=mu, max_iter=100)
    assert run.active == {"J_c", "J_v", "K", "E"}
    assert model.stop_reason_ == "converged"
    assert_same_path(model, run, 1e-8)
    assert model.history_["residual"][-1] == pytest.approx(run.residuals[-1], rel=1e-6)
    assert np.all(model.history_["residual"] <= np.multiply(run.residuals, 1 + 1e-6))


@pytest.mark.slow
@pytest.mark.parametrize(
    "params",
    [
        {"rho": 1.8},
        {"mu": 0.1, "latent": False},
        {"mu": 0.1, "dual": False},
        {"alpha": 0, "n_components": 2},
        {"alpha": 0.1, "lam": 1e-3, "n_components": 14, "class_neighbors": 30},
    ],
)
def test_stable_variant_equals_the_literal_one_at_other_settings(params):
    assert_same_path(
        *both_solvers(StableIMSL, incomplete(5, n_views=3), max_iter=25, **params), 1e-8
    )


@pytest.mark.parametrize("n_features", [20, 80])
@pytest.mark.parametrize("mu", [1e-6, 1.0])
def test_first_iterations_equal_the_literal_ones(mu, n_features):
    model, run = both_solvers(IMSL, incomplete(n_features=n_features), mu=mu, max_iter=2)
    assert_same_path(model, run, 1e-6)


# As printed, IMSL amplifies rounding errors from one iteration to the next. A larger ridge slows
# that, so that the same updates can be followed until every threshold has acted.
def test_later_iterations_equal_the_literal_ones_under_a_ridge_that_damps_rounding():
    model, run = both_solvers(IMSL, incomplete(5), mu=5.0, ridge=1.0, max_iter=8)
    assert run.active == {"J_c", "J_v", "K", "E"}
    assert_same_path(model, run, 1e-7)


def test_stable_variant_damps_a_perturbation():
    X, labels, views = incomplete()
    nudged = X + 1e-13 * np.random.default_rng(0).normal(size=X.shape)
    first, second = (StableIMSL(n_components=6).fit(A, labels, views) for A in (X, nudged))
    np.testing.assert_allclose(first.components_, second.components_, rtol=0, atol=1e-9)


def test_sample_order_does_not_even_change_the_rounding():
    X, labels, views = incomplete()
    first = IMSL(n_components=6, random_state=0).fit(X, labels, views)
    second = IMSL(n_components=6, random_state=0).fit(X[::-1], labels[::-1], views[::-1])
    np.testing.assert_array_equal(first.components_, second.components_)


@pytest.mark.slow
def test_accuracy_on_faces_beats_knn_in_any_basis(data_dir_with):
    faces = load_dataset("cmu_pie", data_dir_with("cmu_pie"))
    rng = np.random.default_rng(100)
    rows = rng.permutation(np.flatnonzero((faces.views < 2) & (faces.labels < 20)))
    train, test = rows[:300], rows[300:]
    X = normalize(faces.X[rows].astype(float))
    X = PCA(120, svd_solver="full").fit(X[:300]).transform(X)

    def accuracy(model, X):
        model.fit(X[:300], faces.labels[train], faces.views[train])
        return model.score(X[300:], faces.labels[test])

    model = IMSL(n_components=50, max_iter=10, random_state=0)
    on_axes = accuracy(model, X)
    rotated = accuracy(model, X @ np.linalg.qr(rng.normal(size=(120, 120)))[0])
    assert on_axes == pytest.approx(rotated, abs=0.03)
    assert min(on_axes, rotated) > accuracy(KNN(), X) + 0.04


@pytest.mark.parametrize("cls", [IMSL, StableIMSL])
class TestEstimator:
    def test_components_are_orthonormal_and_capped_at_the_rank(self, cls):
        X, labels, views = incomplete(n_features=7)
        P = cls(random_state=0).fit(np.hstack([X, X]), labels, views).components_
        assert P.shape == (7, 14)
        np.testing.assert_allclose(P @ P.T, np.eye(7), atol=1e-10)

    def test_stages_are_the_features_of_shorter_fits(self, cls):
        X, labels, views = incomplete()
        model = cls(n_components=5, max_iter=4, keep_path=True, random_state=0)
        stages = list(model.fit(X, labels, views).staged_transform(X))
        assert len(stages) == 5
        np.testing.assert_array_equal(stages[-1], model.transform(X))
        model.set_params(max_iter=2, keep_path=False).fit(X, labels, views)
        np.testing.assert_array_equal(stages[2], model.transform(X))
        with pytest.raises(ValueError, match="keep_path=True"):
            model.staged_transform(X)

    def test_views_reach_it_through_a_pipeline_and_a_grid_search(self, cls):
        X, labels, views = incomplete()
        model = cls(max_iter=3, random_state=0)
        name = cls.__name__.lower()
        with config_context(enable_metadata_routing=True):
            search = GridSearchCV(make_pipeline(PCA(10), model), {f"{name}__n_components": [3, 6]})
            reducer, found = search.fit(X, labels, views=views).best_estimator_
        assert search.best_score_ > 0.9
        model.set_params(n_components=found.n_components)
        X = reducer.transform(X)
        np.testing.assert_allclose(
            found.components_, model.fit(X, labels, views).components_, atol=1e-6
        )
        assert not np.allclose(found.components_, model.fit(X, labels).components_, atol=1e-4)

    @pytest.mark.parametrize("flaw", ["duplicates", "zero rows", "outlier", "one per class", "two"])
    def test_awkward_samples_give_finite_features(self, cls, flaw):
        X, labels, views = incomplete()
        if flaw == "duplicates":
            X, labels, views = np.tile(X, (2, 1)), np.tile(labels, 2), np.tile(views, 2)
        elif flaw == "zero rows":
            X[:3] = 0
        elif flaw == "outlier":
            X[0] *= 1e3
        else:
            rows = np.unique(labels, return_index=True)[1][: 2 if flaw == "two" else None]
            X, labels, views = X[rows], labels[rows], views[rows]
        assert np.isfinite(cls(random_state=0).fit(X, labels, views).transform(X)).all()
