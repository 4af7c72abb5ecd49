"""COIL-100 and ALOI-100: objects on a turntable, photographed every 5 degrees."""

import re
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from mvsub.data.archives import READ_ERRORS, content_digest, decode_grey, read_members
from mvsub.data.cache import Arrays, cached_arrays
from mvsub.data.catalogue import NamedSet
from mvsub.data.containers import UnpairedData
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sets.assembly import encode_labels, source_of
from mvsub.data.sources import Source

OBJECTS = range(1, 101)
ANGLES = range(0, 360, 5)
VIEW_NAMES = ("v1", "v2", "v3", "v4")  # a quarter turn each
SIDE = 64
CACHE_VERSION = 1  # raise it whenever the decoded arrays change


def read_turntable(named: NamedSet, data_dir: Folder) -> UnpairedData:
    """7200 images of 100 objects. The views v1 … v4 are 0–85°, 90–175°, 180–265°, 270–355°."""
    source = source_of(named)
    read = partial(_read_whole_set, source)
    arrays = read(source.obtain(data_dir, check=read))
    order = np.lexsort((arrays["angle"], arrays["object"]))
    objects, angles = (arrays[name][order].astype(np.intp) for name in ("object", "angle"))
    labels, class_names = encode_labels(objects)
    return UnpairedData(
        X=arrays["images"][order].reshape(len(order), -1),
        labels=labels,
        class_names=class_names,
        views=angles // 90,
        view_names=VIEW_NAMES,
        ids=tuple(f"{item}/{angle}" for item, angle in zip(objects, angles, strict=True)),
        value_range=(0, 255),
        notes=("Each whole image is turned grey and resized to 64×64, without cropping.",),
    )


def read_images(source: Source, path: Path) -> Arrays:
    """`images` (n, 64, 64), `object` and `angle` of whatever part of the set `path` holds."""
    if path.suffix == ".npz":
        return _read_prepared(path)
    pattern = source.image_pattern()
    digest = content_digest(path, pattern)
    return cached_arrays(source.name, CACHE_VERSION, digest, lambda: _decode(path, pattern))


def _read_whole_set(source: Source, path: Path) -> Arrays:
    arrays = read_images(source, path)
    found = list(zip(arrays["object"].tolist(), arrays["angle"].tolist(), strict=True))
    expected = list(product(OBJECTS, ANGLES))
    if sorted(found) == expected:
        return arrays
    absent = min(set(expected) - set(found), default=None)
    example = f" Object {absent[0]} at {absent[1]}° is the first one absent." if absent else ""
    raise DataError(
        f"{path} is not {source.title}: it holds {len(found)} images of "
        f"{len(np.unique(arrays['object']))} objects, and the set has {len(OBJECTS)} objects at "
        f"{len(ANGLES)} angles each.{example} Replace it with the whole set, from {source.url}"
    )


def _decode(path: Path, pattern: re.Pattern[str]) -> Arrays:
    files = read_members(path, pattern)
    images = [
        decode_grey(content, SIDE, f"Object {item} at {angle}° in {path}")
        for (item, angle), content in files.items()
    ]
    objects, angles = np.array(list(files), dtype=np.intp).reshape(-1, 2).T
    return {"images": np.array(images), "object": objects, "angle": angles}


def _read_prepared(path: Path) -> Arrays:
    form = f"`images` (n, {SIDE}, {SIDE}) as uint8, and n numbers each in `object` and `angle`"
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            images, objects, angles = (stored[name] for name in ("images", "object", "angle"))
    except (*READ_ERRORS, KeyError, ValueError) as error:
        raise DataError(f"{path} cannot be read ({error}). It should hold {form}.") from error
    numbered = all(a.shape == images.shape[:1] and a.dtype.kind in "iuf" for a in (objects, angles))
    if images.shape[1:] != (SIDE, SIDE) or images.dtype != np.uint8 or not numbered:
        found = ", ".join(f"{a.shape} {a.dtype}" for a in (images, objects, angles))
        raise DataError(f"{path} should hold {form}, but they are {found}.")
    return {"images": images, "object": objects, "angle": angles}
