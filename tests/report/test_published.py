"""The published figures that the package holds, beside the runs that match them."""

import io

import pytest
import yaml
from rich.console import Console

from made_up_records import cell, lines_of, results_of
from mvsub.data.locations import CONF_DIR
from mvsub.report.literature import publications
from mvsub.report.tables.terminal import print_summary
from mvsub.report.words import METRIC_TITLES

PIE = {"dataset": "cmu_pie", "split": "task1", "mask": "classes"}
CUB = {"dataset": "cub", "split": "none"}
FIVE_VIEWS = ["CM", "HOG", "GIST", "LBP", "CENTRIST"]


def tables(records):
    return results_of(records).table(name="t", published="auto").tables


def compared(records):
    """The measured, the published and the difference of each figure."""
    found = tables(records)
    return [line[-3:] for line in lines_of(found["t_published"])] if len(found) > 1 else []


def test_a_run_prints_the_papers_figure_the_difference_and_what_differs():
    console = Console(file=io.StringIO(), width=80)
    print_summary(cell("imsl", [0.823], PIE, task="recognition"), console)
    text = " ".join(console.file.getvalue().split())
    assert "IMSL Xu and Wang 2022, Table 1 82.30 79.55±0.04 +2.75" in text
    assert "JPEG copy" in text


def test_a_papers_whole_table_keeps_its_layout():
    records = [
        record
        for task in range(1, 10)
        for method in ("lda", "imsl")
        for record in cell(method, [0.8], PIE | {"split": f"task{task}"}, task="recognition")
    ]
    found = tables(records)
    assert lines_of(found["t_imsl_table1"])[0] == ["task1", "51.98±0.20", "79.55±0.04"]
    assert lines_of(found["t_imsl_table1"])[-1] == ["Mean", "68.78", "79.04"]
    assert lines_of(found["t_imsl_table1_difference"])[0] == ["task1", "+28.02", "+0.45"]


@pytest.mark.parametrize("kind", [{}, {"noise.values": "salt_and_pepper"}])
def test_corrupted_images_get_the_second_table(kind):
    settings = PIE | {"noise": "pixels", "noise.rate": 0.1} | kind
    records = cell("imsl", [0.3], settings, task="recognition")
    assert compared(records) == [["30.00", "29.48±0.37", "+0.52"]]
    assert "assumption" in tables(records)["t_published"].notes[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": "digit_poses"},
        {"mask": "none"},
        {"mask.count": 3},
        {"split.per_class": 5},
        {"noise": "pixels", "noise.rate": 0.2},
        {"max_samples": 500},
        {"classifier.k": 3},
        {"shuffle_labels": True},
    ],
)
def test_another_protocol_gets_no_published_figure(settings):
    assert compared(cell("imsl", [0.8], PIE | settings, task="recognition")) == []


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        ({}, ["85.07"]),
        ({"mask": "samples", "mask.rate": 0.0}, ["85.07"]),
        ({"pairing": "unaligned", "pairing.rate": 0.5}, ["78.70"]),
        ({"pairing": "unaligned", "pairing.rate": 0.2}, []),
        ({"pairing": "mismatched", "pairing.rate": 0.5}, []),
        ({"mask": "samples", "mask.rate": 0.5}, []),
        ({"dataset.views": ["doc2vec"]}, []),
    ],
)
def test_a_deep_method_meets_the_figure_of_its_own_setting(settings, published):
    records = cell("vital", [0.8], CUB | settings, task="clustering")
    assert [line[1] for line in compared(records)] == published


def test_other_views_get_no_figure_but_the_way_to_one():
    four = cell("amgl", [0.8], {"dataset": "msrcv1"}, views=["CM", "GIST", "LBP", "CENTRIST"])
    assert compared(four) == []
    assert "dataset.views=[CM,HOG,GIST,LBP,CENTRIST]" in tables(four)["t"].remarks[0]
    five = cell("amgl", [0.8], {"dataset": "msrcv1"}, views=FIVE_VIEWS)
    assert compared(five) == [["80.00", "85.9±1.8", "-5.90"], ["80.00", "85.93", "-5.93"]]


def test_a_published_best_view_stands_beside_the_best_view_alone():
    records = [
        record
        for view, score in {"PIX": 0.6, "MOR": 0.3}.items()
        for record in cell("lrr", [score], {"split": "none", "view": view}, task="clustering")
    ]
    assert compared(records) == [["60.00", "59.32", "+0.68"]]


def test_a_table_from_python_is_the_measured_one_alone_unless_more_is_asked():
    assert len(results_of(cell("imsl", [0.8], PIE, task="recognition")).table().tables) == 1


@pytest.mark.parametrize(("name", "imsl_mean"), [("imsl_table1", 79.0), ("imsl_table2", 33.7)])
def test_the_imsl_tables_are_whole(name, imsl_mean):
    (source,) = [source for source in publications() if source.set == name]
    assert [len(row) for row in source.splits.values()] == [8] * 9
    imsl = [row["imsl"]["accuracy"][0] for row in source.splits.values()]
    assert sum(imsl) / 9 == pytest.approx(imsl_mean, abs=0.05)


def test_every_published_figure_names_what_a_run_can_have():
    methods = {path.stem for path in CONF_DIR.glob("method/*")}
    for source in publications():
        for name in source.datasets:
            about = yaml.safe_load((CONF_DIR / f"dataset/{name}.yaml").read_text("utf-8"))["about"]
            if source.views:
                assert set(source.views) <= set(about["views"])
                assert source.all_views == (len(source.views) == len(about["views"]))
        for by_method in source.splits.values():
            assert by_method.keys() <= methods
            assert all(scores.keys() <= METRIC_TITLES.keys() for scores in by_method.values())
