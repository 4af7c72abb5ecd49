"""Paired views from a folder of images, flat or by class: a view for each kind of feature."""

from collections.abc import Sequence
from pathlib import Path

from mvsub.data.containers import find_names
from mvsub.data.files.draft import Draft
from mvsub.data.files.images import folder_names
from mvsub.data.files.names import tidy
from mvsub.data.files.request import FolderLevel, LoadRequest


def read_image_views(paths: Sequence[Path], root: Path, request: LoadRequest) -> Draft:
    """An image's id is its path below `root`, and its class is the folder that it lies in."""
    from mvsub.data.features.extraction import extract  # Slow to import, and seldom needed.

    assert request.features is not None
    features = list(dict.fromkeys(request.features))
    if request.views:
        features = [features[i] for i in find_names(request.views, features, "view")]
    relative = [path.relative_to(root) for path in paths]
    is_nested = any(len(path.parts) > 2 for path in relative)
    usual: list[FolderLevel] = ["view", "class"] if is_nested else ["class"]
    poses, labels = folder_names(relative, request.levels or usual, request)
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
