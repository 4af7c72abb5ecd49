"""The classifier that judges every recognition method's features."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field
from sklearn.neighbors import KNeighborsClassifier

from mvsub.evaluation.draw import Task
from mvsub.numerics.arrays import Array, Indices
from mvsub.numerics.scaling import unit_rows


@dataclass(frozen=True)
class NearestNeighbours:
    """A vote among the k nearest training samples."""

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    k: Annotated[int, Field(ge=1)] = 1
    metric: Literal["cosine", "euclidean"] = "cosine"

    def __call__(self, gallery: Array, labels: Indices, queries: Array) -> Indices:
        if self.metric == "cosine":
            # The same ranking, by scikit-learn's much faster Euclidean search.
            gallery, queries = unit_rows(gallery), unit_rows(queries)
        return KNeighborsClassifier(self.k, algorithm="brute").fit(gallery, labels).predict(queries)
