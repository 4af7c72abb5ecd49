"""The field's fold files: one presence mask per repeat."""

from pathlib import Path
from typing import Any

import numpy as np

from mvsub.data.containers import Presence
from mvsub.data.errors import DataError
from mvsub.data.files.arrays.indices import are_permutations
from mvsub.data.files.arrays.presence import as_mask, is_presence_variable
from mvsub.data.files.arrays.variables import (
    ARRAY_SUFFIXES,
    Variable,
    inventory,
    is_numeric,
    open_variables,
    pick,
)
from mvsub.data.files.request import LoadRequest, existing_path


def read_folds(
    path: str | Path, n_samples: int, n_views: int, variable: str | None = None
) -> list[Presence]:
    """The (n_samples, n_views) masks of a .mat or NumPy file, true where a view is present.

    The variable is a 0/1 matrix either way round, a cell of these, or a stack of them. It may be
    a field of a cell of structs.
    """
    path = existing_path(path)
    if path.suffix.lower() not in ARRAY_SUFFIXES:
        raise DataError(f"{path.name} is not a fold file. Give a .mat, .npz or .npy file.")
    variables = open_variables(path, LoadRequest(path=path))
    candidates = variables
    if variable:
        fields = [each for each in variables if each.name.startswith(f"{variable}.")]
        candidates = fields or [pick(variables, variable)]
    folds = {
        each: masks for each in candidates if (masks := _masks(each.value, n_samples, n_views))
    }
    chosen = [each for each in folds if is_presence_variable(each)] or list(folds)
    if not chosen:
        raise DataError(_why_no_masks(path, candidates, n_samples, n_views))
    if len(chosen) > 1:
        raise DataError(
            f"{path.name} has several sets of masks. {inventory(chosen)} Choose one, as in "
            f"mask.variable={chosen[0].name}."
        )
    for number, mask in enumerate(folds[chosen[0]], start=1):
        if n_empty := int((~mask.any(axis=1)).sum()):
            raise DataError(
                f"Mask {number} of {chosen[0].name} in {path.name} leaves {n_empty} samples with "
                "no view. 1 must mean present: if it means missing there, save 1 minus the mask."
            )
    return folds[chosen[0]]


def _masks(value: Any, n_samples: int, n_views: int) -> list[Presence]:
    """Every mask in the value, or none unless all its parts are masks."""
    if _is_permutations(value):
        return []
    if (single := as_mask(value, n_samples, n_views)) is not None:
        return [single]
    if is_numeric(value) and value.ndim == 3:
        repeats_are_first = value.shape[1:] == (n_samples, n_views)
        repeats_are_first |= sorted(value.shape[:2]) != sorted((n_samples, n_views))
        value = list(value if repeats_are_first else np.moveaxis(value, 2, 0))
    if not isinstance(value, list):
        return []
    masks = [mask for part in value if (mask := as_mask(part, n_samples, n_views)) is not None]
    return masks if len(masks) == len(value) else []


def _is_permutations(value: Any) -> bool:
    return all(map(are_permutations, value if isinstance(value, list) else [value]))


def _why_no_masks(path: Path, variables: list[Variable], n_samples: int, n_views: int) -> str:
    needed = f"a {n_samples}×{n_views} matrix of 0 and 1 (samples × views) for each repeat"
    if orderings := [each for each in variables if _is_permutations(each.value)]:
        return (
            f"{orderings[0]} in {path.name} holds permutations of the samples, not masks, so it "
            f"does not say which views are missing. Give a file with {needed}, or draw masks "
            "with mask=samples."
        )
    return (
        f"{path.name} has no masks for this data set, which needs {needed}. "
        f"{inventory(variables)} Check that the file belongs to this data set and these views."
    )
