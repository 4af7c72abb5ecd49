"""What lets the paired `auto_` estimators decide by one rule, and state their doubt by another."""

from mvsub.methods.assurance.calibration import keeping_decisions
from mvsub.methods.auto_paired.base import AutoPaired
from mvsub.methods.auto_paired.scores import Scores
from mvsub.numerics.arrays import Array


class AutoCalibrated(AutoPaired):
    """The Gaussians decide well, but are all but certain even where they are wrong.

    So they keep the decision, and a sample's probabilities are the mean of its nearest anchors'.

    Attributes:
        anchor_probabilities_: (n_anchors, n_classes), which the subclass sets.
    """

    anchor_probabilities_: Array

    def _vote(self, scores: Scores) -> Array:
        links, is_blank = self.gallery_.links(scores), ~scores.present.any(axis=1)

        def average(values: Array) -> Array:
            means = links @ values
            means[is_blank] = values.mean(axis=0)
            return means

        shares = average(self.anchor_scores_)
        if self.gaussians_ is not None:
            shares = self.gaussians_.posterior(scores, shares)
        return keeping_decisions(average(self.anchor_probabilities_), shares.argmax(axis=1))
