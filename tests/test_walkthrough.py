"""Runs the walk-through's own code and commands."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from mvsub.cli.main import main

PAGE = (Path(__file__).parents[1] / "docs" / "walkthrough.md").read_text()


@pytest.mark.filterwarnings("default:The file has no view", "error::mvsub.NoEvidenceWarning")
def test_the_walk_through_finds_the_cultivars(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if language == "python":
            exec(code, {})
        else:
            assert {main(shlex.split(line)[1:]) for line in code.splitlines()} == {0}

    assert "auto_cluster chose 3 clusters" in capsys.readouterr().out
    assert all(map(Path.is_file, map(Path, re.findall(r"`(\w+\.(?:csv|html|mvsub))`", PAGE))))
    report = Path("wines.html").read_text(encoding="utf-8")
    assert {*re.findall(r"\*\*(.*?)\*\*", PAGE)} - {*re.findall("<h2>(.*)</h2>", report)} == {
        "Warnings"
    }
    found = pd.concat(map(pd.read_csv, ["wines_auto_cluster.csv", "later_predicted.csv"]))
    cultivars = load_wine().target[found.id.str.removeprefix("wine").astype(int)]
    assert len(found) == 178
    assert adjusted_rand_score(cultivars, found.cluster) > 0.8
