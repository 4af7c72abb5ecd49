"""The parameters and the steps that `AutoClassifier` and `AutoClusterer` have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from mvsub.diagnostics.calibration import keeping_decisions
from mvsub.methods.auto.batches import for_each_batch
from mvsub.methods.auto.fusion import Ranking, Space, evenly_spread, fuse
from mvsub.methods.auto.gallery import Gallery
from mvsub.methods.auto.gaussians import Gaussians
from mvsub.methods.auto.metrics import local_metrics, local_whitening, whitening
from mvsub.methods.auto.reduction import Recipe, Scores
from mvsub.methods.auto.representation import Representation, Samples, represent
from mvsub.methods.auto.screening import N_WITNESSES, OUTLYING, Spacing, familiarity
from mvsub.methods.base import PairedMethod
from mvsub.methods.parameters import estimator
from mvsub.numerics.arrays import Array, Indices, Sparse
from mvsub.numerics.graphs import neighbour_graph
from mvsub.views.views import Views

# Beside 1 for all single views. It finds groups that only the views together tell apart.
_JOINT_WEIGHT = 0.2
_LEARNING, _LEARNING_PER_GROUP = 600, 60
# Of an outlier's probabilities, so that its best group stays the best.
_LEAST_KEPT = 1e-3


@dataclass(frozen=True)
class Links:
    """The anchors' ranking, and the views' metrics under which it was made."""

    ranking: Ranking
    metrics: list[Array]


@estimator
class AutoPaired(PairedMethod):
    """Links anchors by their ranks in all views, and carries scores from them to other samples.

    Args:
        distrust: Set aside wild cells, copies, outliers and wrong pairs.
        detect_text: Scale views of counts as text. If off, all are dense z-scores.
        scale_depth: Divide dense counts by each sample's depth, if that varies.
        root_skewed: Even out skewed and heavy-tailed features, by a root or by asinh.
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
        distrusted_cells_: For each view, a sparse (n_samples, n_features) mask of the wild cells,
            which were read as their feature's median.
        distrusted_samples_: (n_samples,) marks the outliers. They have a label, but shaped none.
        distrusted_pairs_: (n_samples, n_views) marks the rows that were set aside as another
            sample's, because they disagree with the other views or `aligned` said so.
        duplicates_: (n_samples,) marks the copies of other samples, which were not counted again.
        projection_: The map from views to their scores and the joint space.
        gallery_: The anchors, for other samples to find their neighbours among.
        anchor_scores_: (n_anchors, n_classes) class shares, which other samples average.
        spacing_: How far the anchors lie apart, to tell samples that are like none of them.
        gaussians_: If there are any, they revise that average.
        anchor_probabilities_: Averaged in the same way, to say how sure the decision is.
    """

    handles_missing_views: ClassVar[bool] = True
    handles_unaligned: ClassVar[bool] = True
    reads_in_batches: ClassVar[bool] = True

    distrust: bool = True
    detect_text: bool = True
    scale_depth: bool = True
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
        joint = np.empty((views.n_samples, self.projection_.axes.shape[1]), views.precision)

        def place(batch: slice) -> None:
            joint[batch] = self.projection_.apply(views.rows(batch))

        for_each_batch(place, views.n_samples)
        return joint

    def predict_proba(self, Xs: Any, present: Any = None) -> Array:
        """(n_samples, n_groups) probabilities of new samples' classes or clusters.

        They are nearly equal for a sample that is like none of the fit's. Views may be missing.
        """
        return _flattened(*self._vote_on_new(self._new_views(Xs, present)))

    def predict_confidence(self, Xs: Any, present: Any = None) -> Array:
        """(n_samples,) how sure `predict` is. It nears 0 for a sample like none of the fit's."""
        P, excess = self._vote_on_new(self._new_views(Xs, present))
        return P.max(axis=1) * familiarity(excess)

    def _represent(
        self, views: Views, n_groups: int, labels: Indices | None = None
    ) -> Representation:
        """Fit `projection_` and `view_weights_` on samples that can be trusted."""
        if views.n_samples < 3:
            raise ValueError(
                f"{type(self).__name__} needs at least 3 samples, but got {views.n_samples}."
            )
        recipe = Recipe(
            n_groups,
            distrust=self.distrust,
            detect_text=self.detect_text,
            scale_depth=self.scale_depth,
            root_skewed=self.root_skewed,
            denoise=self.denoise,
            smooth_graphs=self.smooth_graphs,
            weigh_views=self.weigh_views,
            fill_views=self.fill_views,
        )
        fit = represent(views, recipe, self.n_anchors, labels)
        self.projection_, self.view_weights_ = fit.maps.projection, fit.maps.weights
        self.distrusted_pairs_ = views.present & ~fit.maps.views.present
        return fit

    def _link(
        self,
        anchors: Samples,
        n_groups: int,
        sizes: Sequence[int],
        n_refinements: int,
        most: int = 0,
    ) -> Links:
        """Rank `most` partners or more, under metrics re-learned from graphs of `sizes`."""
        metrics = self._first_metrics(anchors.scores, n_groups)
        joint_metric = self._first_metric(anchors.joint, n_groups)
        # A metric has few parameters, so some of the anchors are enough to learn it.
        count = max(_LEARNING, _LEARNING_PER_GROUP * n_groups)
        learners = anchors.take(evenly_spread(anchors.joint, count))
        for _ in range(n_refinements):
            W = self._rank(learners, metrics, joint_metric, max(sizes)).graph(sizes)
            metrics = local_metrics(learners.scores, W)
            joint_metric = local_whitening(learners.joint, W)
        return Links(self._rank(anchors, metrics, joint_metric, max(most, *sizes)), metrics)

    def _first_metrics(self, scores: Scores, n_groups: int) -> list[Array]:
        views = zip(scores.blocks, scores.present.T, strict=True)
        return [self._first_metric(T[rows], n_groups) for T, rows in views]

    def _first_metric(self, Z: Array, n_groups: int) -> Array:
        return whitening(Z, n_groups) if self.whiten else np.eye(Z.shape[1])

    def _rank(
        self, anchors: Samples, metrics: list[Array], joint_metric: Array, n_neighbors: int
    ) -> Ranking:
        """The joint space is trusted as far as a sample has the views that make it."""
        present, weights = anchors.scores.present.astype(np.float64), self.view_weights_
        spaces = [Space(anchors.joint @ joint_metric, present @ weights, _JOINT_WEIGHT)]
        if self.fuse_ranks:
            views = zip(anchors.scores.blocks, metrics, present.T, weights, strict=True)
            spaces += [Space(T @ metric, rows, weight) for T, metric, rows, weight in views]
        return fuse(spaces, n_neighbors)

    def _keep_anchors(
        self,
        anchors: Samples,
        links: Links,
        gallery: Gallery,
        gaussians: Gaussians | None,
        shares: Array,
        probabilities: Array,
    ) -> None:
        witnesses = links.ranking.partners[:, :N_WITNESSES]
        self.spacing_: Spacing | None = Spacing.fit(anchors.joint, anchors.residuals, witnesses)
        self.gallery_, self.gaussians_ = gallery, gaussians
        self.anchor_scores_, self.anchor_probabilities_ = shares, probabilities

    def _extend(self, fit: Representation, nodes: Indices, probabilities: Array) -> Array:
        """The `probabilities` of the rows `nodes`, and the vote on all other samples.

        This one pass also sets `embedding_`, `confidence_` and what was distrusted.
        """
        views, n = fit.maps.views, fit.maps.views.n_samples
        self.embedding_ = np.empty((n, self.projection_.axes.shape[1]), views.precision)
        P, excess = np.empty((n, probabilities.shape[1])), np.full(n, -np.inf)
        is_open = np.ones(n, dtype=bool)
        P[nodes], is_open[nodes] = probabilities, False
        wild: dict[int, list[Sparse]] = {}

        def place(batch: slice) -> None:
            samples = self._located(views, batch)
            self.embedding_[batch] = samples.joint
            wild[batch.start] = self.projection_.wild_cells(views.rows(batch))
            if is_open[batch].any():
                others = samples.take(np.flatnonzero(is_open[batch]))
                P[others.rows], excess[others.rows] = self._vote(others)

        for_each_batch(place, n)
        excess[fit.outliers] = np.inf
        by_view = zip(*(wild[start] for start in sorted(wild)), strict=True)
        self.distrusted_cells_ = [sparse.vstack(parts, format="csr") for parts in by_view]
        self.distrusted_samples_ = (excess > OUTLYING) & self.distrust
        self.duplicates_ = fit.originals != np.arange(n)
        copies = np.flatnonzero(self.duplicates_)
        for values in (P, excess, self.distrusted_samples_, self.distrusted_pairs_):
            values[copies] = values[fit.originals[copies]]
        self.duplicates_[fit.near_copies] = True
        self.confidence_ = P.max(axis=1) * familiarity(excess)
        return _flattened(P, excess)

    def _located(self, views: Views, batch: slice) -> Samples:
        scores = self.projection_.scores(views.rows(batch))
        rows = np.arange(batch.start, batch.stop)
        return Samples.of(rows, scores, self.projection_, self.view_weights_)

    def _vote(self, samples: Samples) -> tuple[Array, Array]:
        """Probabilities from each sample's nearest anchors, and its `Spacing.excess` there.

        A sample with no scores gets the mean of all anchors. The Gaussians decide, but are all but
        certain even where wrong, so they state no doubt.
        """
        scores = samples.scores
        weights, neighbours = self.gallery_.search(scores)
        links = neighbour_graph(weights, neighbours, len(self.anchor_scores_))
        is_blank = scores.present.sum(axis=1) == 0
        shares, probabilities = (
            np.where(is_blank[:, None], values.mean(axis=0), links @ values)
            for values in (self.anchor_scores_, self.anchor_probabilities_)
        )
        if self.gaussians_ is not None:
            shares = self.gaussians_.posterior(scores, shares)
        excess = np.full(len(shares), -np.inf)
        if self.spacing_ is not None:
            witnesses = neighbours[:, :N_WITNESSES]
            excess = self.spacing_.excess(samples.joint, samples.residuals, witnesses)
        return keeping_decisions(probabilities, shares.argmax(axis=1)), excess

    def _vote_on_new(self, views: Views) -> tuple[Array, Array]:
        n = views.n_samples
        P, excess = np.empty((n, self.anchor_scores_.shape[1])), np.empty(n)

        def vote(batch: slice) -> None:
            P[batch], excess[batch] = self._vote(self._located(views, batch))

        for_each_batch(vote, n)
        return P, excess


def _flattened(P: Array, excess: Array) -> Array:
    """P, moved in place towards equal shares as far as a sample is unfamiliar."""
    kept = np.maximum(familiarity(excess), _LEAST_KEPT)[:, None]
    P *= kept
    P += (1 - kept) / P.shape[1]
    return P
