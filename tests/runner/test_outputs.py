"""Quoted figures and the PDF, as a run asks for them."""

import shutil
from pathlib import Path

import pytest

import mvsub

QUOTED = "method,data set,setting,metric,value,source\nRival,small,,ACC,71.5,A paper\n"
HERE = {"hydra/launcher": "basic"}


@pytest.fixture
def small_run(write_mat):
    Path("quoted.csv").write_text(QUOTED)
    return [*write_mat(), "method=concat_kmeans", "repeats=1"]


@pytest.mark.parametrize("option", ["published=quoted.csv", "--published=quoted.csv"])
def test_a_plain_run_prints_the_quoted_figures(mvsub_run, small_run, option):
    outcome = mvsub_run(*small_run, option)
    assert "Rival (quoted)" in outcome.out
    assert "Quoted from A paper." in outcome.out


@pytest.mark.usefixtures("small_run")
def test_the_tables_of_a_run_from_python_quote_its_file():
    results = mvsub.run("small.mat", "concat_kmeans", HERE, repeats=1, published="quoted.csv")
    assert "71.5" in results.table().latex()


def test_a_presets_table_finds_its_file_beside_the_preset(mvsub_run, small_run):
    Path("mine/experiment").mkdir(parents=True)
    Path("quoted.csv").rename("mine/experiment/rivals.csv")
    Path("mine/experiment/paper.yaml").write_text(
        "# @package _global_\nparts: {main: {sweeps: [{seed: 0}], outputs: "
        "[{kind: table, name: a, published: rivals.csv}, {kind: table, name: b}]}}"
    )
    assert mvsub_run("--config-dir", "mine", "experiment=paper", *small_run).code == 0
    assert "Rival" in Path("outputs/runs/a.tex").read_text()
    assert "Rival" not in Path("outputs/runs/b.tex").read_text()


def test_a_bad_file_or_no_latex_is_refused_before_any_fit(mvsub_run, small_run, monkeypatch):
    Path("quoted.csv").write_text(QUOTED.replace("71.5", "high"))
    assert "line 2: 'high' is no score" in mvsub_run(*small_run, "published=quoted.csv").err
    monkeypatch.setenv("PATH", "")
    assert "needs pdflatex" in mvsub_run(*small_run, "pdf=true").err
    assert not Path("outputs/runs/records").exists()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_run_without_a_preset_compiles_its_own_choice_of_outputs(mvsub_run, small_run):
    assert mvsub_run(*small_run, "published=quoted.csv", "pdf=true").code == 0
    assert Path("outputs/runs/report.pdf").read_bytes().startswith(b"%PDF")
    assert "Rival" in Path("outputs/runs/clustering.tex").read_text()
