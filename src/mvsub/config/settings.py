"""The top-level keys of the config, with their types and ranges."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mvsub.data.locations import default_data_dir
from mvsub.runner.limits import Limits


class _Checked(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    @classmethod
    def read(cls, values: dict[str, Any], where: str = "") -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            key = where + ".".join(map(str, problem["loc"]))
            rule = problem["msg"].removeprefix("Input ")
            raise ValueError(f"{key}: {rule}, but is {problem['input']!r}.") from None


class CellSettings(_Checked):
    """Those that a sweep may vary."""

    repeats: int | None = Field(ge=1)
    seed: int = Field(ge=0)
    threads: int = Field(ge=1)
    shuffle_labels: bool
    order: Literal["shuffled", "sorted"] = "shuffled"


class RunSettings(_Checked):
    """Those that hold for a whole command."""

    data_dir: str | None
    output_dir: str
    export_splits: bool
    time_limit: float | None = Field(default=None, gt=0)
    memory_limit: float | None = Field(default=None, gt=0)

    @property
    def limits(self) -> Limits:
        return Limits(self.time_limit, self.memory_limit)

    @property
    def data_folder(self) -> Path:
        return (
            Path(self.data_dir).expanduser() if self.data_dir else default_data_dir()
        ).absolute()

    @property
    def output_folder(self) -> Path:
        return Path(self.output_dir).expanduser().absolute()


class PartSettings(_Checked):
    """A part of a preset: its sweeps, in which a list gives a key's values, and its outputs."""

    model_config = ConfigDict(extra="forbid")

    sweeps: list[dict[str, Any]]
    outputs: list[dict[str, Any]] = []
