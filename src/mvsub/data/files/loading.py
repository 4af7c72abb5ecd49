"""`load`: a user's file or folder as a data set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from mvsub.data.containers import PairedData, UnpairedData, find_names
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.reader import read_array_files
from mvsub.data.files.assembly import assemble
from mvsub.data.files.draft import Draft
from mvsub.data.files.folders import FolderContents, survey
from mvsub.data.files.images import read_image_views, read_images
from mvsub.data.files.label_files import read_label_file
from mvsub.data.files.request import (
    MAX_GB,
    EmptyRows,
    LoadRequest,
    Orientation,
)
from mvsub.data.files.sample_table import add_sample_table
from mvsub.data.files.tables.reader import read_descriptions, read_tables
from mvsub.data.files.tables.sources import (
    is_workbook,
)
from mvsub.views.kinds import KindChoice
from mvsub.views.names import listing
from mvsub.views.rules import BadCells, LabelCopies, Lookalikes, ZeroRows

_Name = str | int


def load(
    path: str | Path,
    *,
    views: _Name | Sequence[_Name] | None = None,
    labels: _Name | Path | Literal[False] | None = None,
    label_name: _Name | None = None,
    unlabelled: _Name | Literal[False] | None = None,
    label_copies: LabelCopies = "drop",
    samples: _Name | Path | Literal[False] | None = None,
    batch: _Name | Literal[False] | None = None,
    ignore: _Name | Sequence[_Name] | None = None,
    id_column: _Name | Literal[False] | None = None,
    id_prefix: int | None = None,
    id_pattern: str | None = None,
    view_column: _Name | Literal[False] | None = None,
    orientation: Orientation | Mapping[str, Orientation] | None = None,
    presence: str | Literal[False] | None = None,
    zero_rows: ZeroRows = "auto",
    bad_cells: BadCells = "refuse",
    categorical: _Name | Sequence[_Name] | Mapping[str, Sequence[_Name]] | None = None,
    lookalikes: Lookalikes = "refuse",
    kinds: KindChoice = None,
    allow_kernels: bool = False,
    for_prediction: bool = False,
    encoding: str = "utf-8-sig",
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    empty_rows: EmptyRows | None = None,
    features: str | Sequence[str] | None = None,
    levels: str | Sequence[str] | None = None,
    image_size: int | Sequence[int] | None = None,
    colour: bool = False,
    max_gb: float = MAX_GB,
) -> PairedData | UnpairedData:
    """Read a file, or a folder of tables, arrays, R files, single-cell files or images.

    An option left at None is worked out from the file, and the result's `notes` say how.

    Args:
        views: The variables, tables or sheets that are views; for images, the view folders to read.
        labels: The variable, column, sheet or file that holds the labels; False for none.
        label_name: The variable or column within a separate file of labels.
        unlabelled: The label that means unknown; False makes every label that is not empty a class.
        label_copies: Whether to "drop" or "keep" columns and views that only recode the labels.
        samples: The file, sheet or R object that describes the samples; False for none.
        batch: The column of that table whose batches' differences are removed from the views.
        ignore: Variables, columns, rows, sheets, files or folders to leave out.
        id_column: The column or vector of sample ids; False matches rows by their order.
        id_prefix: Match ids by this many of their first characters.
        id_pattern: Match ids by the part of them that this regular expression finds.
        view_column: The column or vector of each sample's view, which makes the data unpaired.
        orientation: Whether samples are "rows" or "columns", in every view or by the view's name.
        presence: The variable that says which views each sample has; False for none.
        zero_rows: Whether an all-zero row is data ("keep") or a "missing" view; "auto" judges.
        bad_cells: For stray NaN or infinite cells: "refuse", fill with the column's "mean" or
            with "zero", count the view as "missing", "drop" the sample, or "keep" them as NaN.
        categorical: "onehot" gives each level of a text column a feature of 0 and 1. A list, or a
            list by view, does so for just those columns, which may hold numbers.
        lookalikes: For names such as Cat and cat: "refuse", "merge" or "keep" apart.
        kinds: Whether views are "features", "counts" or a "graph", in order or by name.
        allow_kernels: Use the rows of kernels as features even if there is nothing else.
        for_prediction: These are new samples for a fitted model, so what a fit decides is left to
            that: means, batches, rows of zeros and copies of the labels.
        encoding: Of text files.
        delimiter: "comma", "semicolon", "tab", "space" or "bar".
        decimal: "point" or "comma".
        header: Whether tables have a row of column names.
        skip_rows: How many rows to skip at the top of each view's table.
        empty_rows: In tables without ids, whether to "skip" them or read "missing" views.
        features: Make paired views of images, from "pixels", "lbp", "hog", "gabor", "colour" and
            "dinov2". The folders above the images are then classes.
        levels: What the folders above an image stand for, by default ["view", "class"].
        image_size: Resize images to [width, height], or to a square.
        colour: Keep the three channels of images instead of converting to grey.
        max_gb: Refuse data that would take more memory than this.

    Returns:
        `PairedData`, whose views are (n_samples, n_features) each; or `UnpairedData`, for plain
        images and for one table that says which view each sample is from.

    Raises:
        DataError: The file is absent, damaged or ambiguous. The message names an option `x` as
            `dataset.x`, as the command line does.

    Examples:
        >>> import tempfile
        >>> from pathlib import Path
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = Path(folder, "size.csv").write_text("id,width,height\\na,1.5,2\\nb,3.5,4\\n")
        ...     _ = Path(folder, "metadata.csv").write_text("id,kind\\nb,dog\\na,cat\\n")
        ...     data = load(folder, labels="kind")
        >>> data.view_names, data.views[0].shape, data.samples["kind"].tolist()
        (('size',), (2, 2), ['cat', 'dog'])
    """
    request = LoadRequest.checked(dict(locals()))
    try:
        draft = _read(request)
        _report_unmet_names(draft, request)
        return assemble(draft, request)
    except OSError as error:
        raise DataError(
            f"{error.filename or request.path} cannot be read: {error.strerror}. Check its "
            "permissions, and close any program that has it open."
        ) from error


def _read(request: LoadRequest) -> Draft:
    contents = survey(request)
    if contents.labels is None and not (request.path.is_dir() or is_workbook(request.path)):
        _refuse_unusable(request, "labels in the data's own file", "label_name")
    if contents.arrays:
        _refuse_unusable(request, "arrays", "levels", "image_size", "features", "categorical")
        label_file = read_label_file(contents.labels, request) if contents.labels else None
        descriptions = read_descriptions(contents, request)
        return read_array_files(contents.arrays, label_file, descriptions, request)
    if contents.images:
        _refuse_unusable(request, "images", "presence", "view_column", "orientation", "categorical")
        draft = _read_images(contents, request)
        return draft if request.features else _select_views(draft, request)
    _refuse_unusable(request, "tables", "presence", "levels", "image_size", "features")
    draft = read_tables(contents, request)
    if len(draft.matrices) > 1:
        _refuse_unusable(request, "several tables", "view_column")
    return draft if contents.are_chosen else _select_views(draft, request)


def _report_unmet_names(draft: Draft, request: LoadRequest) -> None:
    if names := request.unmet("orientation"):
        raise DataError(
            f"dataset.orientation names {listing(names)}, but the views are {listing(draft.names)}."
        )
    # No refusal, since new data may rightly lack a column that the training data had.
    if names := request.unmet("ignore"):
        request.caution(
            f"dataset.ignore names {listing(names)}, which matches no variable, column, row or "
            "file. Check the spelling."
        )


def _refuse_unusable(request: LoadRequest, kind: str, *keys: str) -> None:
    for key in keys:
        if getattr(request, key):
            raise DataError(f"dataset.{key} does not apply to {kind}. Leave it out.")


def _read_images(contents: FolderContents, request: LoadRequest) -> Draft:
    root = request.path if request.path.is_dir() else request.path.parent
    read = read_image_views if request.features else read_images
    draft = read(contents.images, root, request)
    descriptions, label_name = read_descriptions(contents, request), request.labels or None
    if contents.labels:
        label_file = read_label_file(contents.labels, request)
        draft.labels = label_file.labels_for(draft.ids, len(contents.images))
        descriptions, label_name = descriptions + label_file.descriptions(), None
    elif request.labels and not descriptions:
        raise DataError(f"dataset.labels={request.labels} is no file. Images need a file, or none.")
    elif request.labels is False:
        draft.labels = None
    add_sample_table(draft, descriptions, label_name, request)
    return draft


def _select_views(draft: Draft, request: LoadRequest) -> Draft:
    """Only the samples from the requested views of unpaired data."""
    if not request.views:
        return draft
    known = list(dict.fromkeys(draft.sample_views or draft.names))
    wanted = [known[index] for index in find_names(request.views, known, "view")]
    if draft.sample_views is None:
        return draft
    return draft.take(np.flatnonzero(np.isin(draft.sample_views, wanted)))
