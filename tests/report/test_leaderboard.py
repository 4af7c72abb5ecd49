"""Skipped cells and audits, wherever methods are compared."""

import pytest

from made_up_records import cell, lines_of, results_of
from mvsub.records.record import DataSummary
from mvsub.report.cells import gather
from mvsub.report.figure_choice import plan_figures
from mvsub.report.selection import NothingToShowError
from mvsub.report.spreadsheet import write_results
from mvsub.report.tables.rankings import rank

REASON = "It needs 40 GB. Use another method."
SCORES = {"a": (0.5, 0.5, 0.5), "b": (0.9, 0.9, REASON), "c": (0.6, 0.4, 0.6)}
SECONDS = (1, 100, 7)
RECORDS = [
    record
    for method, scores in SCORES.items()
    for dataset, score, seconds in zip("xyz", scores, SECONDS, strict=True)
    for record in cell(method, [score], {"dataset": dataset}, fit_seconds=seconds)
]
AUDIT = [r for d in "xyz" for r in cell("a", [1.0], {"dataset": d, "order": "sorted"})]


def output_of(records, kind, **fields):
    return results_of(records).table(kind, name="t", **fields)


def test_a_skipped_cell_ranks_last_and_has_no_mean():
    table = output_of(RECORDS + AUDIT, "leaderboard").tables["t"]
    assert [name for (name,) in table.columns][3:] == ["Mean", "Mean rank", "On the 2 with no skip"]
    assert lines_of(table) == [
        ["B", "90.0", "90.0", "skipped¹", "–", "1.67", "1.00"],
        ["C", "60.0", "40.0", "60.0", "53.3", "2.00", "2.50"],
        ["A", "50.0", "50.0", "50.0", "50.0", "2.33", "2.50"],
    ]
    assert "On a problem where a method was skipped, it ranks last." in table.notes


@pytest.mark.parametrize("kind", ["table", "leaderboard", "runtime"])
@pytest.mark.parametrize("form", ["latex", "markdown", "csv", "html"])
def test_a_skipped_cell_has_its_reason_in_every_format(kind, form):
    text = getattr(output_of(RECORDS, kind), form)()
    assert "skipped" in text
    assert "Skipped: It needs 40 GB." in text


def test_skipped_cells_are_listed_beside_the_scores_until_they_have_run(tmp_path):
    write_results(RECORDS, tmp_path / "results.csv")
    assert len((tmp_path / "results.csv").read_text().splitlines()) == 1 + 8
    assert REASON in (tmp_path / "skipped.csv").read_text()
    write_results(RECORDS[:3], tmp_path / "results.csv")
    assert REASON not in (tmp_path / "skipped.csv").read_text()


def test_a_single_view_method_that_was_skipped_keeps_its_rank():
    records = [r for r in RECORDS if r.config["method"]["name"] == "a"]
    for view in "uv":
        for dataset, score in zip("xyz", SCORES["b"], strict=True):
            records += cell("lp", [score], {"dataset": dataset, "view": view})
    assert lines_of(output_of(records, "leaderboard").tables["t"])[0][:4] == [
        "LP (best view)†",
        "90.0",
        "90.0",
        "skipped¹",
    ]


def test_the_fill_of_a_cell_that_never_started_splits_no_method():
    masked = {"mask": "samples", "mask.rate": 0.5}
    records = cell("a", [0.5], masked) + cell(
        "a", [REASON], masked | {"dataset": "z", "impute": "mean"}
    )
    table = output_of(records, "leaderboard").tables["t"]
    assert lines_of(table) == [["A", "50.0", "skipped¹"]]
    assert "fill" not in " ".join(table.notes)


def test_a_narrowed_leaderboard_still_has_its_scores():
    assert lines_of(output_of(RECORDS[:1], "leaderboard").tables["t"]) == [["A", "50.0"]]


def test_the_pooled_figure_compares_methods_on_the_same_problems():
    drawing = results_of(RECORDS + AUDIT).figure("time", pooled=True)
    (axes,) = drawing.figure.axes
    points = {text.get_text(): text.xy for text in axes.texts if text.get_text()}
    assert points == {m: pytest.approx((10, y)) for m, y in {"A": 50, "B": 90, "C": 50}.items()}
    assert "Over the 2 of 3 problems" in drawing.caption
    assert "Skipped some runs of B: It needs 40 GB." in drawing.caption


def test_an_audit_is_labelled_and_wins_nothing():
    table = output_of(RECORDS + AUDIT, "table", rows="method", columns="dataset").tables["t"]
    audit = table.entries[table.rows.index(("A (audit: sorted by class)",))]
    assert [(e.text, e.bold, e.underlined) for e in audit] == [("100.00", False, False)] * 3
    assert rank(gather(RECORDS + AUDIT), "accuracy").methods == ["A", "B", "C"]
    assert not any(
        c.is_audit for _, of in plan_figures(gather(RECORDS + AUDIT), ["accuracy"]) for c in of
    )
    with pytest.raises(NothingToShowError, match="audit"):
        output_of(AUDIT, "leaderboard")


def test_the_run_time_table_has_mean_seconds_and_the_largest_peak():
    first, second = cell("a", [0.5, 0.5], fit_seconds=1234.5, peak_bytes=2_000_000)
    second = second.model_copy(update={"fit_seconds": 1000.0, "peak_bytes": 31_400_000})
    records = [first, second, *cell("old", [0.5], fit_seconds=0.01234)]
    records += cell("outside", [0.5], fit_seconds=0, imported="x.mat")
    assert lines_of(output_of(records, "runtime").tables["t"]) == [
        ["A", "1117", "31"],
        ["OLD", "0.012", "–"],
        ["OUTSIDE§", "–", "–"],
    ]


def test_the_data_set_table_has_a_named_sets_caveats_but_no_loaders_notes():
    data = DataSummary(n_samples=20, n_classes=0, n_views=2, widths=[3, 4], paired=True)
    records = cell("a", [0.5], data=data, notes=["Our features."])
    records += cell("a", [0.5], {"dataset": "file", "dataset.path": "x"}, notes=["Read X1."])
    table = output_of(records, "datasets").tables["t"]
    assert lines_of(table) == [["HW", "20", "–", "2", "3, 4"], ["FILE", "–", "–", "–", "–"]]
    assert table.notes == ["HW: Our features."]
