import numpy as np
from scipy import linalg
from scipy.spatial.distance import pdist

from mvsub.methods.auto import metrics
from mvsub.methods.auto.fusion import Space, evenly_spread, fuse
from mvsub.methods.auto.projection import join
from mvsub.methods.auto.reduction import principal_axes
from mvsub.methods.auto.weights import agreement
from mvsub.numerics.graphs import nearest_neighbours
from synthetic import paired


def joint_space():
    (X, *_), labels = paired(noise=1.0)
    return (X - X.mean(axis=0)) @ principal_axes(X, 12)[1], labels


def test_missing_scores_are_the_ridge_regression_on_the_present_ones():
    rng = np.random.default_rng(0)
    T = rng.normal(size=(50, 7)) @ rng.normal(size=(7, 7))
    present = np.ones((50, 2), dtype=bool)
    present[:5, 1] = present[5:9, 0] = False
    scores = [T[:, :4] * present[:, :1], T[:, 4:] * present[:, 1:]]
    filled = join(scores, present, T.T @ T / 50)
    for rows, seen, gap in [(np.s_[:5], np.s_[:4], np.s_[4:]), (np.s_[5:9], np.s_[4:], np.s_[:4])]:
        A = T[:, seen]
        slopes = np.linalg.solve(A.T @ A + 50 * 0.03 * np.eye(A.shape[1]), A.T @ T[:, gap])
        np.testing.assert_allclose(filled[rows, gap], A[rows] @ slopes)
    np.testing.assert_array_equal(filled[9:], T[9:])


def test_whitened_inner_products_are_ridge_self_representation():
    Z, _ = joint_space()
    n, gram = len(Z), Z @ Z.T
    coefficients = np.linalg.solve(gram + 0.25 * np.trace(gram) / 3 * np.eye(n), gram)
    whitened = Z @ metrics.whitening(Z, 3)
    np.testing.assert_allclose(whitened @ whitened.T / n, coefficients, atol=1e-10)


def test_the_discriminant_is_shrinkage_lda():
    Z, labels = joint_space()
    means = np.array([Z[labels == label].mean(axis=0) for label in range(3)])
    within = np.cov((Z - means[labels]).T, bias=True)
    within += 0.01 * np.trace(within) * np.eye(12)
    expected = Z @ linalg.eigh(means.T @ means, within)[1][:, -2:]
    found = Z @ metrics.discriminant(Z, labels)
    np.testing.assert_allclose(pdist(found), pdist(expected), rtol=1e-6)


def test_agreement_is_zero_by_chance_and_high_for_shared_classes():
    (A, B, _), _ = paired(per_class=60, noise=0.2)
    _, neighbours = nearest_neighbours(A, 10)
    assert agreement(neighbours, B) > 0.8
    assert agreement(neighbours, np.random.default_rng(0).permutation(B)) == 0


def test_anchors_do_not_depend_on_row_order():
    Z, _ = joint_space()
    order = np.random.default_rng(0).permutation(len(Z))
    chosen = evenly_spread(Z, 17)
    assert len(set(chosen)) == 17
    assert set(order[evenly_spread(Z[order], 17)]) == set(chosen)


def test_neighbours_on_a_line_are_not_reduced_to_its_two_directions():
    Z = np.linspace(-1, 1, 41)[:, None]
    links = fuse([Space(Z, np.ones(41), 1)], 2).graph([2])
    rows, columns = links.nonzero()
    assert set(np.abs(rows - columns)) == {1, 2}
