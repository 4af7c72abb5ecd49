import numpy as np
import pytest
import torch
from scipy.stats import norm

from mvsub import VITAL, clustering_scores
from mvsub.methods.deep.vital import greedy_matches, robust_loss
from synthetic import paired
from tiny_networks import array, exp_cosines, loss_of, tiny, unit, untrained


def R(a, b):
    E = exp_cosines(array(a), array(b), 0.4)
    return E / E.sum(axis=1, keepdims=True)


def two_gaussians(values):
    """Expectation-maximisation from the lowest and the highest quarter."""
    low, _, _, high = np.array_split(np.sort(values), 4)
    weights, means = np.array([0.5, 0.5]), np.array([low.mean(), high.mean()])
    variances, before = np.array([low.var(), high.var()]) + 5e-4, -np.inf
    for _ in range(10):
        joint = weights * norm.pdf(values[:, None], means, np.sqrt(variances))
        shares = joint / joint.sum(axis=1, keepdims=True)
        weights, means = shares.mean(axis=0), values @ shares / shares.sum(axis=0)
        variances = ((values[:, None] - means) ** 2 * shares).sum(axis=0) / shares.sum(axis=0)
        variances += 5e-4
        if abs((now := np.log(joint.sum(axis=1)).mean()) - before) < 1e-2:
            break
        before = now
    joint = weights * norm.pdf(values[:, None], means, np.sqrt(variances))
    return joint[:, means.argmin()] / joint.sum(axis=1), abs(means[0] - means[1])


def X(P, finetuning):
    if not finetuning:
        return -np.mean(np.diag(P) ** 0.1 * np.log(np.diag(P)))
    P, diagonal = P.ravel(), np.eye(len(P), dtype=bool).ravel()
    losses = (np.log(P.max()) - np.log(P)) / (np.log(P.max()) - np.log(P.min()))
    w, gap = two_gaussians(losses)
    omega = diagonal | (w > 0.5) & (losses > 0) & (losses <= np.quantile(losses[w > 0.5], gap))
    assert omega.sum() > diagonal.sum()
    alpha = 0.1 * (w[omega] - w[omega].min()) / np.ptp(w[omega])
    return -np.mean(P[omega] ** alpha * np.log(P[omega]))


@pytest.mark.parametrize("epoch", [99, 100])
@pytest.mark.parametrize("pairs", [[(0, 1)], [(0, 1), (0, 2), (1, 2)]])
def test_the_loss_is_the_papers(epoch, pairs):
    method = tiny(VITAL, epochs=100)
    nets, batch = untrained(method, n_views=pairs[-1][1] + 1)
    torch.manual_seed(1)
    found = loss_of(method, nets, batch, epoch)

    torch.manual_seed(1)
    mu, log_variances = nets.encode(batch.views)
    expected = np.mean(
        [X(R(mu[u], mu[v]), epoch >= 100) + X(R(mu[v], mu[u]), epoch >= 100) for u, v in pairs]
    )
    for v, x in enumerate(batch.views):
        sigma = log_variances[v].exp().sqrt()
        expected += np.mean(array(mu[v] ** 2 + sigma**2 - torch.log(sigma**2) - 1) / 2)
        decoded = nets.decoders[v](mu[v] + sigma * torch.randn(7, 6, dtype=torch.float64))
        expected -= np.mean(np.log(np.diag(R(decoded, x))))
    assert found == pytest.approx(expected)


def test_the_weight_of_a_pair_keeps_its_gradient():
    p = torch.tensor([0.3], requires_grad=True)
    robust_loss(p.log(), 0.1).backward()
    assert p.grad.item() == pytest.approx(-(0.3**-0.9) * (1 + 0.1 * np.log(0.3)))


def test_the_embedding_adds_each_views_unit_mean_and_unit_deviation():
    method = tiny(VITAL)
    nets, batch = untrained(method, n_views=2)
    codes = [
        unit(array(mean)) + unit(np.sqrt(np.exp(array(log_variance))))
        for mean, log_variance in zip(*nets.encode(batch.views), strict=True)
    ]
    assert np.allclose(array(method._embed(nets, batch)), np.hstack(codes))


def test_greedy_matching_uses_each_row_once():
    a = torch.tensor([[1.0, 0.1], [1.0, 0.0], [0.0, 1.0]])
    b = torch.tensor([[-1.0, 0.0], [0.5, 1.0], [2.0, 0.0]])
    assert greedy_matches(a, b).tolist() == [2, 1, 0]


def test_only_aligned_rows_train_and_the_others_are_paired_anew():
    Xs, labels = paired(widths=(12, 8), per_class=30, noise=0.3)
    aligned, rng = np.arange(90) < 30, np.random.default_rng(0)
    fits = []
    for _ in range(2):
        Xs[1][~aligned] = rng.permutation(Xs[1][~aligned])
        method = tiny(VITAL, epochs=30, hidden_width=32, learning_rate=0.01, n_init=5)
        fits.append(method.fit(Xs, aligned=aligned))
    assert fits[0].history_ == fits[1].history_
    assert clustering_scores(labels, fits[0].labels_)["accuracy"] > 0.9


def test_too_few_aligned_rows_are_refused():
    with pytest.raises(ValueError, match=r"aligned samples.*pairing\.rate"):
        tiny(VITAL).fit(paired()[0], aligned=np.zeros(60, dtype=bool))
