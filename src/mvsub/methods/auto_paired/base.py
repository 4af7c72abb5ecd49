"""The parameters and the steps that `AutoClassifier` and `AutoClusterer` have in common."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from mvsub.methods.auto_paired.graph import AnchorSpace
from mvsub.methods.auto_paired.metrics import whitening
from mvsub.methods.auto_paired.projection import Projection, join, view_scores
from mvsub.methods.auto_paired.reduction import fit_reduction, principal_axes
from mvsub.methods.auto_paired.weights import view_weights
from mvsub.methods.base import PairedMethod
from mvsub.methods.parameters import estimator
from mvsub.methods.views import Views
from mvsub.numerics.arrays import Array, Indices

_LARGEST_RANK = 200


@estimator
class AutoPaired(PairedMethod):
    """Embeds paired views in one space, and carries scores from anchors to new samples.

    Args:
        detect_text: Scale views of counts as text. If off, all are dense z-scores.
        denoise: Take the variance of the first dropped axis off a view's kept ones.
        weigh_views: Weigh each view by its agreement with the others. If off, all count alike.
        fill_views: Regress a missing view on the sample's others. If off, it is the mean.
        whiten: Damp the strongest axes before neighbours are sought.
        n_anchors: Neighbours are sought among this many samples. Time grows in proportion.

    Attributes:
        view_weights_: Each view's share of the joint variance.
        embedding_: What `transform` gives for the samples of `fit`.
        confidence_: For each fitted sample, the probability of the class or cluster that it got.
        projection_: The map from views to the joint space.
        spaces_: The anchors under each metric that the final graph uses.
        anchor_scores_: (n_anchors, n_classes) class shares, which new samples average.
    """

    handles_missing_views: ClassVar[bool] = True

    detect_text: bool = True
    denoise: bool = True
    weigh_views: bool = True
    fill_views: bool = True
    whiten: bool = True
    n_anchors: Annotated[int, Field(ge=10)] = 5000

    def transform(self, Xs: Any, present: Any = None) -> Array:
        """Samples in the joint space, whose axes come by falling variance. Views may be missing."""
        views = self._new_views(Xs, present)
        return self.projection_.apply(views)

    def _embed(self, views: Views, n_classes: int) -> Array:
        """Fit `projection_` and `view_weights_`, and return the samples in the joint space."""
        self._check_sample_count(views.n_samples)
        rank = min(3 * n_classes + 20, _LARGEST_RANK)
        reductions = [
            fit_reduction(
                X if rows.all() else X[rows],
                rank,
                detect_text=self.detect_text,
                denoise=self.denoise,
                kind=kind,
            )
            for X, rows, kind in zip(views.matrices, views.present.T, views.kinds, strict=True)
        ]
        scores = view_scores(views, reductions)
        widths = [T.shape[1] for T in scores]
        if not any(widths):
            raise ValueError("No view tells the samples apart: all are constant. Check the data.")
        weights = view_weights(views, reductions, scores) if self.weigh_views else 1.0
        weights = weights * np.sign(widths)
        self.view_weights_ = weights / weights.sum()

        covariance = np.atleast_2d(np.cov(np.hstack(scores).T)) if self.fill_views else None
        joined = join(scores, views.present, covariance)
        gains = np.repeat(np.sqrt(self.view_weights_), widths)
        axes = gains[:, None] * principal_axes(joined * gains, rank)[1]
        self.projection_ = Projection(reductions, covariance, axes)
        self.embedding_ = joined @ axes
        return self.embedding_

    def _first_metric(self, Z: Array, n_classes: int) -> Array:
        return whitening(Z, n_classes) if self.whiten else np.eye(Z.shape[1])

    def _keep_anchors(self, spaces: list[AnchorSpace], scores: Array) -> None:
        self.spaces_, self.anchor_scores_ = spaces, scores

    def _extend(self, Z: Array, rows: Indices, scores: Array) -> Array:
        """Scores for all of Z: those given for `rows`, and the anchors' vote for the others."""
        extended = np.empty((len(Z), scores.shape[1]))
        extended[rows] = scores
        if (others := np.setdiff1d(np.arange(len(Z)), rows)).size:
            extended[others] = self._vote(Z[others])
        return extended

    def _vote(self, Z: Array) -> Array:
        """The mean scores of each sample's nearest anchors."""
        return np.mean([space.links(Z) @ self.anchor_scores_ for space in self.spaces_], axis=0)

    def _vote_on_new(self, Xs: Any, present: Any) -> Array:
        return self._vote(self.transform(Xs, present))

    def _check_sample_count(self, n_samples: int) -> None:
        if n_samples < 3:
            raise ValueError(
                f"{type(self).__name__} needs at least 3 samples, but got {n_samples}."
            )
