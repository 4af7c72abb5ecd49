from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from synthetic import few_labels, paired, unpaired

NAMES = np.array(["猫", "-1", "=1+1", ""])
SHOWN = np.array(["猫", "-1", "'=1+1"])


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def write_views(folder, Xs, rows, labels=None):
    Path(folder).mkdir()
    ids = pd.Index([f"s{row:03}" for row in rows], name="id")
    for name, X in zip(("shape", "colour", "texture"), Xs, strict=True):
        table = pd.DataFrame(X[rows], ids).add_prefix(name)
        table.iloc[3 if name == "colour" else 0 :].to_csv(f"{folder}/{name}.csv")
    if labels is not None:
        pd.DataFrame({"label": NAMES[labels[rows]]}, ids).to_csv(f"{folder}/labels.csv")


@pytest.fixture
def truth():
    Xs, labels = paired(per_class=30, noise=0.3)
    write_views("old", Xs, np.arange(70), few_labels(labels, 5))
    write_views("new", Xs, np.arange(70, 90))
    return pd.Series(SHOWN[labels], [f"s{row:03}" for row in range(90)])


def accuracy(path, truth):
    table = read(path)
    return np.mean(table.label.to_numpy() == truth[table.id].to_numpy())


@pytest.mark.parametrize("method", ["smcc", "auto_classify"])
def test_fit_and_predict_use_the_users_ids_and_label_names(mvsub, truth, method):
    assert mvsub("fit", "old", "--out", "fitted.csv", f"method={method}").code == 0
    assert read("fitted.csv").source.value_counts().to_dict() == {"predicted": 55, "given": 15}
    assert accuracy("fitted.csv", truth) > 0.9
    assert mvsub("predict", "fitted.mvsub", "new").code == 0
    assert accuracy("new_predicted.csv", truth) >= 0.85


def test_recognition_from_one_table(mvsub):
    X, labels, views = unpaired(n_classes=3, per_cell=12, noise=0.2)
    table = pd.DataFrame(X).add_prefix("x").assign(view=np.array(["left", "right"])[views])
    table.assign(label=NAMES[labels])[:60].to_csv("poses.csv", index=False)
    table[60:].drop(columns="view").to_csv("new.csv", index=False)
    assert mvsub("fit", "poses.csv", "--method", "imsl").code == 0
    assert mvsub("predict", "poses_imsl.mvsub", "new.csv").code == 0
    assert read("new_predicted.csv").label.tolist() == SHOWN[labels[60:]].tolist()
    table[60:].iloc[:, ::-1].to_csv("reversed.csv", index=False)
    assert "same order" in mvsub("predict", "poses_imsl.mvsub", "reversed.csv").err


def test_a_method_that_cannot_predict_says_so(mvsub, truth):
    assert mvsub("fit", "old", "method=concat_spectral").code == 0
    assert read("old_concat_spectral.csv").cluster.nunique() == 3
    outcome = mvsub("predict", "old_concat_spectral.mvsub", "new")
    assert (outcome.code, "use auto_cluster" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit old", "Name a method"),
        ("fit new method=smcc", "the file has none"),
        ("fit old method=lp", "works on one view"),
        ("fit old method=smcc mask=samples", "no key 'mask'"),
        ("fit old method=smcc --out old/labels.csv --overwrite", "would replace or join an input"),
        ("fit old method=smcc --out kept.csv", "Add --overwrite"),
        ("predict kept.csv new", "not a whole mvsub model"),
        ("predict absent.mvsub new", "absent.mvsub"),
    ],
)
def test_bad_input_gets_its_cure_and_loses_nothing(mvsub, truth, words, message):
    Path("kept.csv").write_text("precious")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    outcome = mvsub(*words.split())
    assert (outcome.code, message in outcome.err) == (2, True), outcome.err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_users_class_loads_only_with_its_folder(mvsub, truth, own_method):
    folder = own_method("saved")
    assert mvsub("fit", "old", "method=saved", *folder).code == 0
    assert "--config-dir" in mvsub("predict", "old_saved.mvsub", "new").err
    assert "labels only the samples" in mvsub("predict", "old_saved.mvsub", "new", *folder).err
