"""Clustering methods that train neural networks. They need PyTorch, from the extra `deep`."""

from importlib.util import find_spec

from mvsub.methods import NEEDS_TORCH

if find_spec("torch") is None:
    raise ModuleNotFoundError(f"A deep method {NEEDS_TORCH}", name="torch")
