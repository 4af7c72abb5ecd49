"""Scores that a user quotes from papers, and the runs that they stand beside."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from mvsub.report.cells import CORRUPTIONS, Cell, as_text, group_of, is_number, poses_problem
from mvsub.report.words import METRIC_TITLES


class Condition(NamedTuple):
    """One of `keys` has this value. With no keys, any key that poses the problem may have it."""

    keys: tuple[str, ...]
    value: str


@dataclass(frozen=True)
class Quote:
    """One quoted score, in percent and with the digits that its paper printed."""

    method: str
    dataset: str
    setting: str
    conditions: tuple[Condition, ...]
    metric: str
    mean: Decimal
    std: Decimal | None
    source: str
    # The BibTeX key of the source.
    cite: str | None
    # The file and line, for messages.
    origin: str

    def names_dataset(self, cell: Cell) -> bool:
        names = (cell.texts["dataset"], cell.title("dataset"))
        return simplified(self.dataset) in map(simplified, names)

    def names_metric(self, metric: str) -> bool:
        return _metric_name(self.metric) == _metric_name(metric)

    def fits(self, cell: Cell) -> bool:
        """Whether the cell meets its setting, and was made no harder in a way that it omits."""
        named = set()
        for condition in self.conditions:
            keys = condition.keys or filter(poses_problem, cell.settings)
            met = next((key for key in keys if _has_value(cell, key, condition.value)), None)
            if met is None:
                return False
            named.add(group_of(met))
        # Recognition always hides some classes, so no paper states that beside a score.
        harder = {group for group in cell.corruptions if cell.value(group) != "classes"}
        if cell.value("max_samples"):
            harder.add("max_samples")
        return self.names_dataset(cell) and harder <= named


def for_their_tasks(quotes: Iterable[Quote], cells: Sequence[Cell]) -> list[Quote]:
    """Where a data set was both clustered and classified, a quote with no labels is clustering."""
    clustered = [cell for cell in cells if cell.first.task == "clustering"]
    placed = []
    for quote in quotes:
        groups = {group_of(key) for condition in quote.conditions for key in condition.keys}
        if not groups & {"split", "task"} and any(map(quote.names_dataset, clustered)):
            conditions = (*quote.conditions, Condition(("task",), "clustering"))
            quote = replace(quote, conditions=conditions)
        placed.append(quote)
    return placed


def simplified(name: str) -> str:
    """A name without case, spaces or punctuation, so that Scene-15 is scene15."""
    return re.sub(r"[\W_]+", "", name.casefold())


_METRIC_NAMES = {simplified(title): name for name, title in METRIC_TITLES.items()} | {
    "acc": "accuracy",
    "ar": "ari",
    "f": "f_score",
    "fmeasure": "f_score",
    "pur": "purity",
}


def _metric_name(text: str) -> str:
    return simplified(_METRIC_NAMES.get(simplified(text), text))


def _has_value(cell: Cell, key: str, text: str) -> bool:
    value = cell.value(key)
    if is_number(value):
        number = _number(text)
        return number is not None and abs(float(number) - value) < 1e-9
    if isinstance(value, list):
        return text.replace(" ", "") == as_text(value)
    return simplified(text) in (simplified(as_text(value)), simplified(cell.title(key)))


NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
_RATE_KEYS = (*(f"{group}.rate" for group in CORRUPTIONS), "split.label_ratio")
_PLAIN_SETTINGS = {"", "complete", "full", "clean", "aligned", "default", "none", "na", "nan"}
# What the words beside a number mean: the key that has the number, and an option if they name one.
_QUANTITIES: dict[str, tuple[str, str | None]] = {
    "missing": ("mask.rate", None),
    "missingviews": ("mask.rate", None),
    "incomplete": ("mask.rate", None),
    "missingfromeachview": ("mask.rate", "cells"),
    "unaligned": ("pairing.rate", "unaligned"),
    "mismatched": ("pairing.rate", "mismatched"),
    "noise": ("noise.rate", None),
    "pixelnoise": ("noise.rate", "pixels"),
    "gaussian": ("noise.rate", "gaussian"),
    "gaussiannoise": ("noise.rate", "gaussian"),
    "outliers": ("noise.rate", "outliers"),
    "duplicates": ("noise.rate", "duplicates"),
    "label": ("split.label_ratio", None),
    "labels": ("split.label_ratio", None),
    "labeled": ("split.label_ratio", None),
    "labelled": ("split.label_ratio", None),
    "samples": ("max_samples", None),
}


def conditions_of(setting: str) -> tuple[Condition, ...]:
    """The meaning of a setting such as "50% missing, 10% labels" or "mask.rate=0.5"."""
    conditions = []
    for pair in re.finditer(rf"([\w.]+) *= *(\[.*?\]|{NUMBER} ?%?(?![\w.])|[^\s,;]+)", setting):
        if poses_problem(pair[1]):
            conditions.append(Condition((pair[1],), pair[2]))
            setting = setting.replace(pair[0], ";", 1)
    for phrase in re.split(r";|,(?!\d)| and ", setting):
        if simplified(phrase) not in _PLAIN_SETTINGS:
            conditions += _phrase_conditions(phrase.strip())
    return tuple(conditions)


def _phrase_conditions(phrase: str) -> list[Condition]:
    if number := re.search(rf"{NUMBER} ?%?", phrase):
        words = re.sub("rate$|ratio$", "", simplified(phrase.replace(number[0], "", 1)))
        if not words:
            return [Condition(_RATE_KEYS, number[0])]
        if words in _QUANTITIES:
            key, option = _QUANTITIES[words]
            amount = Condition((key,), number[0])
            is_named = option and _number(number[0])  # At the rate 0, all options are the same.
            return [amount, Condition((group_of(key),), str(option))] if is_named else [amount]
    return [Condition((), phrase)]


def _number(text: str) -> Decimal | None:
    """A number with either decimal mark, or a percentage as a fraction."""
    found = re.fullmatch(rf"({NUMBER}) ?(%?)", text.strip())
    if not found:
        return None
    number = Decimal(found[1].replace(",", "."))
    return number / 100 if found[2] else number
