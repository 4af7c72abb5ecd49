"""The records of several folders, merged."""

import gc
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mvsub.records.record import Record
from mvsub.records.store import RecordStore, current
from mvsub.report.cells import Cell, gather


@dataclass(frozen=True)
class Collection:
    """The cells to report, and the files that were left out."""

    folders: list[Path]
    cells: list[Cell]
    damaged: list[Path]
    superseded: list[Path]


@contextmanager
def _long_lived() -> Iterator[None]:
    """Spare the garbage collector from scanning thousands of records again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_long_lived()
def collect(
    folders: Sequence[Path], rescore: Callable[[list[Record]], list[Record]] = list
) -> Collection:
    found: list[tuple[RecordStore, Record]] = []
    damaged: list[Path] = []
    for folder in folders:
        if not folder.is_dir():
            raise ValueError(f"{folder} is not a folder. Give the output_dir of a run.")
        store = RecordStore(folder)
        records, unreadable = store.read_all()
        if not records and not unreadable:
            raise ValueError(f"{folder} has no records. {_hint(folder)}")
        found += [(store, record) for record in records]
        damaged += unreadable
    if not found:
        raise ValueError(f"Every record is damaged, such as {damaged[0]}. Run the sweep again.")

    kept = current(record for _, record in found)
    # Records finish in no fixed order, and a report should not depend on it.
    cells = sorted(gather(rescore(kept)), key=_natural_order)
    kept_ids = set(map(id, kept))
    shown = {cell.value("cell") for cell in cells}
    superseded = [
        store.path(record.cell, record.repeat)
        for store, record in found
        if id(record) not in kept_ids and record.cell not in shown
    ]
    return Collection(list(folders), cells, damaged, superseded)


def _hint(folder: Path) -> str:
    inner = sorted(str(path.parent) for path in folder.glob("*/records"))
    return f"These have: {', '.join(inner[:5])}" if inner else "Give the output_dir of a run."


def _natural_order(cell: Cell) -> tuple[object, ...]:
    """By name, with task2 before task10, and a method's defaults before its variations."""
    names = " ".join(cell.texts.get(key, "") for key in ("dataset", "split", "method"))
    parts = [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", names))]
    values = [(key, cell.value(key)) for key in cell.changed]
    changes = [(key, value if isinstance(value, int | float) else 0) for key, value in values]
    return parts, len(changes), changes, list(cell.texts.values())
