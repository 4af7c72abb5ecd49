"""Runs the method of docs/deep.md as its reader would."""

import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

import mvsub
from synthetic import paired

PAGE = (Path(__file__).parents[3] / "docs" / "deep.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))


def define(source):
    names = {"__name__": __name__}
    exec(source, names)
    return names["TwinCodes"]


@pytest.mark.slow
def test_it_appears_beside_a_rival_under_all_four_conditions(mvsub_run, write_mat):
    for name, content in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")
    (command,) = re.findall(r"```sh\nmvsub-run (.*)\n```", PAGE)
    words = [word for word in command.split() if word != "dataset=cub"]

    small = [*write_mat(widths=(12, 8), noise=0.5), "dataset.views=null"]
    outcome = mvsub_run(*words, *small, "method=divide", "method.epochs=2", "method.n_stages=2")

    assert outcome.code == 0, outcome.err
    scores = pd.read_csv("outputs/benchmark_deep/results.csv").query("metric == 'accuracy'")
    conditions = [
        ("none", "none"),
        ("samples", "none"),
        ("none", "unaligned"),
        ("none", "mismatched"),
    ]
    assert sorted(zip(scores["method"], scores["mask"], scores["pairing"], strict=True)) == sorted(
        (method, *condition) for method in ("twin_codes", "divide") for condition in conditions
    )
    assert outcome.out.count("Twin codes") >= 4


def test_it_learns_and_takes_a_second_phase():
    second_phase = re.search(r"```python\n(def _total_epochs.*?)```", PAGE, re.DOTALL)[1]
    cls = define(FILES["mine/twin_codes.py"] + "\n" + textwrap.indent(second_phase, "    "))
    Xs, labels = paired()
    method = cls(n_clusters=3, n_stages=0, random_state=0).fit(Xs)
    assert list(method.history_) == ["loss", "reconstruction", "contrast"]
    assert method.n_iter_ == 40
    assert mvsub.clustering_scores(labels, method.labels_)["accuracy"] > 0.9
