import numpy as np
import pytest
from sklearn.datasets import load_wine, make_circles

from mvsub.methods.recognition.auto import AutoRecognizer
from mvsub.methods.recognition.auto.gallery import Gallery
from mvsub.methods.recognition.auto.patches import closest_features, find_patches
from mvsub.methods.recognition.auto.repair import Repair
from mvsub.methods.recognition.auto.synthesis import imitate, transfers
from mvsub.methods.recognition.auto.vote import ballots_of, vote
from synthetic import WIDTH, corrupt, images, incomplete_images, smooth, unpaired


def fitted(*data, **params):
    return AutoRecognizer(random_state=0, **params).fit(*data)


@pytest.fixture(scope="module")
def model():
    return fitted(*incomplete_images())


def test_patches_cover_each_feature_once_and_find_its_neighbours():
    X = smooth(300, np.random.default_rng(0))
    patches = find_patches(X, np.random.RandomState(0))
    assert sorted(np.concatenate([patch.core for patch in patches])) == list(range(WIDTH))
    assert all(len(set(patch.context)) == len(patch.context) for patch in patches)
    steps = (closest_features(X, patches) - np.arange(WIDTH)) % WIDTH
    assert np.isin(steps, (1, WIDTH - 1)).mean() > 0.95


@pytest.mark.parametrize("training_rate", [0, 0.1])
def test_repair_removes_impulses_and_leaves_clean_samples_alone(training_rate):
    X = (0.5 + 0.1 * smooth(500, np.random.default_rng(0))).astype(np.float32)
    repair = Repair.fit(corrupt(X[:400], training_rate, top=1), np.random.RandomState(0))
    clean, noisy = X[400:], corrupt(X[400:], 0.1, top=1)
    assert np.linalg.norm(repair.apply(noisy) - clean) < 0.35 * np.linalg.norm(noisy - clean)
    np.testing.assert_array_equal(repair.apply(clean), clean)


def test_imitation_recovers_a_blend():
    rng = np.random.default_rng(0)
    A = rng.normal(size=(5, 200))
    blends = rng.dirichlet(np.ones(5), size=3) @ A
    assert np.linalg.norm(imitate(A, blends) - blends) < 0.05 * np.linalg.norm(blends)


def test_virtual_samples_fill_exactly_the_empty_cells_near_the_truth():
    X, labels, views = images(seed=1, n_classes=60, per_cell=2, variation=0.05)
    empty = (labels < 4) & (views == 1)
    truth = dict(zip(labels[empty], X[empty], strict=True))
    X, labels, views = X[~empty], labels[~empty], views[~empty]
    (transfer,) = transfers(X, labels, views, find_patches(X, np.random.RandomState(0)))
    assert (transfer.view, set(labels[transfer.rows])) == (1, set(truth))
    wanted = np.array([truth[label] for label in labels[transfer.rows]]) - X[transfer.rows]
    assert np.linalg.norm(transfer.shift - wanted) < 0.6 * np.linalg.norm(wanted - wanted.mean(0))


def test_vote_is_a_weighted_kernel_density():
    distances, weights = np.array([[0.1], [0.3], [0.2]]), np.array([1.0, 2.0, 3.0])
    kernel = weights * np.exp(-distances.ravel() / 0.1)
    expected = np.array([[kernel[1], kernel[0] + kernel[2]]]) / kernel.sum()
    ballots = ballots_of(np.array([1, 0, 1]), weights, 2)
    np.testing.assert_allclose(vote(distances, ballots, 0.1), expected, rtol=1e-6)


def test_thinning_keeps_rare_classes_and_the_weight_of_each_cell():
    sizes = [6000, 4000, 2, 5]
    labels, views = np.repeat([0, 0, 1, 1], sizes), np.repeat([0, 1, 0, 1], sizes)
    gallery = Gallery.of(np.ones((10_007, 1)), labels, views, n_real=10_002)
    assert len(gallery.points) == 6000
    assert list(gallery.virtual_views) == [1] * 5
    np.testing.assert_allclose(gallery.ballots.sum(axis=0), [10_000, 4], rtol=1e-4)


def test_synthesis_recognises_classes_in_a_view_that_lacks_them(model):
    X, labels, views = images(seed=3, per_cell=20)
    unseen = (labels < 4) & (views == 1)
    without = fitted(*incomplete_images(), synthesis=False)
    assert model.score(X[unseen], labels[unseen]) > without.score(X[unseen], labels[unseen]) + 0.1
    assert model.score(X[~unseen], labels[~unseen]) > 0.95


def test_repair_restores_accuracy_on_corrupted_images(model):
    X, labels, _ = images(seed=3)
    noisy = corrupt(X, 0.2)
    without = fitted(*incomplete_images(), repair=False)
    assert model.score(noisy, labels) > without.score(noisy, labels) + 0.03


@pytest.mark.slow
@pytest.mark.parametrize(
    "switch", ["repair", "intensities", "profile", "discriminant", "synthesis", "discount"]
)
def test_each_switch_changes_the_probabilities(model, switch):
    X = corrupt(images(seed=3)[0], 0.1)
    other = fitted(*incomplete_images(), **{switch: 0 if switch == "discount" else False})
    assert np.abs(other.predict_proba(X) - model.predict_proba(X)).max() > 0.01


def test_samples_are_predicted_independently(model):
    X = corrupt(images(seed=3)[0][:12], 0.05)
    together = model.predict_proba(X)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose([model.predict_proba([x])[0] for x in X], together, atol=1e-4)
    np.testing.assert_allclose(model.transform(X[:1]), model.transform(X)[:1], atol=1e-4)


def test_order_and_unit_of_the_training_samples_do_not_matter(model):
    X, labels, views = incomplete_images()
    other = fitted(X[::-1] / 256, labels[::-1], views[::-1])
    np.testing.assert_array_equal(other.predict_proba(X / 256), model.predict_proba(X))


def test_adaptation_finds_a_boundary_that_no_discriminant_axis_shows():
    X, y = make_circles(400, noise=0.08, factor=0.5, random_state=0)
    assert fitted(X[:200], y[:200]).score(X[200:], y[200:]) > 0.95
    assert fitted(X[:200], y[:200], adapt=False).score(X[200:], y[200:]) < 0.85


def test_features_in_mixed_units_are_standardised():
    X, y = load_wine(return_X_y=True)
    names = np.array(["first", "second", "third"])[y]
    model = fitted(X[::2], names[::2])
    assert not model.features_.reading.intensities
    assert model.score(X[1::2], names[1::2]) > 0.94


def test_probabilities_of_unequal_classes_are_near_the_true_ones():
    rng = np.random.default_rng(0)
    y = rng.random(1500) < 0.15
    X = rng.normal(size=(1500, 5))
    X[:, 0] += 2 * y
    true = 1 / (1 + 0.85 / 0.15 * np.exp(2 - 2 * X[:, 0]))
    assert np.abs(fitted(X, y).predict_proba(X)[:, 1] - true).mean() < 0.03


def test_sparse_binary_features_are_not_repaired_away():
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3
    X = rng.random((300, 120)) < np.where(np.arange(120) % 3 == y[:, None], 0.12, 0.02)
    assert fitted(X[:150], y[:150]).score(X[150:], y[150:]) > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("as_images", [False, True])
@pytest.mark.parametrize(
    "flaw", ["duplicates", "constants", "zero rows", "two samples", "own views", "huge", "narrow"]
)
def test_awkward_input_gives_probabilities(flaw, as_images):
    X, labels, views = incomplete_images() if as_images else unpaired()
    if flaw == "duplicates":
        X = X[np.unique(labels, return_index=True)[1]][labels]
    elif flaw == "constants":
        X = np.pad(X, ((0, 0), (0, 50)))
    elif flaw == "zero rows":
        X[:3] = 0
    elif flaw == "two samples":
        X, labels, views = X[:2], [0, 1], [0, 1]
    elif flaw == "own views":
        views = np.arange(len(X))
    else:
        X = X * 1e35 if flaw == "huge" else X[:, :1]
    new = np.vstack([X, -1e9 * X[-1:], 1e9 * X[-1:]])
    np.testing.assert_allclose(fitted(X, labels, views).predict_proba(new).sum(axis=1), 1)
