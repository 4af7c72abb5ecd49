"""Files and DataFrames pair the same rows, or are refused alike."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import mvsub
from mvsub import KNN, MVAR, DataError, MultiView
from synthetic import paired

(XA, XB), LABELS = paired(widths=(4, 3), noise=1.0)
IDS = [f"TCGA-ZZ-{row:04}-01" for row in range(60)]


def frames(first, second, name="id"):
    A = pd.DataFrame(XA, pd.Index(first, name=name), [*"abcd"])
    return {"a": A, "b": pd.DataFrame(XB, pd.Index(second, name=name), [*"uvw"])}


@pytest.fixture(params=["files", "frames"])
def read(request, tmp_path):
    def from_files(tables, **keys):
        for name, table in tables.items():
            table.to_csv(tmp_path / f"{name}.csv")
        return mvsub.load(tmp_path, **keys)

    return from_files if request.param == "files" else mvsub.paired_data


def assert_paired(data):
    assert_array_equal(data.present, np.ones((60, 2)))
    np.testing.assert_allclose(np.hstack(data.views), np.hstack([XA, XB]))


NEAR = {
    "a letter": lambda name: name + "A",
    "a suffix": lambda name: name + "_rna.bam",
    "a prefix": lambda name: "sample_" + name,
}


@pytest.mark.parametrize("change", NEAR)
def test_ids_that_nearly_match_are_refused_until_a_key_settles_them(read, change):
    tables = frames(IDS, [*map(NEAR[change], IDS[:10]), *IDS[10:]])
    with pytest.raises(DataError, match=r"10 ids nearly match.*id_pattern"):
        read(tables)
    assert_paired(read(tables, lookalikes="merge"))
    assert_paired(read(tables, id_pattern=r"TCGA-\w+-\d+"))
    assert read(tables, lookalikes="keep").n_samples == 70


def test_the_refusal_names_a_prefix_that_works(read):
    tables = frames([name + "A" for name in IDS], [IDS[0] + "B", *(name + "A" for name in IDS[1:])])
    with pytest.raises(DataError, match="id_prefix=15"):
        read(tables)
    assert_paired(read(tables, id_prefix=15))


def test_a_prefix_matches_views_that_share_no_whole_id(read):
    short = [f"TCGA.A1.{row:04}.01A" for row in range(60)]
    tables = frames(short, [name + ".11R" for name in short])
    tables["b"] = tables["b"][::-1]
    assert_paired(read(tables, id_prefix=16))
    with pytest.raises(DataError, match=r"makes one id, 'TCGA.A1.000', of several rows"):
        read(tables, id_prefix=11)


@pytest.mark.parametrize(
    "ids",
    [[f"s{row}" for row in range(60)], [f"{row // 4}{'ABCD'[row % 4]}" for row in range(60)]],
    ids=["s1 and s10", "wells"],
)
def test_other_samples_are_no_near_matches(read, ids):
    tables = frames(ids, ids)
    tables = {"a": tables["a"].drop([ids[1], ids[4]]), "b": tables["b"].drop([ids[10], ids[5]])}
    assert read(tables).present.sum(axis=0).tolist() == [58, 58]


def test_a_fit_passes_its_way_of_matching_on_to_labels_and_new_samples():
    tables = frames(IDS, [name + "A" for name in IDS])
    y = pd.Series(LABELS, [name + "-x" for name in IDS])[::-1]
    model = MVAR().fit(MultiView(tables, id_prefix=15), y)
    assert_array_equal(model.predict(tables), MVAR().fit([XA, XB], LABELS).predict([XA, XB]))


FILTERED = np.flatnonzero(np.arange(75) % 5)


@pytest.mark.parametrize(
    "other", [FILTERED, np.arange(1, 61), np.arange(20, 80)], ids=["filter", "from 1", "slice"]
)
def test_a_reset_index_is_refused_unless_it_is_named(read, other):
    with pytest.raises(DataError, match=r"only count its rows.*wrong rows"):
        read(frames(other, range(60), name=None))
    assert read(frames(other, range(60))).n_samples == len({*other, *range(60)})


def test_row_numbers_that_cover_a_filtered_view_are_its_ids():
    present = mvsub.paired_data([pd.DataFrame(XA), pd.DataFrame(XB)[LABELS > 0]]).present
    assert_array_equal(present[:, 1], LABELS > 0)


def test_a_shuffled_numbering_beside_a_reset_one_is_refused_unless_that_is_named(read):
    with pytest.raises(DataError, match=r"same numbers in another order.*wrong rows"):
        read(frames(range(59, -1, -1), range(60), name=None))
    assert_array_equal(
        read(frames(range(59, -1, -1), range(60))).views[1].round(9), XB[::-1].round(9)
    )


def test_fresh_labels_beside_shuffled_views_are_refused():
    with pytest.raises(DataError, match="ids of y only count its rows"):
        MVAR().fit([pd.DataFrame(X)[::-1] for X in (XA, XB)], pd.Series(LABELS[::-1]))


@pytest.mark.parametrize(
    ("first", "second", "cure"),
    [
        ("P-{:02}-01-RNA", "P-{:02}-01-DNA", {"id_prefix": 7}),
        ("P-{}", "P{}", {"lookalikes": "merge"}),
    ],
)
def test_ids_with_another_ending_or_separator_are_refused(read, first, second, cure):
    others = [(second if row < 20 else first).format(row) for row in range(60)]
    tables = frames([first.format(row) for row in range(60)], others)
    with pytest.raises(DataError, match="{}='?{}".format(*next(iter(cure.items())))):
        read(tables)
    assert read(tables, **cure).n_samples == 60


def test_endings_that_tell_samples_apart_are_no_near_match(read):
    ids = [f"P{row // 2}_{'TN'[row % 2]}" for row in range(62)]
    assert read(frames([ids[0], *ids[3:]], ids[1:61])).n_samples == 62


@pytest.mark.parametrize("ids", [IDS, range(100, 160)], ids=["text", "numbers"])
def test_a_first_column_of_ids_matches_the_rows(ids):
    A, B = frames(ids, ids, name="patient_id").values()
    assert_paired(MultiView([A.reset_index(), B[::-1].reset_index()]))


def test_a_sample_table_is_matched_by_its_column_of_ids():
    table = pd.DataFrame({"kind": LABELS, "who": IDS})[::-1].reset_index(drop=True)
    assert_array_equal(mvsub.paired_data(frames(IDS, IDS), "kind", samples=table).labels, LABELS)


@pytest.mark.parametrize(
    ("genes", "samples"),
    [
        (pd.Index([*"abc"], name="gene_id"), [f"{row}x" for row in range(60)]),
        ([*"abc"], IDS),
        (["TP53", "EGFR", "MYC"], [f"{row}x" for row in range(60)]),
        (["g1", "g2", "g3"], [f"{row}x" for row in range(60)]),
    ],
    ids=["corner", "samples", "symbols", "numbered"],
)
def test_tables_of_genes_by_samples_are_refused(genes, samples):
    tables = [pd.DataFrame(X[:, :3].T, genes, samples) for X in (XA, XB)]
    with pytest.raises(DataError, match=r"seem to be features.*\.T"):
        MultiView(tables)
    assert len(MultiView([table.T for table in tables])) == 60
    assert len(MultiView([table.rename_axis("id") for table in tables])) == 3


def test_amplicon_sequences_are_features(read):
    tables = frames([f"{row}x" for row in range(60)], [f"{row}x" for row in range(60)], name=None)
    tables["a"].columns = ["ACGT" * 30 + base for base in "ACGT"]
    assert read(tables).n_samples == 60


def test_a_column_name_may_come_twice():
    twice = pd.DataFrame(XA, columns=[*"abac"])
    for model, given, plain in (MVAR(), [twice, XB], [XA, XB]), (KNN(), twice, XA):
        expected = model.fit(plain, LABELS).predict(plain)
        assert_array_equal(model.fit(given, LABELS).predict(given), expected)
    with pytest.raises(DataError, match="share a name"):
        model.predict(twice.iloc[:, ::-1])
