"""Applying a model to a new file, which is read as the file of its fit was."""

from dataclasses import replace
from typing import Any

from mvsub.config.components import Spec
from mvsub.config.inputs import Inputs
from mvsub.data.containers import Dataset
from mvsub.data.errors import DataError
from mvsub.model.model import Model
from mvsub.numerics.arrays import Array, Indices

# The keys of dataset=file that decide what the features are, and those that describe one file.
READING = ("image_size", "colour", "zero_rows", "bad_cells")
LAYOUT = (
    "views",
    "ignore",
    "id_column",
    "orientation",
    "presence",
    "lookalikes",
    "encoding",
    "delimiter",
    "decimal",
    "header",
    "skip_rows",
    "empty_rows",
    "levels",
)
# Kept with the layout: how the fit's file lay, if no key said so.
FOUND_ORIENTATION = "found_orientation"
# These would misread a file that does not need them, where the others would fail.
_ONLY_IF_NEEDED = ("encoding", "skip_rows")


def predict_new_file(
    model: Model, inputs: Inputs, spec: Spec, given: dict[str, Any]
) -> tuple[Dataset, Indices, Array]:
    """The file's samples, predictions and confidence. The `given` keys overrule the fit's."""
    spec = spec | _for_new_samples(model) | model.reading | given
    refusals: dict[str, str] = {}
    for layout in _layouts(model, given):
        keys = " ".join(f"dataset.{key}={value}" for key, value in layout.items())
        try:
            data = _load(inputs, spec | layout)
            found, confidence = model.predict_with_confidence(data)
        except DataError as error:
            refusals[str(error)] = f"With the fit's {keys}" if keys else "Without those keys"
            continue
        if keys:
            data = replace(data, cautions=(f"Read with the fit's {keys}.", *data.cautions))
        return data, found, confidence
    lines = [f"{attempt}: {error}" for error, attempt in refusals.items()]
    raise DataError("\n".join(lines if len(lines) > 1 else refusals))


def _for_new_samples(model: Model) -> dict[str, Any]:
    """The fit has settled the kinds. A batch that happens to be square must not become a graph."""
    is_plain = model.method.task != "recognition" and "graph" not in model.kinds
    return {"allow_kernels": True} | ({"kinds": "features"} if is_plain else {})


def _layouts(model: Model, given: dict[str, Any]) -> list[dict[str, Any]]:
    """The keys to try in turn, since a new file may or may not be laid out as the fit's was."""
    whole = {key: value for key, value in (model.layout or {}).items() if key not in given}
    found = whole.pop(FOUND_ORIENTATION, None)
    safe = {key: value for key, value in whole.items() if key not in _ONLY_IF_NEEDED}
    layouts = [safe, whole, {}]
    if found and "orientation" not in given | whole:
        layouts = [layout | {"orientation": found} for layout in (safe, whole)] + layouts
    return [layout for index, layout in enumerate(layouts) if layout not in layouts[:index]]


def _load(inputs: Inputs, spec: Spec) -> Dataset:
    """Stray cells are left for the model to fill, so that no sample depends on its neighbours."""
    if spec["bad_cells"] not in ("mean", "keep"):
        return inputs.dataset(spec)
    data = inputs.dataset(spec | {"bad_cells": "keep"})
    filled = "bad_cells=mean, with the means of the fit"
    return replace(data, cautions=tuple(c.replace("bad_cells=keep", filled) for c in data.cautions))
