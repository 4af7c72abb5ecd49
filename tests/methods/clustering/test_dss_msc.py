import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from literal.dss_msc import dss_msc
from literal.operators import polar, unit
from mvsub.data.catalogue import load_dataset
from mvsub.methods.clustering import dss_msc_span
from mvsub.methods.clustering.dss_msc import DSSMSC
from mvsub.methods.clustering.dss_msc_solver import solve
from mvsub.methods.clustering.dss_msc_state import random_start
from mvsub.numerics import latent_solves
from mvsub.numerics.arrays import row_blocks
from synthetic import paired

SMALL = {"n_clusters": 3, "n_shared": 3, "n_specific": 5, "random_state": 0}
AUTHORS = {"dtype": "float64", "change_tol": 0}


def assert_matches_literal(widths, sizes, per_class=16, **weights):
    Xs = [unit(X.T) for X in paired(per_class=per_class, widths=widths)[0]]
    start = random_start(3 * per_class, len(Xs), *sizes, np.random.RandomState(0))
    affinity, residuals = dss_msc(Xs, *start, **weights)
    state, trace = solve(Xs, *start, **weights)
    np.testing.assert_allclose(state.affinity(), affinity, rtol=0, atol=1e-8)
    np.testing.assert_allclose(trace.history["residual"], residuals, rtol=0, atol=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("widths", "sizes"),
    [((70, 12), (3, 5)), ((20, 4), (30, 80)), ((30, 6), (8, 0)), ((30, 6), (0, 8))],
    ids=["wide", "narrower_than_latent", "shared", "specific"],
)
def test_it_matches_the_literal_program(widths, sizes):
    assert_matches_literal(widths, sizes)


def solve_as_for_many_samples(monkeypatch):
    monkeypatch.setattr(latent_solves, "solves_directly", lambda n, accuracy: False)


def test_conjugate_gradients_match_the_literal_program(monkeypatch):
    solve_as_for_many_samples(monkeypatch)
    assert_matches_literal((30, 6), (3, 5))


@pytest.mark.slow
def test_blocks_of_rows_match_the_literal_program(monkeypatch):
    solve_as_for_many_samples(monkeypatch)
    assert len(list(row_blocks(np.empty((519, 519))))) == 2
    assert_matches_literal((270, 6), (3, 5), per_class=173, beta=1e-9, max_iter=3)


@pytest.mark.parametrize(
    ("sizes", "weights"),
    [
        pytest.param((3, 8), {}, id="sparse_part_wakes"),
        pytest.param((3, 5), {"lam": 0.001, "beta": 0.1}, id="errors_wake"),
        pytest.param((3, 5), {"max_iter": 8}, id="neither"),
        pytest.param((8, 0), {}, id="shared"),
        pytest.param((0, 8), {}, id="specific"),
    ],
)
def test_iterations_in_the_span_match_the_literal_program(sizes, weights, monkeypatch):
    left_at, leave = [], dss_msc_span.leave_span
    monkeypatch.setattr(
        dss_msc_span, "leave_span", lambda state, S: left_at.append(state.mu) or leave(state, S)
    )
    assert_matches_literal((10, 6), sizes, **weights)
    assert left_at[0] > 1e-4 * 1.5**3


@pytest.mark.slow
@pytest.mark.parametrize("iteratively", [False, True])
@pytest.mark.parametrize("seed", [2, 3])  # data with no sample on the border of two clusters
def test_the_default_shortcuts_leave_the_clusters(seed, iteratively, monkeypatch):
    Xs, _ = paired(noise=1.0, seed=seed)
    exact = DSSMSC(**SMALL, **AUTHORS).fit(Xs)
    if iteratively:
        solve_as_for_many_samples(monkeypatch)
    quick = DSSMSC(**SMALL).fit(Xs)
    assert quick.n_iter_ < exact.n_iter_
    assert np.linalg.norm(quick.affinity_ - exact.affinity_) < 0.02 * np.linalg.norm(
        exact.affinity_
    )
    assert adjusted_rand_score(quick.labels_, exact.labels_) == 1


def test_a_pause_before_the_constraints_hold_is_no_stop():
    model = DSSMSC(**SMALL, change_tol=10).fit(paired()[0])
    assert model.history_["residual"][-1] < 0.05 <= min(model.history_["residual"][:-1])


def test_the_attributes_are_those_of_the_model():
    Xs, labels = paired()
    model = DSSMSC(**SMALL, **AUTHORS).fit(Xs)
    assert adjusted_rand_score(labels, model.labels_) == 1
    assert model.shared_representation_.shape == (60, 3)
    assert [H.shape for H in model.specific_representations_] == [(60, 5)] * 3
    total = np.mean([abs(model.shared_coefficients_ + Z) for Z in model.specific_coefficients_], 0)
    np.testing.assert_allclose(model.affinity_, total + total.T)
    for Z in model.specific_coefficients_:
        np.testing.assert_allclose(Z.diagonal(), 0, atol=1e-5)


@pytest.mark.parametrize(("parts", "n_shared"), [("shared", 8), ("specific", 0)])
def test_an_ablation_gives_all_features_to_one_part(parts, n_shared):
    model = DSSMSC(**SMALL, parts=parts).fit(paired()[0])
    assert model.shared_representation_.shape[1] == n_shared
    assert model.specific_representations_[0].shape[1] == 8 - n_shared
    assert model.shared_coefficients_.any() == (parts == "shared")
    assert np.any(model.specific_coefficients_) == (parts == "specific")


def test_a_narrow_views_representation_is_in_the_papers_features():
    Xs, _ = paired(widths=(3, 12), noise=0.1)
    model = DSSMSC(**SMALL, **AUTHORS, max_iter=1).fit(Xs)
    H, (Hv, _) = random_start(60, 2, 3, 5, np.random.RandomState(0))
    X = unit(Xs[0].T)
    first = polar(np.vstack([H, Hv]) @ X.T)[3:] @ X / 2
    np.testing.assert_allclose(model.specific_representations_[0], first.T, atol=1e-6)


def test_sparse_views_and_the_order_of_features_change_nothing():
    Xs = [np.maximum(X, 0) for X in paired(widths=(80, 8))[0]]
    plain = DSSMSC(**SMALL, **AUTHORS, max_iter=30).fit(Xs).affinity_
    model = DSSMSC(**SMALL, **AUTHORS, max_iter=30).fit([sparse.csr_array(X[:, ::-1]) for X in Xs])
    np.testing.assert_allclose(model.affinity_, plain, atol=1e-8)


def test_duplicates_zero_rows_and_a_zero_view():
    Xs, labels = paired()
    Xs = [np.vstack([X, X[:5], 0 * X[:1]]) for X in Xs] + [np.zeros((66, 4))]
    model = DSSMSC(**SMALL).fit(Xs)
    assert model.stop_reason_ == "converged"
    assert adjusted_rand_score(labels, model.labels_[:60]) == 1


def test_the_seed_draws_the_solvers_start():
    first, second = (
        DSSMSC(n_clusters=3, max_iter=2, random_state=seed).fit(paired()[0]) for seed in (0, 1)
    )
    assert not np.allclose(first.affinity_, second.affinity_)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_memory_estimate_is_realistic(dtype):
    Xs, _ = paired(per_class=100, widths=(150, 20))
    model = DSSMSC(**SMALL, dtype=dtype, max_iter=3)
    tracemalloc.start()
    model.fit(Xs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= model.memory_needed(300, [150, 20]) <= 2 * peak


def test_too_many_samples_are_refused_at_once():
    with pytest.raises(MemoryError, match=r"GB.*auto_cluster"):
        DSSMSC().fit([np.ones((500_000, 1))] * 2)


@pytest.mark.slow
def test_bbcsport_from_one_start(data_dir_with):
    data = load_dataset("bbcsport", data_dir_with("bbcsport"))
    found = DSSMSC(n_clusters=5, random_state=100).fit_predict(data.views)
    assert normalized_mutual_info_score(data.labels, found) > 0.85  # 0.87 to 0.93 by start
