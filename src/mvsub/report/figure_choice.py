"""Deciding which figures a set of results calls for."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

from mvsub.report.cells import Cell, group_by, is_number, poses_problem
from mvsub.report.labels import Labeller
from mvsub.report.selection import least_changed, with_best_views, without_borrowed_fills
from mvsub.report.specs import (
    AffinityOutput,
    CurveOutput,
    FigureOutput,
    HeatmapOutput,
    HistoryOutput,
    RanksOutput,
    TimeOutput,
    TsneOutput,
)
from mvsub.report.words import key_title, metric_title

Planned: TypeAlias = tuple[FigureOutput, list[Cell]]

# More series than this cannot be told apart.
MAX_SERIES = 20
MAX_PROBLEM_LINES = 9
MAX_RANKED = 40
MAX_TIME_PANELS = 6
_MEASURES = {"objective": "Objective", "residual": "Residual", "accuracy": "Test accuracy"}
# Numbers that are not a quantity, and identities that follow from the other settings.
_NOT_SWEPT = ("seed", "threads")
_DERIVED = ("cell", "code", "data", "views")


def plan_figures(cells: Sequence[Cell], metric: str) -> list[Planned]:
    """The figures for the cells of one task."""
    task = cells[0].first.task
    cells = with_best_views(cells, "best")
    # A parameter sweep has its own figures, and would swamp a comparison of methods.
    plain = least_changed(cells)
    scored = [cell for cell in cells if cell.scores(metric) or not cell.finished]
    return [
        *_sweeps(scored, set(plain), task, metric),
        *_comparisons([cell for cell in plain if cell.scores(metric) or not cell.finished], metric),
        *_solvers([cell for cell in plain if "grid point" not in cell.oracles], task),
    ]


def _sweeps(cells: list[Cell], plain: set[Cell], task: str, metric: str) -> Iterator[Planned]:
    """A heat map for each grid of two numbers, and a curve for each number swept alone."""
    score = metric_title(metric)
    swept = {key: found for key in _varying_numbers(cells) if (found := _along(cells, [key]))}
    mapped: set[tuple[str, Cell]] = set()
    for x, y in combinations(swept, 2):
        if grid := _along([cell for cell in swept[x] if cell.value(y) is not None], [x, y]):
            mapped |= {(key, cell) for key in (x, y) for cell in grid}
            title = f"{score} by {_in_a_sentence(x)} and {_in_a_sentence(y)}"
            yield HeatmapOutput(name=_name(task, x, y), title=title, x=x, y=y, metric=metric), grid
    for x, found in swept.items():
        if poses_problem(x):
            found = [cell for cell in found if cell in plain]
        else:
            found = [cell for cell in found if (x, cell) not in mapped]
        if found := _along(found, [x]):
            title = f"{score} by {_in_a_sentence(x)}"
            panels = _panels(found, [x])
            name = _name(task, x)
            yield CurveOutput(name=name, title=title, x=x, metric=metric, panels=panels), found


def _comparisons(cells: list[Cell], metric: str) -> Iterator[Planned]:
    cells = [cell for cell in cells if not cell.is_audit]
    if len({cell.value("method") for cell in cells}) < 2:
        return
    labeller = Labeller(cells, ["method"])
    n_methods = len(set(labeller.methods.values()))
    if n_methods > MAX_RANKED:
        return
    task = cells[0].first.task
    # Problems that only some sweep visited would leave most methods without a rank.
    problems = labeller.groups(labeller.extra_keys)
    most = max(map(len, problems))
    contested = [cell for rivals in problems if 2 * len(rivals) > most for cell in rivals]
    yield RanksOutput(name=f"{task}_ranks", title="Average ranks", metric=metric), contested
    title = f"{metric_title(metric)} against time to fit"
    pooled = len(problems) > MAX_TIME_PANELS or n_methods > MAX_SERIES
    yield TimeOutput(name=f"{task}_time", title=title, metric=metric, pooled=pooled), contested


def plan_embeddings(cells: Sequence[Cell]) -> list[Planned]:
    """A t-SNE figure for each problem of one task, with the methods nearest to their defaults."""
    cells = least_changed(with_best_views(without_borrowed_fills(cells), "best"))
    labeller = Labeller(cells, ["method"])
    planned: dict[str, Planned] = {}
    for problem in labeller.groups(labeller.extra_keys):
        words = re.findall(r"[^\W_]+", labeller.phrase(problem[0], labeller.extra_keys).lower())
        name = "_".join([cells[0].first.task, "tsne", *words])
        name += f"_{len(planned)}" * (name in planned)
        if any(cell.first.sketch for cell in problem):
            planned[name] = TsneOutput(name=name), problem
    return list(planned.values())


def _solvers(cells: list[Cell], task: str) -> Iterator[Planned]:
    for measure, words in _MEASURES.items():
        found = [c for c in cells if any(len(r.history.get(measure, [])) > 1 for r in c.finished)]
        if found:
            # Each method's objective is a quantity of its own.
            panels = ["method"] if measure == "objective" else _panels(found, [])
            name, title = f"{task}_{measure}", f"{words} by iteration"
            yield HistoryOutput(name=name, title=title, measure=measure, panels=panels), found
    if found := [cell for cell in cells if cell.first.affinity]:
        yield AffinityOutput(name=f"{task}_affinity", title="Learned affinities"), found


def _varying_numbers(cells: Sequence[Cell]) -> list[str]:
    values: dict[str, set[float]] = {}
    for cell in cells:
        for key, value in cell.settings.items():
            if is_number(value) and key not in _NOT_SWEPT:
                values.setdefault(key, set()).add(value)
    return [key for key, found in values.items() if len(found) > 1]


def _along(cells: Sequence[Cell], keys: list[str]) -> list[Cell]:
    """The cells of lines, or grids, along which these keys vary and nothing else does."""
    ignored = {*keys, *_DERIVED}
    cells = [cell for cell in cells if all(is_number(cell.settings.get(key)) for key in keys)]
    groups = group_by(
        cells, lambda c: (c.oracles, *[item for item in c.texts.items() if item[0] not in ignored])
    )
    kept: set[Cell] = set()
    for group in groups.values():
        sizes = [len({cell.value(key) for cell in group}) for key in keys]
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


def _in_a_sentence(key: str) -> str:
    return key_title(key).lower()


def _name(task: str, *keys: str) -> str:
    words = "".join(letter if letter.isalnum() else "_" for letter in " ".join(keys))
    return f"{task}_by_{words}"
