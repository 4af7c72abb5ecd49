import pytest

from made_up_records import cell
from mvsub.report.cells import gather
from mvsub.report.literature import publications
from mvsub.report.outputs import parse_output, render
from mvsub.report.selection import select

PIE = {"dataset": "cmu_pie", "split": "task1", "mask": "classes"}
FIVE_VIEWS = ["CM", "HOG", "GIST", "LBP", "CENTRIST"]


def tables(records):
    output = parse_output({"kind": "table", "name": "t", "published": "auto"})
    return render(output, select(output, gather(records))).tables


def texts(table):
    return [[entry.text for entry in row] for row in table.entries]


def test_the_published_table_and_the_difference_stand_apart_from_the_measured():
    found = tables(cell("imsl", [0.8], PIE, task="recognition"))
    assert {name: texts(table) for name, table in found.items()} == {
        "t": [["80.00"]],
        "t_imsl_table1": [["79.55±0.04"]],
        "t_imsl_table1_difference": [["+0.45"]],
    }


@pytest.mark.parametrize("kind", [{}, {"noise.values": "salt_and_pepper"}])
def test_corrupted_images_get_the_second_table(kind):
    settings = PIE | {"noise": "pixels", "noise.rate": 0.1} | kind
    found = tables(cell("imsl", [0.3], settings, task="recognition"))
    assert texts(found["t_imsl_table2"]) == [["29.48±0.37"]]
    assert "t_imsl_table1" not in found


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": "digit_poses"},
        {"mask": "none"},
        {"mask.count": 3},
        {"split.per_class": 5},
        {"noise": "pixels", "noise.rate": 0.2},
        {"classifier.k": 3},
        {"shuffle_labels": True},
    ],
)
def test_another_protocol_gets_no_published_figure(settings):
    assert list(tables(cell("imsl", [0.8], PIE | settings, task="recognition"))) == ["t"]


def test_third_party_figures_need_the_same_views():
    four = cell("amgl", [0.8], {"dataset": "msrcv1"}, views=["CM", "GIST", "LBP", "CENTRIST"])
    assert list(tables(four)) == ["t"]
    table = tables(cell("amgl", [0.8], {"dataset": "msrcv1"}, views=FIVE_VIEWS))["t_third_party"]
    assert texts(table) == [["80.00", "85.9±1.8", "-5.90"], ["80.00", "85.93", "-5.93"]]
    assert all("Views: CM, HOG, GIST, LBP, CENTRIST" in note for note in table.notes)


def test_a_published_best_view_stands_beside_the_best_view_alone():
    records = [
        record
        for view, score in {"PIX": 0.6, "MOR": 0.3}.items()
        for record in cell("lrr", [score], {"split": "none", "view": view}, task="clustering")
    ]
    assert texts(tables(records)["t_third_party"]) == [["60.00", "59.32", "+0.68"]]


@pytest.mark.parametrize(("name", "imsl_mean"), [("imsl_table1", 79.0), ("imsl_table2", 33.7)])
def test_the_imsl_tables_are_whole(name, imsl_mean):
    (source,) = [source for source in publications() if source.set == name]
    assert [len(row) for row in source.splits.values()] == [8] * 9
    imsl = [row["imsl"]["accuracy"][0] for row in source.splits.values()]
    assert sum(imsl) / 9 == pytest.approx(imsl_mean, abs=0.05)
