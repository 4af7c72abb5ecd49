"""Deciding which figures a set of results calls for."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from mvsub.report.cells import FIT_SECONDS, Cell, group_by, is_number, poses_problem
from mvsub.report.labels import Labeller
from mvsub.report.selection import least_changed, with_best_views, without_borrowed_fills
from mvsub.report.specs import (
    AffinityOutput,
    CurveOutput,
    HeatmapOutput,
    HistoryOutput,
    Output,
    RanksOutput,
    TimeOutput,
    TsneOutput,
)

# More series than this cannot be told apart.
MAX_SERIES = 20
MAX_PROBLEM_LINES = 9
MAX_RANKED = 40
MAX_TIME_PANELS = 6
# Numbers that are not a quantity, and settings that follow from the others.
_NOT_SWEPT = ("seed", "threads")
_DERIVED = ("cell", "code", "data", "views")


class PlannedFigure(NamedTuple):
    output: Output
    cells: list[Cell]


def plan_figures(cells: Sequence[Cell], metrics: Sequence[str]) -> list[PlannedFigure]:
    """The figures for the cells of one task. Several `metrics` stand side by side."""
    task = cells[0].first.task
    cells = with_best_views(cells, "best")
    # A parameter sweep has its own figures, and would swamp a comparison of methods.
    plain = set(least_changed(cells))
    scored = [cell for cell in cells if cell.scores(metrics[0]) or not cell.finished]
    fitted = [cell for cell in cells if cell in plain and "grid point" not in cell.oracles]
    planned = [
        *_sweeps(scored, plain, task, list(metrics)),
        *_comparisons([cell for cell in scored if cell in plain], task, list(metrics)),
        *_histories(fitted, task),
    ]
    if found := [cell for cell in fitted if cell.first.affinity]:
        planned.append(PlannedFigure(AffinityOutput(name=f"{task}_affinity"), found))
    return _with_distinct_names(planned)


def plan_embeddings(cells: Sequence[Cell]) -> list[PlannedFigure]:
    """The t-SNE figures of one task: for each problem, the methods' results and their stages."""
    task = cells[0].first.task
    cells = least_changed(with_best_views(without_borrowed_fills(cells), "best"))
    labeller = Labeller(cells, ["method"])
    planned = []
    for problem in labeller.groups(labeller.extra_keys):
        name = _name(task, "tsne", labeller.phrase(problem[0], labeller.extra_keys))
        if any(cell.first.sketch for cell in problem):
            planned.append(PlannedFigure(TsneOutput(name=name), problem))
        if staged := [cell for cell in problem if cell.embedded_stages and cell.first.sketch]:
            planned.append(PlannedFigure(TsneOutput(name=f"{name}_steps", steps=["all"]), staged))
    return _with_distinct_names(planned)


def _sweeps(
    cells: list[Cell], plain: set[Cell], task: str, metrics: list[str]
) -> Iterator[PlannedFigure]:
    """A heat map for each grid of two numbers, and a curve for each number swept alone."""
    swept = {key: found for key in _varying_numbers(cells) if (found := _along(cells, [key]))}
    mapped: set[tuple[str, Cell]] = set()
    for x, y in combinations(swept, 2):
        if grid := _along(swept[x], [x, y]):
            mapped |= {(key, cell) for key in (x, y) for cell in grid}
            heatmap = HeatmapOutput(name=_name(task, "by", x, y), x=x, y=y)
            yield PlannedFigure(heatmap.model_copy(update={"metrics": metrics}), grid)
    for x, found in swept.items():
        if poses_problem(x):
            found = [cell for cell in found if cell in plain]
        else:
            found = [cell for cell in found if (x, cell) not in mapped]
        if found := _along(found, [x]):
            shown = [*metrics, FIT_SECONDS] if x == "max_samples" else metrics
            curve = CurveOutput(name=_name(task, "by", x), x=x, panels=_panels(found, [x]))
            yield PlannedFigure(curve.model_copy(update={"metrics": shown}), found)


def _comparisons(cells: list[Cell], task: str, metrics: list[str]) -> Iterator[PlannedFigure]:
    cells = [cell for cell in cells if not cell.is_audit]
    if len({cell.value("method") for cell in cells}) < 2:
        return
    labeller = Labeller(cells, ["method"])
    n_methods = len(set(labeller.methods.values()))
    if n_methods > MAX_RANKED:
        return
    # Problems that only some sweep visited would leave most methods without a rank.
    problems = labeller.groups(labeller.extra_keys)
    most = max(map(len, problems))
    contested = [cell for rivals in problems if 2 * len(rivals) > most for cell in rivals]
    ranks = RanksOutput(name=f"{task}_ranks")
    yield PlannedFigure(ranks.model_copy(update={"metric": metrics[0]}), contested)
    pooled = len(problems) > MAX_TIME_PANELS or n_methods > MAX_SERIES
    time = TimeOutput(name=f"{task}_time", pooled=pooled)
    yield PlannedFigure(time.model_copy(update={"metrics": metrics}), contested)


def _histories(cells: list[Cell], task: str) -> Iterator[PlannedFigure]:
    """A method with scored stages gets a figure of its own. Other series go by their names."""
    staged = [cell for cell in cells if cell.stage_scores]
    for method, found in group_by(staged, lambda cell: cell.value("method")).items():
        output = HistoryOutput(name=_name(task, "training", method), panels=_panels(found, []))
        yield PlannedFigure(output, found)
    by_series: dict[str, list[Cell]] = {}
    for cell in cells:
        for name, values in cell.history.items():
            if len(values) > 1 and not cell.stage_scores:
                by_series.setdefault(name, []).append(cell)
    for name, found in by_series.items():
        # Any series but a residual is a quantity of each method's own.
        panels = _panels(found, []) if name == "residual" else ["method"]
        output = HistoryOutput(name=_name(task, name), measures=[name], panels=panels)
        yield PlannedFigure(output, found)


def _varying_numbers(cells: Sequence[Cell]) -> list[str]:
    values: dict[str, set[float]] = {}
    for cell in cells:
        for key in cell.settings:
            if _is_quantity(cell, key) and key not in _NOT_SWEPT:
                values.setdefault(key, set()).add(cell.position(key))
    return [key for key, found in values.items() if len(found) > 1]


def _is_quantity(cell: Cell, key: str) -> bool:
    return key in cell.settings and is_number(cell.position(key))


def _along(cells: Sequence[Cell], keys: list[str]) -> list[Cell]:
    """The cells of lines, or grids, along which these keys vary and nothing else does."""
    # The rate of one view varies together with the key that holds all views' rates.
    holders = [key.rpartition(".")[0] for key in keys if key.count(".") > 1]
    ignored = {*keys, *holders, *_DERIVED}

    def everything_else(cell: Cell) -> tuple[object, ...]:
        return cell.oracles, *sorted(it for it in cell.texts.items() if it[0] not in ignored)

    cells = [cell for cell in cells if all(_is_quantity(cell, key) for key in keys)]
    kept: set[Cell] = set()
    for group in group_by(cells, everything_else).values():
        sizes = [len({cell.position(key) for cell in group}) for key in keys]
        # Two sweeps through the defaults make a cross, which is not a grid.
        if min(sizes) > 1 and len(group) >= sum(sizes):
            kept.update(group)
    return [cell for cell in cells if cell in kept]


def _panels(cells: Sequence[Cell], keys: list[str]) -> list[str]:
    """The keys that need panels for the rest to fit in one legend."""
    labeller = Labeller(cells, [*keys, "method"])
    n_methods = len(set(labeller.methods.values()))
    if n_methods > MAX_SERIES:
        return ["method"]
    if n_methods > 1 or len(labeller.groups(labeller.extra_keys)) <= MAX_PROBLEM_LINES:
        return []
    return labeller.extra_keys[:-1] or labeller.extra_keys


def _name(*parts: str) -> str:
    """A file's name from words that a user may have chosen."""
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts).lower()))


def _with_distinct_names(planned: list[PlannedFigure]) -> list[PlannedFigure]:
    distinct: dict[str, PlannedFigure] = {}
    for number, (output, cells) in enumerate(planned):
        name = f"{output.name}_{number}" if output.name in distinct else output.name
        distinct[name] = PlannedFigure(output.model_copy(update={"name": name}), cells)
    return list(distinct.values())
