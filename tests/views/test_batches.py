"""Batches are removed without labels, alike in a fit, a saved model and new samples."""

import numpy as np
import pandas as pd
import pytest
from batches import SHARES, centred, counted, shifted
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

import mvsub
from mvsub import MVAR, DataError, MultiView, ViewImputer, ViewScaler, paired_data
from mvsub.views.batch_effects import _fit_shifts

BATCHES = np.arange(240) % 3


def study(shares="80/10/10", make=shifted):
    rng = np.random.default_rng(0)
    groups = np.array([rng.choice(3, p=SHARES[shares][batch]) for batch in BATCHES])
    return groups, *make(groups, BATCHES, rng)


def accuracy(groups, Xs):
    found = KMeans(3, n_init=5, random_state=0).fit_predict(np.hstack(Xs))
    return mvsub.clustering_scores(groups, found)["accuracy"]


GROUPS, CLEAN, SEEN = study()


@pytest.fixture(scope="module")
def step():
    """It has seen the first two batches, and otherwise passes complete views through."""
    return ViewImputer().fit(MultiView(SEEN, batch=BATCHES)[BATCHES < 2])


@pytest.mark.parametrize("shares", SHARES)
def test_groups_come_out_as_if_there_were_no_batches(shares):
    groups, clean, seen = study(shares)
    target = accuracy(groups, clean) - 0.03
    assert accuracy(groups, paired_data(seen, batch=BATCHES).views) > target
    assert accuracy(groups, seen) < target
    assert (accuracy(groups, [centred(X, BATCHES) for X in seen]) > target) == (shares == "equal")


def test_the_shifts_are_those_of_least_squares():
    members, R = np.eye(3)[BATCHES], np.eye(3)[GROUPS]
    X = SEEN[0]
    centres, effects = _fit_shifts(members.T @ X, R.T @ X, members.T @ R)
    design = np.hstack([members, R])
    expected = design @ np.linalg.lstsq(design, X)[0]
    assert_allclose(members @ effects + R @ centres, expected, atol=1e-3)
    assert_allclose(members.sum(axis=0) @ effects, 0, atol=1e-3)


def test_sparse_counts_keep_their_zeros_and_lose_their_batches():
    groups, _, seen = study("equal", counted)
    views = paired_data(seen, batch=BATCHES).views
    for before, after in zip(seen, views, strict=True):
        assert sparse.issparse(after)
        assert_array_equal(after.toarray() > 0, before.toarray() > 0)
    assert accuracy(groups, [normalize(X.sqrt()).toarray() for X in views]) > 0.9
    assert accuracy(groups, [normalize(X.sqrt()).toarray() for X in seen]) < 0.5


def test_factors_on_counts_are_found_in_unequal_shares():
    groups, _, seen = study("80/10/10", counted)
    data = paired_data(seen, batch=BATCHES)
    assert len(data.correction.mixture.centres) == 3
    assert accuracy(groups, [normalize(X.sqrt()).toarray() for X in data.views]) > 0.9


def test_groups_that_are_rare_within_every_batch_are_kept_apart():
    rng, batches = np.random.default_rng([0, 2, 4]), np.arange(300) % 2
    shares = [[0.7, 0.2, 0.05, 0.05], [0.05, 0.05, 0.2, 0.7]]
    groups = np.array([rng.choice(4, p=shares[batch]) for batch in batches])
    clean = [0.5 * rng.normal(size=(4, d))[groups] + rng.normal(size=(300, d)) for d in (20, 30)]
    seen = [X + rng.normal(size=(2, X.shape[1]))[batches] for X in clean]
    left = np.hstack(paired_data(seen, batch=batches).views) - np.hstack(clean)
    # The first two rows are of different batches. Knowing the groups would leave about 0.2.
    assert np.sqrt(np.mean((left[0] - left[1]) ** 2)) < 0.3


def test_it_does_not_matter_how_a_full_view_is_stored():
    stored = paired_data([sparse.csr_array(X) for X in SEEN], batch=BATCHES).views
    assert_allclose(stored[0].toarray(), paired_data(SEEN, batch=BATCHES).views[0], atol=1e-3)


def test_raw_intensities_stay_positive():
    views = paired_data([np.exp(X) for X in SEEN], batch=BATCHES).views
    assert all((X > 0).all() for X in views)


def test_missing_views_stay_missing_and_do_not_count():
    present = np.c_[np.arange(240) % 4 > 0, np.arange(240) % 4 != 1]
    spoiled = [np.where(rows[:, None], X, 1e6) for X, rows in zip(SEEN, present.T, strict=True)]
    data = paired_data(spoiled, present=present, batch=BATCHES)
    assert_array_equal(np.isnan(data.views[0]).all(axis=1), ~present[:, 0])
    errors = (data.views[0] - CLEAN[0])[present[:, 0]]
    assert errors.std(axis=0).mean() < 0.25


def test_labels_play_no_part():
    assert_array_equal(*(paired_data(SEEN, y, batch=BATCHES).views[1] for y in (GROUPS, None)))


def test_a_sample_of_a_known_batch_is_corrected_as_in_the_fit_even_alone(step, tmp_path):
    whole = MultiView(SEEN, batch=BATCHES)
    mvsub.save_model(step, tmp_path / "m")
    alone = mvsub.load_model(tmp_path / "m").transform(whole[[1]])
    assert_allclose(alone[0][0], paired_data(whole[BATCHES < 2]).views[0][1])


@pytest.mark.parametrize("only", [[0, 1, 2], [2]], ids=["all groups", "one group"])
def test_a_new_batch_is_moved_onto_the_groups_of_the_fit(step, only):
    whole, new = MultiView(SEEN, batch=BATCHES), (BATCHES == 2) & np.isin(GROUPS, only)
    old = np.hstack(step.transform(whole[BATCHES < 2]))
    means = np.array([old[GROUPS[BATCHES < 2] == group].mean(axis=0) for group in range(3)])
    distances = ((np.hstack(step.transform(whole[new]))[:, None] - means) ** 2).sum(axis=2)
    assert np.mean(distances.argmin(axis=1) == GROUPS[new]) > 0.9


def test_a_data_set_that_was_corrected_on_its_own_is_not_corrected_twice(step):
    rows = slice(100, None)
    Xs, batches = [X[rows] for X in SEEN], BATCHES[rows]
    expected = step.transform(MultiView(Xs, batch=batches))
    assert_allclose(step.transform(paired_data(Xs, batch=batches).views)[0], expected[0])


def test_a_tiny_new_batch_is_left_as_it_is(step):
    with pytest.warns(UserWarning, match="'2' is left as it is, as it has only 2 samples"):
        found = step.transform(MultiView(SEEN, batch=BATCHES)[[2, 5]])
    assert_array_equal(found[0], SEEN[0][[2, 5]])


def test_a_pipeline_corrects_once():
    X = MultiView(SEEN, batch=BATCHES)
    pipeline = make_pipeline(ViewScaler(), MVAR()).fit(X[:180], GROUPS[:180])
    assert pipeline[-1].schema_.correction is None
    assert pipeline.score(X[180:], GROUPS[180:]) > 0.9


def test_the_sample_table_and_the_batches_follow_the_samples():
    ids = [f"s{row}" for row in range(240)]
    table = pd.DataFrame({"Site": BATCHES, "age": range(240)}, ids)
    frames = [pd.DataFrame(X, ids) for X in SEEN]
    part = paired_data(frames, samples=table[::-1], batch="site").take(np.array([7, 3]))
    assert part.samples["age"].to_dict() == {"s7": 7, "s3": 3}
    assert part.select_views(["X2"]).batches.tolist() == ["1", "0"]


@pytest.mark.parametrize(
    ("batches", "y"),
    [(GROUPS, GROUPS), (GROUPS > 0, GROUPS), (2 * GROUPS + np.arange(240) % 2, GROUPS)],
    ids=["the same", "classes within batches", "batches within classes"],
)
def test_batches_that_coincide_with_the_labels_are_refused(batches, y):
    with pytest.raises(DataError, match="batch coincides with the labels"):
        paired_data(SEEN, y, batch=batches)
    with pytest.raises(DataError, match="batch coincides with the labels"):
        MVAR().fit(MultiView(SEEN, batch=batches), y)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (np.arange(240), "There are 240 batches of 240 samples"),
        ([None, *BATCHES[1:]], r"no value for 1 samples \(row 0\)"),
        (BATCHES[1:], "for each of the 240 samples"),
        ("site", "no table that describes the samples"),
    ],
)
def test_unusable_batches_are_refused(batch, message):
    with pytest.raises(DataError, match=message):
        paired_data(SEEN, batch=batch)


def test_new_samples_have_batches_exactly_if_the_fit_had(step):
    with pytest.raises(DataError, match="must say which batch"):
        step.transform(SEEN)
    with pytest.raises(DataError, match="the fit had none"):
        ViewImputer().fit(SEEN).transform(MultiView(SEEN, batch=BATCHES))
