"""Measured scores beside the published ones that the package holds, with their differences."""

from collections.abc import Sequence
from dataclasses import dataclass

from mvsub.report.cells import Cell, MeanStd, group_by
from mvsub.report.labels import Labeller
from mvsub.report.literature import Publication, citations, publications_on
from mvsub.report.notes import oracle_notes, unsound_marks
from mvsub.report.selection import least_changed, without_borrowed_fills
from mvsub.report.tables.grid import arrange, problem_keys
from mvsub.report.tables.scores import with_mean_row
from mvsub.report.tables.table import ReportTable, TableEntry, format_summary
from mvsub.report.words import in_a_row, key_title, measured_words, metric_title, sentences

# With more matches than this, one paper's table is shown in its own layout, and not as a list.
MAX_LISTED = 13


@dataclass(frozen=True)
class _Match:
    cell: Cell
    metric: str
    source: Publication
    published: MeanStd
    measured: MeanStd

    @property
    def difference(self) -> float:
        return self.measured.mean - self.published.mean

    @property
    def marks(self) -> str:
        return unsound_marks(self.cell, len(self.cell.scores(self.metric)))

    def difference_entry(self) -> TableEntry:
        return TableEntry(f"{self.difference:+z.2f}", self.marks)


def published_tables(
    cells: Sequence[Cell], metrics: Sequence[str], title: str, wanted: str
) -> dict[str, ReportTable]:
    """The tables for the set `wanted`, or for all if `auto`, by the suffix of their file names."""
    matches = [
        _Match(cell, metric, source, published, measured)
        for cell in least_changed(without_borrowed_fills(cells))
        for source in _sources(cell, wanted)
        if source.has_views_of(cell)
        for metric in metrics
        if (published := source.figure(cell, metric)) and (measured := cell.summary(metric))
    ]
    tables, listed = {}, []
    for name, found in group_by(matches, lambda match: match.source.set).items():
        if found[0].source.is_whole_table and len(found) > MAX_LISTED:
            tables[name], tables[f"{name}_difference"] = _in_its_own_layout(found, title)
        else:
            listed += found
    if listed:
        tables["published"] = _side_by_side(listed, title)
    return tables


def other_views_remarks(cells: Sequence[Cell], wanted: str) -> list[str]:
    """How to get a comparison, where only the choice of views stands in its way."""
    remarks = []
    for cell in cells:
        sources = [it for it in _sources(cell, wanted) if it.views and not cell.first.single_view]
        if sources and not any(source.has_views_of(cell) for source in sources):
            remarks.append(
                f"Published figures for {cell.title('dataset')} are on other views. To compare "
                f"with them, run with dataset.views=[{','.join(sources[0].views)}]."
            )
    return list(dict.fromkeys(remarks))


def _sources(cell: Cell, wanted: str) -> list[Publication]:
    """Those that have a run like the cell's, perhaps on other views."""
    sources = publications_on(cell.value("dataset"))
    return [it for it in sources if wanted in (it.set, "auto") and it.has_run_like(cell)]


def _in_its_own_layout(matches: list[_Match], title: str) -> tuple[ReportTable, ReportTable]:
    """One paper's table of one score, and the differences in the same layout."""
    source, metric = matches[0].source, matches[0].metric
    by_cell = {match.cell: match for match in matches}
    grid = arrange(list(by_cell), problem_keys(list(by_cell)), ["method"], [metric])
    found = {position: by_cell[score.cell] for position, score in grid.measured.items()}
    published = grid.table(
        f"{title}, as published",
        f"{measured_words([metric])}, from {source.label}. Not measured here.",
        {at: TableEntry(format_summary(match.published, 2)) for at, match in found.items()},
        [source.citation()],
    )
    difference = grid.table(
        f"{title}, measured minus published",
        sentences(grid.labeller.caption, f"Percentage points, against {source.label}"),
        {at: match.difference_entry() for at, match in found.items()},
        _mark_notes(matches),
    )
    means = {at: match.published.mean for at, match in found.items()}
    gaps = {at: match.difference for at, match in found.items()}
    return (
        with_mean_row(published, grid, means, ".2f"),
        with_mean_row(difference, grid, gaps, "+z.2f"),
    )


def _side_by_side(matches: list[_Match], title: str) -> ReportTable:
    """One row per figure, since several sources may have one for the same cell."""
    cells = list(dict.fromkeys(match.cell for match in matches))
    has_settings = len({cell.title("setting") for cell in cells}) > 1
    last_keys = ["setting", "method"] if has_settings else ["method"]
    labeller = Labeller(cells, last_keys)
    keys = [*labeller.extra_keys, *last_keys]
    order = {cell: index for index, group in enumerate(labeller.groups(keys)) for cell in group}
    matches = sorted(matches, key=lambda match: (order[match.cell], match.source.label))
    metrics = list(dict.fromkeys(match.metric for match in matches))
    headings = [*map(key_title, keys), "Source"]
    rows = [(*labeller.label(match.cell, keys), match.source.label) for match in matches]
    if len(metrics) > 1:
        headings.append("Score")
        rows = [(*row, metric_title(it.metric)) for row, it in zip(rows, matches, strict=True)]
    what = measured_words(metrics) if len(metrics) == 1 else "Scores in %"
    return ReportTable(
        title=f"{title}, beside published figures",
        caption=sentences(labeller.caption, f"{what}; the difference is measured minus published"),
        headings=headings,
        rows=rows,
        columns=[("Measured",), ("Published",), ("Difference",)],
        entries=[
            [
                TableEntry(format_summary(match.measured, 2), match.marks),
                TableEntry(match.source.as_printed(match.published)),
                match.difference_entry(),
            ]
            for match in matches
        ],
        notes=_mark_notes(matches) + _source_notes(matches),
        citations=citations(labeller),
    )


def _source_notes(matches: list[_Match]) -> list[str]:
    """Each source once, with what it says of each data set."""
    notes = []
    for label, found in group_by(matches, lambda match: match.source.label).items():
        by_remark = group_by(found, lambda match: match.source.remark())
        remarks = []
        for remark, alike in by_remark.items():
            names = dict.fromkeys(match.cell.title("dataset") for match in alike)
            is_for_all = len(by_remark) == 1 or not remark
            remarks.append(remark if is_for_all else f"{in_a_row(names)}: {remark}")
        notes.append(
            sentences(f"{label}: {found[0].source.reference}", found[0].source.note, *remarks)
        )
    return notes


def _mark_notes(matches: list[_Match]) -> list[str]:
    notes = oracle_notes([match.cell for match in matches])
    if any(match.marks for match in matches):
        notes.append("Marks are those of the measured table.")
    return notes
