"""What `mvsub fit` and `mvsub predict` say of their own results."""

import base64
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import model_fixtures
from mvsub import load_model, save_model
from mvsub.model.applying import for_saving
from synthetic import few_labels, paired, unpaired

pytestmark = pytest.mark.slow

XS, LABELS = paired(per_class=25, noise=0.6)
VIEWS = ("rna", "a&b", "protein")


def write(folder, Xs, labels=None):
    Path(folder).mkdir()
    ids = pd.Index([f"<s{row}>" for row in range(len(Xs[0]))], name="id")
    for name, X in zip(VIEWS, Xs, strict=True):
        pd.DataFrame(X, ids).add_prefix("=X").to_csv(f"{folder}/{name}.csv")
    if labels is not None:
        names = np.array(["<i>", "b", "c", ""])[labels]
        pd.DataFrame({"label": names}, ids).to_csv(f"{folder}/labels.csv")


def page():
    return Path("page.html").read_text(encoding="utf-8")


def test_a_file_without_labels_gets_a_number_stability_and_a_page(mvsub):
    Xs = [X.copy() for X in XS]
    Xs[2][:, 3] += 40 * (LABELS == 1)
    write("data", Xs)
    outcome = mvsub("fit", "data", "method=auto_cluster", "--report", "page.html", "--refits", 2)
    assert re.search(r"^ +3 .* chosen$", outcome.out, re.MULTILINE), outcome.err
    assert len(re.findall(r" 25 +[01]\.\d\d +[01]\.\d\d  stable", outcome.out)) == 3
    assert "2 refits on 60 samples" in page()

    clusters, markers = pd.read_csv("data_auto_cluster.csv"), pd.read_csv("page_markers.csv")
    assert list(clusters) == ["id", "cluster", "confidence"]
    best = markers.loc[markers.effect.idxmax()]
    assert (best["view"], best.feature) == ("protein", "'=X3")
    assert set(clusters.id[clusters.cluster == best.group]) == {
        f"<s{row}>" for row in np.flatnonzero(LABELS == 1)
    }

    model = load_model("data_auto_cluster.mvsub")
    shown = re.findall(r'"row">([^<]*)</th><td>features.*\n.*?>(\d+%)</td>', page())
    weights = zip(model.schema.names, model.method.view_weights_, strict=True)
    assert shown == [(name.replace("&", "&amp;"), f"{weight:.0%}") for name, weight in weights]
    assert page().count("<circle") == 75
    assert not re.search(r"<s\d|a&b|<script|src=|http", page().replace("data:text/csv", ""))
    (embedded,) = re.findall(r'markers.csv" href="[^,]*,([^"]*)', page())
    assert base64.b64decode(embedded) == Path("page_markers.csv").read_bytes()


def test_another_method_says_who_chose_its_number(mvsub):
    write("data", XS, LABELS // 2)
    words = ["fit", "data", "method=concat_spectral", "--refits", 0, "--overwrite"]
    outcome = mvsub(*words, "method.n_clusters=auto", "--report", "page.html")
    assert "auto_cluster, on behalf of concat_spectral, chose 3 clusters" in outcome.out
    assert "Stability was not measured" in page()
    assert '"row">&lt;i&gt;</th>' in page()
    assert re.search(r"<i> +(25|0) +(25|0) +(25|0)\n", outcome.out)
    assert pd.read_csv("data_concat_spectral.csv").confidence.between(0.6, 1).all()
    assert "chose" not in mvsub(*words).out
    assert pd.read_csv("data_concat_spectral.csv").cluster.nunique() == 2


def test_a_run_without_labels_has_its_number_chosen(mvsub_run, write_mat):
    words = write_mat(labelled=False, noise=0.5)
    outcome = mvsub_run(*words, "method=concat_spectral", "repeats=1")
    assert "auto_cluster chose the number of clusters" in " ".join(outcome.out.split())


@pytest.mark.filterwarnings("default::mvsub.NoEvidenceWarning")
@pytest.mark.parametrize("method", ["auto_cluster", "concat_spectral"])
def test_noise_gets_one_warning_in_the_terminal_and_on_the_page(mvsub, method):
    write("data", np.random.default_rng(0).normal(size=(3, 40, 10)))
    outcome = mvsub("fit", "data", f"method={method}", "--report", "page.html", "--refits", 1)
    assert (outcome.code, outcome.err.count("warning: There is no evidence")) == (0, 1)
    assert '"alert">There is no evidence' in page()


@pytest.mark.filterwarnings("default:The clusters' stability")
def test_a_failed_refit_does_not_cost_the_fit(mvsub, own_method):
    write("data", XS, LABELS)
    folder = own_method("needy", "assert views.n_samples == 75, 'too few'")
    outcome = mvsub("fit", "data", "method=needy", *folder)
    assert (outcome.code, "refit on fewer samples failed: too few" in outcome.err) == (0, True)
    assert pd.read_csv("data_needy.csv").confidence.mean() < 0.6  # Its clusters are random.


@pytest.mark.filterwarnings("always::mvsub.DriftWarning")
def test_predict_warns_once_of_unlogged_values(mvsub):
    write("data", [X + 6 for X in XS], few_labels(LABELS))
    write("raw", [2 ** (XS[0] + 6), XS[1] + 6, XS[2] + 6])
    mvsub("fit", "data", "method=auto_classify")
    assert "warning" not in mvsub("predict", "data_auto_classify.mvsub", "data").err
    outcome = mvsub("predict", "data_auto_classify.mvsub", "raw")
    assert (outcome.code, outcome.err.count("warning:")) == (0, 1)
    assert "(100% of the samples in view 'rna')" in outcome.err


def test_a_large_fit_is_saved_without_its_embedding(mvsub):
    write("data", XS, few_labels(LABELS))
    assert mvsub("fit", "data", "method=auto_classify", "--refits", 0).code == 0
    model = load_model("data_auto_classify.mvsub")
    assert model.method.embedding_.shape[0] == 75
    model.method.embedding_ = np.zeros((100_001, 1))
    save_model(for_saving(model), "large.mvsub")
    assert not hasattr(load_model("large.mvsub").method, "embedding_")
    assert mvsub("predict", "large.mvsub", "data").code == 0


def test_a_recogniser_gets_a_page_and_a_confidence(mvsub):
    X, labels, views = unpaired(n_classes=3, per_cell=8)
    names = np.where(np.arange(48) < 36, np.array(["a", "b", "c"])[labels], "")
    pd.DataFrame(X).add_prefix("x").assign(view=views, label=names).to_csv("x.csv", index=False)
    assert mvsub("fit", "x.csv", "method=knn", "--report", "page.html").code == 0
    confidence = pd.read_csv("x_knn.csv").confidence
    assert (confidence[:36] == 1).all()
    assert confidence[36:].between(0.5, 0.999).all()
    assert "knn learns no weight" in page()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--report kept.html", "kept_markers.csv exists"),
        ("--report data/page.html", "join an input"),
        ("--refits -1", "0 or more"),
        ("method.n_clusters=many", "or 'auto'"),
    ],
)
def test_bad_options_are_refused_before_the_fit(mvsub, words, message):
    write("data", XS)
    Path("kept_markers.csv").write_text("precious")
    outcome = mvsub("fit", "data", "method=auto_cluster", *words.split())
    assert (outcome.code, message in outcome.err) == (2, True), outcome.err
    assert [path.name for path in Path().glob("*.*")] == ["kept_markers.csv"]


@pytest.mark.parametrize("cls", model_fixtures.estimators(), ids=lambda cls: cls.__name__)
def test_every_method_has_a_confidence(cls):
    model = model_fixtures.fitted(cls)
    data, method = model_fixtures.samples(model, "fit"), model.method
    if hasattr(method, "predict"):
        confidence = model.predict_with_confidence(model_fixtures.samples(model, "new"))[1]
        assert 0 <= confidence.min() < confidence.max() <= 1 + 1e-9
    if method.task != "recognition":
        found = method.labels_ if method.task == "clustering" else method.transduction_
        confidence = model.fitted_confidence(data, found)[0]
        assert 0 <= confidence.min() < confidence.max() <= 1 + 1e-9
