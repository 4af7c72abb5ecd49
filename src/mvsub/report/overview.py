"""What `mvsub report` makes: each task's tables and figures, and one page that holds them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from mvsub.report.cells import Cell, CollectedCells, group_by, metrics_of
from mvsub.report.figure_choice import Planned, plan_embeddings, plan_figures
from mvsub.report.labels import Labeller
from mvsub.report.markup import render_template
from mvsub.report.outputs import Rendered, parse_output, render
from mvsub.report.selection import (
    NothingToShowError,
    best_grid_point,
    least_changed,
    matches,
    method_changes,
    select,
)
from mvsub.report.specs import DatasetsOutput, Output, PanelsOutput, RuntimeOutput, TableOutput
from mvsub.report.tables.grid import MAX_METHODS_ACROSS
from mvsub.report.words import TASK_TITLES


@dataclass(frozen=True)
class DrawingBudget:
    """How much to draw, since drawing takes most of a report's time."""

    figures: int | None
    panels: int | None
    with_pdf: bool


FULL_BUDGET = DrawingBudget(None, None, with_pdf=True)
USUAL_BUDGET = DrawingBudget(None, 30, with_pdf=True)
LARGE_SWEEP_BUDGET = DrawingBudget(8, 10, with_pdf=False)
LARGE_SWEEP_RECORDS = 3000


@dataclass(frozen=True)
class ReportOptions:
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    metrics: Sequence[str] = ()
    against: str | None = None
    where: Mapping[str, list[Any]] = field(default_factory=dict)
    oracle: bool = False
    full: bool = False
    tsne: bool = False
    # Further fields of the main table, such as its caption.
    table: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    task: str
    outputs: list[Rendered]
    # Tables for the page and the files, but not for the terminal.
    appendix: list[Rendered] = field(default_factory=list)

    @property
    def title(self) -> str:
        return TASK_TITLES[self.task]


@dataclass(frozen=True)
class Report:
    cells: list[Cell]
    sections: list[Section]
    # What was not drawn, to save time.
    omitted: list[str]


def build_report(cells: Sequence[Cell], options: ReportOptions) -> Report:
    cells = _checked(cells, options)
    by_task: dict[str, list[Cell]] = group_by(cells, lambda cell: cell.first.task)
    sections, plans, embeddings = [], [], []
    for task in TASK_TITLES:
        scored = metrics_of(by_task.get(task, []))
        metrics = [metric for metric in options.metrics if metric in scored]
        if task not in by_task or (options.metrics and not metrics):
            continue
        table = _table(task, metrics, options)
        if table.label and len(by_task) > 1:
            table = table.model_copy(update={"label": f"{table.label}_{task}"})
        shown = select(table, by_task[task])
        sections.append(Section(task, _main_tables(table, shown), _appendix(table, shown)))
        every_view = select(table.model_copy(update={"single_view": "each"}), by_task[task])
        plans.append(plan_figures(every_view, (metrics or ["accuracy"])[0]))
        embeddings += [(sections[-1], *planned) for planned in plan_embeddings(every_view)]
    is_large = sum(len(cell.records) for cell in cells) > LARGE_SWEEP_RECORDS
    budget = FULL_BUDGET if options.full else LARGE_SWEEP_BUDGET if is_large else USUAL_BUDGET
    omitted = _add_figures(sections, plans, budget)
    if options.tsne and not embeddings:
        raise ValueError("--tsne needs an embedding, and none of these records has kept one.")
    for section, output, problem in embeddings if options.tsne or options.full else ():
        section.outputs.append(render(output, problem))
    if embeddings and not (options.tsne or options.full):
        omitted.append("t-SNE (--tsne)")
    return Report(cells, sections, omitted)


def _appendix(table: TableOutput, cells: list[Cell]) -> list[Rendered]:
    runtime = RuntimeOutput(name=f"{table.name}_runtime", cite=table.cite)
    rendered = [render(runtime, least_changed(cells))]
    with suppress(NothingToShowError):
        rendered.append(render(DatasetsOutput(name=f"{table.name}_datasets"), cells))
    return rendered


def _main_tables(table: Output, cells: list[Cell]) -> list[Rendered]:
    """One table, or two where a parameter sweep would bury the comparison of methods."""
    plain = least_changed(cells)
    n_variations = len(
        {tuple(map(cell.title, ["method", *method_changes(cell)])) for cell in cells}
    )
    is_comparison = len({cell.value("method") for cell in plain}) > 1
    if table.axes or not is_comparison or plain == cells or n_variations <= MAX_METHODS_ACROSS:
        return [render(table, cells)]
    sweep = {"name": f"{table.name}_sweeps", "title": "With every variation", "published": None}
    sweep |= {"caption": "", "label": ""}
    return [render(table, plain), render(table.model_copy(update=sweep), cells)]


def _add_figures(
    sections: list[Section], plans: list[list[Planned]], budget: DrawingBudget
) -> list[str]:
    """Draw the plans into their sections, which take turns. Returns what was left out."""
    queue = [
        (section, *plan[turn])
        for turn in range(max(map(len, plans)))
        for section, plan in zip(sections, plans, strict=True)
        if turn < len(plan)
    ]
    drawn = queue[: budget.figures]
    omitted = [output.name for _, output, _ in queue[len(drawn) :]]
    for section, output, cells in drawn:
        if budget.panels and isinstance(output, PanelsOutput):
            output = output.model_copy(update={"max_panels": max(budget.panels // len(drawn), 1)})
        with suppress(NothingToShowError):
            section.outputs.append(render(output, cells, budget.with_pdf))
    pictures = [output.picture for section in sections for output in section.outputs]
    if n_panels := sum(picture.omitted_panels for picture in pictures if picture):
        omitted.append(f"{n_panels} panel{'s' * (n_panels > 1)}")
    return omitted + ["the PDF files"] * (any(pictures) and not budget.with_pdf)


def _table(task: str, metrics: list[str], options: ReportOptions) -> TableOutput:
    output = parse_output(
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
            **options.table,
        },
        own_scores=metrics,
    )
    assert isinstance(output, TableOutput)
    return output


def _checked(cells: Sequence[Cell], options: ReportOptions) -> list[Cell]:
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


MAX_LISTED = 50


@dataclass(frozen=True)
class FailureKind:
    message: str
    traceback: str
    runs: list[str]


def report_to_html(report: Report, collection: CollectedCells, command: str) -> str:
    records = [record for cell in report.cells for record in cell.records]
    versions = sorted({item for record in records for item in record.versions.items()})
    return render_template(
        "report.html",
        report=report,
        collection=collection,
        command=command,
        version=version("mvsub"),
        n_records=len(records),
        n_failed=sum(bool(record.failure) for record in records),
        last_finished=max(record.finished for record in records),
        failures=_failures(report.cells),
        skipped=_skipped(report.cells),
        warnings=Counter(
            (record.titles.get("method", ""), text)
            for record in records
            for text in record.warnings
        ).most_common(),
        commands=Counter(record.command for record in records).most_common(),
        versions=group_by(versions, lambda item: item[0]),
        max_listed=MAX_LISTED,
    )


def _failures(cells: list[Cell]) -> list[FailureKind]:
    failed = [(cell, r.repeat, r.failure) for cell in cells for r in cell.records if r.failure]
    if not failed:
        return []
    labeller = Labeller(cells, ["dataset", "method"])
    return [
        FailureKind(
            message,
            runs[0][2].traceback,
            [
                f"{labeller.phrase(cell, labeller.keys)}, repeat {repeat}"
                for cell, repeat, _ in runs
            ],
        )
        for message, runs in group_by(failed, lambda run: run[2].message).items()
    ]


def _skipped(cells: list[Cell]) -> list[str]:
    if not any(cell.skipped for cell in cells):
        return []
    labeller = Labeller(cells, ["dataset", "method"])
    return [f"{labeller.phrase(c, labeller.keys)}: {c.skipped}" for c in cells if c.skipped]
