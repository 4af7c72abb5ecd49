"""What a run gives back: its records, and the tables and figures to make of them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mvsub.records.record import Record
from mvsub.records.rescoring import Score, own_scores, rescored
from mvsub.report.cells import collect, gather
from mvsub.report.outputs import OutputContext
from mvsub.report.quoted import Quote
from mvsub.report.rendered import Rendered
from mvsub.report.spreadsheet import result_rows, skipped_rows
from mvsub.runner.outputs import PlannedOutput, names_quotes, read_quotes

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class PartResults:
    """A part of a preset: its records, its tables and figures, and why others were left out."""

    records: list[Record]
    outputs: list[Rendered]
    left_out: dict[str, str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Results:
    """The records that a run asked for, whether it computed them or found them stored.

    Attributes:
        records: One record per fit, with its config, scores and predictions.
        folder: The `output_dir` that holds them.
        parts: For a preset, the records, tables and figures of each of its parts.
        n_computed: How many fits were not stored.
        n_unfinished: How many have no record, because their launcher stopped.
        written: The files that the run wrote beside its records.
        quotes: The figures of the run's `published` file, which its tables quote.

    Examples:
        >>> import mvsub, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     here = {"hydra/launcher": "basic"}
        ...     _ = mvsub.run("digit_poses", "knn", here, repeats=2, output_dir=folder)
        ...     results = mvsub.Results.read(folder)
        >>> results.frame.query("metric == 'accuracy'")[["method", "repeat", "value"]].shape
        (2, 3)
        >>> "k-NN" in results.table().markdown()
        True
    """

    records: list[Record]
    folder: Path
    n_computed: int = 0
    n_unfinished: int = 0
    parts: list[PartResults] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)

    @classmethod
    def read(cls, folder: str | PathLike[str], *more: str | PathLike[str]) -> Self:
        """The current records of these output folders, as `mvsub report` merges them."""
        paths = [Path(it).expanduser() for it in (folder, *more)]
        records = [record for cell in collect(paths).cells for record in cell.records]
        return cls(records=records, folder=paths[0])

    def __repr__(self) -> str:
        return f"<Results of {len(self.records)} fits in {self.folder}>"

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """One row per score, with the columns of `results.csv`."""
        import pandas as pd

        header, *rows = result_rows(gather(self.records))
        return pd.DataFrame(rows, columns=header)

    @cached_property
    def skipped(self) -> "pd.DataFrame":
        """One row per skipped cell, with its reason."""
        import pandas as pd

        header, *rows = skipped_rows(gather(self.records))
        return pd.DataFrame(rows, columns=header)

    def with_scores(self, *functions: Score, **named: Score) -> Self:
        """These results with further scores, each `f(truth, predicted)` of stored predictions."""
        added = own_scores(functions)[1] | named
        return replace(self, records=rescored(self.records, (), added))

    def table(self, kind: str = "table", **fields: Any) -> Rendered:
        """A table, by the `kind` and fields of a preset's output.

        A metric may be a function. `published` may be a file or a DataFrame of figures to quote,
        or "auto" for further tables with the published figures that mvsub holds.
        """
        spec = {"kind": kind, "name": "results" if kind == "table" else kind} | fields
        quotes = self.quotes
        if kind in ("table", "leaderboard"):
            if names_quotes(spec.get("published")):
                quotes = read_quotes(spec.pop("published"))
            spec.setdefault("published", None)
        return self._output(spec, quotes)

    def figure(self, kind: str, **fields: Any) -> Rendered:
        """A figure, by the `kind` and fields of a preset's output. Its `figure` is Matplotlib's."""
        return self._output({"kind": kind, "name": kind} | fields, [])

    def _output(self, spec: dict[str, Any], quotes: list[Quote]) -> Rendered:
        known = {name for record in self.records for name in record.scores}
        context = OutputContext.of(self.records, quotes)
        return PlannedOutput.of(spec, known).render(self.records, context)

    def _repr_html_(self) -> str:
        return self.table(published="auto").html()
