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
from mvsub.views.kinds import KindChoice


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
    data = read_paired(source_of(name).obtain(data_dir))
    kinds = declarations()[name].kinds.values()
    data = data.select_views(data.view_names[: len(kinds)])
    pairs = zip(data.views, kinds, strict=True)
    return replace(data, views=[X if k == "features" else sparse.csr_array(X) for X, k in pairs])
