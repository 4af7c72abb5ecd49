"""CorreGen: multi-view clustering that infers which rows of the views correspond."""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import numpy as np
import torch
from pydantic import Field
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from torch import Tensor
from torch.nn import functional as F

from mvsub.methods.deep.base import BatchSize, DeepClusterer
from mvsub.methods.deep.divide import MomentumNetworks, rising_rate
from mvsub.methods.deep.layers import average, cosines, each_view
from mvsub.methods.deep.minibatches import Minibatch, ScaledViews
from mvsub.methods.deep.training import Loss, Trainer
from mvsub.methods.parameters import Count, Fraction, Positive, estimator
from mvsub.numerics.arrays import Array

_ENTROPY_WEIGHT, _SINKHORN_ROUNDS = 0.03, 50
_WEIGHT_MOMENTUM = 0.97


def transport_plan(cost: Tensor, row_sums: Tensor, column_sums: Tensor) -> Tensor:
    """The entropic optimal transport plan, by Sinkhorn's scaling of the rows and the columns.

    With costs of at most 2, double precision holds exp(−cost/ε), so no logarithms are needed.
    """
    kernel = torch.exp(cost.double() / -_ENTROPY_WEIGHT)
    row_sums, column_sums = row_sums.double(), column_sums.double()
    right = torch.ones_like(column_sums)
    for _ in range(_SINKHORN_ROUNDS):
        left = row_sums / (kernel @ right)
        right = column_sums / (left @ kernel)
    return kernel.mul_(left[:, None]).mul_(right).to(cost.dtype)


def within_view_targets(cos: Tensor, a: Tensor) -> Tensor:
    """T = ½I + ½ diag(a)⁻¹Π, where the plan Π has the cost 1 − cos and both marginals a."""
    T = transport_plan(1 - cos, a, a) / (2 * a[:, None])
    T.diagonal().add_(0.5)
    return T


def cross_view_targets(cos: Tensor, a: Tensor, b: Tensor, unmatched: float) -> Tensor:
    """T = diag(a)⁻¹Π/(1 − ρ), where an added row and column take the share ρ at no cost."""
    cost = F.pad(1 - cos, (0, 1, 0, 1))
    cost[-1, -1] = math.inf
    plan = transport_plan(
        cost, F.pad(a, (0, 1), value=unmatched), F.pad(b, (0, 1), value=unmatched)
    )
    return plan[:-1, :-1] / ((1 - unmatched) * a[:, None])


def correspondence_loss(cos: Tensor, T: Tensor, temperature: float) -> Tensor:
    """−(1/B²) Σᵢⱼ Tᵢⱼ log(B exp(Sᵢⱼ) / Σₗₘ exp(Sₗₘ)), with S = cos/τ."""
    log_joint = (cos / temperature).flatten().log_softmax(dim=0)
    return -(T.flatten() * (log_joint + math.log(len(cos)))).mean()


def sample_weights(codes: Array, n_clusters: int, rng: np.random.RandomState) -> Array:
    """wᵢ = (n_c/n)(10^exp(−0.1 rᵢ) − 1)/9, which is high near the centre of a large cluster.

    Sample i lies at the Mahalanobis distance rᵢ in a Gaussian component with n_c samples.
    """
    mixture = GaussianMixture(
        n_clusters,
        covariance_type="diag",
        reg_covar=1e-3,
        max_iter=50,
        init_params="k-means++",
        random_state=rng,
    )
    # The number of rounds is part of the method.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        component = mixture.fit_predict(codes)
    squares = (codes - mixture.means_[component]) ** 2 / mixture.covariances_[component]
    closeness = np.exp(-0.1 * np.sqrt(squares.sum(axis=1)))
    return np.bincount(component)[component] / len(codes) * (10**closeness - 1) / 9


@estimator
class CorreGen(DeepClusterer):
    """Learns from views in which some rows are wrongly paired, without being told which.

    It has DIVIDE's networks, and takes its positives from optimal transport. Zhou et al.,
    "Uncover Underlying Correspondence for Robust Multi-View Clustering", ICLR 2026. The other
    parameters and the attributes are those of `DeepClusterer`.

    Args:
        warmup: The share of the epochs in which the given pairs are the only positives.
        unweighted: The share of the epochs in which all samples weigh the same.
        unmatched: ρ, the share of a minibatch that may stay without a partner.
        realign: Whether each row of the first view is clustered with its best match in each
            other view, in place of the given one. The authors do so even on clean data.
        temperature: τ, which divides the cosines.
        momentum: The share of its weights that a target encoder keeps at each step.
        hidden_width: The width of the encoders' three hidden layers.
        code_width: The width of each view's code.

    Examples:
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> CorreGen(n_clusters=3, epochs=2, hidden_width=16).fit(views).embedding_.shape
        (30, 256)
    """

    epochs: Count = 200
    batch_size: BatchSize = 512
    learning_rate: Positive = 1e-3
    warmup: Fraction = 0.1
    unweighted: Fraction = 0.5
    unmatched: Annotated[float, Field(ge=0, lt=1)] = 0.2
    realign: bool = True
    temperature: Positive = 0.5
    momentum: Fraction = 0.98
    hidden_width: Count = 1024
    code_width: Count = 128

    def _build(self, widths: Sequence[int], n_clusters: int) -> MomentumNetworks:
        return MomentumNetworks(widths, self.hidden_width, self.code_width)

    def _train(self, nets: MomentumNetworks, trainer: Trainer) -> None:
        optimiser = nets.optimiser(self.learning_rate)
        weights = torch.ones(trainer.data.views.present.shape, device=trainer.data.device)
        loss = partial(self._weighted_loss, weights)
        first_weighted, schedule = round(self.unweighted * self.epochs), rising_rate(self.epochs)
        for epoch in range(self.epochs):
            if epoch >= first_weighted:
                latest = self._weigh_samples(nets, trainer).to(weights)
                if epoch == first_weighted:
                    weights[:] = latest.mean(dim=0)
                weights.lerp_(latest, 1 - _WEIGHT_MOMENTUM)
            trainer.run(1, loss, optimiser, self.batch_size, smallest_batch=0.5, schedule=schedule)

    def _weighted_loss(
        self, weights: Tensor, nets: MomentumNetworks, batch: Minibatch, epoch: int
    ) -> Loss:
        z, t = nets.training_codes(batch.views, self.momentum)
        a = F.normalize(weights[batch.rows].T, p=1)

        def contrast(code: Tensor, v: int, u: int) -> Tensor:
            cos = cosines(code, t[u])
            if epoch < round(self.warmup * self.epochs):
                T = torch.eye(len(cos), device=cos.device)
            elif v == u:
                T = within_view_targets(cos.detach(), a[v])
            else:
                T = cross_view_targets(cos.detach(), a[v], a[u], self.unmatched)
            return correspondence_loss(cos, T, self.temperature)

        within = [contrast(z[v], v, v) for v in range(len(z))]
        across = [contrast(nets.predict(z[v], v, u), v, u) for v, u in nets.pairs]
        return {"within_views": average(within), "across_views": average(across)}

    def _weigh_samples(self, nets: MomentumNetworks, trainer: Trainer) -> Tensor:
        """(n_samples, n_views); from a mixture on each view's prediction of the next view."""

        def predictions(batch: Minibatch) -> Tensor:
            t = each_view(nets.targets, batch.views)
            if len(t) > 1:
                t = [nets.predict(code, v, (v + 1) % len(t)) for v, code in enumerate(t)]
            return F.normalize(torch.stack(t, dim=1), dim=2)

        by_view = trainer.data.apply(predictions).swapaxes(0, 1)
        weights = [sample_weights(codes, self.n_clusters, trainer.rng) for codes in by_view]
        return torch.from_numpy(np.column_stack(weights))

    def _realign(
        self, nets: MomentumNetworks, data: ScaledViews, rng: np.random.RandomState
    ) -> ScaledViews:
        """Row i gets the j of its random minibatch with the largest cos(t₁ᵢ, g(tᵥⱼ))."""
        if not self.realign:
            return data

        def best_matches(batch: Minibatch) -> list[Tensor]:
            t = each_view(nets.targets, batch.views)
            predicted = [nets.predict(t[v], v, 0) for v in range(1, len(t))]
            return [cosines(t[0], code).argmax(dim=1) for code in predicted]

        return data.realigned(best_matches, self.batch_size, rng)

    def _embed(self, nets: MomentumNetworks, batch: Minibatch) -> Tensor:
        t = each_view(nets.targets, batch.views)
        return F.normalize(torch.hstack([F.normalize(code) for code in t]))
