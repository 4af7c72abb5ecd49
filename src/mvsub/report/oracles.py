"""Cells chosen on the test labels, as papers often report them. They are always marked."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from mvsub.report.cells import Cell, group_by
from mvsub.report.naming import ORACLE_MARK

SingleView: TypeAlias = Literal["auto", "each", "best", "both"]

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
    return [found for cell in cells for found in (cell, best_grid_point(cell)) if found]


def best_grid_point(cell: Cell) -> Cell | None:
    scored = [
        (json.dumps(candidate.params, sort_keys=True), record, candidate.test_scores)
        for record in cell.finished
        if record.tuning
        for candidate in record.tuning.candidates
        if CHOICE_METRIC in candidate.test_scores
    ]
    points = list(group_by(scored, lambda run: run[0]).values())
    if not points:
        return None
    # A point that could be fitted in only some repeats must not win on the easy ones.
    best = max(points, key=lambda p: (len(p), statistics.fmean(s[CHOICE_METRIC] for *_, s in p)))
    records = [record.model_copy(update={"scores": scores}) for _, record, scores in best]
    return replace(cell, records=records, oracles=(*cell.oracles, "grid point"))


def oracle_notes(cells: Sequence[Cell]) -> list[str]:
    choices = dict.fromkeys(choice for cell in cells for choice in cell.oracles)
    if not choices:
        return []
    return [
        f"{ORACLE_MARK} Oracle: the {' or '.join(choices)} with the best mean accuracy on the test "
        "labels, which no method could choose in practice."
    ]


def _all_but_the_view(cell: Cell) -> tuple[object, ...]:
    ignored = ("view", "views", "cell")
    return cell.oracles, *sorted(item for item in cell.texts.items() if item[0] not in ignored)
