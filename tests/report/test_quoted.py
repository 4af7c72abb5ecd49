"""A user's file of quoted figures, from its text to the table."""

import pandas as pd
import pytest

from made_up_records import cell, lines_of, results_of

HEADER = "method,data set,setting,metric,value,source\n"
MISSING = {"mask": "samples", "mask.rate": 0.5}
SETTINGS = [
    {},
    MISSING,
    {"pairing": "unaligned", "pairing.rate": 0.5},
    {"noise": "gaussian", "noise.rate": 0.1},
]


def runs(settings=({},), datasets=("scene15",), task="clustering"):
    return [
        record
        for dataset in datasets
        for setting in settings
        for method, score in {"a": 0.5, "b": 0.6}.items()
        for scores in [[{"accuracy": score + r * score / 99, "nmi": 0.4} for r in range(3)]]
        for record in cell(method, scores, {"dataset": dataset} | setting, task=task)
    ]


@pytest.fixture
def quoting(tmp_path):
    def table(text, records=None, kind="table", encoding="utf-8", **fields):
        (tmp_path / "q.csv").write_bytes(text.encode(encoding))
        fields = {"metrics": "accuracy", "name": "t", "published": tmp_path / "q.csv"} | fields
        return results_of(records or runs()).table(kind, **fields)

    return table


def quoted_lines(rendered):
    return [line for line in lines_of(rendered.tables["t"]) if "(quoted)" in " ".join(line)]


def test_a_quote_is_marked_and_cited_and_takes_no_part_in_marks_or_tests(quoting):
    rendered = quoting(HEADER + r"SURE,Scene-15,,ACC,99.1,Table 1 of \cite{he24}", against="a")
    table, plain = rendered.tables["t"], results_of(runs()).table(metrics="accuracy", against="a")
    assert lines_of(table)[0] == ["SURE (quoted)", "99.1ᵃ"]
    assert table.entries[1:] == plain.tables["results"].entries
    assert table.entries[2][0].bold
    assert r"$^{a}$ Quoted from Table 1 of~\cite{he24}.\par" in rendered.latex()
    assert "ᵃ Quoted from Table 1 of [he24]." in rendered.csv()


def test_a_quoted_method_has_no_rank_and_moves_no_other(quoting):
    text = HEADER + "SURE,x,,ACC,99,S\nSURE,y,,ACC,99,S"
    table = quoting(text, runs(datasets="xy"), "leaderboard").tables["t"]
    assert [(line[0], line[-1]) for line in lines_of(table)] == [
        ("B", "1.00"),
        ("A", "2.00"),
        ("SURE (quoted)", "–"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER.replace("\n", "\r\n") + "SURE,scene15,,accuracy,42.75,S\r\n\r\n", "utf-8-sig"),
        ("Method;Dataset;Setting;Metric;Value;Source\nSURE;Scene 15;;Acc;42,75;S\n;;;;;", "utf-8"),
        ("source\tvalue\tscore\tdata_set\tmethod\nS\t0.4275\tACC\tSCENE15\tSURE", "utf-8"),
        ("Rivals,,,,,\n" + HEADER + " SURE , scene15 , complete , ACC (%) , 42.75 % , S", "utf-8"),
        (
            HEADER + 'SURE,scene15,-,ACC,"42,75",S\nCANDY,scene15,,ACC,–,S\nX,scene15,,ACC,,',
            "utf-8",
        ),
        (",Method,Data,Metric,Score,Reference,Note\n0,SURE,scene15,ACC,42.75,S,seen", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(quoting, text, encoding):
    assert quoted_lines(quoting(text, encoding=encoding)) == [["SURE (quoted)", "42.75ᵃ"]]


def test_a_workbook_and_a_data_frame_read_like_a_text_file(tmp_path):
    row = ["SURE", "scene15", None, "ACC", 0.4275, "S"]
    frame = pd.DataFrame([row], columns=HEADER.strip().split(","))
    frame.to_excel(tmp_path / "q.xlsx", index=False)
    for published in (frame, str(tmp_path / "q.xlsx")):
        table = results_of(runs()).table(name="t", metrics="accuracy", published=published)
        assert quoted_lines(table) == [["SURE (quoted)", "42.75ᵃ"]]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("42.7 ± 0.3", "42.7±0.3"),
        ("42.7+/-0.3", "42.7±0.3"),
        ("0.427 (0.003)", "42.7±0.3"),
        ("42.755", "42.76"),
        ("1", "100"),
        ("0.5%", "0.5"),
        ("−0.02", "-2"),
    ],
)
def test_a_value_keeps_its_spread_and_gains_no_digits(quoting, value, shown):
    assert quoted_lines(quoting(HEADER + f"X,scene15,,ACC,{value},S"))[0][-1] == f"{shown}ᵃ"


@pytest.mark.parametrize(
    ("setting", "row"),
    [
        ("", "Complete"),
        ("0% missing", "Complete"),
        ("50% missing", "50% missing"),
        ("Missing rate 0.5", "50% missing"),
        ("missing=50%", "50% missing"),
        ("mask=samples mask.rate=0.50", "50% missing"),
        ("50 % unaligned", "50% unaligned"),
        ("pairing=unaligned; pairing.rate=0.5", "50% unaligned"),
        ("unaligned", "50% unaligned"),
        ("0.1", "10% Gaussian noise"),
        ("10% noise", "10% Gaussian noise"),
        ("30% missing", None),
        ("50% mismatched", None),
        ("50% aligned", None),
    ],
)
def test_a_setting_finds_its_own_row_or_none(quoting, setting, row):
    records = runs([{"split": "none"} | it for it in SETTINGS])
    rendered = quoting(
        HEADER + f"X,scene15,{setting},ACC,42,S", records, rows=["setting", "method"]
    )
    assert [line[0] for line in quoted_lines(rendered)] == ([row] if row else [])
    assert bool(rendered.tables["t"].remarks) == (row is None)


def test_two_sources_share_a_row_unless_they_quote_the_same_entry(quoting):
    text = HEADER + "X,x,,ACC,41,Lu et al., 2024\nX,y,,ACC,42,T\nY,x,,ACC,43,T\nY,x,,ACC,44,U"
    rendered = quoting(text, runs(datasets="xy"))
    assert quoted_lines(rendered) == [
        ["X (quoted)", "41ᵃ", "42ᵇ"],
        ["Y (quoted)ᵇ", "43ᵇ", "–"],
        ["Y (quoted)ᶜ", "44ᶜ", "–"],
    ]
    assert rendered.tables["t"].notes[0] == "ᵃ Quoted from Lu et al., 2024."


def test_a_clustering_score_stays_out_of_the_classification_of_the_same_data(quoting):
    records = runs([{"split": "none"}]) + runs(task="semi_supervised")
    text = HEADER + "X,scene15,,ACC,41,S\nY,scene15,10% labels,ACC,82,S"
    for task, name in {"clustering": "X", "semi_supervised": "Y"}.items():
        lines = quoted_lines(quoting(text, records, where={"task": task}))
        assert [line[0] for line in lines] == [f"{name} (quoted)"]


def test_what_is_left_out_is_named_with_its_line(quoting):
    (remark,) = quoting(HEADER + "X,scene51,,ACC,4,S\nX,scene15,,F1,4,S").tables["t"].remarks
    assert "the data set 'scene51' (q.csv, line 2); the score 'F1' (q.csv, line 3)" in remark


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "quotes no score"),
        ("method,data set,ACC,NMI\nX,scene15,1,2", "no column 'metric'"),
        (HEADER + "X,scene15,,ACC,about 40,S", "line 2: 'about 40' is no score"),
        (HEADER + "X,scene15,,ACC,427,S", "line 2: 427 is over 100"),
        (HEADER + "X,scene15,,ACC,42,75,S", "line 2 has more cells"),
        (HEADER + "X,scene15,,ACC,42,", "line 2 has no source"),
        (HEADER + "X,scene15,,ACC,42,S\nX,scene15,,NMI,0.4,S", r"line 3: .* Write 0.4% or 40%"),
        (HEADER + "X,scene15,,ACC,42,S\nx,scene15,,Acc,43,S", "line 2 and .* line 3 quote differ"),
        (HEADER + "X,scene15,50%,ACC,42,S", "fits both '50% missing' and '50% unaligned'"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line(quoting, text, message):
    with pytest.raises(ValueError, match=message):
        quoting(text, runs(SETTINGS))


def test_a_file_that_is_absent_is_refused():
    with pytest.raises(ValueError, match=r"'absent\.csv', which is no file"):
        results_of(runs()).table(published="absent.csv")
