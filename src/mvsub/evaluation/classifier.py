"""The classifier that judges every recognition method's features."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import check_array, gen_batches

from mvsub.evaluation.draw import Task
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.scaling import unit_rows

_QUERIES_AT_ONCE = 256


@dataclass(frozen=True)
class NearestNeighbours:
    """A vote among the k nearest training samples."""

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    k: Annotated[int, Field(ge=1)] = 1
    metric: Literal["cosine", "euclidean"] = "cosine"

    def __call__(self, gallery: Array, labels: Indices, queries: Array) -> Indices:
        if self.metric == "cosine":
            # The same ranking, by the much faster Euclidean search.
            gallery, queries = unit_rows(gallery), unit_rows(queries)
        if self.k == 1:
            return labels[_nearest(gallery, queries)]
        return KNeighborsClassifier(self.k, algorithm="brute").fit(gallery, labels).predict(queries)


def _nearest(gallery: Array, queries: Array) -> Indices:
    """Each query's nearest row, at under half the cost of scikit-learn's search for any k."""
    gallery, queries = (check_array(A, dtype=np.float64) for A in (gallery, queries))
    halves = np.einsum("ij,ij->i", gallery, gallery) / 2
    batches = gen_batches(len(queries), _QUERIES_AT_ONCE)
    return np.concatenate([(queries[rows] @ gallery.T - halves).argmax(axis=1) for rows in batches])
