import gzip

import pytest

from mvsub import load
from mvsub.data.errors import DataError

FILES = {
    "a.csv": "id;x;z\r\np;1,5;2\r\nq;3;4\r\nr;5;7\r\n",
    "b.tsv": "gene\tq\tp\tr\ng1\t1\t2\t4\ng2\t5\t3\t9\n",
    "labels.csv": "id,label\np,cat\nq,dog\nr,cat\n",
}


@pytest.fixture
def packed(tmp_path_factory):
    root = tmp_path_factory.mktemp("packed")
    for name, text in FILES.items():
        (root / f"{name}.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    return root


@pytest.mark.parametrize(
    "keys", [{}, {"views": ["b", "a"]}, {"ignore": "b"}, {"orientation": {"b": "columns"}}]
)
def test_gzipped_tables_give_what_plain_ones_give(folder, packed, keys):
    assert load(packed, **keys).checksum == load(folder(FILES), **keys).checksum


def test_a_gzipped_table_and_labels_by_name(packed):
    data = load(packed / "a.csv.gz", labels="labels.csv.gz")
    assert (data.view_names, data.labels.tolist()) == (("a",), [0, 1, 0])


def test_an_unpacked_copy_is_no_second_view(packed):
    (packed / "a.csv").write_text(FILES["a.csv"])
    data = load(packed)
    assert data.view_names == ("a", "b")
    assert "Not used: a.csv.gz." in data.cautions


def test_damage_and_size_are_refused(tmp_path):
    path, whole = tmp_path / "a.csv.gz", gzip.compress(b"1,2\n" * 100_000)
    for content in (whole[:-20], b"1,2\n"):
        path.write_bytes(content)
        with pytest.raises(DataError, match="cannot be unpacked"):
            load(path)
    path.write_bytes(whole)
    with pytest.raises(DataError, match=r"dataset\.max_gb"):
        load(path, max_gb=1e-4)
