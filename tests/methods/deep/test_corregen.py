import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from mvsub import CorreGen, clustering_scores
from mvsub.methods.deep.corregen import cross_view_targets, sample_weights
from mvsub.methods.deep.layers import each_view
from synthetic import paired
from tiny_networks import array, exp_cosines, tiny, unit, untrained


def sinkhorn(cost, a, b):
    """In the log domain, with the columns scaled last."""
    g = np.zeros(len(b))
    for _ in range(50):
        f = np.log(a) - logsumexp(g - cost / 0.03, axis=1)
        g = np.log(b) - logsumexp(f[:, None] - cost / 0.03, axis=0)
    return np.exp(f[:, None] + g - cost / 0.03)


def within(z, t, a):
    plan = sinkhorn(1 - unit(array(z)) @ unit(array(t)).T, a, a)
    return np.eye(len(a)) / 2 + np.diag(1 / a) @ plan / 2


def across(p, t, a, b):
    cost = np.pad(1 - unit(array(p)) @ unit(array(t)).T, (0, 1))
    cost[-1, -1] = 201 * cost.max()
    return np.diag(1 / a) @ sinkhorn(cost, np.r_[a, 0.2], np.r_[b, 0.2])[:-1, :-1] / 0.8


def C(T, a, b):
    E = exp_cosines(array(a), array(b), 0.5)
    return -np.sum(T * np.log(len(T) * E / E.sum())) / len(T) ** 2


@pytest.mark.parametrize("epoch", [19, 20])
def test_the_loss_is_the_papers(epoch):
    method = tiny(CorreGen, epochs=200)
    nets, batch = untrained(method, n_views=2)
    weights = 0.1 + torch.rand(7, 2).double()
    found = sum(method._weighted_loss(weights, nets, batch, epoch).values()).item()

    z, t = each_view(nets.encoders, batch.views), each_view(nets.targets, batch.views)
    a, expected = array(weights / weights.sum(dim=0)).T, 0
    for v, u in [(0, 1), (1, 0)]:
        p = nets.predict(z[v], v, u)
        expected += C(np.eye(7) if epoch < 20 else within(z[v], t[v], a[v]), z[v], t[v]) / 2
        expected += C(np.eye(7) if epoch < 20 else across(p, t[u], a[v], a[u]), p, t[u]) / 2
    assert found == pytest.approx(expected)


def test_a_row_that_resembles_no_other_stays_unmatched():
    cos, a = torch.full((5, 5), 0.5), torch.full((5,), 0.2)
    cos[0] = -1
    matched = cross_view_targets(cos, a, a, unmatched=0.2).sum(dim=1)
    assert matched[0] < 0.1 < 1 < matched[1:].min()


def test_a_samples_weight_follows_its_clusters_size_and_its_distance_in_it():
    rng = np.random.default_rng(0)
    groups = [rng.normal(size=(30, 3)), 50 + rng.normal(size=(10, 3))]
    expected = []
    for X in groups:
        r = np.sqrt(((X - X.mean(axis=0)) ** 2 / (X.var(axis=0) + 1e-3)).sum(axis=1))
        expected += list(len(X) / 40 * (10 ** np.exp(-0.1 * r) - 1) / 9)
    assert np.allclose(sample_weights(np.vstack(groups), 2, np.random.RandomState(0)), expected)


def test_pairing_anew_recovers_mismatched_rows():
    Xs, labels = paired(widths=(12, 8), per_class=40, noise=0.3)
    Xs[1][:60] = np.random.default_rng(0).permutation(Xs[1][:60])
    method = tiny(
        CorreGen, epochs=30, batch_size=60, learning_rate=0.01, momentum=0.8, code_width=16
    )

    def second_views_accuracy(realign):
        codes = method.set_params(realign=realign).fit(Xs).embedding_[:, 16:]
        centres = np.array([codes[labels == label].mean(axis=0) for label in range(3)])
        return clustering_scores(labels, (codes @ unit(centres).T).argmax(axis=1))["accuracy"]

    assert second_views_accuracy(False) < 0.8 < 0.9 < second_views_accuracy(True)
