"""Tables of published figures, and of how far the measured ones are from them."""

from dataclasses import dataclass, field

from mvsub.report.cells import MeanStd
from mvsub.report.labels import Labeller
from mvsub.report.literature import Publication, citations, publications
from mvsub.report.notes import oracle_notes, unsound_marks
from mvsub.report.selection import least_changed
from mvsub.report.tables.grid import Grid, Position
from mvsub.report.tables.scores import entries_of, with_mean_row
from mvsub.report.tables.table import ReportTable, TableEntry, format_summary
from mvsub.report.words import key_title, metric_title

THIRD_PARTY = "third_party"


@dataclass(frozen=True)
class PublishedMatch:
    position: Position
    source: Publication
    published: MeanStd
    measured: MeanStd | None
    marks: str
    # What stands for the measured figure if there is none.
    absent: TableEntry = field(default_factory=TableEntry)

    @property
    def difference(self) -> float | None:
        return self.measured.mean - self.published.mean if self.measured else None

    def difference_entry(self) -> TableEntry:
        if self.difference is None:
            return self.absent
        return TableEntry(f"{self.difference:+z.2f}", self.marks)


def published_tables(grid: Grid, title: str, wanted: str, average: bool) -> dict[str, ReportTable]:
    """The tables of the set `wanted`, or of all for `auto`, by the suffix of their file names."""
    tables = {}
    for name in dict.fromkeys(source.set for source in publications()):
        matches = _matches(grid, name) if wanted in (name, "auto") else []
        if matches and name == THIRD_PARTY:
            tables[name] = _side_by_side(grid, title, matches)
        elif matches:
            tables[name], tables[f"{name}_difference"] = _same_layout(grid, title, matches, average)
    return tables


def _matches(grid: Grid, name: str) -> list[PublishedMatch]:
    candidates = set(least_changed(grid.labeller.cells))
    in_set = [source for source in publications() if source.set == name]
    matches, absent = [], entries_of(grid, {})
    for position in sorted(grid.slots):
        cell, metric = grid.slots[position].cell, grid.slots[position].metric
        for source in in_set if cell in candidates else []:
            if published := source.figure(cell, metric):
                marks = unsound_marks(cell, len(cell.scores(metric)))
                measured = cell.summary(metric)
                matches.append(
                    PublishedMatch(position, source, published, measured, marks, absent[position])
                )
    return matches


def _same_layout(
    grid: Grid, title: str, matches: list[PublishedMatch], average: bool
) -> tuple[ReportTable, ReportTable]:
    source = matches[0].source
    published = grid.table(
        f"{title}, as published",
        f"Accuracy in %, from {source.label}. Not measured here.",
        {match.position: TableEntry(format_summary(match.published, 2)) for match in matches},
        [source.citation()],
    )
    difference = grid.table(
        f"{title}, measured minus published",
        f"Percentage points of accuracy, against {source.label}.",
        {match.position: match.difference_entry() for match in matches},
        _mark_notes(grid, matches),
    )
    if not average:
        return published, difference
    means = {match.position: match.published.mean for match in matches}
    gaps = {match.position: match.difference for match in matches if match.difference is not None}
    return with_mean_row(published, grid, means, ".2f"), with_mean_row(
        difference, grid, gaps, "+z.2f"
    )


def _side_by_side(grid: Grid, title: str, matches: list[PublishedMatch]) -> ReportTable:
    """One row per figure, since several sources may have one for the same cell."""
    labeller = Labeller(
        list(dict.fromkeys(grid.slots[m.position].cell for m in matches)), ["method"]
    )
    keys = [*labeller.extra_keys, "method"]
    order = {cell: i for i, group in enumerate(labeller.groups(keys)) for cell in group}
    matches = sorted(matches, key=lambda m: (order[grid.slots[m.position].cell], m.source.label))
    slots = [grid.slots[match.position] for match in matches]
    headings = [*map(key_title, keys), "Source"] + ["Score"] * (len(grid.metrics) > 1)
    rows = [
        (*labeller.label(slot.cell, keys), match.source.label, metric_title(slot.metric))
        for slot, match in zip(slots, matches, strict=True)
    ]
    what = "Scores" if len(grid.metrics) > 1 else metric_title(grid.metrics[0])
    caption = f"{what} in %. The published figures are other authors' runs of these methods."
    return ReportTable(
        title=f"{title}, beside third-party figures",
        caption=". ".join(filter(None, [labeller.caption, caption])),
        headings=headings,
        rows=[row[: len(headings)] for row in rows],
        columns=[("Measured",), ("Published",), ("Difference",)],
        entries=[
            [
                TableEntry(format_summary(match.measured, 2), match.marks)
                if match.measured
                else match.absent,
                TableEntry(_as_printed(match.published)),
                match.difference_entry(),
            ]
            for match in matches
        ],
        notes=_mark_notes(grid, matches)
        + list(dict.fromkeys(f"{m.source.label}: {m.source.citation()}" for m in matches)),
        citations=citations(labeller),
    )


def _as_printed(figure: MeanStd) -> str:
    return f"{figure.mean}" if figure.std is None else f"{figure.mean}±{figure.std}"


def _mark_notes(grid: Grid, matches: list[PublishedMatch]) -> list[str]:
    notes = oracle_notes([grid.slots[match.position].cell for match in matches])
    marked = any(match.marks if match.measured else match.absent.marks for match in matches)
    return notes + ["Marks are those of the measured table."] * marked
