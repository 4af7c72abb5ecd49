import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.io import loadmat, savemat

from synthetic import paired

pytestmark = pytest.mark.slow

DESIGN_COLUMNS = (
    "dataset split mask noise method views params repeat metric value "
    "fit_seconds preprocess_seconds"
)


def records(folder="outputs/runs"):
    return [json.loads(path.read_text()) for path in Path(folder, "records").glob("*.json")]


def configs(outcome):
    assert outcome.code == 0, outcome.err
    return list(yaml.safe_load_all(outcome.out))


def test_a_bare_run_fits_imsl_on_the_embedded_digits(mvsub_run, results):
    outcome = mvsub_run("repeats=2")
    table = results().query("metric == 'accuracy'")
    assert outcome.code == 0
    assert set(DESIGN_COLUMNS.split()) <= set(table)
    assert table[["dataset", "method", "repeat"]].to_numpy().tolist() == [
        ["digit_poses", "imsl", repeat] for repeat in range(2)
    ]
    assert f"{100 * table.value.mean():.2f}" in outcome.out
    assert table.value.min() > 0.5


def test_help_and_version_are_our_own_and_import_no_numerical_library():
    program = (
        "import sys; from mvsub.cli import run, main; run.main(['--help']);"
        "print({'sklearn', 'scipy', 'pandas'} & set(sys.modules)); run.main(['--version'])"
    )
    out = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert all(word in out for word in ("cmu_pie", "imsl_stable", "examples:", "set()", "mvsub 0."))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("method=imls", "Did you mean imsl?"),
        ("metod=imsl", "Did you mean method?"),
        ("experiment=tabel1", "Did you mean table1?"),
        ("+method.lamda=1", "Did you mean lam?"),
        ("method.lam=abc", "lam should be a valid number, but is 'abc'"),
        ("method.lam=-1", "lam should be greater"),
        ("method.random_state=1", "has no setting 'random_state'"),
        ("noise.rate=0.1", "belongs to noise=duplicates or"),
        ("noise=pixels noise.rate=2", "rate should be less than or equal to 1"),
        ("repeats=0", "repeats should be greater than or equal to 1"),
        ("seed=1.5", "seed should be a valid integer"),
        ("method=imsl,knn", "Add -m"),
        ("imsl", "not of the form key=value"),
        ("method=smcc", "bbc, bbcsport"),
        ("dataset=digits", "Methods for this data: amgl"),
        ("dataset=digits method=amgl mask=classes", "Choose from: cells, file, none,"),
        ("dataset=digits method=amgl order=random", "'shuffled' or 'sorted'"),
        ("time_limit=0", "time_limit should be greater than 0"),
        ("dataset=digits method=amgl mask=samples impute=none", "needs complete views"),
        ("dataset=digits method=smcc tune=grid split.label_ratio=0.01", "cannot validate"),
        ("dataset=digits method=amgl dataset.views=[nope]", "no view 'nope'"),
        ("dataset=digits method=lmsc method.n_clusters=1", "n_clusters"),
        ("split=task1", "uses the views C05, C07"),
        ("dataset=mine.mat", "dataset=file dataset.path="),
        ("dataset.path=mine.mat method=smcc", "belongs to dataset=file"),
        ("label_ratio=0.2", "Did you mean split.label_ratio?"),
        ("mask.count=9", "fewer than two"),
        ("classifier.k=100000", "exceeds"),
        ("dataset=file", "needs dataset.path="),
        ("dataset=cmu_pie data_dir=nowhere", "nowhere/cmu_pie"),
        ("--config-dir nowhere", "is not a folder"),
    ],
)
def test_bad_input_gets_its_cure_before_any_work(mvsub_run, words, message):
    outcome = mvsub_run(*words.split())
    assert outcome.code == 2
    assert message in outcome.err
    assert not Path("outputs").exists()


def test_a_fit_too_large_for_memory_is_refused_before_any_work(mvsub_run, monkeypatch):
    monkeypatch.setattr("mvsub.methods.base.available_bytes", lambda: 10**6)
    outcome = mvsub_run("dataset=digits", "method=dss_msc")
    assert (outcome.code, "auto_cluster" in outcome.err, "GB" in outcome.err) == (2, True, True)


def test_a_parameter_sweeps_the_methods_that_have_it(mvsub_run):
    found = configs(mvsub_run("method=imsl,knn", "-m", "method.lam=0.1,1,1.0", "--cfg"))
    assert [(it["method"]["name"], it["method"].get("lam")) for it in found] == [
        ("imsl", 0.1),
        ("imsl", 1.0),
        ("knn", None),
    ]


def test_each_task_and_method_brings_its_own_defaults(mvsub_run):
    imsl, lda = configs(mvsub_run("-m", "method=imsl,lda", "--cfg"))
    assert (imsl["preprocess"]["name"], lda["preprocess"]["name"]) == ("pca", "unit")
    assert (imsl["mask"]["name"], imsl["repeats"]) == ("classes", 5)
    smcc, dss = configs(mvsub_run("-m", "dataset=digits", "method=smcc,dss_msc", "--cfg"))
    assert (smcc["split"]["label_ratio"], smcc["repeats"]) == (0.1, 10)
    assert (dss["split"]["name"], dss["method"]["n_clusters"]) == ("none", 10)


def test_only_methods_that_need_it_run_behind_imputation(mvsub_run):
    words = ("-m", "dataset=digits", "method=amgl,auto_classify", "mask=none,samples", "--cfg")
    found = {
        (it["method"]["name"], it["mask"]["name"]): it["impute"]["name"]
        for it in configs(mvsub_run(*words))
    }
    assert [key for key, name in found.items() if name != "none"] == [("amgl", "samples")]


def test_a_single_view_method_runs_on_each_view(mvsub_run, write_mat, results):
    assert mvsub_run(*write_mat(), "method=lp", "repeats=1").code == 0
    assert results().views.nunique() == 3


def test_unlabelled_data_gives_clusters_in_the_files_order(mvsub_run, write_mat):
    data = write_mat(labelled=False, noise=0.2)
    assert mvsub_run(*data, "method=concat_spectral", "repeats=1").code == 0
    (path,) = Path("outputs/runs").glob("clusters-*.csv")
    clusters = np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8-sig")[:, 1]
    assert len(set(zip(clusters, paired()[1], strict=True))) == 3


@pytest.mark.parametrize("name", ["数据 (1), a=b [x] ${y}.mat", "it's.mat"])
def test_paths_work_as_typed(mvsub_run, write_mat, tmp_path, monkeypatch, name):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_mat(name)
    words = ["dataset=file", f"dataset.path=~/{name}", f"output_dir=~/{name} out", "repeats=1"]
    assert mvsub_run("-m", *words, "method=concat_spectral").code == 0
    assert [path.name for path in tmp_path.glob("*out")] == [f"{name} out"]
    assert len(records(f"{name} out")) == 1


def test_exported_masks_reproduce_the_run_as_a_fold_file(mvsub_run, write_mat, results):
    common = [*write_mat(), "method=concat_lp", "split.label_ratio=0.2"]
    assert mvsub_run(*common, "mask=samples", "repeats=3", "export_splits=true").code == 0
    (path,) = Path("outputs/runs/splits").glob("*.mat")
    with np.load(path.with_suffix(".npz")) as arrays:
        assert arrays["train"].sum(axis=1).tolist() == [12] * 3
        assert (loadmat(path)["order"] == arrays["order"] + 1).all()
    assert mvsub_run(*common, "mask=file", f"mask.path={path}", "output_dir=again").code == 0
    assert results("again").value.tolist() == results().value.tolist()


def test_a_changed_fold_file_is_other_data(mvsub_run, write_mat):
    words = [*write_mat(), "method=concat_lp", "mask=file", "mask.path=folds.mat"]
    for row in range(2):
        present = np.ones((60, 3))
        present[row, 0] = 0
        savemat("folds.mat", {"ind": present})
        assert "0 stored, 1 to compute" in mvsub_run(*words).err


def test_the_record_keeps_the_tuned_choice(mvsub_run, write_mat):
    words = [
        "method=concat_lp",
        "split.label_ratio=0.3",
        "tune=grid",
        "tune.grid.n_neighbors=[5,9]",
    ]
    assert mvsub_run(*write_mat(), *words, "repeats=1").code == 0
    (record,) = records()
    assert record["tuning"]["chosen"]["n_neighbors"] in (5, 9)
    assert "n_neighbors" not in record["config"]["method"]


def test_a_kept_path_records_accuracy_by_iteration(mvsub_run):
    assert mvsub_run("method.keep_path=true", "method.max_iter=3", "repeats=1").code == 0
    (record,) = records()
    assert [stage["step"] for stage in record["stages"]] == [0, 1, 2, 3]
    assert record["stages"][-1]["scores"] == record["scores"]


def test_noisy_test_samples_are_not_called_new_data_in_other_units(mvsub_run):
    assert "warning" not in mvsub_run("method=knn", "noise=pixels", "repeats=1").err
