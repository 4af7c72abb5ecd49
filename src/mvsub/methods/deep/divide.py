"""DIVIDE: decoupled contrastive multi-view clustering with high-order random walks."""

import copy
from collections.abc import Callable, Sequence
from itertools import permutations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from mvsub.methods.deep.base import BatchSize, DeepClusterer
from mvsub.methods.deep.layers import average, cosines, each_view, linear, mlp
from mvsub.methods.deep.minibatches import Minibatch
from mvsub.methods.deep.training import Loss, Trainer, adam
from mvsub.methods.parameters import Count, Fraction, Positive, estimator

_WALK_BANDWIDTH = 0.1
_RISING_SHARE = 0.1


class MomentumNetworks(nn.Module):
    """An encoder f and a slowly following copy f′ per view, and a predictor g per ordered pair."""

    def __init__(self, widths: Sequence[int], hidden: int, code: int) -> None:
        super().__init__()
        self.encoders = nn.ModuleList()
        for width in widths:
            sizes = [width, hidden, hidden, hidden, code]
            encoder = mlp(sizes, batch_norm=True, dropout=[0.2, 0.2], bias=False)
            self.encoders.append(encoder.append(nn.BatchNorm1d(code, affine=False)))
        self.targets = copy.deepcopy(self.encoders).requires_grad_(False)
        self.pairs = list(permutations(range(len(widths)), 2))
        self.predictors = nn.ModuleDict(
            {f"{v}_to_{u}": mlp([code, 4 * code, code]) for v, u in self.pairs}
        )

    def predict(self, code: Tensor, v: int, u: int) -> Tensor:
        """The code of view u, as predicted from this code of view v."""
        return self.predictors[f"{v}_to_{u}"](code)

    def training_codes(
        self, views: list[Tensor], momentum: float
    ) -> tuple[list[Tensor], list[Tensor]]:
        """Move θ′ to mθ′ + (1 − m)θ, and return each view's z = f(x) and t = f′(x).

        Only parameters are averaged: f′ has its own batch statistics, and its own dropout.
        """
        with torch.no_grad():
            for slow, fast in zip(
                self.targets.parameters(), self.encoders.parameters(), strict=True
            ):
                slow.lerp_(fast, 1 - momentum)
        return each_view(self.encoders, views), each_view(self.targets, views)

    def optimiser(self, rate: float) -> torch.optim.Adam:
        return adam(self.parameters(), rate, betas=(0.9, 0.99))


def rising_rate(epochs: int) -> Callable[[float], float]:
    """The schedule in which the learning rate rises from 0 over the first tenth of the epochs."""
    return lambda epoch: min(epoch / (_RISING_SHARE * epochs), 1.0)


def walked_positives(t: Tensor, steps: int) -> Tensor:
    """T t̂, where T = ½I + ½Mˢ and M is the random walk on Aᵢⱼ = exp(−‖t̂ᵢ − t̂ⱼ‖²/0.1).

    The loss needs T only in this product, which spares the powers of a B×B matrix.
    """
    M = torch.softmax(2 * cosines(t, t) / _WALK_BANDWIDTH, dim=1)
    start = walked = F.normalize(t)
    for _ in range(steps):
        walked = linear(M, walked.T.contiguous())
    return (start + walked) / 2


def contrastive_loss(a: Tensor, t: Tensor, positives: Tensor, temperature: float) -> Tensor:
    """−(1/B²) Σᵢⱼ Tᵢⱼ log softmaxⱼ(cos(aᵢ, tⱼ)/τ), given `positives` = T t̂.

    Each row of T sums to 1, so row i's sum is âᵢ·(T t̂)ᵢ/τ − log Σⱼ exp(cos(aᵢ, tⱼ)/τ).
    """
    scaled = F.normalize(a) / temperature
    attraction = (scaled * positives).sum(dim=1)
    repulsion = linear(scaled, F.normalize(t)).logsumexp(dim=1)
    return (repulsion - attraction).mean() / len(a)


@estimator
class DIVIDE(DeepClusterer):
    """Contrasts samples within and across views, and finds false negatives by random walks.

    Only complete samples train, and a missing view is predicted from the others. Lu et al.,
    "Decoupled Contrastive Multi-View Clustering with High-Order Random Walks", AAAI 2024. The
    other parameters and the attributes are those of `DeepClusterer`.

    Args:
        warmup: The share of the epochs in which a sample's only positive is itself.
        walk_steps: The steps of the random walk that finds further positives.
        temperature: τ, which divides the cosines.
        momentum: The share of its weights that a target encoder keeps at each step.
        hidden_width: The width of the encoders' three hidden layers.
        code_width: The width of each view's code.

    Examples:
        >>> import numpy as np
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> DIVIDE(n_clusters=3, epochs=2, hidden_width=16).fit(views).embedding_.shape
        (30, 256)
    """

    handles_missing_views = True

    epochs: Count = 200
    batch_size: BatchSize = 1024
    learning_rate: Positive = 2e-3
    warmup: Fraction = 0.5
    walk_steps: Count = 5
    temperature: Positive = 0.5
    momentum: Fraction = 0.98
    hidden_width: Count = 1024
    code_width: Count = 128

    def _build(self, widths: Sequence[int], n_clusters: int) -> MomentumNetworks:
        return MomentumNetworks(widths, self.hidden_width, self.code_width)

    def _train(self, nets: MomentumNetworks, trainer: Trainer) -> None:
        trainer.run(
            self.epochs,
            self._loss,
            nets.optimiser(self.learning_rate),
            self.batch_size,
            samples=self._complete_samples(trainer.data.views),
            smallest_batch=1.0,
            schedule=rising_rate(self.epochs),
        )

    def _loss(self, nets: MomentumNetworks, batch: Minibatch, epoch: int) -> Loss:
        z, t = nets.training_codes(batch.views, self.momentum)
        if epoch < round(self.warmup * self.epochs):
            positives = [F.normalize(code) for code in t]
        else:
            positives = [walked_positives(code, self.walk_steps) for code in t]

        def contrast(a: Tensor, u: int) -> Tensor:
            return contrastive_loss(a, t[u], positives[u], self.temperature)

        within = [contrast(z[v], v) for v in range(len(z))]
        across = [contrast(nets.predict(z[v], v, u), u) for v, u in nets.pairs]
        return {"within_views": average(within), "across_views": average(across)}

    def _embed(self, nets: MomentumNetworks, batch: Minibatch) -> Tensor:
        t = _filled(nets, each_view(nets.targets, batch.views), batch.present)
        if len(t) == 2:
            # The authors' read-out, which has no counterpart for other numbers of views.
            t = [nets.predict(t[0], 0, 1), nets.predict(t[1], 1, 0)]
        return F.normalize(torch.hstack([F.normalize(code) for code in t]))


def _filled(nets: MomentumNetworks, t: list[Tensor], present: Tensor) -> list[Tensor]:
    """The codes, in which a missing one is the mean prediction from the sample's other views."""
    sums = [torch.zeros_like(code) for code in t]
    for v, u in nets.pairs:
        sums[u] += present[:, [v]] * nets.predict(t[v], v, u)
    n_present = present.sum(dim=1, keepdim=True)
    return [torch.where(present[:, [u]], t[u], sums[u] / n_present) for u in range(len(t))]
