"""What a preset may ask for. `docs/reports.md` describes each field."""

import re
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from mvsub.report.cells import PROBLEM_GROUPS, group_of
from mvsub.report.words import METRIC_TITLES

_METHOD_GROUPS = ("method", "preprocess", "impute", "classifier", "tune")
_OTHER_KEYS = ("view", "views", "order", "shuffle_labels", "threads", "role", "code")


def _known_key(key: str) -> str:
    known = (*PROBLEM_GROUPS, *_METHOD_GROUPS, *_OTHER_KEYS)
    if group_of(key) not in known:
        raise ValueError(f"'{key}' is no key. Keys start with one of {', '.join(known)}")
    return key


def _known_metric(metric: str, info: ValidationInfo) -> str:
    """The context holds the names of the user's own scores."""
    known = [*METRIC_TITLES, *(info.context or ())]
    if metric not in known:
        raise ValueError(
            f"'{metric}' is no score. Choose from {', '.join(known)}, or name a function as "
            "module.function"
        )
    return metric


def _latex_label(label: str) -> str:
    if not re.fullmatch(r"[\w:./+-]*", label, re.ASCII):
        raise ValueError(f"'{label}' cannot be a LaTeX label. Use letters, digits and : . _ -")
    return label


def _file_name(name: str) -> str:
    if not name or name.startswith(".") or set(name) & set('/\\:*?"<>|'):
        raise ValueError(f"'{name}' is not a plain file name")
    return name


SingleView: TypeAlias = Literal["auto", "each", "best", "both"]
_listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Key: TypeAlias = Annotated[str, AfterValidator(_known_key)]
Keys: TypeAlias = Annotated[list[Key], _listed]
TableKey: TypeAlias = Annotated[
    str, AfterValidator(lambda k: k if k == "metric" else _known_key(k))
]
Metric: TypeAlias = Annotated[str, AfterValidator(_known_metric)]


class _Output(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, AfterValidator(_file_name)]
    title: str = ""
    where: dict[Key, Annotated[list[Any], _listed]] = {}
    defaults: bool = False
    single_view: SingleView = "auto"
    oracle: bool = False

    @property
    def axes(self) -> list[str]:
        """The keys that the output lays out."""
        return []

    @model_validator(mode="after")
    def _use_each_key_once(self) -> "_Output":
        for key in self.axes:
            if self.axes.count(key) > 1:
                raise ValueError(f"'{key}' is on two axes")
        return self


class TabularOutput(_Output):
    """An output that has a table. These fields are for its LaTeX."""

    caption: str = ""
    label: Annotated[str, AfterValidator(_latex_label)] = ""
    cite: bool = True


class _ScoresOutput(TabularOutput):
    metrics: Annotated[list[Metric], _listed] = []
    against: str | None = None


class TableOutput(_ScoresOutput):
    kind: Literal["table"] = "table"
    rows: Annotated[list[TableKey], _listed] = []
    columns: Annotated[list[TableKey], _listed] = []
    published: Literal["auto", "imsl_table1", "imsl_table2", "third_party"] | None = None
    digits: int = Field(default=2, ge=0, le=6)
    std: bool = True
    average: bool = False

    @property
    def axes(self) -> list[str]:
        return self.rows + self.columns


class LeaderboardOutput(_ScoresOutput):
    kind: Literal["leaderboard"] = "leaderboard"
    digits: int = Field(default=1, ge=0, le=6)
    std: bool = False
    single_view: SingleView = "best"


class RuntimeOutput(TabularOutput):
    kind: Literal["runtime"] = "runtime"


class DatasetsOutput(TabularOutput):
    kind: Literal["datasets"] = "datasets"


class RanksOutput(TabularOutput):
    kind: Literal["ranks"] = "ranks"
    metric: Metric = "accuracy"


class PanelsOutput(_Output):
    panels: Keys = []
    max_panels: int | None = Field(default=None, ge=1)

    @property
    def axes(self) -> list[str]:
        return self.panels


class BarsOutput(PanelsOutput):
    kind: Literal["bars"] = "bars"
    x: Keys = Field(default=["split"], min_length=1)
    series: Keys = []
    metric: Metric = "accuracy"

    @property
    def axes(self) -> list[str]:
        return self.x + self.series + self.panels


class CurveOutput(PanelsOutput):
    kind: Literal["curve"] = "curve"
    x: Key
    lines: Keys = []
    log: bool | None = None
    metric: Metric = "accuracy"

    @property
    def axes(self) -> list[str]:
        return [self.x, *self.lines, *self.panels]


class HeatmapOutput(PanelsOutput):
    kind: Literal["heatmap"] = "heatmap"
    x: Key
    y: Key
    metric: Metric = "accuracy"

    @property
    def axes(self) -> list[str]:
        return [self.x, self.y, *self.panels]


class HistoryOutput(PanelsOutput):
    kind: Literal["history"] = "history"
    measure: str = "objective"
    lines: Keys = []
    log: bool | None = None

    @property
    def axes(self) -> list[str]:
        return self.lines + self.panels


class AffinityOutput(PanelsOutput):
    kind: Literal["affinity"] = "affinity"


class TimeOutput(PanelsOutput):
    kind: Literal["time"] = "time"
    metric: Metric = "accuracy"
    pooled: bool = False


class TsneOutput(_Output):
    kind: Literal["tsne"] = "tsne"
    perplexity: float = Field(default=30, gt=0)
    single_view: SingleView = "best"


FigureOutput: TypeAlias = (
    BarsOutput
    | CurveOutput
    | HeatmapOutput
    | HistoryOutput
    | AffinityOutput
    | TimeOutput
    | TsneOutput
    | RanksOutput
)
Output: TypeAlias = TableOutput | FigureOutput | LeaderboardOutput | RuntimeOutput | DatasetsOutput
