"""What lets the paired `auto_` estimators decide by one rule, and state their doubt by another."""

from collections.abc import Callable

import numpy as np

from mvsub.methods.assurance.calibration import keeping_decisions
from mvsub.methods.auto_paired.base import AutoPaired
from mvsub.methods.auto_paired.scores import Scores
from mvsub.numerics.arrays import Array


class AutoCalibrated(AutoPaired):
    """The Gaussians decide well, but are all but certain even where they are wrong.

    So they keep the decision, and the probabilities come from a sample's neighbours.
    """

    def _vote(self, scores: Scores) -> Array:
        links, has_scores = self.gallery_.links(scores), scores.present.any(axis=1, keepdims=True)

        def average(values: Array) -> Array:
            return np.where(has_scores, links @ values, values.mean(axis=0))

        votes = average(self.anchor_scores_)
        decisive = votes if self.gaussians_ is None else self.gaussians_.posterior(scores, votes)
        decided = decisive.argmax(axis=1)
        return keeping_decisions(self._probabilities(votes, average), decided)

    def _probabilities(self, votes: Array, average: Callable[[Array], Array]) -> Array:
        """`average` takes rows for the anchors to their mean over each sample's nearest ones."""
        return votes
