"""A matrix for each kind of feature, from image files. Only new or changed images cost time."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mvsub.data.cache import cached_rows
from mvsub.data.features import descriptors, dinov2
from mvsub.data.features.descriptors import Picture
from mvsub.data.files.images import upright_image
from mvsub.data.files.request import ImageFeature, LoadRequest
from mvsub.progress import with_progress

CACHE_VERSION = 1  # raise it when a feature's values change

_PIXELS_SIDE = 32
_DESCRIPTORS = {
    "lbp": descriptors.lbp,
    "hog": descriptors.oriented_gradients,
    "gabor": descriptors.gabor,
    "colour": descriptors.colour_histogram,
}


@dataclass(frozen=True)
class _Extractor:
    """`describe` takes a picture of `size`. `variant` is whatever else its values depend on."""

    name: str
    describe: Callable[[Picture], NDArray[Any]]
    size: tuple[int, int]
    variant: object = None

    def digest(self, place: Path) -> str:
        libraries = [version(name) for name in ("pillow", "scikit-image")]
        facts = (str(place), self.size, self.variant, libraries)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    @property
    def width(self) -> int:
        return dinov2.WIDTH if self.name == "dinov2" else len(self.describe(self._blank))

    @property
    def _blank(self) -> Picture:
        return np.zeros((*self.size[::-1], 3))


def extract(
    paths: Sequence[Path], features: Sequence[ImageFeature], request: LoadRequest
) -> list[NDArray[np.float64]]:
    """A row for each image in each matrix. It depends on that image alone."""
    extractors = [_extractor(name, request) for name in features]
    request.check_size(8 * len(paths) * sum(each.width for each in extractors))
    keys = list(map(_content_digest, paths))
    with ExitStack() as stack:
        stores = {
            each: stack.enter_context(
                cached_rows(each.name, CACHE_VERSION, each.digest(request.path), keys)
            )
            for each in extractors
        }
        new = {
            key: path
            for key, path in zip(keys, paths, strict=True)
            if any(key not in rows for rows in stores.values())
        }
        for key in with_progress(list(new), "Describing images"):
            image = upright_image(new[key], request)
            lacking = [each for each in extractors if key not in stores[each]]
            pictures = {size: _picture(image, size) for size in {each.size for each in lacking}}
            for each in lacking:
                # Single precision drops the last digits, which vary from one machine to another.
                stores[each][key] = each.describe(pictures[each.size]).astype(np.float32)
    return [np.array([rows[key] for key in keys], dtype=np.float64) for rows in stores.values()]


def _extractor(name: ImageFeature, request: LoadRequest) -> _Extractor:
    if name == "pixels":
        sides = request.image_size or [_PIXELS_SIDE]
        request.check_size(8 * 3 * sides[0] * sides[-1])
        describe = np.ravel if request.colour else descriptors.grey_pixels
        return _Extractor(name, describe, (sides[0], sides[-1]), request.colour)
    if name == "dinov2":
        return _Extractor(name, dinov2.Dinov2(), (dinov2.SIDE, dinov2.SIDE), dinov2.REVISION)
    return _Extractor(name, _DESCRIPTORS[name], (descriptors.SIDE, descriptors.SIDE))


def _content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _picture(image: Image.Image, size: tuple[int, int]) -> Picture:
    """The whole image, stretched to this size. What is transparent is white."""
    if image.mode.startswith("I"):
        grey = np.asarray(image.convert("F").resize(size, Image.Resampling.BICUBIC), dtype=float)
        return np.dstack([(grey / 65535).clip(0, 1)] * 3)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC)) / 255
