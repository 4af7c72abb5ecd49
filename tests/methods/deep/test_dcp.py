import numpy as np
import pytest
import torch

from mvsub import DCP
from mvsub.methods.deep.layers import each_view
from tiny_networks import array, loss_of, tiny, untrained


def information(Z_u, Z_v):
    J = sum(np.outer(a, b) for a, b in zip(array(Z_u), array(Z_v), strict=True))
    J = (J + J.T) / (J + J.T).sum()
    m = J.sum(axis=1)
    return -sum(
        J[a, b] * (np.log(J[a, b]) - 10 * np.log(m[a]) - 10 * np.log(m[b]))
        for a, b in np.ndindex(J.shape)
    )


def mse(a, b):
    return np.mean(array(a - b) ** 2)


@pytest.mark.parametrize("epoch", [99, 100])
@pytest.mark.parametrize("n_views", [2, 3])
def test_the_loss_is_the_papers(epoch, n_views):
    method = tiny(DCP, epochs=500)
    nets, batch = untrained(method, n_views)
    nets.train()
    z = each_view(nets.encoders, batch.views)
    expected = 0.1 * sum(mse(nets.decoders[v](z[v]), x) for v, x in enumerate(batch.views))
    for v, c in [(1, 1), (2, 0.1)][: n_views - 1]:
        Q = mse(nets.from_first[v - 1](z[0]), z[v]) + mse(nets.to_first[v - 1](z[v]), z[0])
        expected += (c * information(z[0], z[v]) + 0.1 * Q * (epoch >= 100)) / (n_views - 1)
    assert loss_of(method, nets, batch, epoch) == pytest.approx(expected, rel=1e-7)


def test_the_first_code_is_predicted_from_the_others_and_they_from_it():
    method, present = tiny(DCP), np.array([[False, True, True], [False, False, True]])
    nets, batch = untrained(method, n_views=3, present=present, n_samples=2)
    z = each_view(nets.encoders, batch.views)
    from_1, from_2 = each_view(nets.to_first, z[1:])
    expected = [
        [(from_1[0] + from_2[0]) / 2, z[1][0], z[2][0]],
        [from_2[1], nets.from_first[0](from_2)[1], z[2][1]],
    ]
    assert torch.allclose(method._embed(nets, batch), torch.stack(list(map(torch.cat, expected))))
