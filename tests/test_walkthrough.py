"""Runs the walk-through's own code and commands, and holds the page to what they print."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from mvsub.cli.main import main

PAGE = (Path(__file__).parents[1] / "docs" / "walkthrough.md").read_text(encoding="utf-8")


def without_figures(text):
    return re.sub(r"\d\.\d\d\b", "#", text)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::mvsub.NoEvidenceWarning")
def test_the_walk_through_finds_the_laboratories_and_then_the_cultivars(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if language == "python":
            exec(code, {})
        elif language == "sh":
            assert {main(shlex.split(line)[1:]) for line in code.splitlines()} == {0}
            printed = capsys.readouterr().out
        else:
            assert "chose 3 clusters" in printed
            assert without_figures(code) in without_figures(printed)

    assert all(Path(name).is_file() for name in re.findall(r"`(wines\w*\.\w+)`", PAGE))
    sections = re.findall("<h2>(.*)</h2>", Path("wines.html").read_text(encoding="utf-8"))
    assert set(re.findall(r"(?<!\*)\*(\w[^*\n]*)\*(?!\*)", PAGE)) <= set(sections)

    old, new = (pd.read_csv(f"{folder}/metadata.csv") for folder in ("wines", "later"))
    assert adjusted_rand_score(old.lab, pd.read_csv("first.csv").cluster) > 0.95
    assert adjusted_rand_score(old.cultivar, pd.read_csv("wines_auto_cluster.csv").cluster) > 0.7
    accuracy = (pd.read_csv("later_predicted.csv").label == new.cultivar).mean()
    assert accuracy > 0.85
    assert re.search(rf"auto_classify +{accuracy:.2f} ", printed)
