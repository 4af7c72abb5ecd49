"""The columns of ticks that say which parts of a method each row of an ablation has."""

from collections.abc import Sequence

from mvsub.report.cells import Cell, as_text, is_number
from mvsub.report.specs import Tick
from mvsub.report.tables.table import TICKED, UNTICKED
from mvsub.report.words import value_words


def find_ticks(cells: Sequence[Cell], rows: Sequence[str], columns: Sequence[str]) -> list[Tick]:
    """The switches among `rows`, and those that the runs of a single method turn on and off."""
    keys = [key for key in rows if key.startswith("method.") and _is_boolean(cells, key)]
    if "method" in rows and len({cell.value("method") for cell in cells}) == 1:
        changed = {key for cell in cells for key in cell.changed if key.startswith("method.")}
        free = [key for key in cells[0].settings if key in changed - {*rows, *columns}]
        keys += [key for key in free if _is_switched(cells, key)]
    return [Tick(key=key) for key in keys]


def tick_marks(ticks: Sequence[Tick], cells: Sequence[Cell]) -> dict[Cell, list[str]]:
    """Each cell's mark under each tick."""
    marks: dict[Cell, list[str]] = {cell: [] for cell in cells}
    for tick in ticks:
        if not any(tick.key in cell.settings for cell in cells):
            raise ValueError(f"No run has the key '{tick.key}', which is to be ticked.")
        # A weight with several values above 0 needs its numbers.
        shows_values = len({cell.texts[tick.key] for cell in cells if cell.value(tick.key)}) > 1
        for cell in cells:
            marks[cell].append(_mark(tick, cell, shows_values))
    return marks


def _mark(tick: Tick, cell: Cell, shows_values: bool) -> str:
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
