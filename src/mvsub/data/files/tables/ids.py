"""Which column of each table identifies its samples, judged by the values that tables share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import combinations, product

from mvsub.data.errors import DataError
from mvsub.data.files.classes import without_points
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.columns import unclaimed_columns
from mvsub.data.files.tables.headers import is_numeric_column
from mvsub.data.files.tables.numbers import is_text
from mvsub.data.files.tables.table import TextTable
from mvsub.views.ids import shortened
from mvsub.views.names import id_key, listing
from mvsub.views.rules import Rules
from mvsub.views.vocabulary import is_id_name, is_row_index, is_subject_name, name_stem

_TOO_FEW_TO_TELL = 3
_SPARSE = 5  # numbers that fill less than a fifth of their range do not coincide by chance


class _Trust(IntEnum):
    """How well columns that go together identify samples, from worst to best."""

    ROW_NUMBERS = auto()  # an index that counts the rows only repeats their order
    FAULTY = auto()  # meant as ids, but repeated or unrelated, which matching then refuses
    SHARED_VALUES = auto()
    NUMBERING = auto()
    NAMED = auto()
    DECLARED = auto()


@dataclass(frozen=True, eq=False)
class _Column:
    """A column that could hold ids. `is_own` if its table alone would take it for them."""

    table: TextTable
    index: int
    cells: list[str]
    is_own: bool
    rules: Rules

    def __str__(self) -> str:
        return f"column '{self.table.columns[self.index]}' of {self.table.path.name}"

    @property
    def name(self) -> str:
        return self.table.columns[self.index] if self.table.has_header else ""

    @cached_property
    def is_text(self) -> bool:
        return not is_numeric_column(self.cells)

    @cached_property
    def is_whole(self) -> bool:
        return all(re.fullmatch(r"-?\d{1,30}", cell) for cell in self.cells)

    @cached_property
    def keys(self) -> set[str]:
        return {id_key(cell) for cell in shortened(self.cells, self.rules)}

    @cached_property
    def is_distinct(self) -> bool:
        return len(set(self.cells)) == len(self.cells)

    @property
    def is_varied(self) -> bool:
        """Distinct but for a few repeats, which must not hide that it holds ids."""
        return 2 * len(self.keys) > len(self.cells)

    @property
    def is_first(self) -> bool:
        return self.index <= (self.table.has_header and is_row_index(self.table.columns[0]))

    @property
    def is_index(self) -> bool:
        return self.table.has_header and is_row_index(self.name) and not self.is_text

    @cached_property
    def is_counter(self) -> bool:
        starts = (0, 1) if self.is_whole else ()
        return any(self.cells == [str(s + i) for i in range(len(self.cells))] for s in starts)

    @property
    def counts_rows(self) -> bool:
        """Whether a program wrote it unasked. A line of numbers above samples is their names."""
        return self.is_index and self.is_counter and self.table.unit != "column"

    @property
    def is_named(self) -> bool:
        if is_subject_name(self.name):  # a patient may have several visits; a term has many zeros
            has_visits = 2 < len(self.keys) >= len(self.cells) / 2 and self.cells.count("0") < 2
            return self.is_text or self.is_own or (self.is_whole and has_visits)
        return is_id_name(self.name) and (self.is_own or (self.is_varied and not self._is_gene))

    @property
    def _is_gene(self) -> bool:
        return self.name.casefold() == "ids" and not self.is_text

    @property
    def is_key(self) -> bool:
        return self.is_own or self.is_named

    @property
    def is_sparse(self) -> bool:
        numbers = [int(cell) for cell in self.cells]
        return max(numbers) - min(numbers) > _SPARSE * len(numbers)


def choose_id_columns(
    tables: Sequence[TextTable], own: Sequence[int | None], request: LoadRequest
) -> list[int | None]:
    """Each table's id column: the one that it shares with the others, or else its `own`."""
    if request.id_column is False or len(tables) < 2 or _are_declared(tables, own, request):
        return list(own)
    only_shared = None if request.id_column else _shared_id_name(tables, request)
    columns = [list(_columns(*each, request)) for each in zip(tables, own, strict=True)]
    seeds = [column for each in columns for column in each]
    if request.id_column:
        seeds = [each for each in seeds if each.index == each.table.find(request.id_column)]
    groups = [group for seed in seeds if (group := _group(seed, columns, request))]
    best = max(groups, key=_rank, default=[])
    chosen = {each.table: each.index for each in best}
    if not best and only_shared:
        return [table.find(only_shared) for table in tables]
    settled = set(chosen) if best and _trust(best) > _Trust.ROW_NUMBERS else set()
    if not request.id_column:
        _check_unmatched(columns, settled, request)
    if best and not any(each.is_key for each in best):
        request.caution(
            f"Rows are matched by {best[0]}, whose values the tables share. If it holds no ids, "
            "set dataset.id_column."
        )
    return [chosen.get(table, index) for table, index in zip(tables, own, strict=True)]


def _are_declared(
    tables: Sequence[TextTable], own: Sequence[int | None], request: LoadRequest
) -> bool:
    """Whether the tables' own ids fit together, so that nothing could outrank them."""
    group = [
        _column(t, j, request, is_own=True)
        for t, j in zip(tables, own, strict=True)
        if j is not None
    ]
    return len(group) == len(tables) and _trust(group) == _Trust.DECLARED


def _columns(table: TextTable, own: int | None, request: LoadRequest) -> Iterator[_Column]:
    """The columns that could hold ids. Features are many, so numbers need a name or an edge."""
    free = unclaimed_columns(table, request)
    for j in dict.fromkeys([*([] if own is None else [own]), *free]):
        name = table.columns[j]
        is_in_series = table.has_header and name[-1:].isdigit()  # such as f1, f2
        is_at_edge = j in free[:3] + free[-1:] and len(free) > 1
        is_named = j == own or is_id_name(name) or is_subject_name(name)
        may_be_numbers = is_named or (is_at_edge and not is_in_series)
        if not (may_be_numbers or is_text(table.cells[0, j]) or is_text(table.cells[-1, j])):
            continue
        column = _column(table, j, request, is_own=j == own)
        if column.cells and (column.is_own or column.is_first or column.is_text or column.is_whole):
            yield column


def _column(table: TextTable, index: int, request: LoadRequest, *, is_own: bool) -> _Column:
    cells = list(filter(None, without_points(table.column(index))))
    return _Column(table, index, cells, is_own, request.rules)


def _group(seed: _Column, columns: list[list[_Column]], request: LoadRequest) -> list[_Column]:
    """The seed and the column of each other table that goes with it best; or nothing."""
    group = [seed]
    for others in columns:
        if not others or others[0].table is seed.table:
            continue
        linked = [each for each in others if _are_linked(seed, each)]
        if request.id_column:
            asked = [each for each in others if each.index == each.table.find(request.id_column)]
            linked = asked or linked or [each for each in others if _may_be_linked(seed, each)]
        if linked:
            group.append(max(linked, key=lambda c: (_are_alike(seed, c), len(seed.keys & c.keys))))
    # Repeats in one order, such as a patient's visits, agree with the order of the rows.
    only_confirms = not seed.is_distinct and all(each.cells == seed.cells for each in group)
    return [] if len(group) < 2 or only_confirms else group


def _are_alike(a: _Column, b: _Column) -> bool:
    return name_stem(a.name) == name_stem(b.name) != ""


def _overlap(a: _Column, b: _Column) -> float:
    return len(a.keys & b.keys) / min(len(a.keys), len(b.keys))


def _are_linked(a: _Column, b: _Column) -> bool:
    """Whether two columns hold the same ids. Whole numbers need more evidence than text does."""
    if a.is_key and b.is_key:
        return _overlap(a, b) > 0 or _are_alike(a, b)
    if not all(each.is_key or each.is_varied for each in (a, b)):
        return _are_alike(a, b) and (a.is_key or b.is_key)
    are_one_heading = _are_alike(a, b) and a.is_first and b.is_first
    if a.is_text or b.is_text:
        return _overlap(a, b) > 0.5 or are_one_heading
    if min(len(a.keys), len(b.keys)) < _TOO_FEW_TO_TELL:
        return False
    if not (a.is_whole and b.is_whole):  # such as doses or times, if the rows are in other orders
        return are_one_heading and a.cells != b.cells and _overlap(a, b) == 1 and a.is_distinct
    if a.cells == b.cells:  # the pairing is not at stake, so a shared feature stays one
        is_telling = are_one_heading or len(a.cells) > _TOO_FEW_TO_TELL
        is_meant = a.is_key or b.is_key or a.is_counter
        return is_telling and is_meant and a.is_first and b.is_first
    is_headed_alike = _are_alike(a, b) and (a.is_first or b.is_first)
    return _overlap(a, b) > 0.5 and (is_headed_alike or (a.is_sparse and b.is_sparse))


def _may_be_linked(a: _Column, b: _Column) -> bool:
    """Whether they could as well be ids under two names as two rankings."""
    are_placed = all(
        each.is_first and each.is_varied and each.is_whole and not each.counts_rows
        for each in (a, b)
    )
    fewest = _TOO_FEW_TO_TELL + (not (a.is_own or b.is_own))
    return are_placed and len(a.keys & b.keys) >= fewest and _overlap(a, b) >= 0.75


def _trust(group: list[_Column]) -> _Trust:
    if any(each.is_index and each.is_counter for each in group):
        return _Trust.ROW_NUMBERS
    seed = group[0]
    are_related = all(seed.keys & each.keys for each in group)
    are_counters = all(each.is_counter for each in group)
    are_own = all(each.is_own and (each.is_text or _are_alike(seed, each)) for each in group)
    if are_related and are_own and not are_counters:
        return _Trust.DECLARED
    if not (are_related and all(each.is_distinct for each in group)):
        return _Trust.FAULTY
    if any(each.is_named for each in group) and not are_counters:
        return _Trust.NAMED
    return _Trust.NUMBERING if any(each.is_key for each in group) else _Trust.SHARED_VALUES


def _rank(group: list[_Column]) -> tuple[int, ...]:
    n_alike = sum(_are_alike(group[0], each) for each in group)
    n_own = sum(each.is_own for each in group)
    return len(group), _trust(group), n_alike, n_own, -sum(each.index for each in group)


def _check_unmatched(
    columns: list[list[_Column]], settled: set[TextTable], request: LoadRequest
) -> None:
    """Tables that go by the order of their rows must not hold the same values in another order."""
    for first, second in combinations(columns, 2):
        _check_joint_ids([it for it in product(first, second) if _are_alike(*it)], settled)
    for a, b in (pair for two in combinations(columns, 2) for pair in product(*two)):
        if {a.table, b.table} <= settled or a.cells == b.cells or (a.is_own and b.is_own):
            continue
        found = f"{a} and {b} hold the same values in different orders"
        if _may_be_linked(a, b):
            name = (b if a.is_own else a).table.columns[(b if a.is_own else a).index]
            raise DataError(
                f"The {found}. If they are ids, set dataset.id_column={name}; to match rows by "
                "their order, set dataset.id_column=false."
            )
        if _are_alike(a, b) and Counter(a.cells) == Counter(b.cells):
            request.caution(f"The {found}. Check that the rows of the tables are in one order.")


def _check_joint_ids(alike: list[tuple[_Column, _Column]], settled: set[TextTable]) -> None:
    """Several columns may identify a sample together, as a plate and a well do."""
    filled = [pair for pair in alike if all(len(it.cells) == len(it.table) for it in pair)]
    shared = [(a, b) for a, b in filled if _overlap(a, b) > 0.5]
    if len(shared) < 2 or {each.table for each in shared[0]} <= settled:
        return
    first, second = (
        list(zip(*(each.cells for each in side), strict=True)) for side in zip(*shared, strict=True)
    )
    are_ids = len(set(first)) == len(first) and 2 * len(set(first) & set(second)) > len(first)
    if are_ids and first != second:
        a, b = shared[0]
        raise DataError(
            f"The columns {listing(each.name for each, _ in shared)} together name the samples of "
            f"{a.table.path.name} and {b.table.path.name}, in different orders. Join them into one "
            "id column; to match rows by their order, set dataset.id_column=false."
        )


def _shared_id_name(tables: Sequence[TextTable], request: LoadRequest) -> str | None:
    """The only column name that all tables share, if its values behave like ids."""
    if len(tables) < 2:
        return None
    if any(table.has_header for table in tables):
        shared = set.intersection(*({name.casefold() for name in t.columns} for t in tables))
        name = shared.pop() if len(shared) == 1 else None
        return name if name and _behave_like_ids(tables, name) else None
    numbered = all(cell.isdigit() for table in tables for cell in table.column(0))
    if numbered and min(map(len, tables)) > 4 and _behave_like_ids(tables, tables[0].columns[0]):
        raise DataError(
            f"The tables in {request.path.name} have no header, and their first column may be an "
            "id or a feature. Set dataset.id_column=1 or dataset.id_column=false."
        )
    return None


def _behave_like_ids(tables: Sequence[TextTable], name: str) -> bool:
    columns = [without_points(table.column(table.find(name) or 0)) for table in tables]
    if any(len(set(cells)) < len(cells) for cells in columns):
        return False
    if any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in columns[0]):
        return False
    longest = max((set(cells) for cells in columns), key=len)
    return all(2 * len(longest.intersection(cells)) > len(cells) for cells in columns)
