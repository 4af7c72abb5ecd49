"""Deep methods that are small enough to train in a moment."""

from importlib.util import find_spec

import numpy as np
import pytest

from model_fixtures import TINY_NETWORKS

NO_TORCH = 'PyTorch is absent; install it with pip install ".[deep]"'
needs_torch = pytest.mark.skipif(find_spec("torch") is None, reason=NO_TORCH)


def tiny(cls, **params):
    """A seeded method for three clusters, with those of the tiny parameters that it has."""
    method = cls(n_clusters=3, random_state=0)
    known = TINY_NETWORKS.keys() & method.get_params()
    return method.set_params(**{name: TINY_NETWORKS[name] for name in known} | params)


def untrained(method, n_views, present=None, n_samples=7):
    """A method's networks and a minibatch, in double precision.

    The networks are in evaluation mode, so that two passes give the same codes.
    """
    import torch

    from mvsub import Minibatch

    torch.manual_seed(0)
    widths = [5, 4, 3][:n_views]
    nets = method._build(widths, method.n_clusters).double().eval()
    present = torch.ones(n_samples, n_views, dtype=bool) if present is None else present
    present = torch.as_tensor(present)
    views = [
        present[:, [v]] * torch.randn(n_samples, width).double() for v, width in enumerate(widths)
    ]
    return nets, Minibatch(views, present, torch.arange(n_samples))


def array(tensor):
    return tensor.numpy(force=True)


def loss_of(method, nets, batch, epoch):
    return sum(method._loss(nets, batch, epoch).values()).item()


def cos(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def exp_cosines(A, B, temperature):
    """exp(cos(aᵢ, bⱼ)/τ), entry by entry."""
    return np.array([[np.exp(cos(a, b) / temperature) for b in B] for a in A])


def unit(A):
    return A / np.linalg.norm(A, axis=1, keepdims=True)
