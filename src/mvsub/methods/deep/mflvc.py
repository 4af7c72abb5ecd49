"""MFLVC: multi-level feature learning for contrastive multi-view clustering."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import minmax_scale
from torch import Tensor, nn
from torch.nn import functional as F

from mvsub.methods.deep.base import DeepClusterer
from mvsub.methods.deep.layers import Linear, cosines, each_view, mlp, total
from mvsub.methods.deep.minibatches import Minibatch, ScalingRule
from mvsub.methods.deep.training import Loss, Trainer, adam
from mvsub.methods.parameters import Count, CountOrZero, Positive, estimator
from mvsub.numerics.kmeans import best_kmeans


class MultiLevelNetworks(nn.Module):
    """An autoencoder per view, and two heads on its code z that all views share."""

    def __init__(
        self, widths: Sequence[int], hidden: int, code: int, feature: int, n_clusters: int
    ) -> None:
        super().__init__()
        sizes = [[width, hidden, hidden, 4 * hidden, code] for width in widths]
        self.encoders = nn.ModuleList(mlp(each) for each in sizes)
        self.decoders = nn.ModuleList(mlp(each[::-1]) for each in sizes)
        self.feature_head = Linear(code, feature)
        self.label_head = Linear(code, n_clusters)

    def features(self, z: Tensor) -> Tensor:
        """h, of unit length."""
        return F.normalize(self.feature_head(z))

    def probabilities(self, z: Tensor) -> Tensor:
        """q, the probability of each cluster."""
        return self.label_head(z).softmax(dim=1)


def pairwise_contrast(a: Tensor, b: Tensor, temperature: float) -> Tensor:
    """The mean of −log(exp(cos(yᵢ, yᵢ′)/τ) / Σ_{j≠i} exp(cos(yᵢ, yⱼ)/τ)).

    The y are the rows of a and of b together, and i′ is i's row in the other matrix.
    """
    y = torch.vstack([a, b])
    logits = (cosines(y, y) / temperature).fill_diagonal_(-math.inf)
    partners = torch.arange(len(y), device=y.device).roll(len(a))
    return F.cross_entropy(logits, partners)


def imbalance(q: Tensor) -> Tensor:
    """log k + Σ s log s, where s holds the clusters' shares. It is 0 if they are equal."""
    shares = q.mean(dim=0).clamp(min=torch.finfo(q.dtype).tiny)
    return math.log(len(shares)) + (shares * shares.log()).sum()


def pseudo_label_loss(q: Tensor, pseudo_labels: Tensor) -> Tensor:
    """The cross-entropy with the pseudo-labels, once they are renumbered to agree with q.

    As in the authors' program, the probabilities q go through a second softmax.
    """
    k = q.shape[1]
    counts = torch.bincount(k * pseudo_labels + q.argmax(dim=1), minlength=k * k).reshape(k, k)
    _, numbers = linear_sum_assignment(counts.numpy(force=True), maximize=True)
    return F.cross_entropy(q, torch.from_numpy(numbers).to(q.device)[pseudo_labels])


@estimator
class MFLVC(DeepClusterer):
    """Reconstructs each view from one code, and contrasts the views in features made from it.

    A network gives the clusters, so some may stay empty. Xu et al., "Multi-Level Feature Learning
    for Contrastive Multi-View Clustering", CVPR 2022. The other parameters and the attributes are
    those of `DeepClusterer`.

    Args:
        pretrain_epochs: Epochs of the autoencoders alone, before the contrastive `epochs`.
        finetune_epochs: Steps on all samples at once, towards the clusters of k-means, at the end.
        temperature: τ, which divides the cosines between features.
        label_temperature: The same for the cosines between clusters.
        hidden_width: The hidden layers of an encoder have 1, 1 and 4 times this width.
        code_width: The width of the code z.
        feature_width: The width of the features h.

    Examples:
        >>> views = list(np.random.default_rng(0).normal(size=(2, 30, 5)))
        >>> method = MFLVC(n_clusters=3, pretrain_epochs=1, epochs=1, finetune_epochs=0)
        >>> method.set_params(hidden_width=16).fit(views).embedding_.shape
        (30, 256)
    """

    epochs: Count = 50
    learning_rate: Positive = 3e-4
    scaling: ScalingRule = "minmax"
    n_init: Count = 100
    pretrain_epochs: CountOrZero = 200
    finetune_epochs: CountOrZero = 50
    temperature: Positive = 0.5
    label_temperature: Positive = 1.0
    hidden_width: Count = 500
    code_width: Count = 512
    feature_width: Count = 128

    def _build(self, widths: Sequence[int], n_clusters: int) -> MultiLevelNetworks:
        return MultiLevelNetworks(
            widths, self.hidden_width, self.code_width, self.feature_width, n_clusters
        )

    def _total_epochs(self) -> int:
        return self.pretrain_epochs + self.epochs + self.finetune_epochs

    def _train(self, nets: MultiLevelNetworks, trainer: Trainer) -> None:
        optimiser = adam(nets.parameters(), self.learning_rate)
        epochs = self.pretrain_epochs + self.epochs
        trainer.run(epochs, self._loss, optimiser, self.batch_size, smallest_batch=1.0)
        if self.finetune_epochs:
            loss = partial(self._finetuning_loss, self._pseudo_labels(nets, trainer))
            trainer.run(self.finetune_epochs, loss, optimiser, trainer.data.views.n_samples)

    def _loss(self, nets: MultiLevelNetworks, batch: Minibatch, epoch: int) -> Loss:
        z = each_view(nets.encoders, batch.views)
        reconstruction = total(list(map(F.mse_loss, each_view(nets.decoders, z), batch.views)))
        if epoch < self.pretrain_epochs:
            return {"reconstruction": reconstruction}
        h = [nets.features(code) for code in z]
        q = [nets.probabilities(code) for code in z]
        features, labels = [], []
        for u, v in combinations(range(len(z)), 2):
            features.append(pairwise_contrast(h[u], h[v], self.temperature))
            labels.append(pairwise_contrast(q[u].T, q[v].T, self.label_temperature))
            labels.append(imbalance(q[u]) + imbalance(q[v]))
        return {
            "reconstruction": reconstruction,
            "feature_contrast": total(features),
            "label_contrast": total(labels),
        }

    def _pseudo_labels(self, nets: MultiLevelNetworks, trainer: Trainer) -> Tensor:
        """(n_samples, n_views); the clusters that k-means finds in each view's features."""
        features = minmax_scale(trainer.data.apply(partial(self._embed, nets)))
        labels = [
            best_kmeans(h, self.n_clusters, trainer.rng, n_init=self.n_init).labels_
            for h in np.hsplit(features, len(nets.encoders))
        ]
        return torch.from_numpy(np.column_stack(labels)).long().to(trainer.data.device)

    def _finetuning_loss(
        self, pseudo_labels: Tensor, nets: MultiLevelNetworks, batch: Minibatch, epoch: int
    ) -> Loss:
        q = [nets.probabilities(z) for z in each_view(nets.encoders, batch.views)]
        return {
            "pseudo_labels": total(list(map(pseudo_label_loss, q, pseudo_labels[batch.rows].T)))
        }

    def _embed(self, nets: MultiLevelNetworks, batch: Minibatch) -> Tensor:
        return torch.hstack([nets.features(z) for z in each_view(nets.encoders, batch.views)])

    def _memberships(self, nets: MultiLevelNetworks, batch: Minibatch) -> Tensor:
        q = [nets.probabilities(z) for z in each_view(nets.encoders, batch.views)]
        return torch.stack(q).mean(dim=0)
