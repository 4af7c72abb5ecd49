"""The two forms that a data set takes. Samples are rows."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvsub.data.errors import DataError
from mvsub.views.kinds import Kind, KindChoice, chosen_kinds, erase, settle_kinds, take_samples
from mvsub.views.marks import UNLABELLED as UNLABELLED
from mvsub.views.rules import Rules
from mvsub.views.views import ViewList, Views

if TYPE_CHECKING:
    import pandas as pd

    from mvsub.views.batches import BatchCorrection

Matrix: TypeAlias = NDArray[Any] | sparse.csr_array
Codes: TypeAlias = NDArray[np.integer[Any]]
Presence: TypeAlias = NDArray[np.bool_]

# Messages name a data set's keys as the command line does. Its label copies have been judged.
_FILE_RULES = Rules(caller="load", label_copies="keep")


class _SettledKinds(tuple[Kind, ...]):
    """Kinds that `dataclasses.replace` carries over, perhaps to views that they do not fit."""

    def fit(self, views: Sequence[Matrix]) -> bool:
        pairs = zip(self, views, strict=False)
        graphs = [X for kind, X in pairs if kind == "graph"]
        return len(self) == len(views) and all(X.shape[0] == X.shape[1] for X in graphs)


@dataclass(frozen=True, kw_only=True, eq=False)
class PairedData:
    """Samples that each have a row in every view.

    Attributes:
        views: One float64 (n, d_v) matrix per view, dense or CSR. A missing row is NaN in a dense
            view and empty in a sparse one. The list takes `kinds` along to an estimator.
        present: (n, n_views); whether each sample has each view.
        labels: Indices into `class_names`, UNLABELLED where unknown; None if there are none.
        ids: What the source calls each sample, or its row number from 1.
        feature_names: The column names of each view; None unless the source names its columns.
        kinds: What each view is. Left out, they follow the rule in `mvsub.views.kinds`.
        samples: The table that describes the samples, indexed by `ids`. No method sees it.
        notes: How the source was understood, and caveats to state with results.
        cautions: The notes that bear on a result: what was left out, filled in or guessed.
        orientation: The value for `load`'s key, if it found samples in a file's columns.
        reading: The keys of `load` that give another file these features, if some were derived.
        batches: (n,); the name of each sample's batch, if they were given.
        correction: How the differences between batches were removed from `views`.
        spellings: By view, how a table wrote the names that `feature_names` has in lower case.

    Examples:
        >>> import numpy as np
        >>> from mvsub import paired_data
        >>> data = paired_data({"a": np.eye(4, 3) + 1, "b": np.ones((4, 2))}, ["x", "y", "y", None])
        >>> part = data.select_views(["b"]).take(np.array([3, 1]))
        >>> part.views[0].shape, part.ids, part.labels.tolist()
        ((2, 2), ('4', '2'), [-1, 1])
    """

    views: list[Matrix]
    view_names: tuple[str, ...]
    present: Presence
    labels: Codes | None
    class_names: tuple[str, ...]
    ids: tuple[str, ...]
    feature_names: tuple[tuple[str, ...], ...] | None = None
    kinds: tuple[Kind, ...] = ()
    notes: tuple[str, ...] = field(default=())
    cautions: tuple[str, ...] = ()
    orientation: Any = None
    reading: dict[str, Any] | None = None
    samples: "pd.DataFrame | None" = None
    spellings: dict[str, dict[str, str]] | None = None
    batches: NDArray[np.str_] | None = None
    correction: "BatchCorrection | None" = None

    def __post_init__(self) -> None:
        stale = isinstance(self.kinds, _SettledKinds) and not self.kinds.fit(self.views)
        kinds = self._settled(None if stale else self.kinds or None)
        object.__setattr__(self, "kinds", _SettledKinds(kinds))
        # Without ids: row numbers would tell a method the order of a file.
        source = Views(
            list(self.views),
            self.present,
            kinds,
            batches=self.batches,
            correction=self.correction,
            rules=Rules(label_copies="keep"),
        )
        object.__setattr__(self, "views", ViewList(self.views, kinds, source))

    @property
    def n_samples(self) -> int:
        return len(self.ids)

    @cached_property
    def checksum(self) -> str:
        """A digest of everything that can affect a result."""
        names = (self.view_names, self.class_names, self.ids)
        # Kinds that follow from the values add nothing, so stored checksums stay valid.
        overridden = () if self.kinds == self._settled(None) else (tuple(self.kinds),)
        return _digest([*self.views, self.present, self.labels], names + overridden)

    def as_views(self) -> Views:
        """The views with their names and ids, as a `Schema` takes them."""
        return _as_views(
            self,
            list(self.views),
            self.present,
            kinds=tuple(self.kinds),
            names=self.view_names,
            columns=tuple(names or None for names in self.feature_names or ()),
            batches=self.batches,
            correction=self.correction,
        )

    def take(self, rows: Codes) -> Self:
        """These samples, in this order. A graph keeps the links among them."""
        columns = self.feature_names and tuple(
            tuple(names[row] for row in rows) if kind == "graph" else names
            for names, kind in zip(self.feature_names, self.kinds, strict=True)
        )
        views = zip(self.views, self.kinds, strict=True)
        return replace(
            self,
            views=[take_samples(X, kind, rows) for X, kind in views],
            feature_names=columns,
            present=self.present[rows],
            labels=None if self.labels is None else self.labels[rows],
            ids=tuple(self.ids[row] for row in rows),
            samples=None if self.samples is None else self.samples.iloc[rows],
            batches=None if self.batches is None else self.batches[rows],
        )

    def select_views(self, names: Sequence[str]) -> Self:
        """These views, in this order. Letter case is ignored unless it tells two views apart."""
        chosen = find_names(names, self.view_names, "view")
        columns = self.feature_names
        return replace(
            self,
            views=[self.views[index] for index in chosen],
            view_names=tuple(self.view_names[index] for index in chosen),
            present=self.present[:, chosen],
            feature_names=None if columns is None else tuple(columns[index] for index in chosen),
            kinds=tuple(self.kinds[index] for index in chosen),
            correction=self.correction and self.correction.select(chosen),
        )

    def with_kinds(self, kinds: KindChoice) -> Self:
        """The same data with these kinds, in order or by name. Other views keep theirs."""
        chosen = chosen_kinds(kinds, len(self.views), self.view_names, _FILE_RULES)
        merged = tuple(new or old for new, old in zip(chosen, self.kinds, strict=True))
        return replace(self, kinds=merged).hide(self.present)

    def hide(self, present: Presence) -> Self:
        """The same data with the values erased wherever `present` is false.

        A sample that lacks a graph loses its column there too, since that repeats its links.
        """
        present = present & self.present
        views = [
            erase(X, absent, absent if kind == "graph" else None, blank=np.nan)
            for X, kind, absent in zip(self.views, self.kinds, ~present.T, strict=True)
        ]
        return replace(self, views=views, present=present)

    def _settled(self, kinds: KindChoice) -> tuple[Kind, ...]:
        return settle_kinds(self.views, self.present, kinds, self.view_names, _FILE_RULES)


@dataclass(frozen=True, kw_only=True, eq=False)
class UnpairedData:
    """Samples in one feature space, each seen from a single view such as a pose.

    Attributes:
        X: (n, d), dense. Images stay uint8 here; convert before arithmetic.
        labels: Indices into `class_names`, UNLABELLED where unknown; None if there are none.
        views: Indices into `view_names`.
        ids: What the source calls each sample, or its row number from 1.
        value_range: The darkest and brightest possible pixel; None unless X holds images.
        image_size: The width and height of the images, if they came from a user's files.
        feature_names: The names of X's columns; None unless the source names them.
        samples: The table that describes the samples, indexed by `ids`. No method sees it.
        notes: How the source was understood, and caveats to state with results.
        cautions: The notes that bear on a result: what was left out, filled in or guessed.
        orientation: The value for `load`'s key, if it found samples in a file's columns.
        reading: The keys of `load` that give another file these features, if some were derived.

    Examples:
        >>> from mvsub import load_dataset
        >>> data = load_dataset("digit_poses")
        >>> len(data.X) == len(data.labels) == len(data.views) == data.n_samples
        True
    """

    X: NDArray[Any]
    labels: Codes | None
    class_names: tuple[str, ...]
    views: Codes
    view_names: tuple[str, ...]
    ids: tuple[str, ...]
    value_range: tuple[float, float] | None = None
    image_size: tuple[int, int] | None = None
    feature_names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = field(default=())
    cautions: tuple[str, ...] = ()
    orientation: Any = None
    reading: dict[str, Any] | None = None
    samples: "pd.DataFrame | None" = None

    @property
    def n_samples(self) -> int:
        return len(self.ids)

    @cached_property
    def checksum(self) -> str:
        """A digest of everything that can affect a result."""
        names = (self.view_names, self.class_names, self.value_range)
        return _digest([self.X, self.labels, self.views], names)

    def take(self, rows: Codes) -> Self:
        """These samples, in this order."""
        return replace(
            self,
            X=self.X[rows],
            labels=None if self.labels is None else self.labels[rows],
            views=self.views[rows],
            ids=tuple(self.ids[row] for row in rows),
            samples=None if self.samples is None else self.samples.iloc[rows],
        )

    def as_views(self) -> Views:
        """X as a single view, as a `Schema` takes it."""
        return _as_views(
            self,
            [self.X.astype(np.float64, copy=False)],
            np.ones((len(self.X), 1), dtype=bool),
            kinds=("features",),
            names=("features",),
            columns=(self.feature_names,),
        )


Dataset: TypeAlias = PairedData | UnpairedData


def row_numbers(n_samples: int) -> tuple[str, ...]:
    """Ids for samples that have none."""
    return tuple(str(row + 1) for row in range(n_samples))


def find_names(wanted: Sequence[str], known: Sequence[str], kind: str) -> list[int]:
    """The index in `known` of each wanted name."""
    by_name = {name.casefold(): index for index, name in enumerate(known)}
    by_name |= {name: index for index, name in enumerate(known)}
    found = []
    for name in map(str, wanted):
        index = by_name.get(name, by_name.get(name.casefold()))
        if index is None:
            raise DataError(f"There is no {kind} '{name}'. Choose from: {', '.join(known)}.")
        if index in found:
            raise DataError(f"The {kind} '{name}' is named twice. Name it once.")
        found.append(index)
    if not found:
        raise DataError(f"No {kind} is selected. Choose from: {', '.join(known)}.")
    return found


def _as_views(data: Dataset, matrices: list[Matrix], present: Presence, **fields: Any) -> Views:
    import pandas as pd  # Slow to import, and an experiment does without it.

    # A lone table lists its categorical columns without its name.
    listed = (data.reading or {}).get("categorical") or ()
    categorical = [
        listed.get(name, ()) if isinstance(listed, dict) else listed for name in fields["names"]
    ]
    return Views(
        matrices,
        present,
        ids=pd.Index(data.ids) if len(data.ids) == len(present) else None,
        categorical=tuple(map(tuple, categorical)),
        rules=_FILE_RULES,
        is_settled=True,
        **fields,
    )


def _digest(matrices: Iterable[Matrix | None], names: object) -> str:
    digest = hashlib.sha256(repr(names).encode())
    for X in matrices:
        if X is None:
            continue
        for array in [X] if isinstance(X, np.ndarray) else [X.data, X.indices, X.indptr]:
            digest.update(f"{X.shape}{array.dtype}".encode())
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
