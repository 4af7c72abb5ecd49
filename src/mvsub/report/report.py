"""A whole report: for each task, its table and the figures that its results call for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mvsub.report.cells import Cell, group_by, metrics_of
from mvsub.report.naming import TASK_TITLES
from mvsub.report.oracles import best_grid_point
from mvsub.report.outputs import Rendered, parse_output, render
from mvsub.report.plan import plan_figures
from mvsub.report.selection import NothingToShowError, matches, select
from mvsub.report.specs import FigureOutput, HeatmapOutput, Output, PanelsOutput

# Drawing takes most of a report's time, so unless asked for everything it has a budget.
PANEL_BUDGET = 24
MAX_FIGURES_WITH_PDF = 6


@dataclass(frozen=True)
class Options:
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    metrics: Sequence[str] = ()
    against: str | None = None
    where: Mapping[str, list[Any]] = field(default_factory=dict)
    oracle: bool = False
    full: bool = False


@dataclass(frozen=True)
class Section:
    task: str
    outputs: list[Rendered]

    @property
    def title(self) -> str:
        return TASK_TITLES[self.task]


@dataclass(frozen=True)
class Report:
    cells: list[Cell]
    sections: list[Section]
    # Whether any panel or PDF was left out to save time.
    abridged: bool


def build_report(cells: Sequence[Cell], options: Options) -> Report:
    cells = _checked(cells, options)
    by_task = group_by(cells, lambda cell: cell.first.task)
    sections, figures = [], []
    for task in filter(by_task.__contains__, TASK_TITLES):
        scored = metrics_of(by_task[task])
        metrics = [metric for metric in options.metrics if metric in scored]
        if options.metrics and not metrics:
            continue
        table = _table(task, metrics, options)
        section = Section(task, [render(table, select(table, by_task[task]))])
        sections.append(section)
        drawn = select(table.model_copy(update={"single_view": "each"}), by_task[task])
        metric = (metrics or ["accuracy"])[0]
        figures += [(section, *planned) for planned in plan_figures(drawn, metric)]

    with_pdf = options.full or len(figures) <= MAX_FIGURES_WITH_PDF
    abridged = not with_pdf
    for section, output, shown in figures:
        if not options.full:
            output = _within_budget(output, len(figures))
        with suppress(NothingToShowError):
            rendered = render(output, shown, with_pdf)
            section.outputs.append(rendered)
            abridged |= bool(rendered.picture and rendered.picture.omitted_panels)
    return Report(cells, sections, abridged)


def _table(task: str, metrics: list[str], options: Options) -> Output:
    return parse_output(
        {
            "kind": "table",
            "name": task,
            "title": TASK_TITLES[task],
            "rows": list(options.rows),
            "columns": list(options.columns),
            "metrics": metrics,
            "against": options.against,
            "oracle": options.oracle,
            "published": "auto",
        }
    )


def _within_budget(output: FigureOutput, n_figures: int) -> FigureOutput:
    if not isinstance(output, PanelsOutput):
        return output
    limits: dict[str, Any] = {"max_panels": max(PANEL_BUDGET // n_figures, 1)}
    if isinstance(output, HeatmapOutput):
        limits["max_panels"] = min(limits["max_panels"], 4)
    return output.model_copy(update=limits)


def _checked(cells: Sequence[Cell], options: Options) -> list[Cell]:
    """The cells that `where` keeps, if the options make sense for them."""
    keys = dict.fromkeys(key for cell in cells for key in cell.settings if "_target_" not in key)
    axes = [key for key in (*options.rows, *options.columns) if key != "metric"]
    for key in (*axes, *options.where):
        _require(key, list(keys), "key")
    for key, wanted in options.where.items():
        if not any(matches(cell, {key: wanted}) for cell in cells):
            values = [cell.texts[key] for cell in cells if key in cell.texts]
            _require(",".join(map(str, wanted)), values, key)
    kept = [cell for cell in cells if matches(cell, options.where)]
    if not kept:
        raise ValueError("No run meets all the conditions of --where at once.")
    for metric in options.metrics:
        _require(metric, metrics_of(kept), "score")
    if options.against:
        names = [cell.texts["method"] for cell in kept]
        titles = tuple(f"{cell.title('method')} (" for cell in kept)
        if not f"{options.against} (".startswith(titles):
            _require(options.against, names, "method")
    if options.oracle and not any(map(best_grid_point, kept)):
        raise ValueError("--oracle needs runs that were made with tune=grid tune.oracle=true.")
    return kept


def _require(name: str, known: Sequence[str], kind: str) -> None:
    if name not in known:
        choices = ", ".join(dict.fromkeys(known)) or "none"
        raise ValueError(f"No run has the {kind} '{name}'. The runs have: {choices}.")
