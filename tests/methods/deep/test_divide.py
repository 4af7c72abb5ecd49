import numpy as np
import pytest
import torch

from mvsub import DIVIDE
from mvsub.methods.deep.divide import rising_rate, walked_positives
from mvsub.methods.deep.layers import each_view
from tiny_networks import array, exp_cosines, loss_of, tiny, unit, untrained


def walk_targets(t):
    A = np.array([[np.exp(-np.sum((a - b) ** 2) / 0.1) for b in unit(t)] for a in unit(t)])
    M = np.diag(1 / A.sum(axis=1)) @ A
    return np.eye(len(t)) / 2 + np.linalg.matrix_power(M, 5) / 2


def C(T, a, b):
    E = exp_cosines(array(a), array(b), 0.5)
    return -np.sum(T * np.log(E / E.sum(axis=1, keepdims=True))) / len(T) ** 2


@pytest.mark.parametrize("epoch", [99, 100])
def test_the_loss_is_the_papers(epoch):
    method = tiny(DIVIDE, epochs=200, code_width=3)
    nets, batch = untrained(method, n_views=2)
    with torch.no_grad():
        for parameter in nets.targets.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    found = loss_of(method, nets, batch, epoch)

    z, t = each_view(nets.encoders, batch.views), each_view(nets.targets, batch.views)
    T = [np.eye(7) if epoch < 100 else walk_targets(array(code)) for code in t]
    terms = [
        C(T[v], z[v], t[v]) + C(T[u], nets.predict(z[v], v, u), t[u]) for v, u in [(0, 1), (1, 0)]
    ]
    assert found == pytest.approx(sum(terms) / 2)


def test_the_walk_is_the_power_of_the_transition_matrix():
    t = 1 + 0.3 * np.random.default_rng(0).normal(size=(9, 4))
    assert np.allclose(walked_positives(torch.tensor(t), 5), walk_targets(t) @ unit(t))


def test_the_targets_follow_the_encoders_and_get_no_gradient():
    nets, batch = untrained(tiny(DIVIDE), n_views=2)
    slow, fast = nets.targets[1][0].weight, nets.encoders[1][0].weight
    slow.fill_(1)
    z, t = nets.training_codes(batch.views, momentum=0.98)
    assert torch.allclose(slow, 0.98 + 0.02 * fast)
    assert (z[0].requires_grad, t[0].requires_grad) == (True, False)


def test_the_rate_rises_over_20_of_200_epochs():
    assert [rising_rate(200)(epoch) for epoch in (0, 0.5, 10, 20, 150)] == [0, 0.025, 0.5, 1, 1]


def test_a_missing_code_is_predicted_and_then_passes_through_its_own_predictor():
    method = tiny(DIVIDE)
    nets, batch = untrained(method, n_views=2, present=np.tile([True, False], (7, 1)))
    filled = nets.predict(nets.targets[0](batch.views[0]), 0, 1)
    expected = np.hstack([unit(array(filled)), unit(array(nets.predict(filled, 1, 0)))])
    assert np.allclose(array(method._embed(nets, batch)), unit(expected))
