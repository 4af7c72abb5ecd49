import io

import numpy as np
import pytest
from PIL import Image
from rich.console import Console

from made_up_records import cell
from mvsub.records.record import Points, Sketch
from mvsub.report.cells import gather
from mvsub.report.figure_choice import plan_figures
from mvsub.report.figures import comparisons, embeddings, scores, solvers
from mvsub.report.outputs import parse_output, write_output


def drawn(function, records, **fields):
    output = parse_output({"kind": function.__name__, "name": "f"} | fields)
    return function(output, gather(records))


def sweep(key, values, method="a", settings=None):
    return [
        record
        for index, value in enumerate(values)
        for record in cell(method, [index / 10, index / 10 + 0.02], {key: value} | (settings or {}))
    ]


def test_a_curve_ascends_on_a_log_axis_with_a_level_line_for_a_method_without_the_key():
    records = sweep("method.mu", [100, 0.01, 1]) + cell("knn", [0.4])
    (axes,) = drawn(scores.curve, records, x="method.mu").figure.axes
    assert axes.get_xscale() == "log"
    line, _, (bars,) = axes.containers[0]
    assert line.get_xydata() == pytest.approx(np.array([[0.01, 11], [1, 21], [100, 1]]))
    assert np.ptp(bars.get_segments()[0][:, 1]) == pytest.approx(2 * np.sqrt(2))
    assert list(axes.lines[-1].get_ydata()) == [40, 40]


def test_a_curve_keeps_zero_and_words_on_its_axis():
    for values in ([0, 0.01, 100], [10, None, "all"]):
        records = sweep("method.mu", values)
        (axes,) = drawn(scores.curve, records, x="method.mu", log=True).figure.axes
        assert len(axes.get_xticks()) == len(axes.containers[0][0].get_xdata()) == 3


@pytest.mark.parametrize("log", [None, False, True])
@pytest.mark.parametrize(
    "values", [[5], [0.5], [1, 2, 3], [10, 25, 50, 100, 200], [0, 0.5, 1], [-2, 0, 2], [*range(9)]]
)
def test_a_curve_takes_whole_numbers_and_fractions_in_any_spacing(values, log):
    (axes,) = drawn(scores.curve, sweep("method.k", values), x="method.k", log=log).figure.axes
    line = axes.containers[0][0]
    assert line.get_ydata() == pytest.approx([10 * index + 1 for index in range(len(values))])
    if not log:
        assert list(line.get_xdata()) == values


def test_a_heat_map_has_y_in_its_rows_and_a_gap_where_a_run_is_missing():
    records = sweep("method.lam", [1, 2, 3], settings={"method.beta": 5})
    records += cell("a", [0.9], {"method.lam": 3, "method.beta": 1})
    axes = drawn(scores.heatmap, records, x="method.lam", y="method.beta").figure.axes[0]
    values = axes.images[0].get_array().filled(-1)
    assert values == pytest.approx(np.array([[-1, -1, 90], [1, 11, 21]]))


def test_bars_stand_at_their_problem_and_a_failure_is_noted():
    records = sweep("dataset", ["hw", "orl"]) + cell("b", [None])
    records += cell("b", [0.7], {"dataset": "orl"})
    drawing = drawn(scores.bars, records, x="dataset")
    bars = [bar for bar in drawing.figure.axes[0].patches if np.isfinite(bar.get_height())]
    found = [(round(bar.get_center()[0]), round(bar.get_height())) for bar in bars]
    assert found == [(0, 1), (1, 11), (1, 70)]
    assert drawing.notes == ["Failed, and not shown: some runs of B."]


def test_accuracy_by_iteration_starts_at_zero_and_keeps_a_stopped_repeat():
    runs = ([0.2, 0.4], [0.4, 0.6, 0.8])
    records = [
        record.model_copy(update={"history": {"accuracy": run}})
        for record, run in zip(cell("a", [0.4, 0.8]), runs, strict=True)
    ]
    (axes,) = drawn(solvers.history, records, measure="accuracy").figure.axes
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[0, 30], [1, 50], [2, 60]]))


def test_any_name_can_be_drawn_without_a_warning(tmp_path):
    names = ["中文 ไทย", r"$\nonsense{$", "_hidden"]
    records = [r for i, n in enumerate(names) for r in cell(f"m{i}", [0.5], titles={"method": n})]
    (legend,) = drawn(comparisons.time, records).figure.legends
    assert [text.get_text() for text in legend.texts] == names
    output = parse_output({"kind": "time", "name": "f", "title": names[1]})
    png, pdf = write_output(output, records, tmp_path, Console(quiet=True))
    with Image.open(png) as image:
        assert image.width >= 800
    assert pdf.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "spec",
    [
        {"kind": "table", "where": {"dataset": "orl"}},
        {"kind": "curve", "x": "method.absent"},
        {"kind": "heatmap", "x": "method.lam", "y": "method.absent"},
        {"kind": "bars", "metric": "nmi"},
        {"kind": "history"},
        {"kind": "affinity"},
        {"kind": "ranks"},
        {"kind": "tsne"},
        {"kind": "datasets"},
    ],
)
def test_an_output_with_nothing_to_show_is_skipped_aloud(spec, tmp_path):
    console = Console(file=io.StringIO())
    assert (
        write_output(parse_output(spec | {"name": "f"}), cell("a", [0.5]), tmp_path, console) == []
    )
    assert "Skipped f" in console.file.getvalue()


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"name": "a"}, "needs a kind"),
        ({"kind": "pie", "name": "a"}, "'table', 'bars'"),
        ({"kind": "curve", "name": "a"}, "x: Field required"),
        ({"kind": "table", "name": "../a"}, "plain file name"),
        ({"kind": "table", "name": "a", "row": "split"}, "row: Extra"),
        ({"kind": "table", "name": "a", "rows": "datset"}, "'datset' is no key"),
        ({"kind": "table", "name": "a", "metrics": "acc"}, "'acc' is no score"),
        ({"kind": "table", "name": "a", "rows": "split", "columns": "split"}, "two axes"),
    ],
)
def test_a_bad_output_is_refused_by_name(spec, words):
    with pytest.raises(ValueError, match=words):
        parse_output(spec)


def test_an_affinity_without_labels_says_what_it_cannot_show():
    affinity = {"affinity": [[1, 0], [0, 1]], "task": "clustering"}
    assert drawn(solvers.affinity, cell("a", [0.5], **affinity)).notes == []
    (note,) = drawn(solvers.affinity, cell("a", [{}], **affinity)).notes
    assert "even for pure noise" in note


def test_tsne_draws_the_raw_views_then_each_method_in_the_colours_of_the_true_classes():
    classes = np.arange(30) % 2
    apart = 50.0 * np.c_[classes] + np.random.default_rng(0).normal(size=(30, 3))
    gappy = np.where(np.c_[np.arange(30)] < 10, np.nan, apart)
    sketch = Sketch(
        samples=range(30),
        classes=classes,
        class_names=["cat", "dog"],
        views={"X1": Points.of(gappy)},
        learned=Points.of(apart),
        source="embedding",
    )
    records = cell("a", [0.5], sketch=sketch) + cell("b", [0.5])
    drawing = drawn(embeddings.tsne, records, perplexity=8)
    raw, learned = drawing.figure.axes
    assert (raw.get_title(), learned.get_title()) == ("X1", "A")
    assert len(raw.collections[0].get_offsets()) == 20
    points, colours = learned.collections[0].get_offsets(), learned.collections[0].get_facecolors()
    nearest = np.argsort(((points[:, None] - points) ** 2).sum(axis=2))[:, 1]
    assert (colours[nearest] == colours).all()
    assert len(np.unique(colours, axis=0)) == 2
    assert [text.get_text() for text in drawing.figure.legends[0].texts] == ["cat", "dog"]
    assert drawing.notes == ["No embedding was kept for B."]


def planned_names(records):
    return [output.name for output, _ in plan_figures(gather(records), "accuracy")]


def test_a_grid_gets_a_heat_map_and_a_cross_gets_two_curves():
    grid = [
        r for mu in (1, 2, 3) for r in sweep("method.lam", [1, 2, 3], settings={"method.mu": mu})
    ]
    assert planned_names(grid) == ["semi_supervised_by_method_lam_method_mu"]
    cross = [r for r in grid if 1 in (r.config["method"]["lam"], r.config["method"]["mu"])]
    assert planned_names(cross) == ["semi_supervised_by_method_lam", "semi_supervised_by_method_mu"]


def test_a_number_that_only_follows_the_data_set_is_not_a_sweep():
    records = cell("a", [0.5], {"method.n_clusters": 10})
    records += cell("a", [0.5], {"dataset": "orl", "method.n_clusters": 40})
    assert planned_names(records) == []
