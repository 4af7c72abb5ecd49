import datetime
import zipfile

import numpy as np
import openpyxl
import pytest

from mvsub import load
from mvsub.data.errors import DataError

SIZE = [["id", "width", "height"], [7, 1.234, 2], [8, 0.1 + 0.7, 5], [12, -3e-7, 1], [15, 4, 9]]
TONE = [["id", "red", "blue"], [12, 5, 6], [7, 1, 2], [8, 3, 4]]
LABELS = [["id", "label"], [7, "cat"], [8, "dog"], [12, "cat"], [15, "dog"]]
SHEETS = {"size": SIZE, "tone": TONE, "labels": LABELS}


def save(path, sheets, edit=lambda book: None):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(path)
    return path


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def turned(rows):
    return list(zip(*rows, strict=True))


def decorated(rows):
    return [[None, "Measured in spring"], [], *([None, *row] for row in rows)]


def with_results(path, old, new):
    """Store formulas' results, as a spreadsheet program would."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(b"<v></v>", b"<v />").replace(old, new))
    return path


@pytest.fixture
def clean(tmp_path_factory):
    root = tmp_path_factory.mktemp("clean")
    for name, rows in SHEETS.items():
        (root / f"{name}.csv").write_text(as_csv(rows))
    return load(root)


@pytest.mark.parametrize(
    ("sheets", "keys"),
    [
        (SHEETS, {}),
        (SHEETS, {"decimal": "comma"}),
        ({name: decorated(rows) for name, rows in SHEETS.items()}, {}),
        ({"README": [["Two views of pets"]], **SHEETS}, {}),
        ({**SHEETS, "plots": [["a", "b"]]}, {"ignore": "plots"}),
        ({"other": TONE, **SHEETS}, {"views": ["size", "Tone"]}),
        ({"size": SIZE, "tone": TONE, "Kind": LABELS}, {"labels": "kind"}),
        (SHEETS | {"size": decorated(turned(SIZE))}, {"orientation": {"size": "columns"}}),
        ({"size": [[*a, b[1]] for a, b in zip(SIZE, LABELS, strict=True)], "tone": TONE}, {}),
    ],
)
def test_a_workbook_gives_what_its_csv_files_give(tmp_path, clean, sheets, keys):
    data = load(save(tmp_path / "book.XLSX", sheets), **keys)
    assert data.ids == ("7", "8", "12", "15")
    assert data.feature_names == clean.feature_names
    assert data.checksum == clean.checksum


@pytest.mark.parametrize(
    "files",
    [
        {"size.xlsx": {"Sheet1": SIZE}, "tone.csv": TONE, "labels.xlsx": {"Sheet1": LABELS}},
        {"book.xlsx": {"size": SIZE, "labels": LABELS}, "tone.csv": TONE},
        {"book.xlsx": SHEETS, "size.csv": SIZE, "tone.csv": TONE, "labels.csv": LABELS},
    ],
)
def test_workbooks_in_a_folder(tmp_path, clean, files):
    for name, content in files.items():
        if name.endswith(".csv"):
            (tmp_path / name).write_text(as_csv(content))
        else:
            save(tmp_path / name, content)
    (tmp_path / "~$book.xlsx").write_text("Excel's lock")
    assert load(tmp_path).checksum == clean.checksum


def test_a_workbook_as_the_file_of_labels(tmp_path, clean):
    book = save(tmp_path / "book.xlsx", {"size": SIZE, "tone": TONE})
    save(tmp_path / "pets.xlsx", {"a": LABELS})
    assert load(book, labels="pets.xlsx").checksum == clean.checksum
    save(tmp_path / "pets.xlsx", {"a": LABELS, "b": TONE})
    with pytest.raises(DataError, match=r"which sheet of pets\.xlsx"):
        load(book, labels="pets.xlsx")


def test_a_turned_sheet_is_found_by_its_ids(tmp_path):
    rows = [["id", "a", "b"], ["p", 1, 2], ["q", 3, 4], ["r", 5, 7]]
    other = decorated(turned([["gene", "x", "y"], *rows[:0:-1]]))
    data = load(save(tmp_path / "book.xlsx", {"one": rows, "two": other}))
    np.testing.assert_array_equal(*data.views)
    assert data.orientation == {"two": "columns"}


def test_cells_are_read_as_they_are_meant(tmp_path):
    day = datetime.datetime(2024, 3, 1)
    rows = [["id", "seen", "share", "ill"], [7.0, day, 0.126, True], [1234567890123, day, 1, False]]

    def edit(book):
        book["a"]["A2"].number_format, book["a"]["C2"].number_format = "000", "0%"

    data = load(save(tmp_path / "book.xlsx", {"a": rows}, edit))
    assert data.ids == ("007", "1234567890123")
    assert data.views[0].tolist() == [[0.126, 1], [1, 0]]
    assert "column seen" in data.cautions[0]


def test_merged_cells_hold_for_each_of_their_rows(tmp_path):
    rows = [["id", "label", "Size"], [None, None, "a", "b"], ["p", "cat", 1, 2], ["q", None, 3, 4]]

    def edit(book):
        for block in ("A1:A2", "B1:B2", "C1:D1", "B3:B4"):
            book["a"].merge_cells(block)

    data = load(save(tmp_path / "book.xlsx", {"a": [*rows, ["r", "dog", 5, 7]]}, edit))
    assert (data.labels.tolist(), data.feature_names) == ([0, 0, 1], (("a", "b"),))


def test_formulas_give_their_stored_results(tmp_path):
    path = save(tmp_path / "book.xlsx", {"a": [["p", "q"], [2, "=A2*3"], [1, 5]]})
    with pytest.raises(DataError, match="sheet a, row 2, column B is a formula with no result"):
        load(path)
    assert "never computed" in load(with_results(path, b"<v />", b"<v>0</v>")).cautions[0]
    data = load(with_results(path, b"<v>0</v>", b"<v>6</v>"))
    assert (data.views[0].tolist(), data.cautions) == ([[2, 6], [1, 5]], ())


def test_a_hidden_sheet_counts_only_if_it_is_named(tmp_path):
    path = save(tmp_path / "b.xlsx", SHEETS, lambda b: setattr(b["tone"], "sheet_state", "hidden"))
    data = load(path)
    assert data.view_names == ("size",)
    assert "hidden: b.xlsx, sheet tone" in data.cautions[0]
    assert load(path, views=["size", "tone"]).view_names == ("size", "tone")


@pytest.mark.parametrize(
    ("sheets", "keys", "message"),
    [
        ({"a": decorated([*SIZE, [20, "1,5", 1]])}, {}, "sheet a, row 8, column width: '1,5'"),
        (
            {"a": decorated(turned([*SIZE, [20, "oops", 1]]))},
            {"orientation": "columns"},
            "sheet a, row 4, column 7: 'oops'",
        ),
        ({"a": SIZE, "b": [*TONE, TONE[1]]}, {}, "sheet b, row 2: the id '12' comes 2 times"),
        ({}, {}, "no sheet of data"),
        (SHEETS, {"max_gb": 1e-6}, "dataset.max_gb"),
    ],
)
def test_refusals_name_the_place(tmp_path, sheets, keys, message):
    with pytest.raises(DataError, match=message):
        load(save(tmp_path / "book.xlsx", sheets), **keys)


def test_a_file_that_is_no_workbook(folder):
    with pytest.raises(DataError, match=r"Save it again as \.xlsx"):
        load(folder({"book.xlsx": "id,a"}) / "book.xlsx")


def test_labels_merged_along_a_row(tmp_path):
    rows = [["id", "p", "q", "r"], ["label", "cat", None, "dog"], ["a", 1, 2, 4], ["b", 5, 3, 9]]
    path = save(tmp_path / "book.xlsx", {"a": rows}, lambda book: book["a"].merge_cells("B2:C2"))
    assert load(path).labels.tolist() == [0, 0, 1]


def test_a_formula_may_give_an_empty_text_but_must_have_run(tmp_path):
    path = save(tmp_path / "book.xlsx", {"a": [["p", "q"], [2, '=""'], [1, 5]]})
    data = load(with_results(path, b'<c r="B2">', b'<c r="B2" t="str">'), bad_cells="zero")
    assert data.views[0].tolist() == [[2, 0], [1, 5]]
    with pytest.raises(DataError, match="sheet b, row 1, column A is a formula"):
        load(save(path, {"a": SIZE, "b": [["=a!A1"]]}))


def test_an_escaped_line_end_makes_no_second_class(tmp_path):
    path = save(tmp_path / "book.xlsx", SHEETS | {"labels": [*LABELS[:-1], [15, "dog!"]]})
    data = load(with_results(path, b"dog!", b"dog_x000D_"))
    assert (data.class_names, data.labels.tolist()) == (("cat", "dog"), [0, 1, 0, 1])


def test_strict_open_xml(tmp_path, clean):
    path, usual = save(tmp_path / "book.xlsx", SHEETS), b"http://schemas.openxmlformats.org/"
    for part in (b"spreadsheetml/2006/main", b"officeDocument/2006/relationships"):
        with_results(
            path, usual + part, b"http://purl.oclc.org/ooxml/" + part.replace(b"/2006", b"")
        )
    assert load(path).checksum == clean.checksum


@pytest.mark.parametrize(("kind", "result"), [(b"str", b" "), (b"e", b"#DIV/0!")])
def test_a_result_that_is_no_number_is_a_bad_cell(tmp_path, kind, result):
    path = save(tmp_path / "book.xlsx", {"a": [["p", "q"], [2, "=A2"], [1, 5]]})
    with_results(path, b'<c r="B2">', b'<c r="B2" t="%s">' % kind)
    data = load(with_results(path, b"<v />", b"<v>%s</v>" % result), bad_cells="mean")
    assert data.views[0].tolist() == [[2, 5], [1, 5]]


def test_a_far_cell_is_refused_before_the_sheet_is_filled(tmp_path):
    path = save(tmp_path / "book.xlsx", {"a": SIZE}, lambda book: book["a"].cell(90_000, 16_000, 1))
    with pytest.raises(DataError, match="max_gb"):
        load(path)
