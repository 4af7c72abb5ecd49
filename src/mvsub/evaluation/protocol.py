"""From a data set to one repeat's trial: subsample, split, mask, pairing, noise and shuffle."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mvsub.data.containers import UNLABELLED, Dataset, PairedData, UnpairedData
from mvsub.evaluation.checks import (
    checked_mask,
    checked_noisy_images,
    checked_noisy_views,
    checked_pairing,
)
from mvsub.evaluation.draw import Draw, ProtocolError, Task
from mvsub.evaluation.masks import FoldMask, Masking
from mvsub.evaluation.noise import Noise
from mvsub.evaluation.pairing import Pairing, own_partners, paired_with
from mvsub.evaluation.problems import (
    ClusteringProblem,
    NearestNeighbours,
    Problem,
    RecognitionProblem,
    SemiSupervisedProblem,
)
from mvsub.evaluation.scores import task_scores
from mvsub.evaluation.splits import Split, subsample
from mvsub.numerics.arrays import Indices, Mask, Matrix
from mvsub.views.kinds import take_samples
from mvsub.views.views import ViewList

# Stands for the sample of a row that noise has added.
ADDED = -1


@dataclass(frozen=True)
class Trial:
    """A problem for the methods, and apart from it, what it takes to score their answers.

    Attributes:
        samples: The sample of each row that a method meets, or ADDED. For recognition, these are
            the training rows and then the queries.
        queried: Likewise for each query.
        truth: The class of each query; UNLABELLED if it is not scored.
        missing_rates: The share of missing `cells`, and of `samples` or `classes` that lack a view.
        corruption_rates: What the pairing and the noise came to, if there are any.
    """

    task: Task
    problem: Problem
    draw: Draw
    samples: Indices
    queried: Indices
    truth: Indices
    missing_rates: dict[str, float]
    corruption_rates: dict[str, float]

    def score(self, predictions: Indices) -> dict[str, float]:
        """The task's scores over the queries whose class is known; none if there are none."""
        known = self.truth != UNLABELLED
        return task_scores(self.task, self.truth[known], predictions[known]) if known.any() else {}

    def in_data_order(self, per_query: Indices) -> Indices:
        """A value for each sample of the data set; UNLABELLED for those that are not queries."""
        values = np.full(len(self.draw.test), UNLABELLED)
        is_sample = self.queried != ADDED
        values[self.queried[is_sample]] = per_query[is_sample]
        return values


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How a data set becomes trials. Nothing here depends on the method."""

    task: Task
    data: Dataset
    data_name: str
    seed: int
    split: Split
    mask: Masking | FoldMask | None = None
    pairing: Pairing | None = None
    noise: Noise | None = None
    max_samples: int | None = None
    classifier: NearestNeighbours = field(default_factory=NearestNeighbours)
    shuffle_labels: bool = False
    # An audit: the samples come class by class, as in most benchmark files.
    sort_by_class: bool = False

    @property
    def n_samples(self) -> int:
        """How many of the data's samples take part in a repeat."""
        return min(self.data.n_samples, self.max_samples or self.data.n_samples)

    def stream(self, repeat: int, purpose: str) -> np.random.Generator:
        """Random numbers of their own for each purpose, so that adding noise moves no split."""
        keys = [zlib.crc32(name.encode()) for name in (self.data_name, purpose)]
        return np.random.default_rng([self.seed, repeat, *keys])

    def draw(self, repeat: int) -> Draw:
        """The choices of a repeat but for its noise, or a ProtocolError if they do not suit."""
        kept = self._kept(repeat)
        return _over_all_samples(self._draw(self._part(kept), kept, repeat), kept, self.data)

    def trial(self, repeat: int) -> Trial:
        """What the methods meet in a repeat."""
        kept = self._kept(repeat)
        data = self._part(kept)
        draw = self._draw(data, kept, repeat)
        if isinstance(data, UnpairedData):
            trial = self._unpaired_trial(data, draw, repeat)
        else:
            trial = self._paired_trial(data, draw, repeat)
        # So far the samples were numbered within the part.
        return replace(
            trial,
            draw=_over_all_samples(draw, kept, self.data),
            samples=_looked_up(kept, trial.samples, ADDED),
            queried=_looked_up(kept, trial.queried, ADDED),
        )

    def caveats(self) -> list[str]:
        """Where the protocol departs from what its settings say."""
        caveats = []
        if hasattr(self.split, "caveats"):
            caveats += self.split.caveats(self._part(self._kept(0)))
        if self.max_samples is not None and self.max_samples > self.data.n_samples:
            caveats.append(
                f"max_samples is {self.max_samples}, but there are only {self.data.n_samples} "
                "samples, and all are used."
            )
        return caveats

    def _kept(self, repeat: int) -> Indices:
        if self.n_samples == self.data.n_samples:
            return np.arange(self.n_samples)
        return subsample(self.data, self.n_samples, self.stream(repeat, "subsample"))

    def _part(self, kept: Indices) -> Dataset:
        return self.data if len(kept) == self.data.n_samples else self.data.take(kept)

    def _draw(self, data: Dataset, kept: Indices, repeat: int) -> Draw:
        """The draw within `data`, which holds the samples `kept` of the data set."""
        train, test = self._call("split", self.split, data, repeat)
        draw = Draw(self._order(data, repeat), train, test)
        if isinstance(data, UnpairedData):
            return replace(draw, train=self._training_samples(data, train, repeat))
        present = self._present(data, kept, repeat)
        if self.pairing is None:
            return replace(draw, present=present)
        paired = self._call("pairing", self.pairing, data.hide(present), repeat)
        partners, aligned = checked_pairing(paired, present)
        return replace(draw, present=present, partners=partners, aligned=aligned)

    def _order(self, data: Dataset, repeat: int) -> Indices:
        order = self.stream(repeat, "order").permutation(data.n_samples)
        if not self.sort_by_class:
            return order
        if data.labels is None:
            raise ProtocolError("order=sorted needs labels, and there are none. Leave it out.")
        return order[np.argsort(data.labels[order], kind="stable")]

    def _training_samples(self, data: UnpairedData, train: Mask, repeat: int) -> Mask:
        if self.mask is not None:
            rows = np.flatnonzero(train)
            train = train.copy()
            staying = self._call("mask", self.mask, data.take(rows), repeat)
            train[rows] = checked_mask(staying, rows.shape)
        if self.classifier.k > train.sum():
            raise ProtocolError(
                f"classifier.k={self.classifier.k} exceeds the {train.sum()} training samples. "
                "Lower it."
            )
        return train

    def _present(self, data: PairedData, kept: Indices, repeat: int) -> Mask:
        present = data.present
        if isinstance(self.mask, FoldMask):
            present = present & self.mask.fold(repeat)[kept]
        elif self.mask is not None:
            shown = self._call("mask", self.mask, data, repeat)
            present = present & checked_mask(shown, present.shape)
        if (blank := np.flatnonzero(~present.any(axis=1))).size:
            raise ProtocolError(
                f"{blank.size} samples are left with no view (the first is "
                f"'{data.ids[blank[0]]}'). Select more views, or use another mask."
            )
        if (unused := np.flatnonzero(~present.any(axis=0))).size:
            raise ProtocolError(
                f"No sample is left with the view {data.view_names[unused[0]]}. Hide less, keep "
                "more samples, or leave it out with dataset.views."
            )
        return present

    def _call(self, group: str, option: Any, data: Dataset, repeat: int) -> Any:
        """Call a split, mask, pairing or noise with the random numbers that are its own."""
        if isinstance(data, PairedData):  # A user's mask may well write into `present`.
            data = replace(data, present=data.present.copy())
        try:
            return option(data, self.stream(repeat, group))
        except (ProtocolError, MemoryError):
            raise
        except Exception as error:  # A user's class can raise anything.
            raise ProtocolError(
                f"The {group} {type(option).__name__} failed ({type(error).__name__}: {error}). "
                f"It is called as {group}(data, rng), where data is a mvsub.{type(data).__name__}."
            ) from error

    def _unpaired_trial(self, data: UnpairedData, draw: Draw, repeat: int) -> Trial:
        assert data.labels is not None
        train, test = draw.order[draw.train[draw.order]], draw.order[draw.test[draw.order]]
        samples = np.concatenate([train, test])
        X, rates = data.X[samples].astype(np.float64), {}
        if self.noise is not None:
            images = replace(data.take(samples), X=X.copy())
            noisy = self._call("noise", self.noise, images, repeat)
            clean, X = X, checked_noisy_images(noisy, X.shape)
            rates = _noise_rates([clean], [X], np.ones((len(X), 1), dtype=bool))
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
        trained = np.zeros((len(data.class_names), len(data.view_names)), dtype=bool)
        trained[labels, data.views[train]] = True
        missing = _missing_rates(trained[:, trained.any(axis=0)], "classes")
        return Trial(self.task, problem, draw, samples, test, data.labels[test], missing, rates)

    def _paired_trial(self, data: PairedData, draw: Draw, repeat: int) -> Trial:
        assert draw.present is not None
        Xs, present, rates = self._corrupted(data.hide(draw.present), draw, repeat)
        rows = _with_added_rows(draw.order, len(present), self.stream(repeat, "added"))
        shuffled = [take_samples(X, kind, rows) for X, kind in zip(Xs, data.kinds, strict=True)]
        views = ViewList(shuffled, data.kinds)
        samples = np.where(rows < data.n_samples, rows, ADDED)
        labels = np.full(len(rows), UNLABELLED)
        if data.labels is not None:
            labels = _looked_up(data.labels, samples, UNLABELLED)
        aligned = None if draw.aligned is None else _looked_up(draw.aligned, samples, False)

        problem: Problem
        if self.task == "clustering":
            queries = np.ones(len(rows), dtype=bool)
            problem = ClusteringProblem(views, present[rows], queries, aligned=aligned)
        else:
            queries = _looked_up(draw.test, samples, False)
            shown = np.where(_looked_up(draw.train, samples, False), labels, UNLABELLED)
            problem = SemiSupervisedProblem(views, present[rows], queries, shown, aligned=aligned)
        missing = _missing_rates(draw.present, "samples")
        queried, truth = samples[queries], labels[queries]
        return Trial(self.task, problem, draw, samples, queried, truth, missing, rates)

    def _corrupted(
        self, data: PairedData, draw: Draw, repeat: int
    ) -> tuple[list[Matrix], Mask, dict[str, float]]:
        """The views after the pairing and the noise, their presence, and the realised rates."""
        rates = {}
        if draw.partners is not None:
            data = replace(data, views=paired_with(data.views, data.kinds, draw.partners))
            is_wrong = (draw.partners != own_partners(data.present)).any(axis=1)
            rates["wrong_pairs"] = float(is_wrong.mean())
        if self.noise is None:
            return data.views, data.present, rates
        # A copy, since a user's noise may write into what it gets.
        copy = replace(data, views=[X.copy() for X in data.views])
        Xs, present = checked_noisy_views(self._call("noise", self.noise, copy, repeat), data)
        return Xs, present, rates | _noise_rates(data.views, Xs, data.present)


def _looked_up(per_sample: Any, samples: Indices, if_added: int) -> Any:
    return np.where(samples == ADDED, if_added, per_sample[samples])


def _with_added_rows(order: Indices, n_rows: int, rng: np.random.Generator) -> Indices:
    """`order`, with the rows that noise has added after the samples put in at random places."""
    added = rng.permutation(np.arange(len(order), n_rows))
    return np.insert(order, rng.integers(len(order) + 1, size=len(added)), added)


def _over_all_samples(draw: Draw, kept: Indices, data: Dataset) -> Draw:
    """A draw within the samples `kept`, as one of the whole set. The others have no part in it."""

    def spread(values: Any, default: Any) -> Any:
        default[kept] = values
        return default

    nobody = np.zeros(data.n_samples, dtype=bool)
    whole = Draw(
        order=kept[draw.order],
        train=spread(draw.train, nobody.copy()),
        test=spread(draw.test, nobody.copy()),
    )
    if isinstance(data, PairedData):
        whole = replace(whole, present=spread(draw.present, data.present.copy()))
        if draw.partners is not None:
            whole = replace(whole, partners=spread(kept[draw.partners], own_partners(data.present)))
        if draw.aligned is not None:
            whole = replace(whole, aligned=spread(draw.aligned, ~nobody))
    return whole


def _missing_rates(present: Mask, rows: str) -> dict[str, float]:
    return {rows: float(np.mean(~present.all(axis=1))), "cells": float(np.mean(~present))}


def _noise_rates(clean: list[Matrix], noisy: list[Matrix], present: Mask) -> dict[str, float]:
    """The shares of the views' rows and cells that changed, and the added rows per sample."""
    n, n_rows, n_cells, size = len(present), 0, 0, 0
    for before, after, has in zip(clean, noisy, present.T, strict=True):
        rows = np.flatnonzero(has)
        changes = (before[rows] != after[rows][:, : before.shape[1]]).sum(axis=1)
        n_rows += int(np.count_nonzero(changes))
        n_cells += changes.sum()
        size += len(rows) * before.shape[1]
    return {
        "noisy_rows": float(n_rows / present.sum()),
        "noisy_cells": float(n_cells / size),
        "added_samples": (noisy[0].shape[0] - n) / n,
    }
