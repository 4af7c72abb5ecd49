"""ORL and Yale: faces with an intensity, an LBP and a Gabor view."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mvsub.data.archives import file_digest
from mvsub.data.cache import Arrays, cached_arrays
from mvsub.data.containers import PairedData
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import complete_views, matlab_images, read_named
from mvsub.data.sources import Source, github_file

VIEW_WIDTHS = {"intensity": 4096, "LBP": 3304, "Gabor": 6750}
SIDE = 64
CACHE_VERSION = 1  # raise it whenever the extracted features change

ORL = Source(
    name="orl",
    title="ORL",
    credit="Olivetti Research Laboratory; Samaria and Harter, 1994",
    terms="Give credit to the laboratory",
    url=github_file(
        "NaimaBousnina/Watermarking-for-protected-fingerprint-authentication",
        "c6c6d2da7ca08e6050c4d7140e44c7dab69565a3",
        "ORL_64x64.mat",
    ),
    filename="ORL_64x64.mat",
    sha256="87e8b6a259f956dfa7052194f49bb20a4c59416bda4a60f53a2ce1b83f2b1a49",
    alternatives=("ORL_mtv.mat",),
)
YALE = Source(
    name="yale",
    title="Yale",
    credit="Belhumeur, Hespanha and Kriegman, 1997",
    terms="For research, with credit; not to be redistributed as part of a larger database",
    url=github_file(
        "BrentGlassman/Data-Science-Projects",
        "549ce5b25f842a35510e45df761e940f6cd21b84",
        "Yale_64x64.mat",
    ),
    filename="Yale_64x64.mat",
    sha256="315433db65209b636ea80f55f921662d6173a5757c9e99ec8b3daea6da2a8233",
    alternatives=("yale_mtv.mat", "Yale_mtv.mat"),
)

_OUR_FEATURES = (
    "The LBP and Gabor views are mvsub's own, extracted from the 64×64 images. They have the "
    "sizes of the papers' features but not their values."
)


def load_orl(data_dir: Folder = None, views: Sequence[str] | None = None) -> PairedData:
    """400 faces of 40 people. Views: intensity 4096, LBP 3304, Gabor 6750."""
    path = ORL.obtain(data_dir)
    if path.name in ORL.alternatives:
        return _from_feature_file(path, views, n_samples=400, n_people=40)
    return _from_images(path, views, notes=(_OUR_FEATURES,))


def load_yale(data_dir: Folder = None, views: Sequence[str] | None = None) -> PairedData:
    """165 faces of 15 people. Views: intensity 4096, LBP 3304, Gabor 6750."""
    path = YALE.obtain(data_dir)
    if path.name in YALE.alternatives:
        return _from_feature_file(path, views, n_samples=165, n_people=15)
    return _from_images(path, views, notes=(_OUR_FEATURES, "Two of the images occur twice."))


def _from_images(path: Path, selected: Sequence[str] | None, notes: tuple[str, ...]) -> PairedData:
    arrays = cached_arrays(path.stem, CACHE_VERSION, file_digest(path), lambda: _extract(path))
    views = {name: arrays[name] for name in VIEW_WIDTHS}
    return complete_views(views, arrays["labels"], selected, notes)


def _extract(path: Path) -> Arrays:
    from mvsub.data.image_features import gabor_magnitudes, lbp_histograms  # slow to import

    pixels, labels = read_named(path, "fea", "gnd")
    images = matlab_images(pixels if pixels.shape[1] == SIDE**2 else pixels.T, SIDE)
    return {
        "intensity": images.reshape(len(images), -1),
        "LBP": np.array([lbp_histograms(image) for image in images], dtype=np.uint8),
        # Single precision drops the last digits, which vary from one machine's FFT to another's.
        "Gabor": np.array([gabor_magnitudes(image) for image in images], dtype=np.float32),
        "labels": labels,
    }


def _from_feature_file(
    path: Path, selected: Sequence[str] | None, n_samples: int, n_people: int
) -> PairedData:
    cell, labels = read_named(path, "X", "gt")
    cure = "Remove it to use mvsub's own features, or open it with dataset=file."
    matrices = list(cell) if isinstance(cell, list) else [cell]
    by_shape = {tuple(sorted(np.shape(X))): X for X in matrices}
    shapes = {name: (n_samples, width) for name, width in VIEW_WIDTHS.items()}
    if len(matrices) != len(shapes) or set(by_shape) != set(shapes.values()):
        raise DataError(
            f"X in {path} should be a cell of views with the shapes {list(shapes.values())}, in "
            f"either orientation, but holds {[np.shape(X) for X in matrices]}. {cure}"
        )
    if not all(map(_is_finite, [*matrices, labels])):
        raise DataError(f"X or gt in {path} holds values that are not finite numbers. {cure}")
    if np.size(labels) != n_samples or len(np.unique(labels)) != n_people:
        raise DataError(f"gt in {path} should label {n_samples} faces of {n_people} people. {cure}")
    views = {name: by_shape[shape] for name, shape in shapes.items()}
    notes = (f"The features are those of the supplied file {path.name}, not mvsub's own.",)
    return complete_views(views, labels, selected, notes)


def _is_finite(X: Any) -> bool:
    values = X.data if sparse.issparse(X) else np.asarray(X)
    return values.dtype.kind in "iuf" and bool(np.isfinite(values).all())
