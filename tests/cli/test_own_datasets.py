from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

QUICK = ["method=concat_spectral", "repeats=1", "output_dir=out"]


def test_files_go_by_their_stems_or_titles_everywhere(write_mat, mvsub_run, mvsub, results):
    write_mat("a.mat"), write_mat("b.mat", noise=1)
    sweep = ["-m", "dataset=file", "dataset.path=a.mat,b.mat", *QUICK]
    out = mvsub_run(*sweep).out
    assert ".mat" not in out.split("a: ")[0]
    assert out.count("Data set") == 1
    assert set(results("out").dataset) == {"a", "b"}
    assert "0 to compute" in mvsub_run(*sweep, "dataset.title=First,Second").err
    mvsub("report", "out")
    assert set(results("out/report").dataset) == {"First", "Second"}
    assert "one title for each path" in mvsub_run(*sweep, "dataset.title=One").err


@pytest.mark.parametrize("path", ["data/a.mat", "../data/a.mat", "../../data/a.mat"])
def test_a_relative_path_in_a_users_yaml_works_from_any_folder(
    path, write_mat, mvsub_run, results, tmp_path, monkeypatch
):
    for folder in ("data", "mine/dataset", "mine/experiment", "elsewhere/deep/down"):
        Path(folder).mkdir(parents=True)
    write_mat("data/a.mat")
    Path("mine/dataset/cells.yaml").write_text(f"defaults: [file]\npath: {path}\ntitle: Cells\n")
    Path("mine/experiment/paper.yaml").write_text(
        "# @package _global_\nparts:\n  main:\n    sweeps:\n      - {dataset: cells}\n"
        f"      - {{dataset: file, dataset.path: {path}, dataset.views: [[X1]]}}\n"
    )
    monkeypatch.chdir("elsewhere/deep/down")
    outcome = mvsub_run("--config-dir", tmp_path / "mine", "experiment=paper", *QUICK)
    assert outcome.code == 0, outcome.err
    assert "Cells" in outcome.out
    assert set(results("out")["dataset.path"]) == {str(tmp_path / "data" / "a.mat")}
