"""The parameters and the steps that `AutoClassifier` and `AutoClusterer` have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from rich.console import Console
from rich.progress import track
from sklearn.utils import gen_batches

from mvsub.diagnostics.calibration import keeping_decisions
from mvsub.diagnostics.sampling import some_rows
from mvsub.methods.auto.fusion import Space, fused_graph
from mvsub.methods.auto.gallery import Gallery, JointGallery
from mvsub.methods.auto.gaussians import Gaussians
from mvsub.methods.auto.metrics import local_metrics, whitening
from mvsub.methods.auto.projection import Recipe, fit_projection
from mvsub.methods.auto.reduction import MOST_FITTED, Scores
from mvsub.methods.base import PairedMethod
from mvsub.methods.parameters import estimator
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.views.views import Views

_LARGEST_RANK = 200
# Beside 1 for all single views. It finds groups that only the views together tell apart.
_JOINT_WEIGHT = 1 / 3
_BATCH = 8192
# Fewer samples are done within seconds.
_SHOWN_FROM = 50_000


def batches(n_samples: int) -> Iterable[slice]:
    """Runs of rows. A long pass shows a progress bar in a terminal or a notebook."""
    runs, console = list(gen_batches(n_samples, _BATCH)), Console(stderr=True)
    if n_samples < _SHOWN_FROM or not (console.is_terminal or console.is_jupyter):
        return runs
    return track(runs, f"Placing {n_samples:,} samples", console=console, transient=True)


@dataclass(frozen=True)
class Samples:
    """Some of a fit's samples: their rows, each view's scores, and their joint coordinates."""

    rows: Indices
    scores: Scores
    joint: Array

    def take(self, chosen: Indices) -> "Samples":
        return Samples(self.rows[chosen], self.scores.take(chosen), self.joint[chosen])


@estimator
class AutoPaired(PairedMethod):
    """Links anchors by their ranks in all views, and carries scores from them to other samples.

    Args:
        detect_text: Scale views of counts as text. If off, all are dense z-scores.
        root_skewed: Take the root of each non-negative feature that this makes less skewed.
        denoise: Take the variance of the first dropped axis off a view's kept ones.
        smooth_graphs: Read a graph as the other views, smoothed over it. If off, as its rows.
        weigh_views: Weigh each view by its agreement with the others. If off, all count alike.
        fill_views: In the joint space, regress a missing view on the others, or take its mean.
        whiten: Damp the strongest axes before neighbours are sought.
        fuse_ranks: Seek neighbours in each view. If off, in the joint space alone.
        reassign: Let Gaussians choose among the groups that a sample's neighbours leave open.
        n_anchors: The graph has this many samples. Its time grows with their square.

    Attributes:
        view_weights_: Each view's share of the evidence, and of the joint variance.
        embedding_: What `transform` gives for the samples of `fit`.
        confidence_: For each fitted sample, the probability of the class or cluster that it got.
        projection_: The map from views to their scores and the joint space.
        gallery_: The anchors, for other samples to find their neighbours among.
        anchor_scores_: (n_anchors, n_classes) class shares, which other samples average.
        gaussians_: If there are any, they revise that average.
        anchor_probabilities_: Averaged in the same way, to say how sure the decision is.
    """

    handles_missing_views: ClassVar[bool] = True
    reads_in_batches: ClassVar[bool] = True

    detect_text: bool = True
    root_skewed: bool = True
    denoise: bool = True
    smooth_graphs: bool = True
    weigh_views: bool = True
    fill_views: bool = True
    whiten: bool = True
    fuse_ranks: bool = True
    reassign: bool = True
    n_anchors: Annotated[int, Field(ge=10)] = 5000

    def transform(self, Xs: Any, present: Any = None) -> Array:
        """Samples in the joint space, whose axes come by falling variance. Views may be missing."""
        views = self._new_views(Xs, present)
        parts = [self.projection_.apply(views.rows(rows)) for rows in batches(views.n_samples)]
        return np.vstack(parts, dtype=views.precision)

    def _represent(
        self, views: Views, n_classes: int, needed: Indices | None = None
    ) -> tuple[Views, Samples]:
        """Fit `projection_` and `view_weights_` on a sample that has the `needed` rows.

        Returns the views as the projection reads them, and the sample, less rows with no scores.
        """
        if views.n_samples < 3:
            raise ValueError(
                f"{type(self).__name__} needs at least 3 samples, but got {views.n_samples}."
            )
        needed = np.empty(0, dtype=int) if needed is None else needed
        everyone = np.ones(views.n_samples, dtype=bool)
        rows = np.union1d(some_rows(everyone, max(MOST_FITTED, self.n_anchors)), needed)
        recipe = Recipe(
            rank=min(3 * n_classes + 20, _LARGEST_RANK),
            detect_text=self.detect_text,
            root_skewed=self.root_skewed,
            denoise=self.denoise,
            smooth_graphs=self.smooth_graphs,
            weigh_views=self.weigh_views,
            fill_views=self.fill_views,
        )
        self.projection_, self.view_weights_, views = fit_projection(views, rows, recipe)
        scores = self.projection_.scores(views.rows(rows))
        usable = np.flatnonzero(scores.present.any(axis=1) | np.isin(rows, needed))
        return views, Samples(rows, scores, self.projection_.joint(scores)).take(usable)

    def _link(
        self, anchors: Samples, n_classes: int, sizes: Sequence[int], n_refinements: int
    ) -> tuple[Sparse, Gallery]:
        """The anchors' graph, with each view's metric re-learned from it so many times."""
        metrics = self._first_metrics(anchors.scores, n_classes)
        joint_metric = self._first_metric(anchors.joint, n_classes)
        W = self._graph(anchors, metrics, joint_metric, sizes)
        for _ in range(n_refinements):
            metrics = local_metrics(anchors.scores, W)
            W = self._graph(anchors, metrics, joint_metric, sizes)
        return W, Gallery.fit(anchors.scores, metrics, self.view_weights_, W, max(sizes))

    def _first_metrics(self, scores: Scores, n_classes: int) -> list[Array]:
        views = zip(scores.blocks, scores.present.T, strict=True)
        return [self._first_metric(T[rows], n_classes) for T, rows in views]

    def _first_metric(self, Z: Array, n_classes: int) -> Array:
        return whitening(Z, n_classes) if self.whiten and Z.any() else np.eye(Z.shape[1])

    def _graph(
        self, anchors: Samples, metrics: list[Array], joint_metric: Array, sizes: Sequence[int]
    ) -> Sparse:
        """The joint space is trusted as far as a sample has the views that make it."""
        present, weights = anchors.scores.present.astype(np.float64), self.view_weights_
        spaces = [Space(anchors.joint @ joint_metric, present @ weights, _JOINT_WEIGHT)]
        if self.fuse_ranks:
            views = zip(anchors.scores.blocks, metrics, present.T, weights, strict=True)
            spaces += [Space(T @ metric, rows, weight) for T, metric, rows, weight in views]
        return fused_graph(spaces, sizes)

    def _keep_anchors(
        self,
        gallery: Gallery,
        gaussians: Gaussians | None,
        shares: Array,
        probabilities: Array,
    ) -> None:
        self.gallery_, self.gaussians_ = gallery, gaussians
        self.anchor_scores_, self.anchor_probabilities_ = shares, probabilities

    def _extend(self, views: Views, rows: Indices, shares: Array) -> Array:
        """Set `embedding_`, and return the `shares` of `rows` and the vote on all others."""
        n = views.n_samples
        self.embedding_ = np.empty((n, self.projection_.axes.shape[1]), views.precision)
        extended, is_open = np.empty((n, shares.shape[1])), np.ones(n, dtype=bool)
        extended[rows], is_open[rows] = shares, False
        for batch in batches(n):
            scores = self.projection_.scores(views.rows(batch))
            self.embedding_[batch] = self.projection_.joint(scores)
            if (others := np.flatnonzero(is_open[batch])).size:
                extended[batch][others] = self._vote(scores.take(others))
        return extended

    def _vote(self, scores: Scores) -> Array:
        """Probabilities from each sample's nearest anchors, or from all if it has no scores.

        The Gaussians decide, but are all but certain even where wrong, so they state no doubt.
        """
        links, is_blank = self.gallery_.links(scores), scores.present.sum(axis=1) == 0
        shares, probabilities = (
            np.where(is_blank[:, None], values.mean(axis=0), links @ values)
            for values in (self.anchor_scores_, self.anchor_probabilities_)
        )
        if self.gaussians_ is not None:
            shares = self.gaussians_.posterior(scores, shares)
        return keeping_decisions(probabilities, shares.argmax(axis=1))

    def _vote_on_new(self, Xs: Any, present: Any) -> Array:
        views = self._new_views(Xs, present)
        if not hasattr(self, "gallery_"):
            gallery = JointGallery(self.projection_, self.spaces_)
            return gallery.links(self.projection_.scores(views)) @ self.anchor_scores_
        parts = (self.projection_.scores(views.rows(rows)) for rows in batches(views.n_samples))
        return np.vstack([self._vote(scores) for scores in parts])
