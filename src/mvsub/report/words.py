"""The words that tables and figures use for tasks, scores, settings and their values."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import Any

from mvsub.report.cells import ABSENT, CORRUPTIONS, FIT_SECONDS, Cell, group_of, is_number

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
    "pairing": "Pairing",
    "noise": "Noise",
    "setting": "Setting",
    "max_samples": "Samples",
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
    "dataset.batch": "Batches",
    "split.label_ratio": "Label ratio",
    "mask.rate": "Missing rate",
    "mask.rates": "Missing rates",
    "mask.path": "Fold file",
    "pairing.rate": "Shuffled share",
    "noise.rate": "Noise rate",
    "noise.scale": "Noise scale",
    "noise.values": "Noise values",
    "method.n_components": "Dimension",
    "method.alpha": "α",
    "method.beta": "β",
    "method.lam": "λ",
    "method.mu": "μ",
}
RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Values whose words say what they are without a heading, by key and by how they are typed.
_PHRASES = {
    "dataset.views": {"null": "all views"},
    "view": {"null": "all views"},
    "split": {
        "none": "no split",
        "half": "half split",
        "per_class": "split per class",
        "label_ratio": "split by label ratio",
    },
    "mask": {
        "none": "complete",
        "samples": "incomplete samples",
        "cells": "rows missing from each view",
        "per_view": "rows missing by view",
        "classes": "classes missing from views",
        "file": "given masks",
    },
    "mask.rate": {"0": "complete"},
    "pairing": {"none": "aligned", "unaligned": "unaligned", "mismatched": "mismatched"},
    "pairing.rate": {"0": "aligned"},
    "max_samples": {"null": "all samples"},
    "noise": {
        "none": "clean",
        "pixels": "pixel noise",
        "gaussian": "Gaussian noise",
        "outliers": "outliers",
        "duplicates": "duplicates",
        "random_samples": "random samples",
    },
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
# What follows a share, as in "30% missing". The share of a pairing is followed by its name.
_SHARES = {
    "split.label_ratio": "labels",
    "mask.rate": "missing",
    "pairing.rate": "",
    "noise.rate": "noise",
}
_MASK_SHARES = {"samples": "missing", "cells": "missing from each view", "per_view": "missing"}


def key_title(key: str) -> str:
    if key.startswith("mask.rates."):
        return f"Missing rate of {key.removeprefix('mask.rates.')}"
    return KEY_TITLES.get(key, key.removeprefix("method."))


def metric_title(metric: str) -> str:
    return "Time to fit" if metric == FIT_SECONDS else METRIC_TITLES.get(metric, metric)


def axis_title(metric: str) -> str:
    return f"{metric_title(metric)} ({'s' if metric == FIT_SECONDS else '%'})"


def series_words(name: str) -> str:
    """The name of a series in a method's history. A symbol, such as L_con, stays as it is."""
    return name.replace("_", " ") if re.fullmatch(r"[a-z]{2,}(_[a-z]+)*", name) else name


def measured_words(metrics: Iterable[str]) -> str:
    """What is shown, with its units, as in "Accuracy and NMI in %"."""
    metrics = list(metrics)
    scores = [metric_title(metric) for metric in metrics if metric != FIT_SECONDS]
    parts = []
    if scores:
        parts.append(f"{in_a_row(scores)} in %")
    if FIT_SECONDS in metrics:
        parts.append("time to fit in seconds")
    return capitalised(in_a_row(parts))


def in_a_row(names: Iterable[str]) -> str:
    """Names as a sentence lists them: "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    """The parts that are not empty, each with a full stop."""
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)


def value_words(cell: Cell, key: str, shown: Collection[str]) -> str:
    """A setting under a heading that names its key. `shown` are the keys that have a place."""
    if key in _SHARES:
        return cell.title(key)
    return capitalised(_phrase(cell, key, shown)) or _plain(cell, key)


def setting_words(cell: Cell, key: str, shown: Collection[str], starts: bool = True) -> str:
    """A setting with no heading to lean on. Unless it `starts` a label, it is in lower case."""
    if phrase := _phrase(cell, key, shown):
        return capitalised(phrase) if starts else phrase
    if _names_itself(cell, key):
        return cell.title(key)
    name, value = key_title(key), cell.value(key)
    if not starts and key in KEY_TITLES:
        name = name.lower()
    if key in _SHARES and is_number(value):
        return f"{_percent(value)} {_SHARES[key] or cell.title(group_of(key))}"
    if key == "max_samples":
        return f"{value} samples"
    return f"no {name}" if cell.title(key) == ABSENT else f"{name} = {_plain(cell, key)}"


def _names_itself(cell: Cell, key: str) -> bool:
    """Whether the title alone tells what it is, as "Task 1" does and "0.1" does not."""
    has_title = cell.first.titles.get(key, "none") not in ("none", cell.value(key))
    return has_title or key in ("dataset", "method", "metric")


def _phrase(cell: Cell, key: str, shown: Collection[str]) -> str:
    """Words that say what a setting is without a heading; empty if there are none."""
    if key == "setting":
        return ", ".join(_corruption_words(cell, it) for it in cell.corruptions) or "complete"
    if key == "dataset.batch":
        return f"batches by {cell.value(key)} removed" if cell.value(key) else "batches kept"
    if key not in CORRUPTIONS:
        return _PHRASES.get(key, {}).get(cell.title(key), "")
    rate_is_shown = any(other.startswith(f"{key}.rate") for other in shown)
    if cell.rate(key) and not rate_is_shown:
        return f"{_kind_words(cell, key)} ({_percent(cell.rate(key))})"
    return _kind_words(cell, key)


def _kind_words(cell: Cell, group: str) -> str:
    """A user's own mask, pairing or noise goes by its title."""
    return _PHRASES[group].get(cell.value(group), cell.title(group))


def _corruption_words(cell: Cell, group: str) -> str:
    kind = _kind_words(cell, group)
    if cell.rate(group) is None:
        return kind
    if group == "mask":
        kind = _MASK_SHARES.get(cell.value(group), kind)
    return f"{_percent(cell.rate(group))} {kind}"


def _percent(rate: Any) -> str:
    """A share, or the share of each view."""
    if isinstance(rate, dict):
        return ", ".join(f"{view} {_percent(share)}" for view, share in rate.items())
    if isinstance(rate, list):
        return "/".join(map(_percent, rate))
    return f"{100 * rate:.10g}%" if is_number(rate) else str(rate)


def _plain(cell: Cell, key: str) -> str:
    value = cell.value(key)
    if key.endswith(".path") and value:
        return PurePath(value).name
    if key == "mask.rates" and value:
        return _percent(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None and key in cell.settings:
        return "unset"
    if is_number(value) and (power := re.fullmatch(r"(.+)e(.+)", cell.title(key))):
        factor = "" if power[1] == "1" else f"{power[1]}×"
        return f"{factor}10{str(int(power[2])).translate(SUPERSCRIPTS)}"
    return cell.title(key)
