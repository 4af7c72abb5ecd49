"""What `mvsub report` makes of some cells: the tables and figures of each task."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from mvsub.report.cells import Cell, default_metrics, group_by, metrics_of
from mvsub.report.figure_choice import PlannedFigure, plan_embeddings, plan_figures
from mvsub.report.outputs import OutputContext, render
from mvsub.report.quoted import Quote
from mvsub.report.rendered import Rendered
from mvsub.report.selection import (
    NothingToShowError,
    best_grid_point,
    least_changed,
    matches,
    method_changes,
    select,
)
from mvsub.report.specs import (
    CurveOutput,
    DatasetsOutput,
    PanelsOutput,
    RuntimeOutput,
    TableOutput,
    parse_output,
)
from mvsub.report.tables.grid import find_ticks
from mvsub.report.tables.quotes import require_a_place
from mvsub.report.words import TASK_TITLES, counted, value_words

MAX_VARIATIONS = 20
LARGE_SWEEP_RECORDS = 3000


@dataclass(frozen=True)
class DrawingBudget:
    """How much to draw, since drawing takes most of a report's time. None is no limit."""

    figures: int | None
    panels: int | None
    with_pdf: bool


FULL_BUDGET = DrawingBudget(None, None, with_pdf=True)
USUAL_BUDGET = DrawingBudget(None, 30, with_pdf=True)
LARGE_SWEEP_BUDGET = DrawingBudget(8, 10, with_pdf=False)


@dataclass(frozen=True)
class ReportOptions:
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    metrics: Sequence[str] = ()
    against: str | None = None
    where: Mapping[str, list[Any]] = field(default_factory=dict)
    quotes: Sequence[Quote] = ()
    oracle: bool = False
    tsne: bool = False
    svg: bool = False
    # None: as much as suits the number of records.
    budget: DrawingBudget | None = None
    # Further fields of the main table, such as its caption, and of every figure.
    table: Mapping[str, Any] = field(default_factory=dict)
    figure: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class TaskSection:
    task: str
    outputs: list[Rendered]
    # Tables for the page and the files, but not for the terminal.
    appendix: list[Rendered]

    @property
    def title(self) -> str:
        return TASK_TITLES[self.task]


@dataclass(frozen=True)
class Report:
    cells: list[Cell]
    sections: list[TaskSection]
    # What was not drawn, to save time.
    omitted: list[str]

    @property
    def outputs(self) -> list[Rendered]:
        return [it for section in self.sections for it in section.outputs + section.appendix]


def build_report(cells: Sequence[Cell], options: ReportOptions) -> Report:
    context = OutputContext.of([cell.first for cell in cells], options.quotes)
    cells = _checked(cells, options)
    require_a_place(context.quotes, cells, options.metrics or default_metrics(cells))
    by_task: dict[str, list[Cell]] = group_by(cells, lambda cell: cell.first.task)
    sections, figures, embeddings = {}, [], []
    for task in filter(by_task.__contains__, TASK_TITLES):
        metrics = [metric for metric in options.metrics if metric in metrics_of(by_task[task])]
        if options.metrics and not metrics:
            continue
        table = _main_table(task, metrics, options, has_other_tasks=len(by_task) > 1)
        shown = select(table, by_task[task])
        tables = _score_tables(table, shown, context)
        sections[task] = TaskSection(task, tables, _appendix(table, shown, context))
        every_view = select(table.model_copy(update={"single_view": "each"}), by_task[task])
        figures.append(plan_figures(every_view, metrics or ["accuracy"]))
        embeddings += plan_embeddings(every_view)
    if options.tsne and not embeddings:
        raise ValueError("--tsne needs an embedding, and none of these records has kept one.")

    is_large = sum(len(cell.records) for cell in cells) > LARGE_SWEEP_RECORDS
    budget = options.budget or (LARGE_SWEEP_BUDGET if is_large else USUAL_BUDGET)
    planned, omitted = _within_budget(figures, budget)
    if options.tsne or budget == FULL_BUDGET:
        planned += embeddings
    elif embeddings:
        omitted.append("t-SNE (--tsne)")
    fields = _figure_fields(options, budget)
    for output, found in planned:
        with suppress(NothingToShowError):
            rendered = render(output.model_copy(update=fields), found, context)
            sections[found[0].first.task].outputs.append(rendered)

    pictures = [it.picture for section in sections.values() for it in section.outputs if it.picture]
    if n_panels := sum(picture.omitted_panels for picture in pictures):
        omitted.append(counted(n_panels, "panel"))
    if pictures and not budget.with_pdf:
        omitted.append("the PDF files")
    return Report(cells, list(sections.values()), omitted)


def _main_table(
    task: str, metrics: list[str], options: ReportOptions, has_other_tasks: bool
) -> TableOutput:
    spec = {
        "kind": "table",
        "name": task,
        "rows": options.rows,
        "columns": options.columns,
        "metrics": metrics,
        "against": options.against,
        "oracle": options.oracle,
        **options.table,
    }
    if spec.get("label") and has_other_tasks:
        spec["label"] = f"{spec['label']}_{task}"
    output = parse_output(spec, own_scores=metrics)
    assert isinstance(output, TableOutput)
    return output


def _score_tables(table: TableOutput, cells: list[Cell], context: OutputContext) -> list[Rendered]:
    """The main table, and where methods are compared, those of their variations."""
    plain = least_changed(cells)
    is_comparison = len({cell.value("method") for cell in plain}) > 1
    if table.axes or not is_comparison or plain == cells:
        return [render(table, cells, context)]

    def further(suffix: str, title: str, shown: list[Cell]) -> Rendered:
        fields = {"name": f"{table.name}_{suffix}", "title": title, "caption": "", "label": ""}
        output = table.model_copy(update=fields | {"published": None, "against": None})
        return render(output, shown, replace(context, quotes=()))

    variations = {tuple(map(cell.title, ["method", *method_changes(cell)])) for cell in cells}
    if len(variations) <= MAX_VARIATIONS:
        tables = [render(table, cells, context)]
    else:  # A parameter sweep would bury the comparison.
        tables = [render(table, plain, context), further("sweeps", "With every variation", cells)]
    for method, runs in group_by(cells, lambda cell: cell.value("method")).items():
        if find_ticks(runs, ["method"], []):
            tables.append(further(f"ablation_{method}", "Ablation", runs))
    return tables


def _appendix(table: TableOutput, cells: list[Cell], context: OutputContext) -> list[Rendered]:
    runtime = RuntimeOutput(name=f"{table.name}_runtime", cite=table.cite)
    rendered = [render(runtime, least_changed(cells), context)]
    with suppress(NothingToShowError):
        rendered.append(render(DatasetsOutput(name=f"{table.name}_datasets"), cells, context))
    return rendered


def _within_budget(
    figures_by_task: list[list[PlannedFigure]], budget: DrawingBudget
) -> tuple[list[PlannedFigure], list[str]]:
    """The figures to draw, for which the tasks take turns, and the names of the others."""
    queue = [figure for turn in zip_longest(*figures_by_task) for figure in turn if figure]
    drawn = queue[: budget.figures]
    planned = []
    for output, cells in drawn:
        if budget.panels and isinstance(output, PanelsOutput):
            # Curves of scores are what goes into a paper, so they are cut last.
            n_sharing = min(len(drawn), 3) if isinstance(output, CurveOutput) else len(drawn)
            output = output.model_copy(update={"max_panels": max(budget.panels // n_sharing, 1)})
        planned.append(PlannedFigure(output, cells))
    return planned, [figure.output.name for figure in queue[len(drawn) :]]


def _figure_fields(options: ReportOptions, budget: DrawingBudget) -> dict[str, Any]:
    """The fields that all figures share, checked."""
    formats = ["png", "pdf"] if budget.with_pdf else ["png"]
    fields = {**options.figure, "formats": [*formats, "svg"] if options.svg else formats}
    checked = parse_output({"kind": "affinity", "name": "figures"} | fields)
    return {name: getattr(checked, name) for name in fields}


def _checked(cells: Sequence[Cell], options: ReportOptions) -> list[Cell]:
    """The cells that `where` keeps, if the options make sense for them."""
    keys = dict.fromkeys(key for cell in cells for key in cell.settings if "_target_" not in key)
    axes = [key for key in (*options.rows, *options.columns) if key != "metric"]
    for key in (*axes, *options.where):
        _require(key, [*keys, "setting"], "key")
    for key, wanted in options.where.items():
        if not any(matches(cell, {key: wanted}) for cell in cells):
            values = [cell.texts[key] for cell in cells if key in cell.texts]
            if key == "setting":
                values = [value_words(cell, key, ()) for cell in cells]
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
