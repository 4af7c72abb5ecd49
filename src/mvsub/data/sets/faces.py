"""ORL and Yale: faces with an intensity, an LBP and a Gabor view."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mvsub.data.archives import file_digest
from mvsub.data.cache import Arrays, cached_arrays
from mvsub.data.containers import UNLABELLED, PairedData
from mvsub.data.declarations import declarations, source_of
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import as_declared, complete_views, matlab_images, read_paired
from mvsub.data.sources import Source
from mvsub.views.kinds import KindChoice

VIEW_WIDTHS = {"intensity": 4096, "LBP": 3304, "Gabor": 6750}
SIDE = 64
CACHE_VERSION = 1  # raise it whenever the extracted features change

ORL = source_of("orl")
YALE = source_of("yale")

_OUR_FEATURES = (
    "The LBP and Gabor views are mvsub's own, extracted from the 64×64 images. They have the "
    "sizes of the papers' features but not their values."
)


def load_orl(
    data_dir: Folder = None, views: Sequence[str] | None = None, kinds: KindChoice = None
) -> PairedData:
    """400 faces of 40 people. Views: intensity 4096, LBP 3304, Gabor 6750."""
    return as_declared(ORL.name, _read(ORL, data_dir), views, kinds)


def load_yale(
    data_dir: Folder = None, views: Sequence[str] | None = None, kinds: KindChoice = None
) -> PairedData:
    """165 faces of 15 people. Views: intensity 4096, LBP 3304, Gabor 6750."""
    return as_declared(
        YALE.name, _read(YALE, data_dir, "Two of the images occur twice."), views, kinds
    )


def _read(source: Source, data_dir: Folder, *image_notes: str) -> PairedData:
    path = source.obtain(data_dir)
    if path.name in source.alternatives:
        return _from_feature_file(path, source.name)
    arrays = cached_arrays(path.stem, CACHE_VERSION, file_digest(path), lambda: _extract(path))
    views = {name: arrays[name] for name in VIEW_WIDTHS}
    return complete_views(views, arrays["labels"], None, (_OUR_FEATURES, *image_notes))


def _extract(path: Path) -> Arrays:
    from mvsub.data.features.faces import gabor_magnitudes, lbp_histograms  # slow to import

    data = read_paired(path, views="fea", labels="gnd")
    images = matlab_images(np.asarray(data.views[0], dtype=np.uint8), SIDE)
    return {
        "intensity": images.reshape(len(images), -1),
        "LBP": np.array([lbp_histograms(image) for image in images], dtype=np.uint8),
        # Single precision drops the last digits, which vary from one machine's FFT to another's.
        "Gabor": np.array([gabor_magnitudes(image) for image in images], dtype=np.float32),
        "labels": np.array(data.class_names, dtype=int)[data.labels],
    }


def _from_feature_file(path: Path, name: str) -> PairedData:
    size = declarations()[name].size
    shapes = [(size.samples, width) for width in VIEW_WIDTHS.values()]
    cure = "Remove it to use mvsub's own features, or open it with dataset=file."
    try:
        data = read_paired(path, views="X", labels="gt")
    except DataError as error:
        raise DataError(f"{path} cannot stand for the set. {error} {cure}") from error
    found = [X.shape for X in data.views]
    if sorted(found) != sorted(shapes) or len(data.class_names) != size.classes:
        raise DataError(
            f"{path} should show {size.classes} people in views of the shapes {shapes}, but holds "
            f"{found} of {len(data.class_names)} people. {cure}"
        )
    if not data.present.all() or np.any(data.labels == UNLABELLED):
        raise DataError(f"X or gt in {path} holds values that are not finite numbers. {cure}")
    data = data.select_views([data.view_names[found.index(shape)] for shape in shapes])
    note = f"The features are those of the supplied file {path.name}, not mvsub's own."
    return replace(data, notes=(note,))
