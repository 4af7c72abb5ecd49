"""The second half of the method, each step against its definition."""

import numpy as np
from scipy import sparse, stats

from mvsub.methods.auto import gaussians, metrics
from mvsub.methods.auto.fusion import Space, fuse, onto_sphere, rank_evidence
from mvsub.methods.auto.reduction import Scores
from mvsub.methods.auto.scaling import with_roots, worth_a_root
from mvsub.methods.auto.smoothing import Smoothing, as_links


def literal_evidence(space, depth):
    n, members = len(space.points), np.flatnonzero(space.trust)
    U, E = onto_sphere(space.points[members]), np.zeros((n, n))
    count = int(np.ceil(depth * len(members) / n))
    for i, u in zip(members, U, strict=True):
        ranks = stats.rankdata(-U[members != i] @ u)
        for j, rank in zip(members[members != i], ranks, strict=True):
            trust = space.trust[i] * space.trust[j]
            E[i, j] = space.weight * trust * max(np.log((count + 1) / rank), 0)
    return E


def test_the_fused_graph_follows_its_definition():
    rng = np.random.default_rng(0)
    trusts = [rng.random(45), 1.0 * (rng.random(45) < 0.7), np.ones(45)]
    spaces = [Space(rng.normal(size=(45, 4)), trust, rng.random()) for trust in trusts]
    E = sum(literal_evidence(space, 15) for space in spaces)
    E, expected = E + E.T, np.zeros((45, 45))
    for k in (3, 7):
        margins = np.maximum(E - np.sort(E)[:, [-k - 1]], 0)
        expected += margins / margins.sum(axis=1, keepdims=True)
    found = fuse(spaces, 7).graph([3, 7]).toarray()
    np.testing.assert_allclose(found, (expected + expected.T) / 2, atol=1e-5)


def test_duplicates_share_the_last_of_their_ranks():
    points = np.vstack([np.tile([3.0, 1.0], (4, 1)), np.random.default_rng(0).normal(size=(8, 2))])
    E = rank_evidence([Space(points, np.ones(12), 1)], 5)
    np.testing.assert_allclose(E[:4, :4], np.log(6 / 3) * (1 - np.eye(4)), rtol=1e-6)


def test_local_whitening_spheres_the_differences_along_links():
    rng = np.random.default_rng(0)
    Z, W = rng.normal(size=(20, 3)) * [1, 5, 9], rng.random((20, 20))
    W += W.T
    mapped = Z @ metrics.local_whitening(Z, sparse.csr_array(W))
    steps = mapped[:, None] - mapped
    scatter = np.einsum("ij,ijk,ijl->kl", W, steps, steps) / (2 * W.sum())
    # Each variance v becomes v/(v + 0.3·mean v).
    steps = Z[:, None] - Z
    before = np.linalg.eigvalsh(np.einsum("ij,ijk,ijl->kl", W, steps, steps))
    np.testing.assert_allclose(scatter, np.diag(before / (before + 0.3 * before.mean())), atol=1e-7)


def test_the_posterior_is_bayes_rule_over_the_views_that_a_sample_has():
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    present = np.column_stack([np.arange(40) >= 6, np.ones(40, dtype=bool)])
    blocks = [(rng.normal(size=(40, 3)) + labels[:, None]) * rows[:, None] for rows in present.T]
    prior = rng.dirichlet([1, 1], size=40)
    expected = prior.copy()
    for T, rows, power in zip(blocks, present.T, (0.5, 1), strict=True):
        means = np.array([T[rows & (labels == k)].mean(axis=0) for k in (0, 1)])
        within = np.cov((T - means[labels])[rows].T, bias=True)
        within += 0.1 * np.trace(within) / 3 * np.eye(3)
        for k in (0, 1):
            expected[rows, k] *= stats.multivariate_normal(means[k], within).pdf(T[rows]) ** power
    scores = Scores(blocks, present, np.zeros((40, 2)))
    model = gaussians.Gaussians.fit(scores, np.eye(2)[labels], np.array([0.2, 0.4]))
    expected /= expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(model.posterior(scores, prior), expected, atol=1e-6)


def test_smoothing_sums_walks_that_restart():
    rng = np.random.default_rng(0)
    links = as_links(7.0 * (rng.random((30, 30)) < 0.05))
    T = rng.normal(size=(30, 2))
    fitted = Smoothing.fit(
        links, Scores([T], np.ones((30, 1), dtype=bool), np.zeros((30, 1))), np.ones(1), 2
    )
    A = links.toarray() / 7 + np.eye(30)
    S = 0.85 * A / np.sqrt(np.outer(A.sum(axis=1), A.sum(axis=1)))
    walks = [np.linalg.matrix_power(S, length) for length in range(10)]
    np.testing.assert_allclose(fitted.sums[:, :2], (0.15 * sum(walks[:9]) + walks[9]) @ T)


def test_a_kernel_is_not_taken_for_links():
    X = np.random.default_rng(0).normal(size=(20, 3))
    assert as_links(np.exp(X @ X.T)) is None


def test_only_features_that_a_root_evens_get_one():
    rng = np.random.default_rng(0)
    skewed = rng.exponential(size=500)
    X = np.column_stack([skewed, skewed - 1, rng.random(500), skewed > 2, np.ones(500)])
    rooted = worth_a_root(X)
    assert rooted.tolist() == [True, False, False, False, False]
    np.testing.assert_allclose(with_roots(np.full((1, 5), -4.0), rooted), [[-2, -4, -4, -4, -4]])
