"""The record of one repeat: the file format that every table and figure is derived from."""

import base64
import hashlib
import json
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from mvsub.config.keys import Role as Role

FORMAT_VERSION = 3


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")


class Failure(_Frozen):
    message: str
    traceback: str


class Candidate(_Frozen):
    """One grid point of a tuned repeat."""

    params: dict[str, Any]
    # Higher is better; None if the candidate could not be fitted.
    criterion: float | None
    # Present with `tune.oracle=true`. They are computed after the choice, and never feed it.
    test_scores: dict[str, float] = {}


class Tuning(_Frozen):
    criterion: str
    chosen: dict[str, Any]
    candidates: list[Candidate]
    seconds: float


class DataSummary(_Frozen):
    n_samples: int
    # 0 for data without labels.
    n_classes: int
    n_views: int
    # The features of each paired view, or of the one space that unpaired views share.
    widths: list[int]
    paired: bool


class Points(_Frozen):
    """A matrix up to its scale, as little-endian half-precision numbers in Base64."""

    width: int
    values: str

    @classmethod
    def of(cls, X: NDArray[np.float64]) -> Self:
        scaled = X / (np.abs(np.nan_to_num(X)).max() or 1)
        values = base64.b64encode(scaled.astype("<f2").tobytes()).decode()
        return cls(width=X.shape[1], values=values)

    def array(self) -> NDArray[np.float64]:
        values = np.frombuffer(base64.b64decode(self.values), "<f2")
        return values.reshape(-1, self.width).astype(np.float64)


class Sketch(_Frozen):
    """Some samples in each raw view, and in the `source` that the method learned, for t-SNE."""

    samples: list[int]
    # Empty for data without labels.
    classes: list[int]
    class_names: list[str]
    views: dict[str, Points]
    learned: Points
    source: str


class ScoredStage(_Frozen):
    """What an iterative method had found after `step` steps, scored after the fit."""

    step: int
    scores: dict[str, float]
    # The embedding of the sketch's samples, for a few stages of the first repeat.
    points: Points | None = None


class Record(_Frozen):
    """What was run, on what, and what came of it. `docs/records.md` describes each field."""

    version: Literal[3] = 3

    config: dict[str, Any]
    repeat: int
    data_checksum: str
    code_checksum: str

    task: Literal["recognition", "semi_supervised", "clustering"]
    # How tables write the chosen options, by group: {"method": "IMSL", "dataset": "CMU-PIE"}.
    titles: dict[str, str]
    # The dotted keys of `config` that were set to something other than their default.
    changed: list[str] = []
    role: Role
    views: list[str]
    single_view: bool = False
    repeats: int
    notes: list[str] = []
    # Where the protocol departs from what its settings say. Every table must state these.
    caveats: list[str] = []
    # The BibTeX key that a user gave the method.
    cite: str | None = None
    # The file that the predictions came from, if the method ran elsewhere.
    imported: str | None = None
    command: str
    versions: dict[str, str]
    finished: datetime
    # When a run went back to this record, after one on other data or code had superseded it.
    reused: datetime | None = None

    failure: Failure | None = None
    # Why the fit was not run, or not to its end. Such a record has no scores.
    skipped: str | None = None
    # The limit that stopped the fit, as in {"time_limit": 60}.
    limit: dict[str, float] = {}
    scores: dict[str, float] = {}
    # One per sample, in the data's own order; -1 where a sample is not predicted, or not scored.
    predictions: list[int] | None = None
    truth: list[int] | None = None
    history: dict[str, list[float]] = {}
    stages: list[ScoredStage] = []
    # What the method calls one step of `history` and `stages`.
    step_name: str = "iteration"
    stop_reason: str | None = None
    warnings: list[str] = []
    missing_rates: dict[str, float] = {}
    # The shares of `wrong_pairs`, `noisy_rows`, `noisy_cells` and `added_samples` that came about.
    corruption_rates: dict[str, float] = {}
    # Whether rows that were not aligned were paired again for the method.
    realigned: bool = False
    n_train: int = 0
    n_test: int = 0
    fit_seconds: float = 0
    preprocess_seconds: float = 0
    peak_bytes: int | None = None
    tuning: Tuning | None = None
    affinity: list[list[float]] | None = None
    assignments: dict[str, int] | None = None
    data: DataSummary | None = None
    sketch: Sketch | None = None

    # Not part of the file: the cell of a record whose config has been brought up to date.
    stored_cell: str | None = Field(default=None, exclude=True)

    @property
    def succeeded(self) -> bool:
        return self.failure is None and self.skipped is None

    @property
    def cell(self) -> str:
        """Equal for the repeats of one experiment, which alone may be averaged."""
        return self.stored_cell or cell_id(self.config, self.data_checksum, self.code_checksum)


def cell_id(config: dict[str, Any], data_checksum: str, code_checksum: str) -> str:
    """The identity of an experiment: its config, its data and the code that runs it."""
    return _digest(to_json([config, data_checksum, code_checksum]))


@lru_cache(maxsize=10_000)
def _digest(identity: bytes) -> str:
    """Sorting the keys is the slow step, and all repeats of an experiment share it."""
    text = json.dumps(json.loads(identity), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
