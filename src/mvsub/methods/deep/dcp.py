"""DCP: dual contrastive prediction for incomplete multi-view representation learning."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from mvsub.methods.deep.base import DeepClusterer
from mvsub.methods.deep.layers import average, each_view, mlp, total
from mvsub.methods.deep.minibatches import Minibatch, ScalingRule
from mvsub.methods.deep.training import Loss, Trainer, adam
from mvsub.methods.parameters import Count, Fraction, NonNegative, Positive, estimator
from mvsub.numerics.arrays import EPS

# Of the contrast between the first view and each view after the second.
_FURTHER_VIEW_WEIGHT = 0.1


class DualNetworks(nn.Module):
    """An autoencoder per view, and predictors between the first view's code and each other's."""

    def __init__(self, widths: Sequence[int], hidden: int, code: int, predictor: int) -> None:
        super().__init__()
        middle, others = [hidden] * 3, widths[1:]
        self.encoders = nn.ModuleList(_to_softmax([width, *middle, code]) for width in widths)
        self.decoders = nn.ModuleList()
        for width in widths:
            decoder = mlp([code, *middle, width], batch_norm=True)
            self.decoders.append(nn.Sequential(*decoder, nn.BatchNorm1d(width), nn.ReLU()))
        sizes = [code, predictor, 2 * predictor, predictor, 2 * predictor, predictor, code]
        self.from_first = nn.ModuleList(_to_softmax(sizes) for _ in others)
        self.to_first = nn.ModuleList(_to_softmax(sizes) for _ in others)


def _to_softmax(sizes: Sequence[int]) -> nn.Sequential:
    return mlp(sizes, batch_norm=True).append(nn.Softmax(dim=1))


def information_loss(Z_u: Tensor, Z_v: Tensor, alpha: float) -> Tensor:
    """Minus the mutual information of two codes, minus α times the entropy of each.

    That is −Σ J_ab (log J_ab − (α + 1) log m_a − (α + 1) log m_b). The joint distribution J is
    Z_uᵀZ_v, made symmetric and scaled to sum to 1, and m is its marginal.
    """
    J = Z_u.T @ Z_v
    J = (J + J.T) / (2 * J.sum())
    log_m = J.sum(dim=1).clamp(min=EPS).log()
    J = J.clamp(min=EPS)
    return -(J * (J.log() - (alpha + 1) * (log_m[:, None] + log_m))).sum()


@estimator
class DCP(DeepClusterer):
    """Maximises the mutual information of the views' codes, and predicts each from the other.

    Only complete samples train, and a missing code is predicted. With more than two views, the
    first is paired with each other one. Lin et al., "Dual Contrastive Prediction for Incomplete
    Multi-View Representation Learning", IEEE TPAMI 2022. The other parameters and the attributes
    are those of `DeepClusterer`.

    Args:
        warmup: The share of the epochs in which the predictors do not train.
        alpha: α, the weight of the codes' entropies.
        prediction_weight: The weight of the predictors' squared errors.
        reconstruction_weight: The weight of the decoders' squared errors.
        hidden_width: The width of the three hidden layers of each encoder and decoder.
        code_width: The width of each view's code.
        predictor_width: The hidden layers of a predictor have 1, 2, 1, 2 and 1 times this width.

    Examples:
        >>> import numpy as np
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> views[1][:10] = np.nan
        >>> DCP(n_clusters=3, epochs=2, hidden_width=16).fit(views).embedding_.shape
        (30, 256)
    """

    handles_missing_views = True

    epochs: Count = 500
    learning_rate: Positive = 1e-4
    # The authors scale nothing, but their features are all of a moderate size.
    scaling: ScalingRule = "if_extreme"
    warmup: Fraction = 0.2
    alpha: NonNegative = 9.0
    prediction_weight: NonNegative = 0.1
    reconstruction_weight: NonNegative = 0.1
    hidden_width: Count = 1024
    code_width: Count = 128
    predictor_width: Count = 128

    def _build(self, widths: Sequence[int], n_clusters: int) -> DualNetworks:
        return DualNetworks(widths, self.hidden_width, self.code_width, self.predictor_width)

    def _train(self, nets: DualNetworks, trainer: Trainer) -> None:
        trainer.run(
            self.epochs,
            self._loss,
            adam(nets.parameters(), self.learning_rate),
            self.batch_size,
            samples=self._complete_samples(trainer.data.views),
            smallest_batch=1.0,
        )

    def _loss(self, nets: DualNetworks, batch: Minibatch, epoch: int) -> Loss:
        first, *others = codes = each_view(nets.encoders, batch.views)
        information = [
            information_loss(first, other, self.alpha) * (_FURTHER_VIEW_WEIGHT if index else 1)
            for index, other in enumerate(others)
        ]
        errors = list(map(F.mse_loss, each_view(nets.decoders, codes), batch.views))
        terms = {
            "information": average(information),
            "reconstruction": self.reconstruction_weight * total(errors) / max(len(codes) - 2, 1),
        }
        if epoch >= round(self.warmup * self.epochs):
            errors = [
                F.mse_loss(forward(first), other) + F.mse_loss(back(other), first)
                for other, forward, back in zip(others, nets.from_first, nets.to_first, strict=True)
            ]
            terms["prediction"] = self.prediction_weight * average(errors)
        return terms

    def _embed(self, nets: DualNetworks, batch: Minibatch) -> Tensor:
        """The codes, side by side. A missing first one is predicted, and the others from it."""
        first, *others = each_view(nets.encoders, batch.views)
        has_first, *has_others = batch.present.split(1, dim=1)
        predictions = zip(has_others, each_view(nets.to_first, others), strict=True)
        predicted = sum(has * code for has, code in predictions)
        n_present = batch.present.sum(dim=1, keepdim=True)
        codes = [torch.where(has_first, first, predicted / n_present)]
        for has, other, forward in zip(has_others, others, nets.from_first, strict=True):
            codes.append(torch.where(has, other, forward(codes[0])))
        return torch.hstack(codes)
