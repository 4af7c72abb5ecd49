from itertools import combinations

import numpy as np
import pytest
import torch
from scipy.special import softmax

from mvsub import MFLVC
from mvsub.methods.deep.layers import each_view
from mvsub.methods.deep.mflvc import pseudo_label_loss
from tiny_networks import array, exp_cosines, loss_of, tiny, untrained


def N(a, b, temperature):
    y, m = np.vstack([a, b]), len(a)
    E = exp_cosines(y, y, temperature)
    return -np.mean(
        [np.log(E[i, (i + m) % (2 * m)] / np.delete(E[i], i).sum()) for i in range(2 * m)]
    )


def U(q):
    return np.log(3) + sum(s * np.log(s) for s in q.mean(axis=0))


@pytest.mark.parametrize("epoch", [199, 200])
def test_the_loss_is_the_papers(epoch):
    method = tiny(MFLVC, pretrain_epochs=200)
    nets, batch = untrained(method, n_views=3)
    z = each_view(nets.encoders, batch.views)
    h = [array(nets.feature_head(code)) for code in z]
    q = [softmax(array(nets.label_head(code)), axis=1) for code in z]
    expected = sum(
        np.mean(array(nets.decoders[v](z[v]) - x) ** 2) for v, x in enumerate(batch.views)
    )
    for u, v in combinations(range(3), 2) if epoch >= 200 else []:
        expected += N(h[u], h[v], 0.5) + N(q[u].T, q[v].T, 1) + U(q[u]) + U(q[v])
    assert loss_of(method, nets, batch, epoch) == pytest.approx(expected)


def test_pseudo_labels_are_renumbered_and_meet_a_second_softmax():
    q = np.repeat([[0.8, 0.1, 0.1], [0.2, 0.7, 0.1], [0.1, 0.3, 0.6]], 2, axis=0)
    pseudo_labels, renumbered = [1, 1, 2, 2, 0, 1], [0, 0, 1, 1, 2, 0]
    expected = -np.mean(np.log(softmax(q, axis=1))[range(6), renumbered])
    found = pseudo_label_loss(torch.tensor(q), torch.tensor(pseudo_labels))
    assert found.item() == pytest.approx(expected)
