import errno
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.io import savemat

from mvsub import KNN, save_model
from synthetic import few_labels, paired, unpaired

pytestmark = pytest.mark.slow

NAMES = np.array(["猫", "-2", "=1+1", ""])
SHOWN = np.array(["猫", "-2", "'=1+1"])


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
    assert mvsub("predict", "poses_imsl.mvsub", "reversed.csv").code == 0
    assert read("reversed_predicted.csv").equals(read("new_predicted.csv"))


@pytest.mark.filterwarnings("default:The file has no view")
@pytest.mark.parametrize("words", ["auto_classify", "smcc", "smcc impute=regression"])
def test_an_absent_table_is_a_missing_view(mvsub, truth, words):
    Path("old").rename("v1.2")
    assert mvsub("fit", "v1.2", *f"method={words}".split()).code == 0
    Path("new/colour.csv").unlink()
    outcome = mvsub("predict", f"v1.2_{words.split()[0]}.mvsub", "new")
    assert (outcome.code, "no view 'colour'" in outcome.err) == (0, True), outcome.err
    assert accuracy("new_predicted.csv", truth) >= 0.85


def test_too_few_columns_are_refused(mvsub, truth):
    mvsub("fit", "old", "method=smcc")
    read("new/shape.csv").iloc[:, :-1].to_csv("new/shape.csv", index=False)
    assert "Give the same columns" in mvsub("predict", "old_smcc.mvsub", "new").err


def test_new_images_are_read_as_the_fitted_ones_were(mvsub):
    X, labels, views = unpaired(n_classes=3, n_features=48, noise=0.1)
    for index, pixels in enumerate((128 + 250 * X).clip(0, 255).astype(np.uint8)):
        path = Path(f"faces/view{views[index]}/class{labels[index]}/{index}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        (image := Image.fromarray(pixels.reshape(6, 8))).save(path)
    image.transpose(Image.Transpose.ROTATE_90).save("turned.png")
    mvsub("fit", "faces", "method=knn", "--out", "whole.csv")
    assert "images of 8×6, but these are 6×8" in mvsub("predict", "whole.mvsub", "turned.png").err
    words = ["dataset.image_size=[4,4]", "dataset.colour=true"]
    mvsub("fit", "faces", "method=knn", *words, "--out", "small.csv")
    assert mvsub("predict", "small.mvsub", path, "--out", "one.csv").code == 0
    assert read("one.csv").label.tolist() == [path.parent.name]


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
        ("fit old method=smcc --model kept.csv", "another name with --model"),
        ("fit old method=smcc --model kept.csv/model.mvsub", "not a folder that can be written"),
        ("fit old method=smcc --out new --overwrite", "is a folder"),
        ("fit old method=auto_cluster n_clusters=3", "Did you mean method.n_clusters?"),
        ("fit old method=smcc labels=kind", "Did you mean dataset.labels?"),
        ("predict new kept.csv", "Name the .mvsub file"),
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


@pytest.mark.filterwarnings("default:Cannot load")
def test_a_broken_method_blocks_no_other_model(mvsub, truth, own_method):
    mvsub("fit", "old", "method=smcc")
    outcome = mvsub("predict", "old_smcc.mvsub", "new", *own_method("unparsable", "if"))
    assert (outcome.code, "SyntaxError" in outcome.err) == (0, True)


def test_fit_and_predict_show_what_bears_on_the_result(mvsub, truth):
    read("old/labels.csv").replace({"label": {"": "NA"}}).to_csv("old/labels.csv", index=False)
    assert "55 of 70 samples are unlabelled" in mvsub("fit", "old", "method=mvar").err
    assert read("old_mvar.csv").source.value_counts().to_dict() == {"predicted": 55, "given": 15}
    Path("new/sizes.xls").touch()
    assert "sizes.xls" in mvsub("predict", "old_mvar.mvsub", "new").err


@pytest.fixture
def table():
    """One table whose classes differ in x0 alone. Its mean lies in the middle class."""
    labels = np.arange(60) % 3
    X = np.random.default_rng(0).normal(scale=0.1, size=(60, 2))
    X[:, 0] += 10 + 5 * labels
    table = pd.DataFrame(X, pd.Index([f"s{row}" for row in range(60)], name="id")).add_prefix("x")
    return table.assign(label=np.array(["low", "middle", "high"])[labels])


@pytest.mark.parametrize("stage", ["fit", "predict"])
def test_stray_cells_get_the_means_of_the_fit(mvsub, table, stage):
    keys = {"fit": [], "predict": [], stage: ["dataset.bad_cells=mean"]}
    table.to_csv("old.csv")
    mvsub("fit", "old.csv", "method=auto_classify", *keys["fit"])
    new = table[table.label == "high"].drop(columns="label")
    new.iloc[0, 0] = np.nan
    for rows in (new, new[:1]):
        rows.to_csv("new.csv")
        words = ["old_auto_classify.mvsub", "new.csv", "--overwrite", *keys["predict"]]
        assert "with the means of the fit" in mvsub("predict", *words).err
        assert read("new_predicted.csv").label.tolist() == ["middle"] + ["high"] * (len(rows) - 1)


def test_a_new_file_may_or_may_not_be_laid_out_as_the_fitted_one(mvsub, table):
    Path("old.csv").write_text("run,7,8,today\n" + table.to_csv())
    assert mvsub("fit", "old.csv", "method=mvar", "dataset.skip_rows=1").code == 0
    table.to_csv("plain.csv")
    for name in ("old", "plain"):
        outcome = mvsub("predict", "old_mvar.mvsub", f"{name}.csv")
        assert ("Read with the fit's dataset.skip_rows=1" in outcome.err) == (name == "old")
        assert read(f"{name}_predicted.csv").id.tolist() == table.index.tolist()
    table.drop(columns="x1").to_csv("short.csv")
    assert "lacks here: x1" in mvsub("predict", "old_mvar.mvsub", "short.csv").err


def test_a_failed_save_names_the_file_and_keeps_both_old_ones(mvsub, truth, monkeypatch):
    def fill_the_disk(descriptor):
        if os.fstat(descriptor).st_size > 3000:
            raise OSError(errno.ENOSPC, "No space left on device")

    for name in ("out.csv", "out.mvsub"):
        Path(name).write_text("precious")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    outcome = mvsub("fit", "old", "method=mvar", "--out", "out.csv", "--overwrite")
    assert (outcome.code, outcome.out, "out.mvsub" in outcome.err) == (2, "", True)
    assert [path.read_text() for path in Path().glob("*.*")] == ["precious"] * 2


def test_a_bare_estimator_is_sent_back_to_python(mvsub, truth):
    save_model(KNN(), "bare.mvsub")
    assert "with mvsub.load_model" in mvsub("predict", "bare.mvsub", "new").err


def test_a_square_batch_lies_as_the_fits_file_did(mvsub):
    Xs, labels = paired(noise=0.2)
    views = {f"X{v + 1}": X[:, :3].T for v, X in enumerate(Xs)}
    savemat("old.mat", views | {"y": labels})
    savemat("new.mat", {name: X[:, [0, 0, 0]] for name, X in views.items()})
    assert mvsub("fit", "old.mat", "method=auto_classify").code == 0
    assert mvsub("predict", "old_auto_classify.mvsub", "new.mat").code == 0
    assert read("new_predicted.csv").label.tolist() == [str(labels[0])] * 3


def test_a_failed_allocation_names_the_method_the_size_and_the_cure(mvsub, truth, own_method):
    folder = own_method("greedy", "bytearray(2**60)")
    outcome = mvsub("fit", "old", "method=greedy", *folder)
    assert outcome.code == 2
    assert "ran out of memory on 70 samples with 25 features. Give it fewer" in outcome.err
