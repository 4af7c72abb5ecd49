"""What a paired view is: features, counts or a graph. One rule decides, for files and methods.

`features` are measurements. `counts` are mostly zero, as word counts and their tf-idf are. A
`graph` has a column for each sample, as links, kernels and distances have, so whatever happens to
a sample's row must happen to its column too.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvsub.numerics.arrays import Mask, Matrix
from mvsub.views.rules import DEFAULT_RULES, DataError, Rules

Kind: TypeAlias = Literal["features", "counts", "graph"]
# One kind for all views, one for each in order, or some by name. None leaves it to the rule.
KindChoice: TypeAlias = Kind | Sequence[Kind | None] | Mapping[str, Kind | None] | None
KINDS: tuple[Kind, ...] = get_args(Kind)
# The kind of a view that has been read but not yet settled. No method ever sees it.
UNDECIDED: Any = None

_MOSTLY_ZERO = 0.75
_TOO_SMALL_TO_TELL = 4
# Relative to the largest entry, and wide enough for a kernel computed in single precision.
_ASYMMETRY = 1e-5


def infer_kind(X: Matrix, present: Mask | None = None) -> Kind:
    """The kind that the values suggest, judged on the samples that have the view.

    A square view is a graph if it is symmetric. So is one that is mostly zero with a diagonal that
    is all empty or all filled: a directed graph has that, and word counts only by chance.
    """
    present = np.ones(X.shape[0], dtype=bool) if present is None else present
    if X.shape[0] == X.shape[1] and present.sum() >= _TOO_SMALL_TO_TELL:
        among = X if present.all() else X[np.ix_(present, present)]
        loops = np.count_nonzero(among.diagonal())
        if is_symmetric(among) or (loops in (0, present.sum()) and is_mostly_zero(among)):
            return "graph"
    return "counts" if is_mostly_zero(X, present) else "features"


def is_mostly_zero(X: Matrix, present: Mask | None = None) -> bool:
    """Whether over three quarters of the median row is zero, however the view is stored.

    The median, because imputed rows are full.
    """

    def are_few(filled: NDArray[Any]) -> bool:
        filled = filled if present is None else filled[present]
        return bool(filled.size and np.median(filled) < (1 - _MOSTLY_ZERO) * X.shape[1])

    # The stored entries are counted already, and a row has no more filled ones than those.
    if isinstance(X, sparse.csr_array) and are_few(np.diff(X.indptr)):
        return True
    return are_few((X != 0).sum(axis=1))


def is_symmetric(X: Any) -> bool:
    """Whether it is square and symmetric, as a kernel, a distance matrix or a graph is."""
    if X.shape[0] != X.shape[1] or X.shape[0] < _TOO_SMALL_TO_TELL:
        return False
    X = X.astype(np.float64, copy=False)
    with np.errstate(invalid="ignore", over="ignore"):
        return _largest_finite(X - X.T) <= _ASYMMETRY * _largest_finite(X)


def reads_as_counts(X: Matrix, kind: Kind | None) -> bool:
    """Whether rows taken as features are scaled as text. A graph's are, if they are mostly zero."""
    return kind == "counts" or (kind != "features" and is_mostly_zero(X))


def chosen_kinds(
    choice: KindChoice, n_views: int, names: Sequence[str] = (), rules: Rules = DEFAULT_RULES
) -> list[Kind | None]:
    """A user's choice as one entry for each view."""
    key = rules.key("kinds")
    chosen: list[Any]
    if isinstance(choice, str) or not isinstance(choice, Iterable):
        chosen = [choice] * n_views
    elif isinstance(choice, Mapping):
        by_name = {str(name): kind for name, kind in choice.items()}
        if unknown := [name for name in by_name if name not in names]:
            cure = f"Choose from: {', '.join(names)}" if names else "Give a list instead"
            raise DataError(f"{key} names the view '{unknown[0]}', which is not there. {cure}.")
        chosen = [by_name.get(name) for name in names] or [None] * n_views
    else:
        chosen = list(choice)
    if len(chosen) != n_views:
        raise DataError(f"{key} lists {len(chosen)} for {n_views} views. Give one for each view.")
    if wrong := [kind for kind in chosen if kind not in (*KINDS, None)]:
        raise DataError(f"{key} holds {wrong[0]!r}. Choose from: {', '.join(KINDS)}.")
    return chosen


def settle_kinds(
    matrices: Sequence[Matrix],
    present: Mask,
    choice: KindChoice = None,
    names: Sequence[str] = (),
    rules: Rules = DEFAULT_RULES,
) -> tuple[Kind, ...]:
    """Each view's kind: as chosen, and otherwise by the rule."""
    chosen = chosen_kinds(choice, len(matrices), names, rules)
    for name, X, kind in zip(names or range(len(matrices)), matrices, chosen, strict=True):
        if kind == "graph" and X.shape[0] != X.shape[1]:
            raise DataError(
                f"{rules.key('kinds')} makes view {name} a graph, which needs a column for each "
                f"sample, but it is {X.shape[0]}×{X.shape[1]}. Make it counts or features."
            )
    views = zip(matrices, present.T, chosen, strict=True)
    return tuple(kind or infer_kind(X, rows) for X, rows, kind in views)


def take_samples(X: Matrix, kind: Kind | None, rows: NDArray[Any]) -> Matrix:
    """The view of these samples alone, in this order."""
    return X[np.ix_(rows, rows)] if kind == "graph" else X[rows]


def erase(X: Matrix, rows: Mask, columns: Mask | None = None, blank: float = 0.0) -> Matrix:
    """X with zeros in these columns and `blank` in these rows, which if sparse are left empty."""
    if not rows.any() and (columns is None or not columns.any()):
        return X
    if isinstance(X, np.ndarray):
        X = np.where(rows[:, None], blank, X)
        if columns is not None:
            X[np.ix_(~rows, columns)] = 0
        return X
    X = X.copy()
    X.data[np.repeat(rows, np.diff(X.indptr))] = 0
    if columns is not None:
        X.data[columns[X.indices]] = 0
    X.eliminate_zeros()
    return X


def _largest_finite(X: Any) -> float:
    values = np.abs(X if isinstance(X, np.ndarray) else sparse.csr_array(X).data)
    return float(values.max(initial=0, where=np.isfinite(values)))
