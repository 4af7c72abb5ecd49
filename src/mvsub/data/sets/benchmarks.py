"""Paired views that come as ready features in one pinned .mat file.

Such a set needs no code: `load_NAME`, as in `load_hw`, exists once conf/dataset/ declares NAME.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from scipy import sparse

from mvsub.data.containers import PairedData
from mvsub.data.declarations import declarations, source_of
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import as_declared, read_paired
from mvsub.views.kinds import KindChoice, erase


@cache
def __getattr__(attribute: str) -> Callable[..., PairedData]:
    name = attribute.removeprefix("load_")
    if name not in declarations() or declarations()[name].loader != f"{__name__}.{attribute}":
        raise AttributeError(f"module '{__name__}' has no attribute '{attribute}'")

    def load(
        data_dir: Folder = None, views: Sequence[str] | None = None, kinds: KindChoice = None
    ) -> PairedData:
        """The set, downloaded first if it is absent, with all of its views or the named ones."""
        return as_declared(name, _read(name, data_dir), views, kinds)

    load.__name__ = load.__qualname__ = attribute  # Pickle finds a function by its name.
    return load


def _read(name: str, data_dir: Folder) -> PairedData:
    """The declared views, which are the file's first. Text and graphs are nearly all zeros."""
    declared = declarations()[name]
    # What a pinned file's rows of zeros mean is known, so no rule has to guess it.
    reading = {"zero_rows": "keep"} | declared.reading
    data = read_paired(source_of(name).obtain(data_dir), **reading)
    kinds = declared.kinds.values()
    data = data.select_views(data.view_names[: len(kinds)])
    views = []
    for X, kind, present in zip(data.views, kinds, data.present.T, strict=True):
        views.append(X if kind == "features" else sparse.csr_array(erase(X, ~present)))
    return replace(data, views=views)
