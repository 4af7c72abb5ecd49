import re
import shutil
import subprocess

import pytest
import yaml

from made_up_records import cell, results_of
from mvsub.data.locations import CONF_DIR
from mvsub.report.literature import bibliography, packaged_keys
from mvsub.report.notes import RECONSTRUCTED

NAMES = ["=1+1", "<b>a&b</b>", "_x_ 5% | #1", "[red]$λ$ ~^\\{", "*b* “é” ≈ 10⁻⁶…", '"@sum"']
THREE = ["accuracy", "nmi", "purity"]


def comparison(methods, n_datasets, **fields):
    return [
        record
        for index, method in enumerate(methods)
        for dataset in range(n_datasets)
        for scores in [[dict.fromkeys(THREE, 0.5 + index / 100 + r / 1000) for r in range(2)]]
        for record in cell(
            method, scores, {"dataset": f"set{dataset}"}, task="clustering", **fields
        )
    ]


def table_of(records, **fields):
    return results_of(records).table(**{"name": "t"} | fields)


def test_a_table_has_the_users_caption_label_marks_and_citations():
    records = comparison(["mine"], 1, role="user", cite="me2026") + comparison(["lrr", "gmc"], 1)
    records += comparison(["x", "y", "lmsc"], 1, imported="a.mat", notes=["Read X1."])[4:]
    text = table_of(records, metrics="nmi", caption="50% of it.", label="tab:main").latex()
    assert "\\caption{50\\% of it.}\n\\label{tab:main}" in text
    rows = re.findall(r"^(\S+) & (\S+) \\\\$", text, re.MULTILINE)[1:]
    assert rows == [
        (r"LRR~\cite{liu2013lrr}", r"50.05$\pm$0.07"),
        (r"GMC~\cite{wang2020gmc}", r"\underline{51.05$\pm$0.07}"),
        (r"LMSC$^\S$", r"\textbf{52.05$\pm$0.07}"),
        (r"MINE~\cite{me2026}", r"50.05$\pm$0.07"),
    ]
    assert r"NMI in \%, measured, mean$\pm$std over 2 repeats" in text
    assert "Read X1" not in text
    assert "cite" not in table_of(records, cite=False).latex()


def test_a_reconstruction_is_labelled_where_its_paper_is_cited():
    texts = {path.stem: path.read_text("utf-8") for path in CONF_DIR.glob("method/*")}
    assert {name for name, text in texts.items() if "reconstructed:" in text} == {*RECONSTRUCTED}
    assert "Reconstructed by mvsub: FPMVS." in table_of(comparison(["fpmvs", "gmc"], 1)).latex()


def test_a_label_that_would_break_latex_is_refused():
    with pytest.raises(ValueError, match="cannot be a LaTeX label"):
        table_of([], label="a}b")


@pytest.mark.parametrize(
    ("n_datasets", "kind", "bands"), [(1, "table", 1), (3, "table*", 1), (6, "table*", 2)]
)
def test_a_wide_table_spans_the_page_and_then_folds_between_data_sets(n_datasets, kind, bands):
    axes = {"rows": "method", "columns": ["dataset", "metric"]}
    text = table_of(comparison("ab", n_datasets), metrics=THREE, digits=1, **axes).latex()
    assert re.findall(r"\\begin\{(table\*?)\}", text) == [kind]
    assert text.count(r"\toprule") == bands
    assert text.count(r"\multicolumn{3}") == n_datasets


def test_a_table_too_wide_for_a_data_set_folds_between_its_rates():
    records = [
        record
        for rate in range(1, 8)
        for record in cell("a", [dict.fromkeys(THREE, 0.5)] * 2, {"split.label_ratio": rate / 10})
    ]
    columns = ["dataset", "split.label_ratio", "metric"]
    text = table_of(records, metrics=THREE, rows="method", columns=columns).latex()
    assert text.count(r"\toprule") > 1
    assert len(re.findall(r"\\multicolumn\{3\}\{c\}\{\d0\\% labels\}", text)) == 7


def test_a_caption_describes_the_table_and_does_not_name_its_file():
    records = comparison("ab", 2)
    caption = r"Accuracy and NMI in \%, measured, mean$\pm$std over 2 repeats."
    text = table_of(records, name="main", metrics=THREE[:2]).latex()
    assert rf"\caption{{10\% labels. {caption}" in text
    assert r"\caption{Ours. 10" in table_of(records, title="Ours").latex()


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("w/o $L_{con}$ & 5%", r"w/o $L_{con}$ \& 5\%"),
        (r"$\lambda = 1$, $5", r"$\lambda = 1$, \$5"),
        ("$5 to $10", r"\$5 to \$10"),
        ("$5-$10", r"\$5-\$10"),
        (r"$\input{a}$", r"\$\textbackslash{}input\{a\}\$"),
        ("$a_{b$", r"\$a\_\{b\$"),
    ],
)
def test_only_a_formula_in_a_title_is_mathematics(title, expected):
    records = cell("a", [0.5], titles={"method": title, "dataset": "HW"})
    text = table_of(records, caption=title).latex()
    assert f"\\caption{{{expected}}}" in text
    assert f"\n{expected} & " in text


def test_dollars_in_a_files_name_or_a_message_stay_text():
    settings = {"dataset": "file", "dataset.path": "/x/$a_b$.mat"}
    records = cell("a", ["No $c_d$."], settings, titles={"method": "A", "dataset": "$a_b$"})
    text = table_of(records).latex()
    assert r"\$a\_b\$" in text
    assert r"\$c\_d\$" in text


def test_every_published_method_has_a_reference():
    specs = {
        path.stem: yaml.safe_load(path.read_text("utf-8")) for path in CONF_DIR.glob("method/*")
    }
    assert {name for name, it in specs.items() if it["role"] == "paper"} <= packaged_keys().keys()
    assert bibliography().isascii()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tables_of_any_size_and_names_compile_within_their_pages(tmp_path):
    odd = cell("failed", [None]) + cell("skipped", [NAMES[3]])
    for index, name in enumerate(NAMES):
        odd += cell(f"m{index}", [index / 10] * 2, titles={"method": name, "dataset": "a_&"})
    large = comparison(list(packaged_keys()), 7)
    switched = [r for on in (True, False) for r in cell("a", [0.5], {"method.con": on})]
    tables = [
        table_of(odd, name="odd", title=NAMES[2], caption=" ".join(NAMES)),
        table_of(switched, name="ticks", ticks={"$L_{con}$": "method.con"}),
        table_of(large, name="wide", metrics=THREE),
        table_of(large, name="long", rows=["dataset", "method"]),
        table_of(large, name="across", rows="dataset", columns="method", metrics="nmi"),
    ]
    for table in tables:
        table.save(tmp_path / f"{table.name}.tex")
    assert tables[2].latex().count("50.05") == 3 * 7
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        + "".join(f"\\input{{{table.name}}}\\clearpage" for table in tables)
        + r"\bibliographystyle{plain}\bibliography{mvsub}\end{document}"
    )
    for command in (["pdflatex", "-halt-on-error", "-draftmode"], ["bibtex"]):
        done = subprocess.run([*command, "paper"], cwd=tmp_path, input=b"", capture_output=True)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log
        assert not re.search("Float too large|Overfull|Warning--", log), log
