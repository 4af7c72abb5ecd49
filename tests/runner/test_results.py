import pytest

from made_up_records import cell
from mvsub.records.store import RecordStore
from mvsub.runner.results import Results


def zeros(truth, predicted):
    return (predicted == 0).mean()


@pytest.fixture
def results(tmp_path):
    stored = {"truth": [0, 0, 1, 1], "predictions": [0, 1, 1, 1]}
    for record in cell("amgl", [0.75], **stored) + cell("b", ["Too large."]):
        RecordStore(tmp_path).put(record)
    return Results.read(tmp_path)


def test_a_table_comes_in_every_format_and_latex_brings_its_bibliography(results, tmp_path):
    table = results.table(metrics=["accuracy", zeros], digits=0)
    assert "| AMGL | 75 | 25 |" in str(table)
    assert "AMGL,75,25" in table.csv()
    assert "<td>25</td>" in table._repr_html_()
    assert "<td>75.00</td>" in results._repr_html_()
    table.save(tmp_path / "paper" / "t.tex")
    assert (tmp_path / "paper" / "t.tex").read_text() == table.latex()
    assert "nie2016amgl" in (tmp_path / "paper" / "mvsub.bib").read_text()
    with pytest.raises(ValueError, match=r"Choose from \.tex, \.md"):
        table.save(tmp_path / "t.pdf")


def test_a_figure_is_saved_shown_and_placed_in_latex(results, tmp_path):
    figure = results.figure("bars", x="dataset", metric=zeros)
    figure.save(tmp_path / "f.pdf")
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert 'src="data:image/png' in figure.html()
    assert r"\includegraphics" in figure.latex()


def test_frames_hold_further_scores_and_the_skipped_cells(results):
    scored = results.with_scores(zeros, one=lambda truth, predicted: 1)
    assert scored.frame.set_index("metric").value.to_dict() == {
        "accuracy": 0.75,
        "zeros": 0.25,
        "one": 1,
    }
    assert "| one |" in scored.table(metrics="one").markdown()
    assert results.skipped[["method", "reason"]].to_numpy().tolist() == [["b", "Too large."]]
