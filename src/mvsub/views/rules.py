"""The user's choices about how views are read, and how messages refer to those choices."""

import re
import warnings
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias, get_args

BadCells: TypeAlias = Literal["refuse", "mean", "zero", "missing", "drop", "keep"]
ZeroRows: TypeAlias = Literal["auto", "keep", "missing"]
Lookalikes: TypeAlias = Literal["refuse", "merge", "keep"]
LabelCopies: TypeAlias = Literal["drop", "keep"]

_CHOICES = {
    "bad_cells": BadCells,
    "zero_rows": ZeroRows,
    "lookalikes": Lookalikes,
    "label_copies": LabelCopies,
}


class DataError(ValueError):
    """Data is absent, damaged or ambiguous. The message names the cause and the cure."""


class Log(Protocol):
    """Where a data set collects how it was understood. A caution bears on the result."""

    def note(self, text: str) -> None: ...

    def caution(self, text: str) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The keys that `load`, `paired_data` and `MultiView` share. `load` documents them.

    Attributes:
        caller: Where the user would change a key, which decides how a message words its cure.
        log: Takes the notes and cautions. Views that go straight to an estimator have none.
    """

    bad_cells: BadCells = "refuse"
    zero_rows: ZeroRows = "auto"
    lookalikes: Lookalikes = "refuse"
    label_copies: LabelCopies = "drop"
    id_prefix: int | None = None
    id_pattern: str | None = None
    caller: Literal["load", "paired_data", "estimator"] = "estimator"
    log: Log | None = None

    def __post_init__(self) -> None:
        for key, choices in _CHOICES.items():
            if (value := getattr(self, key)) not in get_args(choices):
                raise DataError(f"{key} is {value!r}. Choose from: {', '.join(get_args(choices))}.")
        prefix, pattern = self.key("id_prefix"), self.key("id_pattern")
        if self.id_prefix is not None and self.id_pattern is not None:
            raise DataError(f"{prefix} and {pattern} both say how ids match. Give only one.")
        is_count = isinstance(self.id_prefix, int) and self.id_prefix > 0
        if self.id_prefix is not None and not is_count:
            raise DataError(f"{prefix} is {self.id_prefix!r}. Give a number of characters.")
        try:
            re.compile(self.id_pattern or "")
        except re.error as error:
            raise DataError(f"{pattern} is not a regular expression: {error}.") from None

    @property
    def is_file(self) -> bool:
        return self.caller == "load"

    def key(self, name: str) -> str:
        """A key as the user writes it."""
        return f"dataset.{name}" if self.is_file else name

    def cure(self, name: str, value: object) -> str:
        """The words that tell the user to give a key this value."""
        if self.is_file:
            return f"set dataset.{name}={value}"
        if self.caller == "paired_data":
            return f"pass {name}={value!r}"
        return f"pass mvsub.MultiView(Xs, {name}={value!r})"

    def note(self, text: str) -> None:
        if self.log:
            self.log.note(text)

    def caution(self, text: str) -> None:
        """Record what the data or a key of the user's brought about."""
        if self.log:
            self.log.caution(text)

    def warn(self, text: str) -> None:
        """Tell of a decision that the user did not ask for, even where there is no log."""
        if self.log:
            self.log.caution(text)
        else:
            warnings.warn(text, stacklevel=2)


DEFAULT_RULES = Rules()
