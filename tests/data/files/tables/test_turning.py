"""Tables with samples in columns load as they do in rows."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mvsub.data.errors import DataError
from mvsub.data.files.loading import load

SEEDS = 3


def transposed(grid):
    return [list(cells) for cells in zip(*grid, strict=True)]


def random_table(rng):
    """A grid with a row per sample, and the features that it holds."""
    n, d = rng.integers(4, 9), rng.integers(2, 6)
    X = rng.uniform(-9, 9, (n, d)).round(4)
    numbered = rng.random() < 0.3
    columns = [
        [rng.choice(["id", ""] if numbered else ["id", "", "gene", "patient"])]
        + [f"{'' if numbered else 's'}{i + 101}" for i in range(n)]
    ]
    if rng.random() < 0.6:
        classes = [["cat", "dog"], ["1", "2"]][rng.integers(2)]
        columns.append(["label", *(classes[i % 2] for i in range(n))])
    if rng.random() < 0.3:
        columns.append(["view", *(["front", "side"][i < 2] for i in range(n))])
    names = [f"g{j}" for j in range(d)]
    columns += [[name, *(f"{x:.4f}" for x in X[:, j])] for j, name in enumerate(names)]
    return transposed(columns), X


def as_it_is(grid, _):
    return grid


def with_summaries(grid, X):
    """Mean and SD below the samples."""
    blank = [""] * (len(grid[0]) - X.shape[1] - 1)
    rows = {"Mean": X.mean(axis=0), "SD": X.std(axis=0, ddof=1)}
    return grid + [[name, *blank, *(f"{x:.4f}" for x in row)] for name, row in rows.items()]


def with_remarks(grid, X):
    """A line of text about each feature, such as its unit or its taxonomy."""
    remarks = [""] * (len(grid[0]) - X.shape[1]) + ["per cent"] * X.shape[1]
    return [grid[0], remarks, *grid[1:]]


def with_notes(grid, _):
    """A word about each sample."""
    return [[*cells, "fine" if i else "remark"] for i, cells in enumerate(grid)]


# What a table may hold, which turns with it.
CONTENTS = [as_it_is, with_summaries, with_remarks, with_notes]

# How a file may be saved, whichever way round its table is.
FORMS = {
    "title": lambda grid: [["Our results"], [], *grid],
    "padded title": lambda grid: [["Our results"] + [""] * (len(grid[-1]) - 1), *grid],
    "comments": lambda grid: [["# Exported: 2024-01-02"], ["# By: lab"], *grid],
    "footer": lambda grid: [*grid, [], ["Source: our lab"]],
    "padded footer": lambda grid: [*grid, ["Source: our lab"] + [""] * (len(grid[-1]) - 1)],
    "empty rows": lambda grid: [*grid[:-1], [], [""] * len(grid[-1]), grid[-1]],
    "empty columns": lambda grid: [["", *cells, ""] for cells in grid],
    "trailing delimiters": lambda grid: [[*cells, ""] for cells in grid],
    "R's short header": lambda grid: [grid[0][1:], *grid[1:]],
    "clean": lambda grid: grid,
}


def as_text(grid, rng, delimiters):
    delimiter = rng.choice(list(delimiters))
    is_quoted = delimiter == " " or rng.random() < 0.3
    has_commas = delimiter in "\t;" and rng.random() < 0.5

    def written(cell):
        if re.fullmatch(r"-?\d+\.\d+", cell):
            return cell.replace(".", ",") if has_commas else cell
        return f'"{cell}"' if is_quoted else cell

    end = rng.choice(["\n", "\r\n"])
    return "".join(delimiter.join(map(written, cells)) + end for cells in grid)


def summary(data):
    X = data.X if hasattr(data, "X") else data.views[0]
    labels = None if data.labels is None else data.labels.tolist()
    return X.tolist(), data.ids, data.feature_names, data.class_names, labels, data.view_names


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("content", CONTENTS, ids=lambda content: content.__name__)
def test_every_form_loads_in_rows_and_turned_with_true_lines(tmp_path, form, content):
    # Between commas, one cell too many may be a decimal comma, and is refused.
    delimiters = "\t;| " if form == "R's short header" else ",\t;| "

    def read(grid, orientation):
        (tmp_path / "t.csv").write_bytes(as_text(grid, rng, delimiters).encode())
        return load(tmp_path / "t.csv", orientation=orientation)

    for seed in range(SEEDS):
        rng = np.random.default_rng([seed, list(FORMS).index(form), CONTENTS.index(content)])
        clean, X = random_table(rng)
        expected = summary(read(clean, None))
        assert_allclose(expected[0], X)
        grid = content(clean, X)
        for orientation, cells in (("rows", grid), ("columns", transposed(grid))):
            saved = list(FORMS[form](cells))
            assert summary(read(saved, orientation)) == expected, (seed, orientation)
            if content is not with_summaries:  # which a spoilt cell no longer adds up to
                spoilt = f"{rng.choice(X.ravel()):.4f}"
                line = next(i for i, row in enumerate(saved, start=1) if spoilt in row)
                saved[line - 1] = ["8%" if cell == spoilt else cell for cell in saved[line - 1]]
                with pytest.raises(DataError, match=f"line {line}, column .*'8%'"):
                    read(saved, orientation)


R = "s1\ts2\ts3\ng1\t1.1\t2.1\t3.1\ng2\t1.2\t2.2\t3.2\n"
X = [[1.1, 1.2], [2.1, 2.2], [3.1, 3.2]]
LENGTHS = "gene\tLength\ts1\ts2\ts3\ng1\t900\t1.1\t2.1\t3.1\ng2\t75\t1.2\t2.2\t3.2\n"
TAXONOMY = "gene\ts1\ts2\ts3\ttaxonomy\ng1\t1.1\t2.1\t3.1\tk__A; p__B\ng2\t1.2\t2.2\t3.2\tk__C\n"


@pytest.mark.parametrize(
    ("text", "ignore"),
    [
        (R, None),
        (LENGTHS, "Length"),
        (LENGTHS, None),
        (LENGTHS.replace("Length", "gene_length"), None),
        (LENGTHS.replace("Length", "score"), "score"),
        (R + "__no_feature\t7\t8\t9\n", None),
        (TAXONOMY, "taxonomy"),
        (TAXONOMY, None),
        ("s1,s2,s3,gene\n1.1,2.1,3.1,g1\n1.2,2.2,3.2,g2\n", None),
        ("gene\t" + R + "g3\t7\t8\t9\n", "g3"),
        ("gene\t" + R + "Total\t2.3\t4.3\t6.3\n", None),
        ("gene,symbol,s1,s2,s3\ng1,TP53,1.1,2.1,3.1\ng2,EGFR,1.2,2.2,3.2\n", None),
        (",gene,s1,s2,s3\n0,g1,1.1,2.1,3.1\n1,g2,1.2,2.2,3.2\n", None),
        (
            "# Program:featureCounts\nGeneid\tChr\tStart\tStrand\tLength\ts1\ts2\ts3\n"
            "g1\tchr1\t10\t+\t900\t1.1\t2.1\t3.1\ng2\tchrX\t70\t-\t75\t1.2\t2.2\t3.2\n",
            None,
        ),
    ],
)
def test_what_describes_the_features_is_no_sample(folder, text, ignore):
    data = load(folder({"t.tsv": text}), orientation="columns", ignore=ignore)
    assert_array_equal(data.views[0], X)
    assert (data.ids, data.feature_names) == (("s1", "s2", "s3"), (("g1", "g2"),))
    assert not any("dataset.ignore names" in caution for caution in data.cautions)


@pytest.mark.parametrize(
    "text",
    [
        "gene,101,102,103\ng1,1.1,2.1,3.1\ng2,1.2,2.2,3.2\n",
        "gene,7,3,12\ng1,1.1,2.1,3.1\ng2,1.2,2.2,3.2\n",
        "gene,s1,s2,s3\n7157,1.1,2.1,3.1\n672,1.2,2.2,3.2\n",
        "0,1,2\n1.1,2.1,3.1\n1.2,2.2,3.2\n",
        "1.1 2.1 3.1\n1.2 2.2 3.2\n",
        "Wavelength,s1,s2,s3\n400,1.1,2.1,3.1\n410,1.2,2.2,3.2\n",
    ],
)
def test_numbers_that_name_samples_or_features_are_no_data(folder, text):
    assert_array_equal(load(folder({"t.csv": text}), orientation="columns").views[0], X)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Title\n\nid,s1,s2\ng1,1,2\ng2,3,4,5\n", "line 5 has 4 cells"),
        ("id,s1,s2,s3\n\ng1,1,2,3\ng2,4,x,6\n", "line 4, column 3: 'x'"),
    ],
)
def test_errors_give_the_line_in_the_file(folder, text, place):
    with pytest.raises(DataError, match=place):
        load(folder({"t.csv": text}), orientation="columns")


def test_an_ignored_name_that_matches_nothing_is_reported(folder):
    data = load(folder({"t.tsv": LENGTHS}), orientation="columns", ignore="Lenght")
    assert "dataset.ignore names Lenght" in data.cautions[-1]
