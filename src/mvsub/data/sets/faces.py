"""ORL and Yale: faces with an intensity, an LBP and a Gabor view."""

from pathlib import Path

import numpy as np

from mvsub.data.archives import file_digest
from mvsub.data.cache import Arrays, cached_arrays
from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import PairedData
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import complete_views, matlab_images, read_paired, source_of
from mvsub.data.sets.benchmarks import read_by_widths

SIDE = 64
CACHE_VERSION = 1  # raise it whenever the extracted features change

_OUR_FEATURES = (
    "The LBP and Gabor views are mvsub's own, extracted from the 64×64 images. They have the "
    "sizes of the papers' features but not their values."
)
_IMAGE_NOTES = {"yale": ("Two of the images occur twice.",)}


def read_faces(named: NamedSet, data_dir: Folder) -> PairedData:
    """The papers' features if a user has supplied their file, and otherwise our own."""
    source = source_of(named)
    path = source.obtain(data_dir)
    if path.name in source.alternatives:
        return read_by_widths(named, path)
    arrays = cached_arrays(path.stem, CACHE_VERSION, file_digest(path), lambda: _extract(path))
    views = {name: arrays[name] for name in named.kinds}
    notes = (_OUR_FEATURES, *_IMAGE_NOTES.get(named.name, ()))
    return complete_views(views, arrays["labels"], notes)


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
