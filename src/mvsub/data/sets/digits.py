"""Two small sets made from the 8×8 digits that come with scikit-learn. Neither is downloaded."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import PairedData, UnpairedData, row_numbers
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import complete_views, encode_labels

POSE_DEGREES = {"right45": -45, "right15": -15, "left15": 15, "left45": 45}
_ENLARGEMENT = 2  # 8×8 is too coarse to survive a rotation
_BRIGHTEST = 16


def read_poses(named: NamedSet, data_dir: Folder) -> UnpairedData:
    """1797 digits at 16×16, each tilted into just one of four poses.

    No image appears in two poses, so none can be in both a training and a test set.
    """
    images, digits = _bundled_digits()
    poses = np.empty(len(digits), dtype=np.intp)
    for digit in np.unique(digits):
        members = np.flatnonzero(digits == digit)
        poses[members] = np.arange(len(members)) % len(POSE_DEGREES)

    zoom = (1, _ENLARGEMENT, _ENLARGEMENT)
    images = ndimage.zoom(images, zoom, order=1, mode="nearest", grid_mode=True)
    for pose, degrees in enumerate(POSE_DEGREES.values()):
        images[poses == pose] = ndimage.rotate(
            images[poses == pose], degrees, axes=(1, 2), reshape=False, order=1
        )
    labels, class_names = encode_labels(digits)
    return UnpairedData(
        X=(images * (255 / _BRIGHTEST)).round().astype(np.uint8).reshape(len(images), -1),
        labels=labels,
        class_names=class_names,
        views=poses,
        view_names=tuple(POSE_DEGREES),
        ids=row_numbers(len(labels)),
        value_range=(0, 255),
        notes=("A demonstration set: its poses are rotations of scikit-learn's digits.",),
    )


def read_digits(named: NamedSet, data_dir: Folder) -> PairedData:
    """1797 digits. Views: pixels 64, profiles 16 (row and column sums), fourier 40 (magnitudes)."""
    images, digits = _bundled_digits()
    features = {
        "pixels": images,
        "profiles": np.hstack([images.sum(axis=2), images.sum(axis=1)]),
        # Rounded so that the data's checksum does not depend on the machine's FFT.
        "fourier": np.abs(np.fft.rfft2(images)).round(6),
    }
    rows = {name: values.reshape(len(images), -1) for name, values in features.items()}
    return complete_views(rows, digits)


def _bundled_digits() -> tuple[NDArray[np.float64], NDArray[Any]]:
    from sklearn import datasets  # slow to import, and listing the catalogue does not need it

    bunch = datasets.load_digits()
    return bunch.images, bunch.target
