"""CMU-PIE: 32×32 faces of 68 people, seen from five cameras."""

import hashlib
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvsub.data.archives import content_digest, decode_grey, read_members
from mvsub.data.cache import Arrays, cached_arrays
from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import Codes, UnpairedData
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import encode_labels, matlab_images, read_named, source_of
from mvsub.data.sources import Source

POSE_SIZES = {"C05": 3332, "C07": 1629, "C09": 1632, "C27": 3329, "C29": 1632}
POSE_FILES = tuple(f"PIE{pose[1:]}.mat" for pose in POSE_SIZES)
N_SUBJECTS = 68
SIDE = 32
CACHE_VERSION = 1  # raise it whenever the decoded arrays change

# Of the JPEG files joined in order of (subject, number); an archive's own hash is not stable.
JPEG_SHA256 = "51d22bccaddfd423bd1e22fadeda4c2aa213e9c11958e0b6f8385f8b203b4d48"

_JPEG_NOTES = (
    "The images are JPEG copies, about 4.9 grey levels (RMS) away from the lossless crops.",
    "The JPEG files do not name their pose, so it is inferred from their order.",
    "The 21 C29 lighting images of subject 62 are upside down.",
)


def read_pie(named: NamedSet, data_dir: Folder) -> UnpairedData:
    """11,554 faces in the views C05, C07, C09, C27 and C29.

    The lossless files PIE05.mat … PIE29.mat are used if present, and the JPEG copies otherwise.
    """
    source = source_of(named)
    from_jpegs = partial(_from_jpegs, source)
    path = source.obtain(data_dir, check=from_jpegs)
    return _from_pose_files(path.parent) if path.name in POSE_FILES else from_jpegs(path)


def poses_in_file_order(subject: int) -> Codes:
    """The pose of each of a subject's JPEG files, as an index into POSE_SIZES."""
    every_pose, c05_and_c27 = np.arange(5), [0, 3]
    lightings = [21, 18, 21, 18, 21] if subject == 38 else [21] * 5
    return np.concatenate(
        [
            np.tile(every_pose, 3),
            np.repeat(every_pose, lightings),
            np.repeat(c05_and_c27, 22),
            np.repeat(c05_and_c27, 3),
        ]
    )


def _from_jpegs(source: Source, path: Path) -> UnpairedData:
    pattern = source.image_pattern()
    digest = content_digest(path, pattern)
    arrays = cached_arrays(source.name, CACHE_VERSION, digest, lambda: _decode_jpegs(path, pattern))
    subjects, numbers = arrays["files"].T
    poses = np.concatenate([poses_in_file_order(subject) for subject in np.unique(subjects)])
    ids = tuple(f"{subject}/{number}" for subject, number in zip(subjects, numbers, strict=True))
    return _assemble(arrays["images"], subjects, poses, ids, _JPEG_NOTES)


def _decode_jpegs(path: Path, pattern: re.Pattern[str]) -> Arrays:
    files = read_members(path, pattern)
    expected = [
        (subject, index + 1)
        for subject in range(1, N_SUBJECTS + 1)
        for index in range(len(poses_in_file_order(subject)))
    ]
    cure = "Remove it and run `mvsub data download cmu_pie`."
    if list(files) != expected:
        subject, number = min(set(files) ^ set(expected))
        raise DataError(
            f"{path} is not CMU-PIE: it holds {len(files):,} images where the set has "
            f"{len(expected):,}, and PIE/{subject}/{number}.jpg is "
            f"{'not one of them' if (subject, number) in files else 'absent'}. {cure}"
        )
    if hashlib.sha256(b"".join(files.values())).hexdigest() != JPEG_SHA256:
        raise DataError(f"The images in {path} are damaged or are not CMU-PIE's. {cure}")
    images = [decode_grey(content, SIDE, f"{key} in {path}") for key, content in files.items()]
    return {"images": np.array(images), "files": np.array(list(files))}


def _from_pose_files(folder: Path) -> UnpairedData:
    if absent := [name for name in POSE_FILES if not (folder / name).is_file()]:
        raise DataError(
            f"{folder} has only some of CMU-PIE's five pose files. Add {', '.join(absent)}, or "
            "remove the others to use the JPEG copies."
        )
    images, subjects = zip(*(read_pose_file(folder / name) for name in POSE_FILES), strict=True)
    notes = [f"The images are those of the supplied files {', '.join(POSE_FILES)}."]
    for name, labels, usual in zip(POSE_FILES, subjects, POSE_SIZES.values(), strict=True):
        if not np.array_equal(np.unique(labels), np.arange(1, N_SUBJECTS + 1)):
            raise DataError(
                f"{folder / name} should show the subjects 1 to {N_SUBJECTS} of CMU-PIE, but has "
                f"{len(np.unique(labels))}, numbered {labels.min():g} to {labels.max():g}. "
                "Supply the whole file, or remove all five to use the JPEG copies."
            )
        if len(labels) != usual:
            notes.append(f"{name} holds {len(labels)} images, where the usual file has {usual}.")
    if len({pose.max() <= 1 for pose in images}) > 1:
        raise DataError(
            f"Some pose files in {folder} have pixels from 0 to 1 and others from 0 to 255. "
            "Save all five on one scale."
        )
    sizes = [len(labels) for labels in subjects]
    poses = np.repeat(np.arange(len(sizes)), sizes)
    ids = tuple(
        f"{pose}/{row + 1}"
        for pose, size in zip(POSE_SIZES, sizes, strict=True)
        for row in range(size)
    )
    data = _assemble(np.concatenate(images), np.concatenate(subjects), poses, ids, tuple(notes))
    return replace(data, value_range=(0, 1)) if data.X.max() <= 1 else data


def read_pose_file(path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    """The upright (n, 32, 32) images in `fea` and the n subjects in `gnd`."""
    pixels, subjects = map(np.asarray, read_named(path, "fea", "gnd"))
    subjects = subjects.ravel()
    if pixels.shape == (SIDE**2, len(subjects)):
        pixels = pixels.T
    numeric = pixels.dtype.kind in "iuf" and subjects.dtype.kind in "iuf"
    if not numeric or pixels.shape != (len(subjects), SIDE**2) or not len(subjects):
        raise DataError(
            f"{path} should hold n × {SIDE**2} pixels in fea and n subject numbers in gnd, but "
            f"they are {pixels.shape} {pixels.dtype} and {subjects.shape} {subjects.dtype}."
        )
    if not (pixels.min() >= 0 and pixels.max() <= 255):
        raise DataError(
            f"fea in {path} runs from {pixels.min():g} to {pixels.max():g}. Supply the raw grey "
            "levels, from 0 to 255 or from 0 to 1."
        )
    grey = pixels.astype(np.uint8)
    return matlab_images(grey if np.array_equal(grey, pixels) else pixels, SIDE), subjects


def _assemble(
    images: NDArray[Any],
    subjects: NDArray[Any],
    poses: Codes,
    ids: tuple[str, ...],
    notes: tuple[str, ...],
) -> UnpairedData:
    labels, class_names = encode_labels(subjects)
    return UnpairedData(
        X=images.reshape(len(images), -1),
        labels=labels,
        class_names=class_names,
        views=poses,
        view_names=tuple(POSE_SIZES),
        ids=ids,
        value_range=(0, 255),
        notes=notes,
    )
