"""Clustering methods that train neural networks. They need PyTorch, from the extra `deep`."""

from importlib.util import find_spec

if find_spec("torch") is None:
    raise ModuleNotFoundError(
        "The deep methods need PyTorch, which is not installed. In your clone of mvsub, run: "
        'pip install ".[deep]"',
        name="torch",
    )
