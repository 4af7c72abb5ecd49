"""The config's keys: its groups, the keys that hold paths, and the top-level settings."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mvsub.validation import explain

# A group is a folder of options under conf/, of which an experiment uses one.
GROUPS = (
    "dataset",
    "method",
    "split",
    "mask",
    "pairing",
    "noise",
    "preprocess",
    "impute",
    "classifier",
    "tune",
)

# A method's place in a table.
Role = Literal["paper", "variant", "control", "ours", "user"]

# One path each, for the whole command.
RUN_PATH_KEYS = ("data_dir", "output_dir", "published")
FILE_KEYS = ("dataset.path", "mask.path")
# These name a file, or else something inside the data.
MAYBE_FILE_KEYS = ("dataset.labels", "dataset.samples")


class _Checked(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    @classmethod
    def read(cls, values: dict[str, Any], where: str = "") -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise ValueError(explain(error, prefix=where)) from None


class CellSettings(_Checked):
    """The top-level keys that a sweep may vary."""

    repeats: int | None = Field(ge=1)
    seed: int = Field(ge=0)
    threads: int = Field(ge=1)
    max_samples: int | None = Field(default=None, ge=1)
    shuffle_labels: bool
    order: Literal["shuffled", "sorted"] = "shuffled"


class RunSettings(_Checked):
    """The top-level keys that hold for a whole command."""

    data_dir: str | None
    output_dir: str
    export_splits: bool
    published: str | None = None
    pdf: bool = False
    time_limit: float | None = Field(default=None, gt=0)
    memory_limit: float | None = Field(default=None, gt=0)

    @property
    def output_folder(self) -> Path:
        return Path(self.output_dir).expanduser().absolute()


class PartSettings(_Checked):
    """A part of a preset: its sweeps, in which a list gives a key's values, and its outputs."""

    model_config = ConfigDict(extra="forbid")

    sweeps: list[dict[str, Any]]
    outputs: list[dict[str, Any]] = []


def checked_citation(key: Any) -> str | None:
    """A user's BibTeX key, which goes into LaTeX as it is."""
    if key is not None and not re.fullmatch(r"[\w:./+-]+(,[\w:./+-]+)*", str(key), re.ASCII):
        raise ValueError(
            f"cite is '{key}', which is no BibTeX key. Use letters, digits and : . _ -"
        )
    return None if key is None else str(key)
