"""What a preset may ask for. `docs/reports.md` describes each field."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from mvsub.report.cells import FIT_SECONDS, PROBLEM_GROUPS, group_of
from mvsub.report.words import METRIC_TITLES
from mvsub.validation import explain

SingleView: TypeAlias = Literal["auto", "each", "best", "both"]
ImageFormat: TypeAlias = Literal["png", "pdf", "svg"]
PublishedSet: TypeAlias = Literal["auto", "imsl_table1", "imsl_table2", "third_party"]
IMAGE_FORMATS = get_args(ImageFormat)
PUBLISHED_SETS = get_args(PublishedSet)

_METHOD_GROUPS = ("method", "preprocess", "impute", "classifier", "tune")
_OTHER_KEYS = ("view", "views", "order", "shuffle_labels", "threads", "role", "code")
KEY_GROUPS = (*PROBLEM_GROUPS, *_METHOD_GROUPS, *_OTHER_KEYS)


def _known_key(key: str) -> str:
    if group_of(key) not in KEY_GROUPS:
        raise ValueError(f"'{key}' is no key. Keys start with one of {', '.join(KEY_GROUPS)}")
    return key


def _known_table_key(key: str) -> str:
    return key if key == "metric" else _known_key(key)


def _known_metric(metric: str, info: ValidationInfo) -> str:
    """The context holds the names of the scores that the records and the user add."""
    known = dict.fromkeys([*METRIC_TITLES, *sorted(info.context or ())])
    if metric == FIT_SECONDS:
        raise ValueError(f"{FIT_SECONDS} is for curves, bars and heat maps. Use kind: runtime")
    if metric not in known:
        raise ValueError(
            f"'{metric}' is no score. Choose from {', '.join(known)}, or name a function as "
            "module.function"
        )
    return metric


def _known_metric_or_time(metric: str, info: ValidationInfo) -> str:
    return metric if metric == FIT_SECONDS else _known_metric(metric, info)


def _latex_label(label: str) -> str:
    if not re.fullmatch(r"[\w:./+-]*", label, re.ASCII):
        raise ValueError(f"'{label}' cannot be a LaTeX label. Use letters, digits and : . _ -")
    return label


def _file_name(name: str) -> str:
    if not name or name.startswith(".") or set(name) & set('/\\:*?"<>|'):
        raise ValueError(f"'{name}' is not a plain file name")
    return name


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


_listed = BeforeValidator(_as_list)
_distinct = AfterValidator(lambda values: list(dict.fromkeys(values)))
_Key: TypeAlias = Annotated[str, AfterValidator(_known_key)]
_Keys: TypeAlias = Annotated[list[_Key], _listed]
_TableKeys: TypeAlias = Annotated[list[Annotated[str, AfterValidator(_known_table_key)]], _listed]
_Metric: TypeAlias = Annotated[str, AfterValidator(_known_metric)]
_Metrics: TypeAlias = Annotated[list[_Metric], _listed, _distinct]
_MetricsOrTime: TypeAlias = Annotated[
    list[Annotated[str, AfterValidator(_known_metric_or_time)]], _listed, _distinct
]
_Inches: TypeAlias = Annotated[float, Field(ge=1, le=30)]
_METRIC_OR_METRICS = AliasChoices("metrics", "metric")


class _Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Tick(_Spec):
    """A column of an ablation. It is ticked where `key` has one of `values`, or else is true."""

    key: _Key
    heading: str = ""
    values: list[Any] = []


def _as_ticks(asked: Any) -> Any:
    """Ticks are keys, or map each heading to a key or to a key and its ticked values."""
    if asked is None or isinstance(asked, bool):
        return [] if asked is False else None
    if not isinstance(asked, Mapping):
        return [{"key": key} for key in _as_list(asked)]
    ticks = []
    for heading, meaning in asked.items():
        if not isinstance(meaning, Mapping):
            ticks.append({"heading": heading, "key": meaning})
        elif len(meaning) == 1:
            ((key, values),) = meaning.items()
            ticks.append({"heading": heading, "key": key, "values": _as_list(values)})
        else:
            raise ValueError(f"'{heading}' must stand for one key, but has {len(meaning)}")
    return ticks


class _Output(_Spec):
    name: Annotated[str, AfterValidator(_file_name)]
    title: str = ""
    caption: str = ""
    label: Annotated[str, AfterValidator(_latex_label)] = ""
    where: dict[_Key, Annotated[list[Any], _listed]] = {}
    defaults: bool = False
    single_view: SingleView = "auto"
    oracle: bool = False

    @property
    def axes(self) -> list[str]:
        """The keys that the output lays out."""
        return []

    @property
    def written_titles(self) -> list[str]:
        """The texts that may hold formulas."""
        return [self.title, self.caption]

    @model_validator(mode="after")
    def _use_each_key_once(self) -> Self:
        for key in self.axes:
            if self.axes.count(key) > 1:
                raise ValueError(f"'{key}' is on two axes")
        return self


class TabularOutput(_Output):
    """An output that has a table."""

    cite: bool = True


class ScoresOutput(TabularOutput):
    metrics: _Metrics = Field(default=[], validation_alias=_METRIC_OR_METRICS)
    against: str | None = None
    published: Annotated[PublishedSet | None, BeforeValidator(lambda name: name or None)] = "auto"


class TableOutput(ScoresOutput):
    kind: Literal["table"] = "table"
    rows: _TableKeys = []
    columns: _TableKeys = []
    # None: whatever the runs of a single method switch on and off.
    ticks: Annotated[list[Tick] | None, BeforeValidator(_as_ticks)] = None
    digits: int = Field(default=2, ge=0, le=6)
    std: bool = True
    average: bool = False

    @property
    def axes(self) -> list[str]:
        ticked = dict.fromkeys(tick.key for tick in self.ticks or [] if tick.key not in self.rows)
        return [*self.rows, *ticked, *self.columns]

    @property
    def written_titles(self) -> list[str]:
        return super().written_titles + [tick.heading for tick in self.ticks or []]


class LeaderboardOutput(ScoresOutput):
    kind: Literal["leaderboard"] = "leaderboard"
    digits: int = Field(default=1, ge=0, le=6)
    std: bool = False
    single_view: SingleView = "best"


class RuntimeOutput(TabularOutput):
    kind: Literal["runtime"] = "runtime"


class DatasetsOutput(TabularOutput):
    kind: Literal["datasets"] = "datasets"


class FigureOutput(_Output):
    """An output that has a figure. `size` is its width, or its width and height, in inches."""

    size: Annotated[list[_Inches], _listed] = Field(default=[], max_length=2)
    font_size: float = Field(default=8, ge=4, le=40)
    formats: Annotated[list[ImageFormat], _listed] = Field(default=["png", "pdf"], min_length=1)

    def width(self, default: float) -> float:
        return self.size[0] if self.size else default


class RanksOutput(TabularOutput, FigureOutput):
    kind: Literal["ranks"] = "ranks"
    metric: _Metric = "accuracy"


class PanelsOutput(FigureOutput):
    panels: _Keys = []
    max_panels: int | None = Field(default=None, ge=1)

    @property
    def axes(self) -> list[str]:
        return self.panels


class _ScorePanelsOutput(PanelsOutput):
    """Several `metrics` stand side by side."""

    metrics: _MetricsOrTime = Field(
        default=["accuracy"], min_length=1, validation_alias=_METRIC_OR_METRICS
    )


class BarsOutput(_ScorePanelsOutput):
    kind: Literal["bars"] = "bars"
    x: _Keys = Field(default=["split"], min_length=1)
    series: _Keys = []

    @property
    def axes(self) -> list[str]:
        return self.x + self.series + self.panels


class CurveOutput(_ScorePanelsOutput):
    kind: Literal["curve"] = "curve"
    x: _Key
    lines: _Keys = []
    log: bool | None = None

    @property
    def axes(self) -> list[str]:
        return [self.x, *self.lines, *self.panels]


class HeatmapOutput(_ScorePanelsOutput):
    kind: Literal["heatmap"] = "heatmap"
    x: _Key
    y: _Key

    @property
    def axes(self) -> list[str]:
        return [self.x, self.y, *self.panels]


class HistoryOutput(PanelsOutput):
    """A measure is a score of the stages, or a series of the history. By default all are drawn."""

    kind: Literal["history"] = "history"
    measures: Annotated[list[str], _listed, _distinct] = Field(
        default=[], validation_alias=AliasChoices("measures", "measure")
    )
    lines: _Keys = []
    log: bool | None = None

    @property
    def axes(self) -> list[str]:
        return self.lines + self.panels


class AffinityOutput(PanelsOutput):
    kind: Literal["affinity"] = "affinity"


class TimeOutput(PanelsOutput):
    kind: Literal["time"] = "time"
    metrics: _Metrics = Field(
        default=["accuracy"], min_length=1, validation_alias=_METRIC_OR_METRICS
    )
    pooled: bool = False


class TsneOutput(FigureOutput):
    """With `steps`, it shows those stages of each fit, and not the raw views."""

    kind: Literal["tsne"] = "tsne"
    perplexity: float = Field(default=30, gt=0)
    steps: Annotated[list[int | Literal["all"]], _listed, _distinct] = []
    single_view: SingleView = "best"


Output: TypeAlias = (
    TableOutput
    | BarsOutput
    | CurveOutput
    | HeatmapOutput
    | HistoryOutput
    | AffinityOutput
    | TimeOutput
    | TsneOutput
    | RanksOutput
    | LeaderboardOutput
    | RuntimeOutput
    | DatasetsOutput
)
_OUTPUT: TypeAdapter[Output] = TypeAdapter(Annotated[Output, Field(discriminator="kind")])
_KINDS = [output.model_fields["kind"].default for output in get_args(Output)]


def parse_output(spec: Mapping[str, Any], own_scores: Collection[str] = ()) -> Output:
    """Check one entry of a preset's list of outputs."""
    if not isinstance(spec, Mapping) or not {"kind", "name"} <= spec.keys():
        raise ValueError(f"An output needs a kind and a name, but one is {spec}.")
    if spec["kind"] not in _KINDS:
        raise ValueError(
            f"Output '{spec['name']}': there is no kind '{spec['kind']}'. "
            f"Choose from {', '.join(_KINDS)}."
        )
    try:
        return _OUTPUT.validate_python(spec, context=own_scores)
    except ValidationError as error:
        raise ValueError(f"Output '{spec['name']}': {explain(error, skip=1)}") from None
