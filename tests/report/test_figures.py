import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from made_up_records import cell, results_of
from mvsub.records.record import DataSummary, Points, ScoredStage, Sketch
from mvsub.report.cells import gather
from mvsub.report.figure_choice import plan_figures
from mvsub.report.selection import NothingToShowError, with_complete_runs


def drawn(kind, records, **fields):
    return results_of(records).figure(kind, **fields)


def sweep(key, values, method="a", settings=None):
    return [
        record
        for index, value in enumerate(values)
        for record in cell(method, [index / 10, index / 10 + 0.02], {key: value} | (settings or {}))
    ]


def test_a_curve_ascends_on_a_log_axis_with_a_level_line_for_a_method_without_the_key():
    records = sweep("method.mu", [100, 0.01, 1]) + cell("knn", [0.4])
    (axes,) = drawn("curve", records, x="method.mu").figure.axes
    assert axes.get_xscale() == "log"
    line, _, (bars,) = axes.containers[0]
    assert line.get_xydata() == pytest.approx(np.array([[0.01, 11], [1, 21], [100, 1]]))
    assert np.ptp(bars.get_segments()[0][:, 1]) == pytest.approx(2 * np.sqrt(2))
    assert list(axes.lines[-1].get_ydata()) == [40, 40]


def test_a_curve_keeps_zero_and_words_on_its_axis():
    for values in ([0, 0.01, 100], [10, None, "all"]):
        records = sweep("method.mu", values)
        (axes,) = drawn("curve", records, x="method.mu", log=True).figure.axes
        assert len(axes.get_xticks()) == len(axes.containers[0][0].get_xdata()) == 3


@pytest.mark.parametrize("log", [None, False, True])
@pytest.mark.parametrize(
    "values", [[5], [0.5], [1, 2, 3], [10, 25, 50, 100, 200], [0, 0.5, 1], [-2, 0, 2], [*range(9)]]
)
def test_a_curve_takes_whole_numbers_and_fractions_in_any_spacing(values, log):
    (axes,) = drawn("curve", sweep("method.k", values), x="method.k", log=log).figure.axes
    line = axes.containers[0][0]
    assert line.get_ydata() == pytest.approx([10 * index + 1 for index in range(len(values))])
    if not log:
        assert list(line.get_xdata()) == values


def test_a_heat_map_has_y_in_its_rows_and_a_gap_where_a_run_is_missing():
    records = sweep("method.lam", [1, 2, 3], settings={"method.beta": 5})
    records += cell("a", [0.9], {"method.lam": 3, "method.beta": 1})
    axes = drawn("heatmap", records, x="method.lam", y="method.beta").figure.axes[0]
    values = axes.images[0].get_array().filled(-1)
    assert values == pytest.approx(np.array([[-1, -1, 90], [1, 11, 21]]))


def test_bars_stand_at_their_problem_and_a_failure_is_noted():
    records = sweep("dataset", ["hw", "orl"]) + cell("b", [None])
    records += cell("b", [0.7], {"dataset": "orl"})
    drawing = drawn("bars", records, x="dataset")
    bars = [bar for bar in drawing.figure.axes[0].patches if np.isfinite(bar.get_height())]
    found = [(round(bar.get_center()[0]), round(bar.get_height())) for bar in bars]
    assert found == [(0, 1), (1, 11), (1, 70)]
    assert drawing.caption.endswith("Failed, and not shown: some runs of B.")


def staged(runs, **fields):
    """A cell whose repeats have these accuracies, by step."""
    records = cell("a", [0.5] * len(runs), **fields)
    stages = [
        [ScoredStage(step=step, scores={"accuracy": score}) for step, score in run.items()]
        for run in runs
    ]
    return [it.model_copy(update={"stages": s}) for it, s in zip(records, stages, strict=True)]


def test_accuracy_by_step_is_a_mean_in_which_a_stopped_repeat_keeps_its_last_score():
    records = staged([{0: 0.2, 5: 0.4}, {0: 0.4, 5: 0.6, 10: 0.8}])
    (axes,) = drawn("history", records, measure="accuracy").figure.axes
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[0, 30], [5, 50], [10, 60]]))


def test_accuracy_and_every_series_of_one_fit_stand_side_by_side():
    history = {"loss": [3, 2], "view_gap": [-1, 1]}
    records = staged([{0: 0.2, 2: 0.4}], history=history, step_name="epoch")
    panels = drawn("history", records).figure.axes
    assert [axes.get_ylabel() for axes in panels] == ["Accuracy (%)", "Loss", "View gap"]
    assert {axes.get_xlabel() for axes in panels} == {"Epoch"}
    assert panels[1].lines[0].get_xydata().tolist() == [[1, 3], [2, 2]]
    with pytest.raises(NothingToShowError, match="have kept accuracy, loss, view_gap"):
        drawn("history", records, measure="lost")


def test_time_against_size_uses_the_samples_that_there_were():
    records = []
    for limit, n in [(100, 100), (400, 400), (5000, 2000)]:
        data = DataSummary(n_samples=n, n_classes=2, n_views=2, widths=[1, 1], paired=True)
        records += cell("a", [0.5], {"max_samples": limit}, data=data, fit_seconds=n / 100)
    (axes,) = drawn("curve", records, x="max_samples", metric="fit_seconds").figure.axes
    assert axes.containers[0][0].get_xydata().tolist() == [[100, 1], [400, 4], [2000, 20]]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    ((planned, _),) = plan_figures(gather(records), ["accuracy"])
    assert planned.metrics == ["accuracy", "fit_seconds"]


@pytest.mark.parametrize("kind", ["curve", "bars", "time"])
def test_several_scores_stand_side_by_side(kind):
    scores = [{"accuracy": 0.5, "nmi": 0.25}]
    records = [r for lam in (1, 2) for r in cell("a", scores, {"method.lam": lam})]
    x = {} if kind == "time" else {"x": "method.lam"}
    left, right = drawn(kind, records, metric=["accuracy", "nmi"], **x).figure.axes
    assert (left.get_ylabel(), right.get_ylabel()) == ("Accuracy (%)", "NMI (%)")
    assert (left.dataLim.y1, right.dataLim.y1) == pytest.approx((50, 25))
    assert left.get_subplotspec().rowspan == right.get_subplotspec().rowspan


def looks(rendered):
    """The colour and marker of each series in the legend."""
    (legend,) = rendered.figure.legends
    lines = zip(legend.texts, legend.legend_handles, strict=True)
    return {text.get_text(): (line.get_color(), line.get_marker()) for text, line in lines}


def test_a_method_looks_the_same_in_every_figure_and_the_users_own_stands_out():
    records = [r for name in "abcdef" for r in sweep("split.label_ratio", [0.1, 0.2], name)]
    records += [
        r for x in (0.1, 0.2) for r in cell("z", [0.5], {"split.label_ratio": x}, role="user")
    ]
    whole = drawn("curve", records, x="split.label_ratio")
    colours, markers = zip(*looks(whole).values(), strict=True)
    assert len(set(colours)) == len(set(markers)) == 7
    part = drawn("time", records[::-1], where={"method": ["c", "f", "z"]})
    assert looks(part) == {name: looks(whole)[name] for name in "CFZ"}
    (alone,) = drawn("curve", records, x="split.label_ratio", where={"method": "f"}).figure.axes
    assert alone.lines[0].get_color() == looks(whole)["F"][0]
    *rivals, own = whole.figure.legends[0].legend_handles
    assert own.get_linewidth() > max(line.get_linewidth() for line in rivals)


@pytest.mark.slow
def test_notes_are_in_the_caption_and_not_in_the_image(tmp_path):
    figure = drawn("curve", sweep("method.lam", [1, 2], "smcc"), x="method.lam", caption="Mine")
    assert not any("Reconstructed" in text.get_text() for text in figure.figure.findobj(Text))
    assert figure.caption.startswith("Mine. ")
    files = figure.files()
    assert sorted(files) == ["curve.md", "curve.pdf", "curve.png", "curve.tex"]
    assert all(b"Reconstructed by mvsub: SMCC." in files[f"curve.{end}"] for end in ("md", "tex"))


def test_a_figure_has_the_size_and_font_asked_for_and_is_saved_as_python_left_it(tmp_path):
    records = sweep("method.lam", [1, 2]) + sweep("method.lam", [1, 2], "b")
    rendered = drawn("curve", records, x="method.lam", size=(3, 2), font_size=11, title="Title")
    assert isinstance(rendered.figure, Figure)
    (axes,) = rendered.figure.axes
    axes.set_xlabel("My own words")
    rendered.save(tmp_path / "f.png")
    rendered.save(tmp_path / "f.svg")
    with Image.open(tmp_path / "f.png") as image:
        assert image.size == (600, 400)
    assert "My own words" in (tmp_path / "f.svg").read_text()
    assert {text.get_size() for text in axes.get_yticklabels()} == {11}


@pytest.mark.slow
def test_any_name_can_be_drawn_and_only_a_formula_in_a_title_is_mathematics():
    names = ["中文 ไทย", r"$\nonsense{$", "_hidden", "$5 or $6", "No $L_{con}$"]
    records = [r for i, n in enumerate(names) for r in cell(f"m{i}", [0.5], titles={"method": n})]
    rendered = drawn("time", records, title=r"$\alpha$ for $5")
    texts = rendered.figure.legends[0].texts
    assert [text.get_text() for text in texts] == names
    assert [text.get_parse_math() for text in texts] == [False] * 4 + [True]
    assert rendered.figure.get_suptitle() == r"$\alpha$ for \$5"
    assert rendered.files()["time.pdf"].startswith(b"%PDF")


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
def test_an_output_with_nothing_to_show_says_so(spec):
    with pytest.raises(NothingToShowError):
        results_of(cell("a", [0.5])).figure(**spec)


def test_an_affinity_without_labels_says_what_it_cannot_show():
    affinity = {"affinity": [[1, 0], [0, 1]], "task": "clustering"}
    assert "noise" not in drawn("affinity", cell("a", [0.5], **affinity)).caption
    assert "even for pure noise" in drawn("affinity", cell("a", [{}], **affinity)).caption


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
    drawing = drawn("tsne", records, perplexity=8)
    raw, learned = drawing.figure.axes
    assert (raw.get_title(), learned.get_title()) == ("X1", "A")
    assert len(raw.collections[0].get_offsets()) == 20
    points, colours = learned.collections[0].get_offsets(), learned.collections[0].get_facecolors()
    nearest = np.argsort(((points[:, None] - points) ** 2).sum(axis=2))[:, 1]
    assert (colours[nearest] == colours).all()
    assert len(np.unique(colours, axis=0)) == 2
    assert [text.get_text() for text in drawing.figure.legends[0].texts] == ["cat", "dog"]
    assert drawing.caption.endswith("No embedding was kept for B.")


def test_tsne_draws_the_steps_of_one_fit():
    points = Points.of(np.random.default_rng(0).normal(size=(8, 2)))
    about = {"samples": range(8), "classes": [0, 1] * 4, "class_names": ["cat", "dog"]}
    sketch = Sketch(**about, views={}, learned=points, source="embedding")
    stages = [
        ScoredStage(step=step, scores={"accuracy": step / 10}, points=None if step == 2 else points)
        for step in range(4)
    ]
    records = cell("a", [0.5], sketch=sketch, stages=stages, step_name="epoch")
    panels = drawn("tsne", records, steps=[0, 3]).figure.axes
    assert [(axes.get_title(), axes.get_xlabel()) for axes in panels] == [
        ("Epoch 0", "accuracy 0.0%"),
        ("Epoch 3", "accuracy 30.0%"),
    ]
    with pytest.raises(NothingToShowError, match="no embedding at epoch 2, but at 0, 1, 3"):
        drawn("tsne", records, steps=2)


def planned_names(records):
    return [output.name for output, _ in plan_figures(gather(records), ["accuracy"])]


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


def test_a_series_of_any_name_gets_a_figure():
    records = cell("a", [0.5], history={"loss": [2, 1], "a/b": [1, 2], "A b": [1, 2]})
    names = ["semi_supervised_loss", "semi_supervised_a_b", "semi_supervised_a_b_2"]
    assert planned_names(records) == names


def test_the_curve_of_a_method_behind_a_fill_starts_at_the_rate_zero():
    records = cell("a", [0.9], {"mask": "samples", "mask.rate": 0})
    masked = {"mask": "samples", "mask.rate": 0.5, "impute": "mean", "impute._target_": "Mean"}
    cells = with_complete_runs(gather(records + cell("a", [0.5], masked)))
    ((_, shown),) = plan_figures(cells, ["accuracy"])
    assert [it.value("mask.rate") for it in shown] == [0, 0.5]
