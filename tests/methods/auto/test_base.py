"""What both estimators promise."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from threadpoolctl import threadpool_limits

from mvsub import load_model, save_model
from mvsub.methods.auto.clusterer import AutoClusterer
from synthetic import paired


def documents(labels, width, seed):
    """Twelve words each, of which half come from the class's own twenty."""
    rng = np.random.default_rng(seed)
    n = len(labels)
    own = 20 * labels[:, None] + rng.integers(20, size=(n, 6))
    words = np.hstack([own, rng.integers(width, size=(n, 6))])
    cells = np.repeat(np.arange(n), 12), words.ravel()
    return sparse.csr_array((np.ones(12 * n), cells), shape=(n, width))


def peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_unequal_classes_keep_their_sizes(fit):
    Xs, labels = paired(per_class=150)
    rows = np.concatenate([np.flatnonzero(labels == c)[:n] for c, n in enumerate([150, 40, 15])])
    assert ari(labels[rows], fit([X[rows] for X in Xs], labels[rows])[1]) > 0.95


@pytest.mark.parametrize("n_useful", [1, 3])
@pytest.mark.parametrize("width", [2, 100])
def test_a_noise_view_gets_next_to_no_weight(fit, n_useful, width):
    Xs, labels = paired(per_class=50)
    noise = 1e3 * np.random.default_rng(1).normal(size=(150, width))
    model, found = fit([*Xs[:n_useful], noise], labels)
    assert model.view_weights_[-1] < 0.02
    assert ari(labels, found) > 0.95


def test_a_structured_but_unrelated_view_counts_least(fit):
    Xs, labels = paired(per_class=50)
    model, found = fit([*Xs, paired(per_class=50, seed=1)[0][0]], labels)
    assert model.view_weights_[-1] < model.view_weights_[:-1].min() / 3
    assert ari(labels, found) == 1


def test_wide_text_is_never_made_dense(fit):
    labels = np.arange(600) % 3
    Xs = [documents(labels, 20_000, seed=0), paired(per_class=200)[0][0] * 0]
    (_, found), peak = peak_bytes(lambda: fit(Xs, labels))
    assert ari(labels, found) > 0.95
    assert peak < 8 * 600 * 20_000 / 2


def test_beyond_the_anchors_no_square_array_is_made(fit):
    Xs, labels = paired(per_class=3000)
    (model, found), peak = peak_bytes(lambda: fit(Xs, labels, n_anchors=200))
    assert len(model.anchor_scores_) < 210
    assert ari(labels, found) > 0.99
    assert peak < 9000**2 / 2


def test_new_samples_with_missing_views_are_predicted(fit):
    Xs, labels = paired(per_class=60, noise=0.3)
    Xs.append(documents(labels, 200, seed=0))
    present = np.random.default_rng(0).random((180, 4)) < 0.7
    present[~present.any(axis=1), 0] = True
    model, found = fit([X[:120] for X in Xs], labels[:120], present[:120])
    new = model.predict([X[120:] for X in Xs], present[120:])
    assert ari(labels, np.concatenate([found, new])) > 0.95
    alone = [model.predict([X[[i]] for X in Xs], present[[i]])[0] for i in range(120, 130)]
    np.testing.assert_array_equal(alone, new[:10])


def test_hidden_values_change_nothing(fit):
    Xs, labels = paired(noise=1.5)
    present = np.ones((60, 3), dtype=bool)
    present[:20, 0] = False
    spoiled = [np.where(present[:, :1], Xs[0], 99.0), *Xs[1:]]
    first, second = fit(Xs, labels, present)[0], fit(spoiled, labels, present)[0]
    np.testing.assert_array_equal(first.anchor_scores_, second.anchor_scores_)


@pytest.mark.parametrize(
    "data",
    [
        make_moons(400, noise=0.03, random_state=0),
        make_circles(400, noise=0.03, factor=0.4, random_state=0),
    ],
)
def test_well_separated_curved_classes_in_a_plane(fit, data):
    X, labels = data
    assert ari(labels, fit([X], labels, n_neighbors=10)[1]) > 0.95


def test_classes_of_identical_samples(fit):
    Xs, labels = paired(noise=0)
    assert ari(labels, fit(Xs, labels)[1]) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "switch",
    ["detect_text", "root_skewed", "denoise", "weigh_views", "fill_views", "whiten", "fuse_ranks"],
)
def test_each_switch_changes_the_probabilities_of_new_samples(fit, switch):
    Xs, labels = paired(per_class=40, noise=2.0)
    Xs[1] = np.exp(Xs[1] / 2)
    Xs.append(documents(labels, 100, seed=0))
    Xs[0][:20] = np.nan
    old, new = [X[::2] for X in Xs], [X[1::2] for X in Xs]
    on, off = (fit(old, labels[::2], **{switch: value})[0] for value in (True, False))
    # Sorted, since the numbering of clusters is arbitrary.
    first, second = (np.sort(model.predict_proba(new)) for model in (on, off))
    assert np.abs(first - second).max() > 1e-4


def citations(labels, within, seed=0):
    """Three links from each sample, of which the share `within` stays in its class."""
    rng, n = np.random.default_rng(seed), len(labels)
    sources = np.repeat(np.arange(n), 3)
    alike = [rng.choice(np.flatnonzero(labels == labels[i])) for i in sources]
    targets = np.where(rng.random(3 * n) < within, alike, rng.integers(n, size=3 * n))
    A = sparse.csr_array((np.ones(3 * n), (sources, targets)), shape=(n, n))
    return ((A + A.T) > 0).astype(float)


def linked_samples(within):
    labels = np.arange(300) % 3
    content = np.random.default_rng(0).normal(size=(300, 6)) + np.tile(np.eye(3), 2)[labels] * 1.2
    return [citations(labels, within), content], labels


def test_a_graph_is_read_through_its_content(fit):
    Xs, labels = linked_samples(within=0.85)
    model, found = fit(Xs, labels)
    assert model.projection_.smoothings[0] is not None
    assert ari(labels, found) > 0.9 > ari(labels, fit(Xs[1:], labels)[1]) + 0.3


def test_random_links_are_not_followed(fit):
    Xs, labels = linked_samples(within=0)
    assert fit(Xs, labels)[0].projection_.smoothings == (None, None)


def test_the_better_of_two_graphs_counts_more(fit):
    Xs, labels = linked_samples(within=0.95)
    weights = fit([*Xs, citations(labels, 0.4, seed=1)], labels)[0].view_weights_
    assert weights[0] > 5 * weights[2]


def test_a_saved_model_places_new_samples_by_their_links_alone(fit, tmp_path):
    (A, content), labels = linked_samples(within=0.95)
    model, found = fit([A[:240, :240], content[:240]], labels[:240])
    save_model(model, tmp_path / "model.mvsub")
    new = load_model(tmp_path / "model.mvsub").predict([A[240:, :240], None])
    assert ari(labels, np.concatenate([found, new])) > 0.9


def test_a_view_given_twice_shares_one_weight(fit):
    Xs, labels = paired(per_class=50, noise=1.5)
    once = fit(Xs, labels)[0].view_weights_
    twice = fit([*Xs, 10 * Xs[0][:, ::-1]], labels)[0].view_weights_
    assert twice[0] == pytest.approx(twice[3], rel=0.2)
    assert twice[0] + twice[3] == pytest.approx(once[0], rel=0.1)


def test_no_sample_need_be_complete(fit):
    Xs, labels = paired(per_class=60, noise=0.4)
    present = np.random.default_rng(0).integers(3, size=(180, 1)) != np.arange(3)
    assert ari(labels, fit(Xs, labels, present)[1]) > 0.95


def test_classes_that_only_the_views_together_tell_apart(fit):
    rng, labels = np.random.default_rng(0), np.arange(400) % 4
    Xs = [rng.normal(size=(400, 6)) + 3 * half[:, None] for half in (labels % 2, labels // 2)]
    assert ari(labels, fit(Xs, labels)[1]) > 0.95


@pytest.mark.slow
def test_large_single_precision_views_with_gaps_are_not_copied():
    rng, labels = np.random.default_rng(0), np.arange(100_000) % 2
    Xs = [rng.standard_normal((100_000, 150), dtype=np.float32) for _ in range(3)]
    for view, X in enumerate(Xs):
        X += labels[:, None]
        X[view::7] = np.nan
    model = AutoClusterer(n_clusters=2, n_anchors=100, random_state=0)
    with threadpool_limits(1):
        _, peak = peak_bytes(lambda: model.fit(Xs))
    assert ari(labels, model.labels_) > 0.99
    assert model.embedding_.dtype == np.float32
    assert peak < sum(X.nbytes for X in Xs)


def test_constant_data_are_refused(fit):
    with pytest.raises(ValueError, match="all are constant"):
        fit([np.ones((20, 3))], np.arange(20) % 2)
