"""The layers and the small tensor operations that the deep methods share."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# With fewer weights than this, the conversion to oneDNN's format costs more than it saves.
_FEWEST_ONEDNN_WEIGHTS = 2**15


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """x · weightᵀ + bias.

    On a CPU a large product goes to oneDNN, which PyTorch includes. On AMD processors that is
    twice as fast as PyTorch's default, and these products are most of the time of a fit.
    """
    suits_onednn = x.is_cpu and x.dtype == torch.float32 and x.numel() > 0
    is_large = weight.numel() >= _FEWEST_ONEDNN_WEIGHTS
    if suits_onednn and is_large and torch.backends.mkldnn.is_available():
        return F.linear(x.to_mkldnn(), weight, bias).to_dense()
    return F.linear(x, weight, bias)


class Linear(nn.Linear):
    """`nn.Linear`, with the faster product of `linear`."""

    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


class Dropout(nn.Dropout):
    """`nn.Dropout`, with a mask made of uniform numbers, which a CPU draws three times as fast."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        return x * torch.rand_like(x).ge_(self.p).div_(1 - self.p)


def mlp(
    sizes: Sequence[int],
    *,
    batch_norm: bool = False,
    dropout: Sequence[float] = (),
    bias: bool = True,
) -> nn.Sequential:
    """Linear layers from `sizes[0]` inputs to `sizes[-1]` outputs, with a ReLU between each two.

    Args:
        sizes: The widths of the input, of each hidden layer and of the output.
        batch_norm: Whether batch normalisation comes before each ReLU.
        dropout: The rate of dropout after the first hidden layer, the second, and so on.
        bias: Whether the linear layers have biases.
    """
    layers = nn.Sequential()
    for depth, (n_inputs, n_outputs) in enumerate(pairwise(sizes[:-1])):
        layers.append(Linear(n_inputs, n_outputs, bias))
        if batch_norm:
            layers.append(nn.BatchNorm1d(n_outputs))
        layers.append(nn.ReLU(inplace=True))
        if depth < len(dropout):
            layers.append(Dropout(dropout[depth]))
    return layers.append(Linear(sizes[-2], sizes[-1], bias))


def each_view(networks: Iterable[nn.Module], views: Sequence[Tensor]) -> list[Tensor]:
    """Each view's network, applied to that view."""
    return [network(x) for network, x in zip(networks, views, strict=True)]


def cosines(a: Tensor, b: Tensor) -> Tensor:
    """The matrix of cos(aᵢ, bⱼ), for the rows of a and b."""
    return linear(F.normalize(a), F.normalize(b))


def total(terms: Sequence[Tensor]) -> Tensor:
    """The sum of some terms of a loss. A single view has no pairs, whose sum is then 0."""
    return torch.stack(list(terms)).sum() if terms else torch.zeros(())


def average(terms: Sequence[Tensor]) -> Tensor:
    """The mean of some terms of a loss, or 0 if there are none."""
    return total(terms) / max(len(terms), 1)
