"""Rows that sum up the samples are skipped, and samples that are named like them are not."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

TABLE = pd.DataFrame(
    np.random.default_rng(0).uniform(1, 9, (6, 3)).round(3),
    index=pd.Index([f"s{i}" for i in range(6)], name="id"),
    columns=list("pqr"),
)
TEXT = TABLE.to_csv()


def lines(table=TABLE, **rows):
    return "".join(
        f"{name},{','.join(f'{value:.2f}' for value in table.agg(formula))}\n"
        for name, formula in rows.items()
    )


FOOTERS = {
    "Mean and SD": lines(Mean="mean", SD="std"),
    "after a gap": ",,,\n" + lines(Total="sum", Median="median"),
    "SD alone": lines(SD="std"),
    "longer names": lines(**{"Mean value": "mean", "Std. Dev.": "std", "Total (n=6)": "sum"}),
    "pandas": TABLE.describe().to_csv(header=False),
    "one with no formula": lines(Average="mean") + "CV,12%,30%,7%\n",
    "above prose": lines(Min="min", Max="max") + "Source: our own lab,,,\n",
}


@pytest.mark.parametrize("footer", FOOTERS)
def test_footers_are_skipped_with_a_caution(folder, footer):
    data = load(folder({"t.csv": TEXT + FOOTERS[footer]}))
    assert_array_equal(data.views[0], TABLE)
    assert "skipped as a summary" in data.cautions[0]


def test_summaries_of_groups_and_above_the_samples(folder):
    first, second = (
        half.to_csv(header=False) + lines(half, Mean="mean") for half in (TABLE[:3], TABLE[3:])
    )
    for body in (first + second, lines(Mean="mean", SD="std") + TABLE.to_csv(header=False)):
        assert_array_equal(load(folder({"t.csv": "id,p,q,r\n" + body})).views[0], TABLE)


def test_footers_do_not_hide_numbered_ids(folder):
    numbered = TABLE.reset_index(drop=True).rename_axis("patient")
    footer = lines(Mean="mean", SD="std")
    files = {"a.csv": numbered.to_csv() + footer, "b.csv": numbered[::-1].to_csv() + footer}
    assert_array_equal(load(folder(files)).views, [TABLE, TABLE])


@pytest.mark.parametrize("scale", [1, 1e-3])
@pytest.mark.parametrize("names", [["SD"], ["SD", "SE"], ["Max"], ["Mean"]])
def test_samples_named_like_summaries_stay(folder, names, scale):
    table = (TABLE * scale).set_axis([*TABLE.index[len(names) :], *names])
    data = load(folder({"t.csv": table.to_csv()}))
    assert data.ids == tuple(table.index)
    assert "read as a sample" in data.cautions[0]


def test_a_sample_called_sd_above_a_true_mean(folder):
    table = TABLE.rename(index={"s5": "SD"})
    assert load(folder({"t.csv": table.to_csv() + lines(Mean="mean")})).ids == tuple(table.index)


def test_a_class_called_average_is_no_summary(folder):
    data = load(folder({"t.csv": "label,f\npoor,1\naverage,4\ngood,5\naverage,3\n"}))
    assert (data.n_samples, data.cautions) == (4, ())


def test_a_footer_that_does_not_fit_is_refused_and_can_be_ignored(folder):
    path = folder({"t.csv": TEXT + "Mean,1,1,1\nSD,9,9,9\n"})
    with pytest.raises(DataError, match=r"line 8 .*dataset\.ignore=\[Mean,SD\]"):
        load(path)
    data = load(path, ignore=["Mean", "SD"])
    assert (data.n_samples, data.cautions) == (6, ())
