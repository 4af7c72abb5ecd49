import argparse
import html
import re
import shutil
from datetime import UTC, datetime

import pytest

from made_up_records import cell
from mvsub.cli import report_command
from mvsub.records.store import RecordStore
from mvsub.report import overview
from mvsub.report.cells import gather

pytestmark = pytest.mark.slow

NAME = "<i>a&b</i> 中文"


def store(folder, records):
    for record in records:
        RecordStore(folder).put(record)
    return folder


def report(*words):
    parser = argparse.ArgumentParser()
    report_command.add_arguments(parser)
    return report_command.run(parser.parse_args([str(word) for word in words]))


def comparison():
    fields = {"history": {"residual": [1, 0.1, 0.0]}, "affinity": [[0, 1], [1, 0]]}
    return [
        record
        for method, scores in {"a": [0.5, 0.51], "b": [0.6, 0.6]}.items()
        for dataset in ("hw", "orl")
        for record in cell(method, scores, {"dataset": dataset}, **fields)
    ]


def test_the_page_holds_everything_and_needs_no_other_file(tmp_path):
    failed = cell("c", [None], titles={"method": NAME, "dataset": "HW"}, command=f"run {NAME}")
    assert report(store(tmp_path, comparison() + failed), "--against", "a") == 0
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    assert page.count('src="data:image/png;base64,') == 4
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert "<i>" not in page
    for text in (
        f"run {NAME}",
        "Traceback: <line 1>",
        "mvsub 0.1.0",
        "Friedman",
        "better, ↓ worse",
    ):
        assert text in html.unescape(page)
    assert len(list((tmp_path / "report").glob("*.pdf"))) == 4


def test_folders_merge_and_damaged_and_superseded_records_are_named(tmp_path, capsys):
    (stale,) = cell("a", [0.1], code_checksum="old", finished=datetime(2020, 1, 1, tzinfo=UTC))
    first, second = cell("a", [0.5, 0.7])
    one, two = store(tmp_path / "1", [stale, first]), store(tmp_path / "2", [first, second])
    (one / "records" / "cut.json").write_text("{")
    report(one, two, "--out", tmp_path / "out")
    printed = capsys.readouterr().out
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    for text in (printed, page):
        assert "60.00±14.14" in text
        assert "cut.json" in text
        assert f"{stale.cell}-0.json" in text
        assert first.cell not in text


def test_where_rows_and_columns_shape_the_table(tmp_path):
    store(tmp_path, comparison() + cell("a", [0.9], {"dataset": "yale"}))
    where = ["--where", "dataset=hw,orl", "method=a"]
    report(tmp_path, "--rows", "method", "--columns", "dataset", *where)
    lines = (tmp_path / "report" / "semi_supervised.csv").read_text("utf-8-sig").splitlines()
    assert lines[:2] == ["Method,HW,ORL", "A,50.50±0.71,50.50±0.71"]


def test_a_users_caption_label_and_score_reach_the_latex(tmp_path):
    (tmp_path / "scores.py").write_text(
        "def zeros(truth, found):\n    return (found == 0).mean()\n"
    )
    store(tmp_path, cell("a", [0.5], truth=[0, 0, 1, 1], predictions=[0, 1, 1, 1]))
    metrics = ["--metric", "balanced_accuracy", f"{tmp_path}/scores.py:zeros"]
    report(tmp_path, *metrics, "--caption", "Mine.", "--label", "t:1", "--digits", "0")
    text = (tmp_path / "report" / "semi_supervised.tex").read_text()
    for part in ("\\caption{Mine.}", "\\label{t:1}", "Balanced accuracy & zeros", "A & 75 & 25"):
        assert part in text
    assert "--digits 0" in (tmp_path / "report" / "report.html").read_text("utf-8")


def test_a_report_on_a_budget_says_what_it_did_not_draw():
    options = overview.ReportOptions(budget=overview.DrawingBudget(2, 2, with_pdf=False))
    found = overview.build_report(gather(comparison()), options)
    omitted = ["semi_supervised_residual", "semi_supervised_affinity", "1 panel", "the PDF files"]
    assert found.omitted == omitted
    assert [it.picture.output.formats for it in found.outputs if it.picture] == [["png"]] * 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_one_command_quotes_sizes_and_compiles(tmp_path, capsys):
    (tmp_path / "q.csv").write_text(
        "method,data set,metric,value,source,cite\nR_1,hw,ACC,71,5% & $ more,own_key"
    )
    store(tmp_path, cell("gmc", [0.5]) + cell("b", [0.6], role="user", cite="me2026"))
    report(tmp_path, "--published", tmp_path / "q.csv", "--pdf", "--svg", "--size", 3, 2)
    assert "R_1 (quoted)  71ᵃ" in capsys.readouterr().out
    assert 'width="216pt"' in (tmp_path / "report" / "semi_supervised_time.svg").read_text()
    assert (tmp_path / "report" / "report.pdf").read_bytes().startswith(b"%PDF")


def test_a_file_that_fits_no_run_is_refused(tmp_path):
    (tmp_path / "q.csv").write_text("method,data set,metric,value,source\nR,yale,ACC,71,S")
    with pytest.raises(ValueError, match=r"lack the data set 'yale'.*They have .* HW, ORL"):
        report(store(tmp_path, comparison()), "--published", tmp_path / "q.csv")
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rows", "method.lamda"], "key 'method.lamda'.*method.lam"),
        (["--metric", "nmi"], "score 'nmi'.*accuracy"),
        (["--against", "imsl"], "method 'imsl'.*a, b"),
        (["--where", "dataset=yale"], "dataset 'yale'.*hw, orl"),
        (["--where", "dataset"], "KEY=VALUE"),
        (["--oracle"], "tune.oracle=true"),
        (["--size", "0"], "size should be greater"),
        (["--label", "a b"], "cannot be a LaTeX label"),
    ],
)
def test_a_bad_option_names_what_would_work_and_writes_nothing(tmp_path, words, message):
    with pytest.raises(ValueError, match=message):
        report(store(tmp_path, comparison()), *words)
    assert not (tmp_path / "report").exists()


def test_a_folder_without_records_points_to_those_inside_it(tmp_path):
    store(tmp_path / "faces", cell("a", [0.5]))
    with pytest.raises(ValueError, match=r"has no records.*faces"):
        report(tmp_path)
    with pytest.raises(ValueError, match="not a folder"):
        report(tmp_path / "absent")


def test_a_parameter_sweep_does_not_bury_the_comparison():
    sweep = [record for lam in range(2, 30) for record in cell("a", [0.5], {"method.lam": lam})]
    cells = gather(cell("a", [0.5]) + cell("b", [0.6]) + sweep)
    (section,) = overview.build_report(cells, overview.ReportOptions()).sections
    assert [len(t.rows) for output in section.outputs for t in output.tables.values()] == [2, 30]


def test_an_ablation_among_rivals_gets_a_table_of_ticks():
    records = cell("b", [0.6]) + cell("a", [0.5], {"method.latent": True}, changed=[])
    records += cell("a", [0.4], {"method.latent": False})
    options = overview.ReportOptions(budget=overview.DrawingBudget(0, None, with_pdf=False))
    (section,) = overview.build_report(gather(records), options).sections
    assert section.outputs[1].tables["semi_supervised_ablation_a"].rows == [("×",), ("✓",)]
