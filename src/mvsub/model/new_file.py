"""Applying a model to a new file, which is read as the file of its fit was."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mvsub.config.components import Spec
from mvsub.config.inputs import Inputs
from mvsub.data.containers import Dataset
from mvsub.data.errors import DataError
from mvsub.model.model import Model
from mvsub.numerics.arrays import Array, Indices

# The keys of dataset=file that decide what the features are. Every new file needs them.
_READING = ("image_size", "colour", "zero_rows", "bad_cells", "batch")
# Those that describe one file. A new file may or may not be laid out alike.
_LAYOUT = (
    "views",
    "ignore",
    "id_column",
    "id_prefix",
    "id_pattern",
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
# Those that say where a file describes its samples. A new file may hold neither table nor labels.
_LABELS = ("labels", "label_name", "unlabelled")
_DESCRIPTION = ("samples", *_LABELS)
# Kept with the layout: how the fit's file lay, if no key said so.
_FOUND_ORIENTATION = "found_orientation"
# These would misread a file that does not need them, where the others would fail.
_ONLY_IF_NEEDED = ("encoding", "skip_rows")


@dataclass(frozen=True)
class Prediction:
    """A model, the samples of a new file, and its answer and confidence for each."""

    model: Model
    data: Dataset
    found: Indices
    confidence: Array


def remembering(model: Model, keys: dict[str, Any], data: Dataset, source: Path) -> Model:
    """The model with those of the user's keys for its fit's file that may serve a new file."""
    layout = {key: keys[key] for key in (*_LAYOUT, *_DESCRIPTION) if keys.get(key) is not None}
    for key in ("samples", "labels"):
        # Such a file describes the fit's samples. A new folder may have its own under that name.
        if (path := Path(str(layout.get(key)))).is_absolute():
            del layout[key]
            if source in path.parents:
                layout[key] = path.relative_to(source).as_posix()
    if data.orientation:
        layout[_FOUND_ORIENTATION] = data.orientation
    return replace(
        model, reading={key: keys[key] for key in _READING if key in keys}, layout=layout
    )


def predict_new_file(model: Model, inputs: Inputs, spec: Spec, keys: dict[str, Any]) -> Prediction:
    """Try the fit's layouts in turn. The user's `keys` for the new file overrule the fit's."""
    assert model.schema is not None
    spec = spec | {"for_prediction": True}
    # The fit has settled the kinds. A new table that happens to be square must not become a graph.
    if model.method.task != "recognition" and "graph" not in model.schema.kinds:
        spec["kinds"] = "features"
    spec |= model.reading | keys
    if keys.get("zero_rows") in ("keep", "missing"):
        is_missing = keys["zero_rows"] == "missing"
        views = tuple(replace(view, zero_is_missing=is_missing) for view in model.schema.views)
        model = replace(model, schema=replace(model.schema, views=views))

    remembered = {key: value for key, value in model.layout.items() if key not in keys}
    description = {key: remembered.pop(key) for key in _DESCRIPTION if key in remembered}
    refusals: dict[str, str] = {}
    for layout in _layouts(remembered, has_orientation="orientation" in keys):
        words = " ".join(f"dataset.{key}={value}" for key, value in layout.items())
        try:
            data = _load(inputs, spec | layout, description)
            found, confidence = model.predict_with_confidence(data)
        except DataError as error:
            refusals[str(error)] = f"With the fit's {words}" if words else "Without those keys"
            continue
        filled = "bad_cells=mean, with the means of the fit"
        cautions = [text.replace("bad_cells=keep", filled) for text in data.cautions]
        if words:
            cautions.insert(0, f"Read with the fit's {words}.")
        return Prediction(model, replace(data, cautions=tuple(cautions)), found, confidence)
    lines = [f"{attempt}: {error}" for error, attempt in refusals.items()]
    raise DataError("\n".join(lines if len(lines) > 1 else refusals))


def _layouts(remembered: dict[str, Any], *, has_orientation: bool) -> list[dict[str, Any]]:
    whole = dict(remembered)
    found = whole.pop(_FOUND_ORIENTATION, None)
    safe = {key: value for key, value in whole.items() if key not in _ONLY_IF_NEEDED}
    layouts = [safe, whole, {}]
    if found and not has_orientation and "orientation" not in whole:
        layouts = [layout | {"orientation": found} for layout in (safe, whole)] + layouts
    return _distinct(layouts)


def _load(inputs: Inputs, spec: Spec, description: dict[str, Any]) -> Dataset:
    """The file with as much of the fit's sample table and labels as it has."""
    unlabelled = {key: value for key, value in description.items() if key not in _LABELS}
    for keys in _distinct([description, unlabelled, {}])[:-1]:
        with suppress(DataError):
            return inputs.dataset(spec | keys)
    return inputs.dataset(spec)


def _distinct(choices: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [choice for index, choice in enumerate(choices) if choice not in choices[:index]]
