"""What a reader found, before the checks that every format shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mvsub.data.containers import Codes, Matrix, Presence, row_numbers
from mvsub.views.kinds import Kind, take_samples


@dataclass(eq=False)
class Draft:
    """Matrices with one row per sample, which may still hold NaN anywhere.

    Attributes:
        labels: Each sample's class, "" where unknown.
        present: (n, n_views), if the source says outright which views are present.
        sample_views: Each sample's view. It makes the data unpaired, with a single matrix.
        positions: For tables, the sample that each row of each table became.
        samples: A DataFrame that describes the samples, with a row for each, in their order.
        kinds: Each view's kind, as far as it is settled.
        reading: The keys that give another file the same features, if some were derived.
    """

    matrices: list[Matrix]
    names: list[str]
    ids: list[str] | None = None
    labels: list[str] | None = None
    present: Presence | None = None
    sample_views: list[str] | None = None
    feature_names: list[tuple[str, ...]] | None = None
    value_range: tuple[float, float] | None = None
    image_size: tuple[int, int] | None = None
    positions: Sequence[Codes] | None = None
    samples: Any = None
    kinds: list[Kind | None] | None = None
    reading: dict[str, Any] | None = None
    spellings: dict[str, dict[str, str]] | None = None

    def take(self, rows: Codes) -> Self:
        """These samples. They keep their row numbers in the source, if they have no ids."""

        def chosen(texts: Sequence[str] | None) -> list[str] | None:
            return None if texts is None else [texts[row] for row in rows]

        kinds = self.kinds or [None] * len(self.matrices)
        columns = self.feature_names and [
            tuple(names[row] for row in rows) if kind == "graph" else names
            for names, kind in zip(self.feature_names, kinds, strict=True)
        ]
        views = zip(self.matrices, kinds, strict=True)
        return replace(
            self,
            matrices=[take_samples(X, kind, rows) for X, kind in views],
            feature_names=columns,
            ids=chosen(self.ids or row_numbers(self.matrices[0].shape[0])),
            labels=chosen(self.labels),
            present=None if self.present is None else self.present[rows],
            sample_views=chosen(self.sample_views),
            samples=None if self.samples is None else self.samples.iloc[rows],
            positions=None,
        )
