"""From a data set to the trial of one repeat: split, mask, noise and shuffle."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from mvsub.data.containers import UNLABELLED, Dataset, PairedData, UnpairedData
from mvsub.evaluation.classifier import NearestNeighbours
from mvsub.evaluation.draw import Draw, ProtocolError, Task
from mvsub.evaluation.masks import Masking
from mvsub.evaluation.noise import PixelNoise
from mvsub.evaluation.problems import (
    ClusteringProblem,
    Problem,
    RecognitionProblem,
    SemiSupervisedProblem,
)
from mvsub.evaluation.scores import classification_scores, clustering_scores
from mvsub.evaluation.splits import Split
from mvsub.numerics.arrays import Indices


@dataclass(frozen=True)
class Trial:
    """A problem for the methods, and apart from it, the true class of each of its queries."""

    problem: Problem
    truth: Indices
    draw: Draw

    def score(self, predictions: Indices) -> dict[str, float]:
        """The task's scores over the queries whose class is known; none if there are none."""
        known = self.truth != UNLABELLED
        if not known.any():
            return {}
        clustering = isinstance(self.problem, ClusteringProblem)
        scores = clustering_scores if clustering else classification_scores
        return scores(self.truth[known], predictions[known])


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How a data set becomes trials. Nothing here depends on the method."""

    task: Task
    data: Dataset
    data_name: str
    seed: int
    split: Split
    mask: Masking | None = None
    noise: PixelNoise | None = None
    classifier: NearestNeighbours = field(default_factory=NearestNeighbours)
    shuffle_labels: bool = False
    # An audit: the samples come class by class, as in most benchmark files.
    sort_by_class: bool = False

    def stream(self, repeat: int, purpose: str) -> np.random.Generator:
        """Random numbers of their own for each purpose, so that adding noise moves no split."""
        keys = [zlib.crc32(name.encode()) for name in (self.data_name, purpose)]
        return np.random.default_rng([self.seed, repeat, *keys])

    def draw(self, repeat: int) -> Draw:
        """The split and mask of a repeat, or a ProtocolError if they do not suit the data."""
        data = self.data
        train, test = self.split(data, self.stream(repeat, "split"))
        order = self.stream(repeat, "order").permutation(data.n_samples)
        if self.sort_by_class:
            if data.labels is None:
                raise ProtocolError("order=sorted needs labels, and there are none. Leave it out.")
            order = order[np.argsort(data.labels[order], kind="stable")]
        draw = Draw(order, train, test, data.present if isinstance(data, PairedData) else None)
        if self.mask is not None:
            draw = self.mask(data, draw, self.stream(repeat, "mask"), repeat)
        self._check(draw)
        return draw

    def caveats(self) -> list[str]:
        """Where the protocol departs from what its settings say."""
        return self.split.caveats(self.data) if hasattr(self.split, "caveats") else []

    def trial(self, repeat: int) -> Trial:
        draw = self.draw(repeat)
        if isinstance(self.data, UnpairedData):
            return self._unpaired_trial(self.data, draw, repeat)
        return self._paired_trial(self.data, draw)

    def _check(self, draw: Draw) -> None:
        if isinstance(self.data, UnpairedData):
            if self.noise is not None:
                self.noise.pixel_range(self.data)
            if self.classifier.k > draw.train.sum():
                raise ProtocolError(
                    f"classifier.k={self.classifier.k} exceeds the {draw.train.sum()} training "
                    "samples. Lower it."
                )
        elif draw.present is not None and (blank := np.flatnonzero(~draw.present.any(axis=1))).size:
            raise ProtocolError(
                f"{blank.size} samples are left with no view (the first is "
                f"'{self.data.ids[blank[0]]}'). Select more views, or use another mask."
            )

    def _unpaired_trial(self, data: UnpairedData, draw: Draw, repeat: int) -> Trial:
        assert data.labels is not None
        train, test = draw.order[draw.train[draw.order]], draw.order[draw.test[draw.order]]
        X = data.X[np.concatenate([train, test])].astype(np.float64)
        if self.noise is not None:
            X = self.noise(X, self.noise.pixel_range(data), self.stream(repeat, "noise"))
        labels = data.labels[train]
        shuffled = self.stream(repeat, "labels").permutation(labels)
        problem = RecognitionProblem(
            X=X[: len(train)],
            labels=labels,
            taught_labels=shuffled if self.shuffle_labels else labels,
            views=data.views[train],
            queries=X[len(train) :],
            classifier=self.classifier,
        )
        return Trial(problem, data.labels[test], draw)

    def _paired_trial(self, data: PairedData, draw: Draw) -> Trial:
        assert draw.present is not None
        seen = data.hide(draw.present).take(draw.order)
        labels = np.full(seen.n_samples, UNLABELLED) if seen.labels is None else seen.labels
        if self.task == "clustering":
            everyone = np.ones(seen.n_samples, dtype=bool)
            return Trial(ClusteringProblem(seen.views, seen.present, everyone), labels, draw)
        shown, test = np.where(draw.train[draw.order], labels, UNLABELLED), draw.test[draw.order]
        return Trial(
            SemiSupervisedProblem(seen.views, seen.present, test, shown), labels[test], draw
        )
