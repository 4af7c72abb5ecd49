import csv
import html
import io
import json
import re

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from made_up_records import cell, results_of
from mvsub.report.spreadsheet import write_results
from mvsub.report.tables.terminal import print_summary, table_console

NAMES = ["=1+1", "<b>a&b</b>", "_x_ 5% | #1", "[red]$λ$ ~^\\{", "*b* :smile:", "@sum"]


@pytest.fixture
def files(tmp_path):
    records = cell("failed", [None], role="control")
    for index, name in enumerate(NAMES):
        for dataset in ("hw", "orl"):
            scores = [{"accuracy": index / 10 + r / 1000, "nmi": 0.5} for r in range(3)]
            titles = {"method": name, "dataset": f"{dataset}_&"}
            records += cell(f"m{index}", scores, {"dataset": dataset}, titles=titles, notes=NAMES)
    axes = {"rows": "method", "columns": ["dataset", "metric"]}
    table = results_of(records).table(title="50% <of> a_b", against="m2", **axes)
    return {path.suffix: path for path in table.write(tmp_path)}


def printed(records, width):
    console = Console(file=io.StringIO(), width=width)
    print_summary(records, console)
    return console.file.getvalue()


def read_csv(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def test_names_stay_text_in_markdown(files):
    page = MarkdownIt().enable("table").render(files[".md"].read_text("utf-8"))
    assert {html.unescape(text) for text in re.findall("<td>([^<]*)</td>", page)} >= set(NAMES)
    assert "<strong>50.10±0.10</strong>" in page


def test_names_stay_text_in_spreadsheets(files):
    texts = [text for row in read_csv(files[".csv"]) for text in row]
    assert {"'=1+1", "'@sum", "<b>a&b</b>"} <= set(texts)
    assert not any(text.startswith(("=", "@")) for text in texts)


def test_names_stay_text_in_latex(files):
    text = files[".tex"].read_text("utf-8")
    assert r"\textless{}b\textgreater{}a\&b" in text
    assert r"\_x\_ 5\% \textbar{} \#1" in text
    assert text.isascii()


def test_a_pipe_gets_one_whole_table(monkeypatch, capsys):
    monkeypatch.delenv("COLUMNS", raising=False)
    records = [r for i in range(13) for m in "ab" for r in cell(m, [0.5] * 2, {"dataset": f"d{i}"})]
    print_summary(records, table_console())
    assert capsys.readouterr().out.count("Method") == 1


def test_names_stay_text_in_the_terminal():
    records = [r for i, n in enumerate(NAMES) for r in cell(f"m{i}", [0.5], titles={"method": n})]
    text = printed(records, 80)
    assert all(name in text for name in NAMES)


@pytest.mark.parametrize("width", [12, 40, 80, 200])
def test_the_terminal_never_cuts_a_number(width):
    records = [
        record
        for index in range(13)
        for dataset in ("hw", "a data set with quite a long name")
        for record in cell(f"method_{index}", [0.5 + index / 100] * 2, {"dataset": dataset})
    ]
    text = printed(records, width)
    assert all(text.count(f"{50 + index}.00±0.00") == 2 for index in range(13))
    assert text.count("62.00±0.00*") == 2
    assert max(map(len, text.splitlines())) <= max(width, 20)


def test_the_terminal_folds_between_data_sets():
    scores = [dict.fromkeys(["accuracy", "nmi", "ari"], 0.5)] * 2
    records = [r for m in "ab" for d in "xyz" for r in cell(m, scores, {"dataset": d})]
    headers = [line.split() for line in printed(records, 60).splitlines() if "NMI  " in line]
    assert headers == [["Method", "Accuracy", "NMI", "ARI"]] * 3


def test_the_summary_has_a_table_per_task_even_without_scores():
    text = printed(cell("a", [0.5]) + cell("b", [{}], task="clustering"), 80)
    assert "Semi-supervised" in text
    assert "No scores" in text


def test_results_have_a_row_per_score_and_tell_cells_apart(tmp_path):
    records = [
        *cell("smcc", [{"accuracy": 0.5, "ari": -0.01}, None], {"dataset": "=数据"}),
        *cell("smcc", [0.75], {"split.label_ratio": 0.2, "method.lam": 3}),
    ]
    write_results(records, tmp_path / "results.csv")
    header, *body = read_csv(tmp_path / "results.csv")
    rows = [dict(zip(header, row, strict=True)) for row in body]
    assert ",".join(header[:12]) == (
        "dataset,split,mask,noise,method,views,params,repeat,metric,value,fit_seconds,"
        "preprocess_seconds"
    )
    assert [(row["dataset"], row["split.label_ratio"], row["value"]) for row in rows] == [
        ("'=数据", "0.1", "0.5"),
        ("'=数据", "0.1", "-0.01"),
        ("hw", "0.2", "0.75"),
    ]
    assert rows[0]["pairing"] == "none"
    assert json.loads(rows[-1]["params"]) == {"lam": 3}
    assert rows[-1]["cell"] == records[-1].cell
