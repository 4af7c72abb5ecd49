"""Choosing the cells that a table or figure shows, and adding the oracles that it asks for."""

import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mvsub.records.record import Record
from mvsub.report.cells import Cell, as_text, group_by, group_of, poses_problem
from mvsub.report.specs import Output, SingleView
from mvsub.report.words import value_words


class NothingToShowError(ValueError):
    """The records hold nothing for an output. The message says what they lack."""


def select(output: Output, cells: Sequence[Cell]) -> list[Cell]:
    problems = {key: wanted for key, wanted in output.where.items() if group_of(key) != "impute"}
    cells = with_complete_runs([cell for cell in cells if matches(cell, problems)])
    cells = [cell for cell in cells if matches(cell, output.where)]
    if output.defaults:
        free = {*output.axes, *output.where}
        cells = [cell for cell in cells if free.issuperset(method_changes(cell))]
    if not cells:
        raise NothingToShowError("no run matches it")
    if output.oracle:
        cells = with_best_grid_points(cells)
    return with_best_views(cells, output.single_view)


def matches(cell: Cell, where: Mapping[str, Sequence[Any]]) -> bool:
    """Whether each key has one of its wanted values, or titles."""
    return all(_spellings(cell, key) & set(map(as_text, wanted)) for key, wanted in where.items())


def _spellings(cell: Cell, key: str) -> set[str]:
    if key == "setting":
        words = value_words(cell, key, ())
        return {words, words.lower()}
    return {as_text(cell.value(key)), cell.title(key)}


def method_changes(cell: Cell) -> list[str]:
    """The changed settings that make a cell a variation of its method."""
    neutral = ("method", "view", "order", "threads", "tune.oracle")
    return [key for key in cell.changed if not poses_problem(key) and key not in neutral]


def least_changed(cells: Sequence[Cell]) -> list[Cell]:
    """For each method on each problem, the cells nearest to its defaults."""
    steps = ("method", "view", "order", "tune", "impute")
    alike = group_by(cells, lambda cell: (cell.problem, cell.oracles, *map(cell.value, steps)))
    kept: set[Cell] = set()
    for rivals in alike.values():
        fewest = min(len(method_changes(cell)) for cell in rivals)
        kept.update(cell for cell in rivals if len(method_changes(cell)) == fewest)
    return [cell for cell in cells if cell in kept]


def with_complete_runs(cells: Sequence[Cell]) -> list[Cell]:
    """Let a run with nothing missing start the series of each way to fill in for its method.

    Its record names no imputation, since none ran, and any would have given the same result.
    """
    fillings: dict[str, dict[str, dict[str, Any]]] = {}
    for cell in cells:
        if "mask" in cell.corruptions and cell.started:
            filling = {
                key: item for key, item in cell.settings.items() if group_of(key) == "impute"
            }
            fillings.setdefault(cell.value("method"), {})[repr(filling)] = filling
    shown = []
    for cell in cells:
        is_complete = "mask" not in cell.corruptions and not cell.first.missing_rates.get("cells")
        if is_complete and (ways := fillings.get(cell.value("method"))):
            shown += [
                replace(cell, settings=cell.settings | way, borrows_fill=way["impute"] != "none")
                for way in ways.values()
            ]
        else:
            shown.append(cell)
    return shown


def without_borrowed_fills(cells: Sequence[Cell]) -> list[Cell]:
    """Undo `with_complete_runs`: each run with nothing missing once, and with no fill."""
    kept: dict[object, Cell] = {}
    for cell in cells:
        if cell.borrows_fill:
            own = {key: item for key, item in cell.settings.items() if group_of(key) != "impute"}
            cell = replace(cell, settings=own | {"impute": "none"}, borrows_fill=False)
        kept.setdefault((cell.value("cell"), cell.oracles), cell)
    return list(kept.values())


def without_audits(cells: Sequence[Cell]) -> list[Cell]:
    """The cells that may be ranked. Runs on sorted samples are an audit, and no result."""
    if not (kept := [cell for cell in cells if not cell.is_audit]):
        raise NothingToShowError("runs with order=sorted are an audit, and are never ranked")
    return kept


# One choice serves all of a cell's scores, so that they describe the same runs.
CHOICE_METRIC = "accuracy"


def with_best_views(cells: Sequence[Cell], show: SingleView) -> list[Cell]:
    """Add each single-view method's best view, or put it in the place of the separate views.

    `auto` shows both on one data set, and only the best on several, whose views differ.
    """
    single = [cell for cell in cells if cell.value("view") is not None]
    if show == "auto":
        show = "both" if len({cell.title("dataset") for cell in single}) == 1 else "best"
    if show == "each":
        return list(cells)
    shown = {cell: [cell] for cell in cells}
    for views in group_by(single, _all_but_the_view).values():
        scored = [cell for cell in views if cell.scores(CHOICE_METRIC)]
        if scored:
            best = max(scored, key=lambda it: statistics.fmean(it.scores(CHOICE_METRIC).values()))
        elif all(cell.skipped for cell in views):
            scored, best = views, views[0]
        else:
            continue
        if show == "best":
            # A view that failed stays, since it might have been the best.
            shown |= {cell: [] for cell in scored}
        settings = best.settings | {"view": "best view"}
        shown[views[-1]].append(replace(best, settings=settings, oracles=(*best.oracles, "view")))
    return [cell for group in shown.values() for cell in group]


def with_best_grid_points(cells: Sequence[Cell]) -> list[Cell]:
    """After each tuned cell that kept test scores, add the grid point with the best mean."""
    shown = []
    for cell in cells:
        shown.append(cell)
        if oracle := best_grid_point(cell):
            shown.append(oracle)
    return shown


def best_grid_point(cell: Cell) -> Cell | None:
    """The cell with the test scores of the one grid point that did best over its repeats."""
    points: dict[str, list[tuple[Record, dict[str, float]]]] = {}
    for record in cell.finished:
        for candidate in record.tuning.candidates if record.tuning else []:
            if CHOICE_METRIC in candidate.test_scores:
                point = json.dumps(candidate.params, sort_keys=True)
                points.setdefault(point, []).append((record, candidate.test_scores))
    if not points:
        return None

    def merit(runs: list[tuple[Record, dict[str, float]]]) -> tuple[int, float]:
        # A point that could be fitted in only some repeats must not win on the easy ones.
        return len(runs), statistics.fmean(scores[CHOICE_METRIC] for _, scores in runs)

    best = max(points.values(), key=merit)
    records = [record.model_copy(update={"scores": scores}) for record, scores in best]
    return replace(cell, records=records, oracles=(*cell.oracles, "grid point"))


def _all_but_the_view(cell: Cell) -> tuple[object, ...]:
    ignored = ("view", "views", "cell")
    return cell.oracles, *sorted(item for item in cell.texts.items() if item[0] not in ignored)
