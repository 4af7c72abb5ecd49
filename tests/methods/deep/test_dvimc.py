import numpy as np
import pytest
import torch
from scipy.stats import norm

from mvsub import DVIMC
from mvsub.methods.deep.dvimc import Gaussians, MixturePrior
from synthetic import paired
from tiny_networks import array, loss_of, tiny, untrained

PRESENT = np.array([[1, 1, 1], [1, 0, 1], [0, 1, 0], [0, 0, 1]], dtype=bool)


def KL(mu, s, other_mu, other_s):
    return np.sum(np.log(other_s / s) + (s + (mu - other_mu) ** 2) / other_s - 1) / 2


def literal_loss(nets, views, noise, other_noise, added):
    """Of one sample, whose `views` are a dict of those that it has."""
    experts = [np.split(array(nets.encoders[v](x)), 2) for v, x in views.items()]
    experts = [(mu_v, np.log1p(np.exp(raw))) for mu_v, raw in experts]
    s = 1 / sum(1 / s_v for _, s_v in experts)
    mu = s * sum(mu_v / s_v for mu_v, s_v in experts)
    z, other_z = torch.tensor(mu + np.sqrt(s) * noise), mu + np.sqrt(s) * other_noise
    pi, means, variances = map(array, nets.prior.parameters())
    gamma = pi * norm.pdf(other_z, means, np.sqrt(variances)).prod(axis=1) + added
    gamma /= gamma.sum()
    return (
        sum(np.sum(array(nets.decoders[v](z) - x) ** 2) for v, x in views.items())
        + sum(
            gamma[c] * (KL(mu, s, means[c], variances[c]) + np.log(gamma[c] / pi[c]))
            for c in range(3)
        )
        + 20 / len(views) * sum(KL(mu, s, *expert) for expert in experts)
    )


@pytest.mark.parametrize("added", [0.0, 1e-10])
def test_the_loss_is_the_papers(added):
    method = tiny(DVIMC, added_density=added)
    nets, batch = untrained(method, n_views=3, present=PRESENT, n_samples=4)
    with torch.no_grad():
        nets.prior.weights[:] = torch.tensor([0.2, 0.3, 0.5])
        nets.prior.means.normal_(std=2)
        nets.prior.variances.uniform_(0.5, 2)
    torch.manual_seed(1)
    found = loss_of(method, nets, batch, epoch=0)

    torch.manual_seed(1)
    noise, other_noise = (array(torch.randn(4, 6, dtype=torch.float64)) for _ in range(2))
    samples = [{v: batch.views[v][i] for v in np.flatnonzero(PRESENT[i])} for i in range(4)]
    losses = [
        literal_loss(nets, it, noise[i], other_noise[i], added) for i, it in enumerate(samples)
    ]
    assert found == pytest.approx(np.mean(losses))


def test_a_code_far_from_all_clusters_pulls_on_the_nearest_alone():
    prior = MixturePrior(n_clusters=3, code=10)
    prior.means.data = torch.tensor([[-1.0], [0.0], [1.0]]).repeat(1, 10)
    q = Gaussians(torch.full((1, 1, 10), 5.0), torch.ones(1, 1, 10))
    prior.divergence(q, q.mean, DVIMC().added_density).backward()
    assert (prior.means.grad.norm(dim=1) > 1e-6).tolist() == [False, False, True]


def test_each_view_is_pretrained_alone_on_the_samples_that_have_it():
    method = tiny(DVIMC)
    nets, batch = untrained(method, n_views=3, present=PRESENT, n_samples=4)
    expected = 0
    for v, rows in enumerate(PRESENT.T):
        x = batch.views[v][rows]
        expected += np.mean(array(nets.decoders[v](nets.encoders[v](x)[:, :6]) - x) ** 2)
    assert method._pretraining_loss(nets, batch, 0)["pretraining"].item() == pytest.approx(expected)


def test_the_prior_stays_a_mixture_under_large_steps():
    weights = tiny(DVIMC, epochs=5, prior_rate=2.0).fit(paired()[0]).weights_
    assert weights["prior.weights"].sum() == pytest.approx(1)
    assert min(weights["prior.weights"].min(), weights["prior.variances"].min()) > 0
