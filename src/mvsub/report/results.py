"""`results.csv`: one row per score, for users' own analysis."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mvsub.atomic import write_atomically
from mvsub.report.cells import Cell, gather, group_of
from mvsub.report.spreadsheet import to_csv
from mvsub.runs.record import Record

SETTINGS = ("dataset", "split", "mask", "noise", "method", "views")
MEASURES = ("params", "repeat", "metric", "value", "fit_seconds", "preprocess_seconds")
OUTCOMES = ("stop_reason", "tuned_params")


def write_results(records: Iterable[Record], path: Path) -> None:
    """Write every score. Each setting has a column, but for the method's, which are `params`."""
    write_cells(gather(records), path)


def write_cells(cells: Sequence[Cell], path: Path) -> None:
    write_atomically(path, to_csv(result_rows(cells)).encode())


def result_rows(cells: Sequence[Cell]) -> list[list[Any]]:
    """The header, then a row for each score."""
    keys = dict.fromkeys(key for cell in cells for key in cell.settings)
    others = [key for key in keys if key not in SETTINGS and _has_column(key)]
    rows = (row for cell in cells for row in _rows(cell, others))
    return [[*SETTINGS, *MEASURES, *OUTCOMES, *others], *rows]


def _has_column(key: str) -> bool:
    return group_of(key) != "method" and not key.endswith("._target_")


def _rows(cell: Cell, others: list[str]) -> Iterator[list[Any]]:
    def texts(keys: Iterable[str]) -> list[str]:
        return ["" if cell.settings.get(key) is None else cell.texts[key] for key in keys]

    method = cell.first.config["method"]
    params = _json({key: item for key, item in method.items() if key not in ("name", "_target_")})
    before, after = texts(SETTINGS), texts(others)
    for record in cell.finished:
        seconds = [record.fit_seconds, record.preprocess_seconds]
        outcomes = [record.stop_reason, _json(record.tuning.chosen) if record.tuning else ""]
        for metric, value in record.scores.items():
            yield [*before, params, record.repeat, metric, value, *seconds, *outcomes, *after]


def _json(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True, ensure_ascii=False)
