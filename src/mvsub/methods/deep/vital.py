"""VITAL: variational contrastive learning for partially unaligned views."""

import warnings
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from torch import Tensor, nn
from torch.nn import functional as F

from mvsub.methods.deep.base import BatchSize, DeepClusterer
from mvsub.methods.deep.layers import average, cosines, each_view, mlp, total
from mvsub.methods.deep.minibatches import Minibatch, ScaledViews, ScalingRule
from mvsub.methods.deep.training import Loss, Trainer, adam
from mvsub.methods.parameters import Count, CountOrZero, NonNegative, Positive, estimator
from mvsub.numerics.arrays import Array

_SMALLEST_PROBABILITY = 1e-7
_ADDED_VARIANCE = 5e-4


class VariationalNetworks(nn.Module):
    """Per view, an encoder that gives a Gaussian, and a decoder of its draws."""

    def __init__(self, widths: Sequence[int], hidden: int, code: int) -> None:
        super().__init__()
        middle = [hidden] * 3
        self.encoders = nn.ModuleList(
            mlp([width, *middle, 2 * code], batch_norm=True, dropout=[0.2] * 3) for width in widths
        )
        self.decoders = nn.ModuleList(
            mlp([code, *middle, width]).append(nn.Sigmoid()) for width in widths
        )

    def encode(self, views: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """Each view's μ and log σ²."""
        halves = [output.chunk(2, dim=1) for output in each_view(self.encoders, views)]
        return [mean for mean, _ in halves], [log_variance for _, log_variance in halves]


def prior_divergence(mean: Tensor, log_variance: Tensor) -> Tensor:
    """½(μ² + σ² − log σ² − 1), averaged over the samples and the dimensions."""
    return (mean.square() + log_variance.exp() - log_variance - 1).mean() / 2


def log_match_probabilities(a: Tensor, b: Tensor, temperature: float) -> Tensor:
    """log P, where row i of P is the softmax of cos(aᵢ, bⱼ)/τ."""
    return (cosines(a, b) / temperature).log_softmax(dim=1)


def robust_loss(log_p: Tensor, alpha: Tensor | float) -> Tensor:
    """The mean of −P^α log P over some pairs. The factor P^α keeps its gradient."""
    return -(log_p.exp().clamp(min=_SMALLEST_PROBABILITY) ** alpha * log_p).mean()


def likely_positives(log_P: Tensor, alpha: float) -> tuple[Tensor, Tensor]:
    """The mask Ω of the pairs that count as positive, and the exponent αᵢⱼ of each of them.

    Two Gaussians are fitted to the pairs' losses ℓ. G holds the pairs of the lower one, and δ is
    the gap between their means. Ω is the diagonal and the share δ of G with the lowest losses.
    """
    losses = _from_0_to_1(-log_P.numpy(force=True).astype(np.float64))
    posterior, gap = lower_component(losses)
    chosen, lower = np.eye(len(losses), dtype=bool), posterior > 0.5
    if lower.any():
        chosen |= lower & (losses > 0) & (losses <= np.quantile(losses[lower], gap))
    exponents = alpha * _from_0_to_1(posterior[chosen])
    return torch.from_numpy(chosen).to(log_P.device), torch.from_numpy(exponents).to(log_P)


def lower_component(losses: Array) -> tuple[Array, float]:
    """Each value's posterior for the lower of two Gaussians, and the gap between their means."""
    values = losses.reshape(-1, 1)
    quarters = np.array_split(np.sort(values, axis=0), 4)
    ends = quarters[0], quarters[-1]
    mixture = GaussianMixture(
        2,
        covariance_type="diag",
        tol=1e-2,
        reg_covar=_ADDED_VARIANCE,
        max_iter=10,
        weights_init=[0.5, 0.5],
        means_init=[end.mean(axis=0) for end in ends],
        precisions_init=[1 / (end.var(axis=0) + _ADDED_VARIANCE) for end in ends],
        random_state=0,
    )
    # The number of rounds is part of the method.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(values)
    posterior = mixture.predict_proba(values)[:, mixture.means_.argmin()]
    return posterior.reshape(losses.shape), float(np.ptp(mixture.means_))


def _from_0_to_1(values: Array) -> Array:
    """The values, rescaled to that range; ones if they are all equal."""
    span = np.ptp(values)
    return (values - values.min()) / span if span else np.ones_like(values)


def greedy_matches(a: Tensor, b: Tensor) -> Tensor:
    """For each row of a in turn, the row of b at the smallest angle that is still free."""
    similarity = cosines(a, b).numpy(force=True)
    matches = np.empty(len(a), dtype=np.int64)
    for row, candidates in enumerate(similarity):
        matches[row] = candidates.argmax()
        similarity[:, matches[row]] = -np.inf
    return torch.from_numpy(matches)


@estimator
class VITAL(DeepClusterer):
    """Learns from the rows that are known to be aligned, and then pairs all rows anew.

    Each view's code is a Gaussian, whose mean is shared with the other views and whose deviation
    is the view's own. He et al., "Robust Variational Contrastive Learning for Partially
    View-unaligned Clustering", ACM Multimedia 2024. The other parameters and the attributes are
    those of `DeepClusterer`.

    Args:
        finetune_epochs: Epochs after the first `epochs`, in which likely pairs count as positive.
        finetune_rate: The learning rate of those epochs.
        alpha: α, the exponent that lowers the weight of doubtful pairs.
        temperature: τ, which divides the cosines.
        hidden_width: The width of the three hidden layers of each encoder and decoder.
        code_width: The width of each view's mean.

    Examples:
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> method = VITAL(n_clusters=3, epochs=2, finetune_epochs=1, hidden_width=16)
        >>> method.fit(views, aligned=np.arange(30) < 15).embedding_.shape
        (30, 256)
    """

    handles_unaligned = True

    batch_size: BatchSize = 1024
    learning_rate: Positive = 2e-3
    scaling: ScalingRule = "minmax"
    finetune_epochs: CountOrZero = 10
    finetune_rate: Positive = 1e-4
    alpha: NonNegative = 0.1
    temperature: Positive = 0.4
    hidden_width: Count = 1024
    code_width: Count = 128

    def _build(self, widths: Sequence[int], n_clusters: int) -> VariationalNetworks:
        return VariationalNetworks(widths, self.hidden_width, self.code_width)

    def _total_epochs(self) -> int:
        return self.epochs + self.finetune_epochs

    def _train(self, nets: VariationalNetworks, trainer: Trainer) -> None:
        aligned = trainer.data.views.aligned
        if aligned is not None and aligned.sum() < 2:
            raise ValueError(
                f"VITAL learns from the aligned samples, and needs 2, but there are "
                f"{aligned.sum()}. Lower pairing.rate, or mark more rows as aligned."
            )
        slower = self.finetune_rate / self.learning_rate
        trainer.run(
            self._total_epochs(),
            self._loss,
            adam(nets.parameters(), self.learning_rate),
            self.batch_size,
            samples=aligned,
            schedule=lambda epoch: 1.0 if epoch < self.epochs else slower,
        )

    def _loss(self, nets: VariationalNetworks, batch: Minibatch, epoch: int) -> Loss:
        means, log_variances = nets.encode(batch.views)
        prior, within, across = [], [], []
        for v, x in enumerate(batch.views):
            prior.append(prior_divergence(means[v], log_variances[v]))
            draw = means[v] + (log_variances[v] / 2).exp() * torch.randn_like(means[v])
            log_P = log_match_probabilities(nets.decoders[v](draw), x, self.temperature)
            within.append(-log_P.diagonal().mean())
        for first, second in permutations(means, 2):
            log_P = log_match_probabilities(first, second, self.temperature)
            if epoch < self.epochs:
                across.append(robust_loss(log_P.diagonal(), self.alpha))
            else:
                positives, exponents = likely_positives(log_P, self.alpha)
                across.append(robust_loss(log_P[positives], exponents))
        return {
            "prior": total(prior),
            "within_views": total(within),
            # The mean over the pairs of views, each of which has two directions.
            "across_views": 2 * average(across),
        }

    def _realign(
        self, nets: VariationalNetworks, data: ScaledViews, rng: np.random.RandomState
    ) -> ScaledViews:
        if data.views.aligned is None or data.views.aligned.all():
            return data

        def matches(batch: Minibatch) -> list[Tensor]:
            means, _ = nets.encode(batch.views)
            return [greedy_matches(means[0], other) for other in means[1:]]

        return data.realigned(matches, self.batch_size, rng)

    def _embed(self, nets: VariationalNetworks, batch: Minibatch) -> Tensor:
        """The views' μ̂ + σ̂, side by side, where a hat means unit length."""
        codes = [
            # The softmax is σ up to a factor, and cannot overflow.
            F.normalize(mean) + F.normalize((log_variance / 2).softmax(dim=1))
            for mean, log_variance in zip(*nets.encode(batch.views), strict=True)
        ]
        return torch.hstack(codes)
