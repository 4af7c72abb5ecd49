"""DVIMC: deep variational incomplete multi-view clustering."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from mvsub.methods.deep.base import DeepClusterer
from mvsub.methods.deep.layers import mlp, total
from mvsub.methods.deep.minibatches import Minibatch
from mvsub.methods.deep.training import Loss, Trainer, adam
from mvsub.methods.parameters import Count, CountOrZero, NonNegative, Positive, estimator
from mvsub.numerics.kmeans import best_kmeans

_LARGEST_GRADIENT = 10.0
_DECAY, _DECAY_EPOCHS = 0.9, 10
# Nothing in the published method keeps the variances and the prior's weights positive.
_FLOOR = 1e-6


@dataclass(frozen=True)
class Gaussians:
    """Diagonal Gaussians, whose dimensions run along the last axis."""

    mean: Tensor
    variance: Tensor

    def draw(self) -> Tensor:
        return self.mean + self.variance.sqrt() * torch.randn_like(self.mean)

    def log_density(self, z: Tensor) -> Tensor:
        squares = (z - self.mean).square() / self.variance
        return -(squares + (2 * math.pi * self.variance).log()).sum(dim=-1) / 2

    def divergence_from(self, other: "Gaussians") -> Tensor:
        """KL(self ‖ other)."""
        ratio = self.variance / other.variance
        squares = (self.mean - other.mean).square() / other.variance
        return (ratio - ratio.log() + squares - 1).sum(dim=-1) / 2


class MixturePrior(nn.Module):
    """A mixture of k Gaussians N_c with the weights π_c, all of which are learned."""

    def __init__(self, n_clusters: int, code: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.full((n_clusters,), 1 / n_clusters))
        self.means = nn.Parameter(torch.zeros(n_clusters, code))
        self.variances = nn.Parameter(torch.ones(n_clusters, code))

    def log_joint(self, z: Tensor) -> Tensor:
        """(B, k); log(π_c N_c(z)), for z of the shape (B, 1, d)."""
        return self.weights.log() + Gaussians(self.means, self.variances).log_density(z)

    def divergence(self, q: Gaussians, z: Tensor, added: float) -> Tensor:
        """(B,); Σ_c γ_c (KL(q ‖ N_c) + log(γ_c/π_c)), where γ_c ∝ π_c N_c(z) + added."""
        log_gamma = self.log_joint(z).logaddexp(z.new_tensor(added).log()).log_softmax(dim=1)
        divergences = q.divergence_from(Gaussians(self.means, self.variances))
        return (log_gamma.exp() * (divergences + log_gamma - self.weights.log())).sum(dim=1)

    @torch.no_grad()
    def make_valid(self) -> None:
        self.variances.clamp_(min=_FLOOR)
        self.weights.clamp_(min=_FLOOR)
        self.weights.div_(self.weights.sum())


class ExpertNetworks(nn.Module):
    """Per view, an encoder that gives a Gaussian and a decoder; and the prior that they share."""

    def __init__(self, widths: Sequence[int], hidden: int, code: int, n_clusters: int) -> None:
        super().__init__()
        middle = [hidden, hidden, 4 * hidden]
        self.encoders = nn.ModuleList(mlp([width, *middle, 2 * code]) for width in widths)
        self.decoders = nn.ModuleList(mlp([code, *middle[::-1], width]) for width in widths)
        self.prior = MixturePrior(n_clusters, code)

    def experts(self, batch: Minibatch) -> Gaussians:
        """(B, n_views, d); each view's Gaussian. That of a missing view means nothing."""
        outputs = []
        for encoder, x, present in zip(self.encoders, batch.views, batch.present.T, strict=True):
            output = encoder(x[present])
            outputs.append(output.new_zeros(len(x), output.shape[1]).index_put((present,), output))
        mean, raw_variance = torch.stack(outputs, dim=1).chunk(2, dim=2)
        return Gaussians(mean, F.softplus(raw_variance).clamp(min=_FLOOR))

    def residuals(self, codes: Tensor, batch: Minibatch) -> list[Tensor]:
        """Each view's errors on the samples that have it, decoded from (B, n_views, d) codes."""
        return [
            self.decoders[v](codes[present, v]) - batch.views[v][present]
            for v, present in enumerate(batch.present.T)
        ]


def product_of_experts(experts: Gaussians, present: Tensor) -> Gaussians:
    """(B, 1, d); 1/s = Σ 1/sᵥ and μ = s Σ μᵥ/sᵥ, over the views that a sample has."""
    precisions = present[:, :, None] / experts.variance
    variance = 1 / precisions.sum(dim=1, keepdim=True)
    return Gaussians(variance * (precisions * experts.mean).sum(dim=1, keepdim=True), variance)


@estimator
class DVIMC(DeepClusterer):
    """A variational autoencoder whose prior is a mixture with one Gaussian per cluster.

    A sample's code is the product of the Gaussians of the views that it has, so every sample
    trains and nothing is filled in. Xu et al., "Deep Variational Incomplete Multi-View
    Clustering: Exploring Shared Clustering Structures", AAAI 2024. The other parameters and the
    attributes are those of `DeepClusterer`.

    Args:
        pretrain_epochs: Epochs of a plain autoencoder per view, before the variational `epochs`.
        pretrain_rate: The learning rate of those epochs.
        prior_rate: The learning rate of the mixture.
        alpha: α, the weight of the coherence between the product and each view's Gaussian.
        added_density: Is added to each cluster's density before they are compared. The authors'
            program adds 1e-10 against underflow, which logarithms avoid here. Where the codes
            spread widely that exceeds the densities themselves, and the clusters merge.
        hidden_width: The hidden layers of an encoder have 1, 1 and 4 times this width.
        code_width: The width of the code.

    Examples:
        >>> import numpy as np
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> views[1][:10] = np.nan
        >>> method = DVIMC(n_clusters=3, pretrain_epochs=1, epochs=1, hidden_width=16)
        >>> method.fit(views).embedding_.shape
        (30, 10)
    """

    handles_missing_views = True

    epochs: Count = 300
    learning_rate: Positive = 5e-4
    pretrain_epochs: CountOrZero = 200
    pretrain_rate: Positive = 1e-3
    prior_rate: Positive = 0.05
    alpha: NonNegative = 20.0
    added_density: NonNegative = 0.0
    hidden_width: Count = 500
    code_width: Count = 10

    def _build(self, widths: Sequence[int], n_clusters: int) -> ExpertNetworks:
        return ExpertNetworks(widths, self.hidden_width, self.code_width, n_clusters)

    def _total_epochs(self) -> int:
        return self.pretrain_epochs + self.epochs

    def _train(self, nets: ExpertNetworks, trainer: Trainer) -> None:
        complete = self._complete_samples(trainer.data.views)
        autoencoders = [*nets.encoders.parameters(), *nets.decoders.parameters()]
        optimiser = adam(autoencoders, self.pretrain_rate)
        trainer.run(self.pretrain_epochs, self._pretraining_loss, optimiser, self.batch_size)

        codes = trainer.data.apply(lambda batch: nets.experts(batch).mean.mean(dim=1))[complete]
        kmeans = best_kmeans(codes, self.n_clusters, trainer.rng, n_init=self.n_init)
        with torch.no_grad():
            nets.prior.means.copy_(torch.from_numpy(kmeans.cluster_centers_))

        def clip_gradient(*_: object) -> None:
            nn.utils.clip_grad_norm_(nets.parameters(), _LARGEST_GRADIENT)

        def schedule(epoch: float) -> float:
            return _DECAY ** ((epoch - self.pretrain_epochs) // _DECAY_EPOCHS)

        optimiser = adam(autoencoders, self.learning_rate)
        optimiser.add_param_group({"params": nets.prior.parameters(), "lr": self.prior_rate})
        optimiser.register_step_pre_hook(clip_gradient)
        optimiser.register_step_post_hook(lambda *_: nets.prior.make_valid())
        trainer.run(self.epochs, self._loss, optimiser, self.batch_size, schedule=schedule)

    def _pretraining_loss(self, nets: ExpertNetworks, batch: Minibatch, epoch: int) -> Loss:
        residuals = nets.residuals(nets.experts(batch).mean, batch)
        return {"pretraining": total([it.square().mean() for it in residuals if len(it)])}

    def _loss(self, nets: ExpertNetworks, batch: Minibatch, epoch: int) -> Loss:
        experts = nets.experts(batch)
        q = product_of_experts(experts, batch.present)
        residuals = nets.residuals(q.draw().expand_as(experts.mean), batch)
        divergences = batch.present * q.divergence_from(experts)
        return {
            "reconstruction": total([it.square().sum() for it in residuals]) / len(batch.rows),
            "prior": nets.prior.divergence(q, q.draw(), self.added_density).mean(),
            "coherence": self.alpha * (divergences.sum(dim=1) / batch.present.sum(dim=1)).mean(),
        }

    def _embed(self, nets: ExpertNetworks, batch: Minibatch) -> Tensor:
        return product_of_experts(nets.experts(batch), batch.present).mean[:, 0]

    def _memberships(self, nets: ExpertNetworks, batch: Minibatch) -> Tensor:
        return nets.prior.log_joint(self._embed(nets, batch)[:, None])
