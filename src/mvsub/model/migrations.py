"""Bringing the models of earlier formats up to today's. No other code knows that a file was old.

A model is a tree of objects. Before they are built, each passes through the function of every
format from its file's on, the innermost objects first. So when a class is renamed, or the state
that it keeps changes, add a step to the function of the last released format.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

FORMAT_VERSION = 3


@dataclass
class Saved:
    """An object in a model file, not yet built.

    Attributes:
        name: The name of its class: see `mvsub.model.classes`.
        state: Its attributes. The objects that it holds are `Saved` too.
    """

    name: str
    state: dict[str, Any]


def migrate(saved: Saved, version: int) -> Saved:
    """Change one object of a file of this format, in place, into what today's format holds."""
    for step in range(version, FORMAT_VERSION):
        _STEPS[step](saved)
    return saved


# Format 1 to format 2

# The classes that were no estimators, each with the first part of its stable name.
_HELD_IN_FORMAT_1 = {
    "AnchorSpace": "graph",
    "Choice": "selection",
    "DenseScaling": "reduction",
    "Features": "features",
    "FeatureScaling": "scaling",
    "Gallery": "gallery",
    "Metric": "vote",
    "Model": "model",
    "Patch": "patches",
    "Preparation": "smcc",
    "Projection": "projection",
    "Reading": "features",
    "Reduction": "reduction",
    "Repair": "repair",
    "TextScaling": "reduction",
    "ViewGuess": "vote",
    "Whitening": "whitening",
}


def _from_format_1(saved: Saved) -> None:
    """Format 1 named classes by their modules, and its transformers did not keep their widths."""
    state = saved.state
    if saved.name.startswith("mvsub."):
        name = saved.name.partition(":")[2]
        saved.name = f"{_HELD_IN_FORMAT_1[name]}.{name}" if name in _HELD_IN_FORMAT_1 else name
    if saved.name == "ViewScaler" and "scalings_" in state:
        state["view_widths_"] = [len(scaling.state["mean"]) for scaling in state["scalings_"]]
    if saved.name == "ViewImputer" and "means_" in state:
        state["view_widths_"] = [len(mean) for mean in state["means_"]]
    if "spaces_" in state:
        # The auto methods sought neighbours in the joint space alone, and took their plain vote.
        gallery = {"projection": state["projection_"], "spaces": state["spaces_"]}
        state["gallery_"] = Saved("gallery.JointGallery", gallery)
        state["gaussians_"], state["anchor_probabilities_"] = None, state["anchor_scores_"]


# Format 2 to format 3


def _from_format_2(saved: Saved) -> None:
    """Each step leaves alone the objects that are not its concern."""
    if saved.name == "ByKind":
        saved.state["n_axes"] = None
    if "labels_" in saved.state and "n_clusters" in saved.state:
        saved.state.setdefault("n_clusters_", saved.state["n_clusters"])
    if "anchor_scores_" in saved.state:
        saved.state.pop("spaces_", None)
        saved.state["spacing_"] = None
    if "view_widths_" in saved.state:
        _schema_from_layout(saved)
    if saved.name == "model.Model":
        _schema_from_description(saved)


def _schema_from_layout(saved: Saved) -> None:
    """An estimator kept its views' widths, and from format 2 on, a dict of lists about them."""
    widths, layout = saved.state.pop("view_widths_"), saved.state.pop("view_layout_", None) or {}
    lists = {"kind": "kinds"} | {
        key: key for key in ("columns", "is_sparse", "unseen", "categorical", "means")
    }
    views = []
    for view, width in enumerate(widths):
        known = {field: layout[key][view] for field, key in lists.items() if layout.get(key)}
        views.append(Saved("schema.FittedView", {"width": width, **known}))
    rest = {key: layout[key] for key in ("names", "bad_cells") if key in layout}
    saved.state["schema_"] = Saved("schema.Schema", {"views": tuple(views), **rest})


def _schema_from_description(saved: Saved) -> None:
    """A `Model` described its views in parallel lists, of which format 1 had only some."""
    state, reading = saved.state, saved.state["reading"]
    names, widths = state.pop("view_names"), state.pop("widths")
    columns, kinds, means = (state.pop(key, None) for key in ("feature_names", "kinds", "means"))
    state.pop("graph_digests", None)
    state["layout"] = state.get("layout") or {}
    if len(widths) == 1 and not kinds and "schema_" not in state["method"].state:
        names, columns = ("features",), [columns]  # A recogniser's names were those of its poses.
    # The first step saw the views as they came, and knew which samples lacked a graph.
    first = state["preprocess"] or state["impute"] or state["method"]
    seen = first.state["schema_"].state["views"] if "schema_" in first.state else None
    categorical = reading.get("categorical") or ()
    views = []
    for view, (name, width) in enumerate(zip(names, widths, strict=True)):
        listed = categorical.get(name, ()) if isinstance(categorical, dict) else categorical
        fields = {
            "width": width,
            "kind": kinds[view] if kinds else "features",
            "columns": (columns[view] or None) if columns else None,
            "unseen": seen[view].state.get("unseen") if seen else None,
            "categorical": tuple(listed),
            "means": means[view] if means else None,
            "zero_is_missing": reading.get("zero_rows") == "missing",
        }
        views.append(Saved("schema.FittedView", fields))
    rule = reading.get("bad_cells")
    bad_cells = rule if rule in ("mean", "zero", "missing") else "refuse"
    schema = {"views": tuple(views), "names": names, "bad_cells": bad_cells}
    state["schema"] = Saved("schema.Schema", schema) if views else None


_STEPS: dict[int, Callable[[Saved], None]] = {1: _from_format_1, 2: _from_format_2}
