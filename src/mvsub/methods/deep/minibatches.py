"""How views become the scaled tensors that a network reads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import torch
from torch import Tensor

from mvsub.numerics.arrays import Indices, Matrix, dense
from mvsub.numerics.scaling import FeatureScaling, feature_scaling
from mvsub.views.views import Views

ScalingRule: TypeAlias = Literal["zscore", "minmax", "if_extreme", "none"]

_EVALUATION_ROWS = 1024
# A network can take a view as it is if the size of its largest value lies between these.
_MODERATE = 0.1, 100.0


@dataclass(frozen=True)
class Minibatch:
    """The B samples that a network sees at once, as tensors on its device.

    Attributes:
        views: For each view, a dense float32 tensor (B, n_features) of scaled features. The rows
            of samples that lack the view hold zeros.
        present: (B, n_views); whether each sample has each view.
        rows: (B,); the position of each sample among all the samples.

    Examples:
        >>> batch = Minibatch([torch.ones(2, 5)], torch.ones(2, 1, dtype=bool), torch.arange(2))
        >>> batch.views[0].shape
        torch.Size([2, 5])
    """

    views: list[Tensor]
    present: Tensor
    rows: Tensor


@dataclass(frozen=True)
class ScaledViews:
    """Views that are scaled, made dense and sent to the device one minibatch at a time."""

    views: Views
    scalings: list[FeatureScaling]
    device: torch.device

    def minibatch(self, rows: Indices) -> Minibatch:
        """These samples."""
        present = self.views.present[rows]
        tensors = []
        for view, X in enumerate(self.views.matrices):
            scaled = self.scalings[view].apply(dense(X[rows]))
            scaled[~present[:, view]] = 0
            tensors.append(torch.as_tensor(scaled, dtype=torch.float32, device=self.device))
        return Minibatch(
            tensors,
            torch.as_tensor(present, device=self.device),
            torch.as_tensor(rows, device=self.device),
        )

    def shuffled(self, rows: Indices, size: int, rng: np.random.RandomState) -> Iterator[Minibatch]:
        """These samples in random order, `size` at a time. The last minibatch may be smaller."""
        order = rng.permutation(rows)
        for start in range(0, len(order), size):
            yield self.minibatch(order[start : start + size])

    @torch.no_grad()
    def apply(self, function: Callable[[Minibatch], Tensor]) -> np.ndarray:
        """The row that `function` gives for every sample, in order."""
        rows = np.arange(self.views.n_samples)
        blocks = np.split(rows, rows[_EVALUATION_ROWS::_EVALUATION_ROWS])
        return np.concatenate([function(self.minibatch(it)).numpy(force=True) for it in blocks])

    def realigned(
        self, match: Callable[[Minibatch], list[Tensor]], size: int, rng: np.random.RandomState
    ) -> "ScaledViews":
        """Complete views, paired anew with the first view within random minibatches.

        For each view but the first, `match` gives the position in the minibatch of the partner
        of each row. The minibatches are random, since rows that are sorted by class would
        otherwise give their classes away.
        """
        everyone = np.arange(self.views.n_samples)
        partners = [everyone.copy() for _ in self.views.matrices]
        for batch in self.shuffled(everyone, size, rng):
            rows = batch.rows.numpy(force=True)
            for view, positions in enumerate(match(batch), start=1):
                partners[view][rows] = rows[positions.numpy(force=True)]
        matrices = [X[rows] for X, rows in zip(self.views.matrices, partners, strict=True)]
        return replace(self, views=replace(self.views, matrices=matrices))


def fit_scaling(X: Matrix, rule: ScalingRule) -> FeatureScaling:
    """The shift and the factor of each feature of X. Scaling makes a constant feature 0."""
    if rule == "if_extreme":
        rule = "none" if _MODERATE[0] <= max(X.max(), -X.min()) <= _MODERATE[1] else "minmax"
    if rule == "none":
        return FeatureScaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    z_scores = feature_scaling(X)
    if rule == "zscore":
        return z_scores
    lowest = dense(X.min(axis=0)).ravel()
    span = dense(X.max(axis=0)).ravel() - lowest
    varies = z_scores.factor > 0
    return FeatureScaling(lowest, np.divide(1, span, out=np.zeros_like(span), where=varies))
