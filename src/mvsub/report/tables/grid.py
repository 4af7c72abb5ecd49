"""Placing cells in rows and columns, with ticks for the parts that an ablation's rows have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias, TypeGuard

from mvsub.report.cells import ABSENT, Cell, as_text, group_of, is_number, poses_problem
from mvsub.report.labels import Label, Labeller, role_rank
from mvsub.report.literature import citations
from mvsub.report.quoted import Quote
from mvsub.report.selection import without_borrowed_fills
from mvsub.report.specs import Tick
from mvsub.report.tables.quotes import PlacedQuote, place_quotes
from mvsub.report.tables.table import TICKED, UNTICKED, ReportTable, TableEntry
from mvsub.report.words import key_title, metric_title, value_words

Position: TypeAlias = tuple[int, int]

# Many scores under many data sets would be too wide for any page or screen.
MAX_SCORES_UNDER_ANY_SETS = 4
MAX_COLUMNS_OF_MANY_SCORES = 18


@dataclass(frozen=True)
class MeasuredScore:
    cell: Cell
    metric: str


_Score: TypeAlias = MeasuredScore | PlacedQuote


@dataclass(frozen=True)
class GridAxis:
    keys: list[str]
    headings: list[str]
    labels: list[Label]
    # Neighbours in different sections have a rule between them.
    sections: list[object]
    # How many of a label's last parts are ticks.
    n_ticks: int = 0

    def rules(self, kept: Sequence[int]) -> set[int]:
        pairs = enumerate(pairwise(self.sections[index] for index in kept), start=1)
        return {index for index, (before, after) in pairs if before != after}


@dataclass(frozen=True)
class Grid:
    """At most one score at each position. Whatever compares scores reads `measured` alone."""

    labeller: Labeller
    metrics: Sequence[str]
    rows: GridAxis
    columns: GridAxis
    measured: dict[Position, MeasuredScore]
    quoted: dict[Position, PlacedQuote]

    def table(
        self, title: str, caption: str, entries: Mapping[Position, TableEntry], notes: list[str]
    ) -> ReportTable:
        """A table of the rows and columns that hold any of `entries`."""
        rows = sorted({i for i, _ in entries})
        columns = sorted({j for _, j in entries})
        sources = {it.note: it.quote.cite for it in self.quoted.values() if it.quote.cite}
        return ReportTable(
            title=title,
            caption=caption,
            headings=self.rows.headings,
            rows=[self.rows.labels[i] for i in rows],
            columns=[self.columns.labels[j] for j in columns],
            entries=[[entries.get((i, j), TableEntry()) for j in columns] for i in rows],
            row_rules=self.rows.rules(rows),
            column_rules=self.columns.rules(columns),
            n_ticks=self.rows.n_ticks,
            notes=notes,
            citations=citations(self.labeller) | sources,
        )


def problem_keys(cells: Sequence[Cell]) -> list[str]:
    """The keys that tell the cells' problems apart."""
    return Labeller(cells, ["method"]).extra_keys


def default_axes(
    cells: Sequence[Cell], metrics: Sequence[str], has_quotes: bool = False
) -> tuple[list[str], list[str]]:
    """Rows and columns as the field has them: rates and methods down, sets and scores across."""
    labeller = Labeller(cells, ["method"])
    keys = labeller.extra_keys
    sets = [key for key in keys if group_of(key) in ("dataset", "data") and key != "dataset.batch"]
    conditions = [key for key in keys if key not in sets]
    n_columns = len(labeller.groups(sets)) * len(metrics)
    has_rivals = has_quotes or len(set(labeller.methods.values())) > 1
    if not has_rivals and keys and len(metrics) == 1 and not (sets and conditions):
        return keys, ["method"]  # A single line of numbers reads best downwards.
    if n_columns == 1 and conditions:
        return ["method"], conditions
    is_too_wide = (
        len(metrics) > MAX_SCORES_UNDER_ANY_SETS and n_columns > MAX_COLUMNS_OF_MANY_SCORES
    )
    if is_too_wide or not (has_rivals or conditions):
        return [*sets, *conditions, "method"], ["metric"]
    return [*conditions, "method"], sets


def arrange(
    cells: Sequence[Cell],
    rows: Sequence[str],
    columns: Sequence[str],
    metrics: Sequence[str],
    ticks: Sequence[Tick] = (),
    quotes: Sequence[Quote] = (),
) -> Grid:
    """Lay the cells out by these keys, and by any more that it takes to keep them apart.

    `ticks` end each row's label. They take the place of the method if they say all about it.
    """
    ticked = list(dict.fromkeys(tick.key for tick in ticks))
    down = [key for key in rows if key not in ticked and not (ticks and key == "method")]
    across = list(columns)
    labeller = Labeller(cells, down + ticked + across)
    placed = place_quotes(quotes, labeller, metrics) if quotes else []

    methods_go_down = "method" in rows or bool(ticks)
    problems = across if methods_go_down and any(map(poses_problem, across)) else down
    after = max((i + 1 for i, key in enumerate(problems) if poses_problem(key)), default=0)
    problems[after:after] = labeller.extra_keys
    if (labeller.hides_method or placed) and "method" not in down + across:
        (down if methods_go_down else across).append("method")
    if not across:  # A table needs a column.
        down, across = [key for key in down if key != "metric"], ["metric"]
    elif len(metrics) > 1 and "metric" not in down + across:
        (down if "method" in across else across).append("metric")
    if not down and not ticks:
        down = ["dataset"]
    beside_methods = set(map(group_of, down if methods_go_down else across))
    if beside_methods & {"mask", "setting"} and any(cell.borrows_fill for cell in cells):
        # Here a complete run starts no series, so it must not name a fill.
        return arrange(without_borrowed_fills(cells), rows, columns, metrics, ticks, quotes)

    measured = [MeasuredScore(cell, metric) for cell in cells for metric in metrics]
    scores: list[_Score] = [*measured, *placed]
    builder = _AxisBuilder(labeller, scores, metrics)
    row_axis, row_of = builder.build(down, ticks, is_rows=True)
    column_axis, column_of = builder.build(across, (), is_rows=False)
    positions = list(zip(row_of, column_of, strict=True))
    return Grid(
        labeller,
        metrics,
        row_axis,
        column_axis,
        dict(zip(positions[: len(measured)], measured, strict=True)),
        dict(zip(positions[len(measured) :], placed, strict=True)),
    )


def _is_quote(score: _Score) -> TypeGuard[PlacedQuote]:
    return isinstance(score, PlacedQuote)


@dataclass(frozen=True)
class _AxisBuilder:
    labeller: Labeller
    scores: list[_Score]
    metrics: Sequence[str]

    def build(
        self, keys: list[str], ticks: Sequence[Tick], is_rows: bool
    ) -> tuple[GridAxis, list[int]]:
        """The axis, and each score's index on it."""
        every_key = [*keys, *dict.fromkeys(tick.key for tick in ticks)]
        orders = {key: self._order(key) for key in every_key}
        marks = _tick_marks(ticks, self.labeller.cells)

        def place(score: _Score) -> tuple[int, ...]:
            positions = [orders[key][self._identity(score, key)] for key in every_key]
            if not ticks:
                return tuple(positions)
            # The row with every part comes last.
            is_on = [mark != UNTICKED for mark in marks[score.cell] if not _is_quote(score)]
            return *positions[: len(keys)], *is_on, *positions[len(keys) :]

        places = list(map(place, self.scores))
        examples = dict(sorted(dict(zip(places, self.scores, strict=True)).items()))
        # Rows that differ in the method or its ticks alone belong together.
        grouping = [key for key in keys if key != "method"] if ticks else keys[:-1]

        labels: list[Label] = []
        sections: list[object] = []
        for score in examples.values():
            words = [self._words(score, key, is_rows, len(keys) > 1) for key in keys]
            labels.append((*words, *([""] * len(ticks) if _is_quote(score) else marks[score.cell])))
            group = [self._identity(score, key) for key in grouping if is_rows]
            role = "quoted" if _is_quote(score) else role_rank(score.cell)
            sections.append((group, role if "method" in keys else None))
        headings = [*map(key_title, keys), *(it.heading or key_title(it.key) for it in ticks)]
        index = {place: position for position, place in enumerate(examples)}
        axis = GridAxis(every_key, headings, labels, sections, len(ticks))
        return axis, [index[place] for place in places]

    def _order(self, key: str) -> dict[str, int]:
        """The position of each identity under a key. Quoted methods come first."""
        if key == "metric":
            return {metric: position for position, metric in enumerate(self.metrics)}
        measured = self.labeller.order(key)
        quoted = [self._identity(it, key) for it in self.scores if _is_quote(it)]
        identities = dict.fromkeys([*(it for it in quoted if it not in measured), *measured])
        return {identity: position for position, identity in enumerate(identities)}

    def _identity(self, score: _Score, key: str) -> str:
        if key == "metric":
            return score.metric
        if _is_quote(score) and not poses_problem(key):
            return score.method_label if key == "method" else ABSENT
        return self.labeller.text(score.cell, key)

    def _words(self, score: _Score, key: str, is_rows: bool, is_nested: bool) -> str:
        if key == "metric":
            is_short = is_nested and not is_rows and score.cell.first.task == "clustering"
            return "ACC" if is_short and score.metric == "accuracy" else metric_title(score.metric)
        if is_rows or (_is_quote(score) and not poses_problem(key)):
            return self._identity(score, key)
        return self.labeller.heading(score.cell, key)


def find_ticks(cells: Sequence[Cell], rows: Sequence[str], columns: Sequence[str]) -> list[Tick]:
    """The switches among `rows`, and those that the runs of a single method turn on and off."""
    keys = [key for key in rows if key.startswith("method.") and _is_boolean(cells, key)]
    if "method" in rows and len({cell.value("method") for cell in cells}) == 1:
        changed = {key for cell in cells for key in cell.changed if key.startswith("method.")}
        free = [key for key in cells[0].settings if key in changed - {*rows, *columns}]
        keys += [key for key in free if _is_switched(cells, key)]
    return [Tick(key=key) for key in keys]


def _tick_marks(ticks: Sequence[Tick], cells: Sequence[Cell]) -> dict[Cell, list[str]]:
    """Each cell's mark under each tick."""
    marks: dict[Cell, list[str]] = {cell: [] for cell in cells}
    for tick in ticks:
        if not any(tick.key in cell.settings for cell in cells):
            raise ValueError(f"No run has the key '{tick.key}', which is to be ticked.")
        # A weight with several values above 0 needs its numbers.
        shows_values = len({cell.texts[tick.key] for cell in cells if cell.value(tick.key)}) > 1
        for cell in cells:
            marks[cell].append(_tick_mark(tick, cell, shows_values))
    return marks


def _tick_mark(tick: Tick, cell: Cell, shows_values: bool) -> str:
    if tick.key not in cell.settings:
        return ""
    if tick.values:
        return TICKED if cell.texts[tick.key] in map(as_text, tick.values) else UNTICKED
    if not cell.value(tick.key):
        return UNTICKED
    return value_words(cell, tick.key, ()) if shows_values else TICKED


def _is_boolean(cells: Sequence[Cell], key: str) -> bool:
    values = [cell.value(key) for cell in cells if key in cell.settings]
    return bool(values) and all(isinstance(value, bool) for value in values)


def _is_switched(cells: Sequence[Cell], key: str) -> bool:
    """Whether a key is both true and false, or is a weight that is 0 or has one other value."""
    values = [cell.value(key) for cell in cells]
    is_switch = _is_boolean(cells, key) or all(map(is_number, values))
    return is_switch and len(set(values)) == 2 and not all(values)
