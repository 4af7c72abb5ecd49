"""`mvsub fit` and `mvsub predict` on a study with a sample table, labels and batches."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mvsub import DataError, load, load_model
from mvsub.methods.auto import cluster_count
from synthetic import paired

pytestmark = pytest.mark.slow

XS, GROUPS = paired(per_class=40, widths=(10, 8), noise=0.5)
IDS = pd.Index([f"s{row:03}" for row in range(120)], name="id")
SAMPLES = pd.DataFrame(
    {
        "diagnosis": np.array(["<well>", "mild", "severe"])[GROUPS],
        "site": np.array(["north", "south", "east"])[np.arange(120) // 40],
        "age": np.random.default_rng(0).normal(50 + 8 * GROUPS, 8).round(1),
        "study": "one",
    },
    IDS,
)
OLD, NEW = np.arange(80), np.arange(80, 120)


def write(folder, rows, Xs=XS, samples=SAMPLES, name="metadata.csv"):
    Path(folder).mkdir()
    for view, X in zip(("rna", "protein"), Xs, strict=True):
        pd.DataFrame(X, IDS).add_prefix(view).iloc[rows].to_csv(f"{folder}/{view}.csv")
    if samples is not None:
        samples.iloc[rows].to_csv(f"{folder}/{name}")


def shifted():
    rng = np.random.default_rng(1)
    return [X + 4 * rng.normal(size=(3, X.shape[1]))[np.arange(120) // 40] for X in XS]


def page():
    return Path("page.html").read_text(encoding="utf-8")


def accuracy(path):
    found = pd.read_csv(path, index_col="id").label
    return (found == SAMPLES.diagnosis[found.index]).mean()


def test_the_strongest_columns_are_printed_head_the_page_and_colour_its_map(mvsub):
    write("study", OLD)
    words = ["--refits=0", "--report=page.html", "--colour-by=AGE"]
    outcome = mvsub("fit", "study", "method=auto_cluster", *words)
    assert re.findall(r"^(\w+) +([\d.]+) +< 0.001$", outcome.out, re.MULTILINE)[0] == (
        "diagnosis",
        "1.00",
    )
    header = page().partition("</header>")[0]
    assert re.findall("<b>(.*?)</b>", header) == ["diagnosis", "age"]
    assert re.search(r'checked><label for="by-\d">(\w+)', page())[1] == "age"
    assert re.search("Not tested.*: study", page())
    assert "&lt;well&gt; (100%)" in page()
    assert "<well>" not in page()
    by_diagnosis = re.findall(r"--by-0:(#\w+);--by-1:(#\w+)", page())
    assert (len(by_diagnosis), len(set(by_diagnosis))) == (80, 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--colour-by=age", "Add --report"),
        ("--colour-by=sex --report=page.html", "Choose from: diagnosis, site, age"),
    ],
)
def test_a_colouring_that_cannot_be_made_is_refused_before_the_fit(mvsub, words, message):
    write("study", OLD)
    outcome = mvsub("fit", "study", "method=auto_cluster", *words.split())
    assert (outcome.code, message in outcome.err) == (2, True), outcome.err
    assert not list(Path().glob("*.*"))


def test_a_classifier_is_cross_validated_and_scores_itself_on_new_labels(mvsub):
    write("old", OLD)
    outcome = mvsub("fit", "old", "method=mvar", "dataset.labels=diagnosis", "--report=page.html")
    assert "each of 80 labelled samples" in outcome.out
    assert re.search(r"ridge regression \(control\) +1.00 +1.00", outcome.out)
    assert re.search(r"commonest class \(control\) +0.\d\d +0.33", outcome.out)
    assert "<b>diagnosis</b>" not in page()

    renamed = SAMPLES.replace({"mild": "MILD", "severe": "unheard of"})
    write("new", NEW, samples=renamed)
    right = (GROUPS[NEW] != 2).mean()
    assert re.search(rf"mvar +{right:.2f} +0.67", mvsub("predict", "old_mvar.mvsub", "new").out)
    write("bare", NEW, samples=None)
    outcome = mvsub("predict", "old_mvar.mvsub", "bare")
    assert (outcome.code, "accuracy" in outcome.out) == (0, False)
    assert accuracy("bare_predicted.csv") == 1


def test_the_fits_file_of_labels_never_scores_new_samples(mvsub):
    write("old", OLD, samples=None)
    SAMPLES[["diagnosis"]].to_csv("outcome.csv")
    assert mvsub("fit", "old", "method=mvar", "dataset.labels=outcome.csv", "--refits=0").code == 0
    write("new", NEW, samples=None)
    outcome = mvsub("predict", "old_mvar.mvsub", "new")
    assert (outcome.code, "accuracy" in outcome.out) == (0, False)


def test_batches_known_and_new_are_corrected_in_new_samples(mvsub):
    Xs, seen = shifted(), np.flatnonzero(np.arange(80) % 10 > 0)
    write("old", seen, Xs, name="patients.csv")
    keys = ["dataset.samples=old/patients.csv", "dataset.labels=diagnosis", "dataset.batch=site"]
    assert mvsub("fit", "old", "method=auto_classify", *keys, "--refits=0").code == 0
    for folder, rows in {"new": NEW, "known": np.arange(0, 80, 10), "lone": [0]}.items():
        write(folder, rows, Xs, name="patients.csv")
        outcome = mvsub("predict", "old_auto_classify.mvsub", folder)
        assert (outcome.code, "warning" in outcome.err) == (0, False), outcome.err
        assert accuracy(f"{folder}_predicted.csv") >= 0.95

    model = load_model("old_auto_classify.mvsub")
    found = np.array(model.class_names)[model.predict(load("new", samples="patients.csv"))]
    assert found.tolist() == pd.read_csv("new_predicted.csv").label.tolist()
    write("unsaid", NEW, Xs, samples=None)
    assert "dataset.samples=" in mvsub("predict", "old_auto_classify.mvsub", "unsaid").err
    with pytest.raises(DataError, match="must say which batch"):
        model.predict({"rna": Xs[0][NEW], "protein": Xs[1][NEW]})


def test_what_an_auto_method_distrusted_is_named(mvsub):
    Xs = [X.copy() for X in XS]
    Xs[1][7, 2] = 9999
    write("study", OLD, Xs)
    outcome = mvsub("fit", "study", "method=auto_cluster", "--refits=0", "--report=page.html")
    assert re.search("1 cell was far outside .* See s007", outcome.out)
    (listed,) = re.findall(r'"distrusted.csv" href="[^"]*base64,([^"]*)', page())
    table = pd.read_csv(io.BytesIO(base64.b64decode(listed)))
    assert table.iloc[0].tolist() == ["cell", "s007", "protein", "protein2"]


def test_both_numbers_of_a_near_tie_are_printed_and_head_the_page(mvsub, monkeypatch):
    evidence = {
        "n_clusters": np.array([2, 3, 4]),
        "score": np.array([0.51, 0.5, 0.2]),
        "stability": np.array([0.6, 0.9, 0.1]),
    }
    monkeypatch.setattr(cluster_count, "choose_count", lambda *_: (3, 2, evidence))
    write("study", OLD)
    outcome = mvsub("fit", "study", "method=auto_cluster", "--refits=0", "--report=page.html")
    assert re.search(r" 2 +0.510 +0.600  nearly tied\n +3 .* chosen\n +4 .*0.100\n", outcome.out)
    assert "chose 3 clusters, and 2 nearly tied" in page().partition("</header>")[0]
