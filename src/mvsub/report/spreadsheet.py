"""CSV in which text stays text when a spreadsheet opens it, and `results.csv`."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mvsub.atomic import write_together
from mvsub.records.record import Record
from mvsub.report.cells import Cell, gather, group_of

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


SETTINGS = ("dataset", "split", "mask", "noise", "method", "views")
MEASURES = ("params", "repeat", "metric", "value", "fit_seconds", "preprocess_seconds")
OUTCOMES = ("stop_reason", "tuned_params", "peak_bytes", "imported")
SKIPPED_FILE = "skipped.csv"


def write_results(records: Iterable[Record], path: Path) -> None:
    """Write every score. Each setting has a column, but for the method's, which are `params`."""
    write_cells(gather(records), path)


def write_cells(cells: Sequence[Cell], path: Path) -> None:
    """Write the scores, and beside them the cells that were skipped, which have none."""
    contents = {path: _results_text(cells).encode()}
    skipped, beside = skipped_rows(cells), path.with_name(SKIPPED_FILE)
    if skipped[1:] or beside.exists():
        contents[beside] = to_csv(skipped).encode()
    write_together(contents)


def skipped_rows(cells: Sequence[Cell]) -> list[list[Any]]:
    """The header, then a row for each skipped cell."""
    keys = [*SETTINGS, "mask.rate", "pairing", "pairing.rate", "noise.rate", "max_samples", "cell"]
    rows = ([*_texts(cell, keys), _params(cell), cell.skipped] for cell in cells if cell.skipped)
    return [[*keys, "params", "reason"], *rows]


class _RepeatRows(NamedTuple):
    """The rows of one repeat, which differ in the score's name and value alone."""

    before: list[Any]
    scores: dict[str, float]
    after: list[Any]


def result_rows(cells: Sequence[Cell]) -> list[list[Any]]:
    """The header, then a row for each score."""
    header, repeats = _results(cells)
    rows = [[*it.before, *score, *it.after] for it in repeats for score in it.scores.items()]
    return [header, *rows]


def _results_text(cells: Sequence[Cell]) -> str:
    """`result_rows` as CSV. Quoting is slow, so what rows share is quoted once."""
    header, repeats = _results(cells)
    lines = [to_csv([header])]
    for repeat in repeats:
        before, after = ",".join(map(_field, repeat.before)), ",".join(map(_field, repeat.after))
        for name, value in repeat.scores.items():
            lines.append(f"{before},{_field(name)},{value},{after}\r\n")
    return "".join(lines)


@lru_cache(maxsize=1000, typed=True)
def _field(value: object) -> str:
    """One value as `to_csv` writes it within a row."""
    return to_csv([[value, ""]]).removesuffix(",\r\n")


def _results(cells: Sequence[Cell]) -> tuple[list[str], list[_RepeatRows]]:
    keys = dict.fromkeys(key for cell in cells for key in cell.settings)
    others = [key for key in keys if key not in SETTINGS and _has_column(key)]
    repeats = [repeat for cell in cells for repeat in _repeat_rows(cell, others)]
    return [*SETTINGS, *MEASURES, *OUTCOMES, *others], repeats


def _has_column(key: str) -> bool:
    return group_of(key) != "method" and not key.endswith("._target_")


def _texts(cell: Cell, keys: Iterable[str]) -> list[str]:
    return ["" if cell.settings.get(key) is None else cell.texts[key] for key in keys]


def _params(cell: Cell) -> str:
    method = cell.first.config["method"]
    return _json({key: item for key, item in method.items() if key not in ("name", "_target_")})


def _repeat_rows(cell: Cell, others: list[str]) -> Iterator[_RepeatRows]:
    before, params, after = _texts(cell, SETTINGS), _params(cell), _texts(cell, others)
    for record in cell.finished:
        measured = record.fit_seconds, record.preprocess_seconds
        seconds = (record.fit_seconds or None, None) if record.imported else measured
        chosen = _json(record.tuning.chosen) if record.tuning else ""
        outcomes = [record.stop_reason, chosen, record.peak_bytes, record.imported]
        end = [*seconds, *outcomes, *after]
        yield _RepeatRows([*before, params, record.repeat], record.scores, end)


def _json(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True, ensure_ascii=False)
