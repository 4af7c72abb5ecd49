"""A table or figure that was asked for, with the user's own scores and quoted figures.

Both come from the user's files, which are read here because reports read records alone.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mvsub.records.record import Record
from mvsub.records.rescoring import Score, own_scores, rescored
from mvsub.report.cells import FIT_SECONDS, gather, poses_problem
from mvsub.report.outputs import OutputContext, render
from mvsub.report.quoted import Quote, for_their_tasks
from mvsub.report.quoted_file import parse_quotes
from mvsub.report.rendered import Rendered
from mvsub.report.selection import select
from mvsub.report.specs import PUBLISHED_SETS, Output, ScoresOutput, parse_output


@dataclass(frozen=True)
class PlannedOutput:
    output: Output
    metrics: list[str]
    functions: dict[str, Score]
    # Those of its own file, if it names one.
    quotes: list[Quote]

    @classmethod
    def of(cls, spec: Mapping[str, Any], known_scores: Collection[str] = ()) -> Self:
        """Check a spec, in which a function may stand for a score, and a file for `published`."""
        spec = dict(spec)
        key = "metric" if "metric" in spec else "metrics"
        asked = spec.get(key, [])
        is_list = isinstance(asked, list | tuple)
        metrics, functions = own_scores(asked if is_list else [asked])
        if metrics:
            spec[key] = metrics if is_list else metrics[0]
        quotes = read_quotes(spec.pop("published")) if names_quotes(spec.get("published")) else []
        output = parse_output(spec, [*known_scores, *functions])
        if quotes and not isinstance(output, ScoresOutput):
            raise ValueError(f"Output '{output.name}': only a table of scores can quote figures.")
        return cls(output, [it for it in metrics if it != FIT_SECONDS], functions, quotes)

    def render(self, records: Sequence[Record], context: OutputContext) -> Rendered:
        cells = gather(rescored(_in_one_table(records), self.metrics, self.functions))
        if self.quotes:
            context = replace(context, quotes=for_their_tasks(self.quotes, cells))
        return render(self.output, select(self.output, cells), context)


def names_quotes(published: Any) -> bool:
    """Whether `published` gives the user's figures, and not a set that the package holds."""
    if isinstance(published, str):
        return published not in PUBLISHED_SETS
    return not isinstance(published, bool | None)


def read_quotes(published: Any) -> list[Quote]:
    """The quotes in a text table, a workbook or a DataFrame. None gives none."""
    if published is None:
        return []
    if hasattr(published, "columns"):
        texts = published.astype(object).where(published.notna(), "").astype(str)
        rows = [list(map(str, texts.columns)), *texts.to_numpy().tolist()]
        return parse_quotes(enumerate(rows, start=1), "published")
    if not isinstance(published, str | PathLike) or not Path(published).expanduser().is_file():
        raise ValueError(
            f"published is '{published}', which is no file. Give it a CSV file with the columns "
            "method, data set, setting, metric, value and source."
        )
    from mvsub.data.files.tables.rows import read_lines  # Most reports need no pandas.

    path = Path(published).expanduser()
    return parse_quotes(read_lines(path), path.name)


def _in_one_table(records: Sequence[Record]) -> list[Record]:
    """A task that was skipped altogether brings no protocol: its methods join the others' rows."""
    run = [record for record in records if not record.skipped]
    tasks = {record.task for record in run}
    hosts = {record.data_checksum: record for record in run}

    def placed(record: Record) -> Record:
        if record.task in tasks or (host := hosts.get(record.data_checksum)) is None:
            return record
        moved = {
            "config": host.config | {"method": record.config["method"], "view": None},
            "titles": host.titles | {"method": record.titles["method"]},
            "changed": [key for key in host.changed if poses_problem(key)],
        }
        return record.model_copy(update=moved | {"task": host.task, "stored_cell": None})

    return list(map(placed, records))
