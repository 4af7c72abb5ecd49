"""The words that tables and figures use for tasks, scores, settings and their values."""

import re
from collections.abc import Collection
from pathlib import PurePath

from mvsub.report.cells import ABSENT, Cell, is_number

METRIC_TITLES = {
    "accuracy": "Accuracy",
    "nmi": "NMI",
    "ari": "ARI",
    "f_score": "F-score",
    "precision": "Precision",
    "recall": "Recall",
    "purity": "Purity",
    "nmi_max": "NMI (max)",
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
}
TASK_TITLES = {
    "recognition": "Recognition",
    "semi_supervised": "Semi-supervised classification",
    "clustering": "Clustering",
}
KEY_TITLES = {
    "dataset": "Data set",
    "split": "Split",
    "mask": "Mask",
    "noise": "Noise",
    "method": "Method",
    "metric": "Score",
    "views": "Views",
    "view": "View",
    "seed": "Seed",
    "order": "Sample order",
    "preprocess": "Preprocessing",
    "impute": "Fill",
    "tune": "Tuning",
    "data": "Data checksum",
    "dataset.views": "Views",
    "split.label_ratio": "Label ratio",
    "mask.rate": "Missing rate",
    "mask.path": "Fold file",
    "noise.rate": "Noise rate",
    "noise.values": "Noise values",
    "method.n_components": "Dimension",
    "method.alpha": "α",
    "method.beta": "β",
    "method.lam": "λ",
    "method.mu": "μ",
}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Values whose words say what they are without a heading, by key and by how they are typed.
_PHRASES = {
    "dataset.views": {"null": "all views"},
    "view": {"null": "all views"},
    "split": {"none": "no split", "half": "half split", "label_ratio": "split by label ratio"},
    "mask": {
        "none": "complete",
        "samples": "incomplete samples",
        "cells": "rows missing from each view",
        "classes": "classes missing from views",
        "file": "given masks",
    },
    "mask.rate": {"0": "complete"},
    "noise": {"none": "clean", "pixels": "pixel noise"},
    "noise.rate": {"0": "clean"},
    "noise.values": {"uniform": "uniform values", "salt_and_pepper": "salt and pepper"},
    "preprocess": {
        "none": "no preprocessing",
        "pca": "principal axes",
        "unit": "unit length",
        "zscore": "z-scores",
        "log": "logarithms",
        "by_kind": "scaling by kind of view",
        "by_kind_zscore": "scaling by kind of view, and z-scores",
    },
    "impute": {"none": "no fill", "mean": "mean fill", "regression": "regression fill"},
    "tune": {"none": "untuned", "grid": "tuned"},
    "order": {"shuffled": "shuffled", "sorted": "sorted by class (audit)"},
    "shuffle_labels": {"false": "true labels", "true": "shuffled labels"},
}
_SHARES = {"split.label_ratio": "labels", "mask.rate": "missing", "noise.rate": "noise"}


def key_title(key: str) -> str:
    return KEY_TITLES.get(key, key.removeprefix("method."))


def metric_title(metric: str) -> str:
    return METRIC_TITLES.get(metric, metric)


def names_itself(cell: Cell, key: str) -> bool:
    """Whether the title alone tells what it is, as "Task 1" does and "0.1" does not."""
    has_title = cell.first.titles.get(key, "none") not in ("none", cell.value(key))
    return has_title or key in ("dataset", "method", "metric")


def value_words(cell: Cell, key: str, shown: Collection[str]) -> str:
    """A setting under a heading that names its key. `shown` are the keys that have a place."""
    return cell.title(key) if key in _SHARES else _phrase(cell, key, shown) or _plain(cell, key)


def setting_words(cell: Cell, key: str, shown: Collection[str], starts: bool = True) -> str:
    """A setting with no heading to lean on. Unless it `starts` a label, it is in lower case."""
    if phrase := _phrase(cell, key, shown, starts):
        return phrase
    if names_itself(cell, key):
        return cell.title(key)
    name, value = key_title(key), cell.value(key)
    if not starts and key in KEY_TITLES:
        name = name.lower()
    if key in _SHARES and is_number(value):
        return f"{100 * value:.10g}% {_SHARES[key]}"
    return f"no {name}" if cell.title(key) == ABSENT else f"{name} = {_plain(cell, key)}"


def _phrase(cell: Cell, key: str, shown: Collection[str], starts: bool = True) -> str | None:
    phrase = _PHRASES.get(key, {}).get(cell.title(key))
    if phrase and f"{key}.rate" not in shown and (rate := cell.settings.get(f"{key}.rate")):
        phrase += f" ({100 * rate:.10g}%)"
    return phrase and (phrase[0].upper() + phrase[1:] if starts else phrase)


def _plain(cell: Cell, key: str) -> str:
    value = cell.value(key)
    if key.endswith(".path") and value:
        return PurePath(value).name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None and key in cell.settings:
        return "unset"
    if is_number(value) and (power := re.fullmatch(r"(.+)e(.+)", cell.title(key))):
        factor = "" if power[1] == "1" else f"{power[1]}×"
        return f"{factor}10{str(int(power[2])).translate(SUPERSCRIPTS)}"
    return cell.title(key)
