"""MSRCv1, HW and BBCSport: paired views that come as ready features in one pinned file."""

from collections.abc import Sequence

from mvsub.data.containers import PairedData
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import complete_views, read_named
from mvsub.data.sources import Source, github_file

MSRCV1 = Source(
    name="msrcv1",
    title="MSRCv1",
    credit="Microsoft Research Cambridge",
    terms="None known to us; treat as for research only",
    url=github_file(
        "sudalvxin/2019-PR-Sparse-Multi-view-clustering",
        "69e77781ebf6fdfde0ba90e33c3d8da6321df507",
        "Data/MSRC.mat",
    ),
    filename="MSRC.mat",
    sha256="b73b47fc8e729b9ef492364b569f3af950bbc53d522ce588e0970f8cfbf40ea6",
)
HW = Source(
    name="hw",
    title="HW",
    credit="Duin; the UCI repository's Multiple Features",
    terms="Reportedly CC BY 4.0",
    url=github_file(
        "zskong/Multi-view-data",
        "7e06a445cc6867cf1c6574b0d49e461eceac404a",
        "data/handwritten.mat",
    ),
    filename="handwritten.mat",
    sha256="4f3a2e66292dce4cee3f1627c92c789cedaf05b7d6b831edb12ced9065a067d6",
)
BBCSPORT = Source(
    name="bbcsport",
    title="BBCSport",
    credit="Greene and Cunningham",
    terms="The articles belong to the BBC; treat as for research only",
    url=github_file(
        "taozh2017/DSS-MSC", "17d9ec8dc3259cbe997fb711b237811c696cf3e3", "data/bbcsport-mtv.mat"
    ),
    filename="bbcsport-mtv.mat",
    sha256="4b7f3c77edc49b904f4ce8644e0b63b6eaf4a8de330b642f99d2584425407a9e",
)


def load_msrcv1(data_dir: Folder = None, views: Sequence[str] | None = None) -> PairedData:
    """210 photographs in 7 classes. Views: CM 24, HOG 576, GIST 512, LBP 256, CENTRIST 254."""
    return _load(MSRCV1, "Y", ("CM", "HOG", "GIST", "LBP", "CENTRIST"), data_dir, views)


def load_hw(data_dir: Folder = None, views: Sequence[str] | None = None) -> PairedData:
    """2000 handwritten digits. Views: PIX 240, FOU 76, FAC 216, ZER 47, KAR 64, MOR 6."""
    return _load(HW, "Y", ("PIX", "FOU", "FAC", "ZER", "KAR", "MOR"), data_dir, views)


def load_bbcsport(data_dir: Folder = None, views: Sequence[str] | None = None) -> PairedData:
    """544 sports articles on 5 topics. Sparse views: segment1 3183, segment2 3203."""
    return _load(BBCSPORT, "gt", ("segment1", "segment2"), data_dir, views)


def _load(
    source: Source,
    label_variable: str,
    view_names: tuple[str, ...],
    data_dir: Folder,
    selected: Sequence[str] | None,
) -> PairedData:
    cell, labels = read_named(source.obtain(data_dir), "X", label_variable)
    return complete_views(dict(zip(view_names, cell, strict=True)), labels, selected)
