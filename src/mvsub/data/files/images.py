"""A data set from a folder of images: their pixels for recognition, or features as paired views."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.data.files.draft import Draft
from mvsub.data.files.request import FolderLevel, LoadRequest
from mvsub.views.names import listing
from mvsub.views.vocabulary import tidy

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".gif", ".webp")

PAIRED_HINT = (
    "To cluster images, or to label them from a few, make paired views of them with "
    "dataset.features=[pixels,lbp,hog,gabor,colour]."
)

_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "TIFF", "GIF", "WEBP")  # none runs another program
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
_ONLY_VIEW = "all"


def read_images(paths: Sequence[Path], root: Path, request: LoadRequest) -> Draft:
    """One row of pixels per image, row by row. An image's id is its path below `root`."""
    relative = [path.relative_to(root) for path in paths]
    views, labels = _folder_names(relative, request.levels or ["view", "class"], request)
    width, height, is_deep = _survey(paths, root, request)
    dtype, brightest = (np.uint16, 65535) if is_deep else (np.uint8, 255)
    n_features = width * height * (3 if request.colour and not is_deep else 1)
    request.check_size(8 * len(paths) * n_features)  # as the floats that every method needs
    X = np.empty((len(paths), n_features), dtype=dtype)
    for row, path in enumerate(paths):
        with _opened(path) as image:
            upright = ImageOps.exif_transpose(image)
            if upright.mode == "P":
                upright = upright.convert("RGBA")  # a palette's transparency converts only to this
            pixels = upright.convert("I" if is_deep else "RGB" if request.colour else "L")
            resized = np.asarray(pixels.resize((width, height), Image.Resampling.BICUBIC))
            X[row] = resized.clip(0, brightest).ravel()
    tone = "in colour" if n_features > width * height else "in grey"
    request.note(f"Images are read {tone}, {width} wide and {height} high.")
    return Draft(
        [X],
        [root.name],
        ids=[tidy(path.as_posix()) for path in relative],
        labels=labels,
        sample_views=views,
        value_range=(0.0, float(brightest)),
        image_size=(width, height),
    )


def read_image_views(paths: Sequence[Path], root: Path, request: LoadRequest) -> Draft:
    """Paired views, one for each kind of feature. An image's class is its folder."""
    from mvsub.data.features.extraction import extract  # Slow to import, and seldom needed.

    assert request.features is not None
    features = list(dict.fromkeys(request.features))
    if request.views:
        features = [features[i] for i in find_names(request.views, features, "view")]
    relative = [path.relative_to(root) for path in paths]
    is_nested = any(len(path.parts) > 2 for path in relative)
    usual: list[FolderLevel] = ["view", "class"] if is_nested else ["class"]
    poses, labels = _folder_names(relative, request.levels or usual, request)
    if len(set(poses)) > 1:
        request.caution("The images of all view folders are pooled; the features are the views.")
    return Draft(
        list(extract(paths, features, request)),
        list(features),
        ids=[tidy(path.as_posix()) for path in relative],
        labels=labels,
        kinds=["counts" if name == "colour" else "features" for name in features],
        reading={
            "features": features,
            "image_size": request.image_size,
            "colour": request.colour,
        },
    )


def _folder_names(
    paths: Sequence[Path], levels: Sequence[FolderLevel], request: LoadRequest
) -> tuple[list[str], list[str]]:
    """Each image's view and class. One that lies directly in its view's folder is unlabelled."""
    depth = max(len(path.parts) for path in paths) - 1
    if depth > len(levels):
        deepest = max(paths, key=lambda path: len(path.parts))
        raise DataError(
            f"{deepest} lies deeper than {'/'.join(levels)}/image. Give the folder that directly "
            f"holds the {levels[0]} folders, or leave a folder out with dataset.ignore=[…]."
        )
    layout = "/".join([*levels[:depth], "image"])
    other = {1: "dataset.levels=[class]", 2: "dataset.levels=[class,view]"}.get(depth)
    hint = (
        f" For the other reading, set {other}."
        if other and not request.levels and levels[0] == "view"
        else ""
    )
    request.note(f"The folder is read as {layout}.{hint}")
    named = [dict(zip(levels, map(tidy, path.parts[:-1]), strict=False)) for path in paths]
    default_view = "" if "view" in levels[:depth] else _ONLY_VIEW
    if loose := [p for p, n in zip(paths, named, strict=True) if not n.get("view", default_view)]:
        raise DataError(
            f"These images are in no view's folder: {listing(loose)}. Move them, or leave them "
            "out with dataset.ignore=[…]."
        )
    return [n.get("view", default_view) for n in named], [n.get("class", "") for n in named]


def _survey(paths: Sequence[Path], root: Path, request: LoadRequest) -> tuple[int, int, bool]:
    """The width and height to read at, and whether pixels have 16 bits; from the headers alone."""
    sizes: dict[tuple[int, int], Path] = {}
    depths: dict[bool, Path] = {}
    for path in paths:
        with _opened(path) as image:
            _check_header(image, path, request)
            # Asking a PNG for its EXIF would decode it, unless the header had any.
            has_exif = "exif" in image.info
            turned = has_exif and image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
            size = (image.height, image.width) if turned else image.size
            sizes.setdefault(size, path.relative_to(root))
            depths.setdefault(image.mode.startswith("I"), path.relative_to(root))
    if len(depths) > 1:
        raise DataError(
            f"{depths[True]} has 16 bits a pixel and {depths[False]} has 8. Save all at one depth."
        )
    if request.image_size:
        return request.image_size[0], request.image_size[-1], True in depths
    if len(sizes) > 1:
        found = listing((f"{path} is {w}×{h}" for (w, h), path in sizes.items()), 3)
        raise DataError(
            f"The images differ in size: {found}. Resize them as they load with "
            f"dataset.image_size=[WIDTH,HEIGHT]. {PAIRED_HINT}"
        )
    return *next(iter(sizes)), True in depths


def upright_image(path: Path, request: LoadRequest) -> Image.Image:
    """The decoded image, turned by its EXIF tag."""
    with _opened(path) as image:
        _check_header(image, path, request)
        return ImageOps.exif_transpose(image)


def _check_header(image: Image.Image, path: Path, request: LoadRequest) -> None:
    request.check_size(4 * image.width * image.height)
    if image.mode == "F":
        raise DataError(f"{path} has floating-point pixels. Save it with 8 or 16 bits.")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # max_gb is the limit
            with path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
                yield image
    except DataError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise DataError(
            f"{path} cannot be read as an image ({error}). Replace it, or leave it out with "
            f"dataset.ignore=[{path.name}]."
        ) from error
