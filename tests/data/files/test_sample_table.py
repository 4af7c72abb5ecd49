"""What describes the samples is kept beside the views, and no method sees it."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.io import savemat

from mvsub import load
from mvsub.data.errors import DataError

VIEWS = {
    "a.csv": "id,up,down\ns1,1.5,2\ns2,3.5,4\ns3,5.5,7\ns4,0.5,1\n",
    "b.csv": "id,left\ns4,4.5\ns3,3.5\ns2,2.5\ns1,1.5\n",
}
ABOUT = "study,who,site,kind,age\nx,s3,north,cat,47\nx,s1,south,cat,50\nx,s2,north,dog,NA\n"
SURVIVAL = "id,time,status\ns4,40,1\ns1,10,0\ns2,20,1\ns3,30,0\n"


@pytest.mark.parametrize("name", ["metadata.csv", "whatever.csv", "Sample Info.txt"])
def test_a_table_is_known_by_its_name_or_its_text(folder, name):
    data = load(folder(VIEWS | {name: ABOUT}))
    assert (data.view_names, data.labels) == (("a", "b"), None)
    assert data.samples.index.tolist() == ["s1", "s2", "s3", "s4"]
    assert data.samples.columns.tolist() == ["study", "site", "kind", "age"]
    assert data.samples["site"].fillna("").tolist() == ["south", "north", "north", ""]
    assert_array_equal(data.samples["age"], [50, np.nan, 47, np.nan])


@pytest.mark.parametrize("name", ["survival.csv", "followup.csv"])
def test_outcomes_are_joined_to_it(folder, name):
    data = load(folder(VIEWS | {"metadata.csv": ABOUT, name: SURVIVAL}))
    assert data.view_names == ("a", "b")
    assert data.samples.loc["s2", ["kind", "time", "status"]].tolist() == ["dog", 20, 1]


def test_a_column_in_two_tables(folder):
    other = "id,site,age\ns4,east,1\ns1,south,2\n"
    samples = load(folder(VIEWS | {"metadata.csv": ABOUT, "pheno.csv": other})).samples
    assert samples["site"].tolist() == ["south", "north", "north", "east"]
    assert samples.loc["s1", ["age", "pheno:age"]].tolist() == [50, 2]


def test_keys_make_it_a_view(folder):
    path = folder(VIEWS | {"survival.csv": SURVIVAL})
    assert "name survival among dataset.views" in load(path).cautions[0]
    assert load(path, views=["a", "survival"]).views[1][:, 0].tolist() == [10, 20, 30, 40]
    for categorical in (["status"], {"survival": ["status"]}):
        assert load(path, categorical=categorical).view_names == ("a", "b", "survival")
    assert load(path, views="a").samples["time"].tolist() == [10, 20, 30, 40]
    data = load(path, samples=False)
    assert (data.view_names, data.samples) == (("a", "b"), None)


@pytest.mark.parametrize("name", ["b", "b.csv"])
def test_the_key_names_any_table(folder, name):
    data = load(folder(VIEWS), samples=name)
    assert (data.view_names, data.samples["left"].tolist()) == (("a",), [1.5, 2.5, 3.5, 4.5])


@pytest.mark.parametrize(
    "keys", [{"labels": "Kind"}, {"labels": "metadata.csv", "label_name": "kind"}]
)
def test_labels_from_a_column(folder, keys):
    about = ABOUT.replace("study,who", "study,id")
    data = load(folder(VIEWS | {"metadata.csv": about}), **keys)
    assert (data.class_names, data.labels.tolist()) == (("cat", "dog"), [0, 1, 0, -1])
    assert data.samples.loc["s1", "site"] == "south"


def test_a_column_with_a_usual_name_is_the_labels(folder):
    path = folder(VIEWS | {"metadata.csv": ABOUT.replace("kind", "class")})
    assert load(path).labels.tolist() == [0, 1, 0, -1]
    assert load(path, labels=False).labels is None
    with pytest.raises(DataError, match="The sample table has: study, site, class, age"):
        load(path, labels="kind")


@pytest.mark.parametrize(
    "about",
    [
        "id,pathway,note\nup,x,fine\ndown,z,fine\n",
        "gene,length\nup,900\ndown,75\n",
        "id,weight\nup,0.5\ndown,2\n",
    ],
)
@pytest.mark.parametrize("others", [{}, {"b.csv": VIEWS["b.csv"]}])
def test_a_table_about_features_is_left_out(folder, about, others):
    data = load(folder({"a.csv": VIEWS["a.csv"], "extra.csv": about} | others))
    assert (data.ids, data.samples) == (("s1", "s2", "s3", "s4"), None)
    assert "extra" not in data.view_names
    assert "match no sample: extra.csv" in data.cautions[0]


def test_genes_by_samples_between_their_two_descriptions(folder):
    files = {
        "counts.csv": ",ann,bo,cy\nup,1,2,3\ndown,4,5,7\n",
        "about.csv": ",chromosome,kind\nup,X,coding\ndown,Y,coding\n",
        "people.csv": ",site,sex\ncy,x,F\nbo,z,M\nann,z,F\n",
    }
    data = load(folder(files))
    assert (data.ids, data.samples["sex"].tolist()) == (("ann", "bo", "cy"), ["F", "M", "F"])


def test_a_table_that_lies_across(folder):
    data = load(folder(VIEWS | {"metadata.csv": "id,s2,s1,s3\nsite,x,z,x\nage,20,10,30\n"}))
    assert data.samples.loc["s1"].tolist() == ["z", 10]


def test_a_table_that_does_not_fit_is_refused_only_if_named(folder):
    path = folder(VIEWS | {"metadata.csv": "id,site\nq1,x\nq2,z\nq3,z\nq4,x\n"})
    assert load(path).samples is None
    with pytest.raises(DataError, match="match no sample"):
        load(path, samples="metadata.csv")


def test_without_ids_it_follows_the_one_order_of_the_views(folder):
    files = {"a.csv": VIEWS["a.csv"], "metadata.csv": "site,sex\nx,F\nx,M\nz,F\nx,M\n"}
    assert load(folder(files)).samples["site"].tolist() == ["x", "x", "z", "x"]
    data = load(folder(VIEWS))
    assert data.samples is None
    assert "differ in their order" in data.cautions[-1]


def test_ids_are_matched_by_their_prefix(folder):
    views = {"a.csv": "id,f\ns1-01A,1\ns2-01A,2\ns3-01B,4\n"}
    data = load(folder(views | {"metadata.csv": ABOUT}), id_prefix=2)
    assert data.samples["kind"].tolist() == ["cat", "dog", "cat"]


def test_the_text_and_the_batch_in_a_view_go_to_it(folder):
    rows = "".join(f"s{i},{i % 2},{'xz'[i < 4]},{i / 7},{i * i}\n" for i in range(12))
    data = load(folder({"a.csv": "id,run,site,p,q\n" + rows}), batch="run")
    assert (data.feature_names, data.samples.columns.tolist()) == ((("p", "q"),), ["run", "site"])


def test_beside_arrays(folder):
    path = folder({"metadata.csv": "id,kind\nann,x\nbo,z\ncy,x\n"})
    savemat(path / "data.mat", {"X": np.arange(15.0).reshape(3, 5), "age": [50.5, 7, 31]})
    for data in (load(path, labels="kind"), load(path / "data.mat", samples="metadata.csv")):
        assert data.ids == ("ann", "bo", "cy")
        assert data.samples.loc["bo"].tolist() == ["z", 7]
    assert load(path, labels="kind").labels.tolist() == [0, 1, 0]


def test_beside_images(folder):
    path = folder({"metadata.csv": "file,kind\nb.png,z\na.png,x\n"})
    for name in "ab":
        Image.new("L", (4, 4), ord(name)).save(path / f"{name}.png")
    assert load(path, features="pixels", labels="kind").labels.tolist() == [0, 1]


@pytest.mark.slow
def test_a_real_study(sample_file):
    data = load(sample_file("ibd_families/metadata.tsv").parent, labels="Study.Group")
    assert (data.view_names, data.n_samples) == (("genera.counts", "mtb"), 90)
    assert data.samples.loc["A002", ["Age", "Family_ID"]].tolist() == [18, "BSD3905"]
    assert data.class_names == ("CD", "Normal", "UC")


@pytest.mark.parametrize(
    ("header", "row", "is_view"),
    [
        ("diagnosis,age", "ill,5", False),
        ("town,size", "Oslo,5", True),
        ("event_click,event_buy", "1,5", True),
        ("age,time", "1,5", True),
        ("OS_MONTHS,vital_status", "1,5", False),
    ],
)
def test_what_counts_as_mostly_text(folder, header, row, is_view):
    text = f"id,{header}\n" + "".join(f"s{i},{row}{i}\n" for i in range(1, 5))
    assert ("c" in load(folder(VIEWS | {"c.csv": text})).view_names) == is_view


def test_repeated_ids_are_refused_once_a_column_is_needed(folder):
    path = folder(VIEWS | {"metadata.csv": ABOUT + "x,s1,south,cat,50\n"})
    assert load(path, labels="kind").labels.tolist() == [0, 1, 0, -1]
    folder({"metadata.csv": ABOUT + "x,s1,south,dog,50\n"})
    assert "'s1' comes 2 times" in load(path).cautions[-1]
    with pytest.raises(DataError, match="'s1' comes 2 times"):
        load(path, labels="kind")


def test_comments_above_the_header(folder):
    text = "#Patient\tSex\tAge\n#STRING\tSTRING\tNUMBER\n#1\t1\t1\nPATIENT_ID\tSEX\tAGE\n"
    data = load(folder(VIEWS | {"data_clinical.txt": text + "s2\tF\t50\ns1\tM\t7\n"}))
    assert data.samples.loc["s2"].to_dict() == {"SEX": "F", "AGE": 50}


def test_row_numbers_that_pandas_wrote_are_no_ids(folder):
    files = {"a.csv": "id,f\n2,.1\n1,.2\n3,.4\n", "metadata.csv": ",site\n0,x\n1,z\n2,w\n"}
    assert load(folder(files)).samples["site"].tolist() == ["x", "z", "w"]


@pytest.mark.parametrize(
    ("name", "header"),
    [("pData", "u,v"), ("patients", "u,v"), ("t", "futime,fustat"), ("t", "duration,event")],
)
def test_a_table_of_numbers_is_known_by_its_name_or_its_outcomes(folder, name, header):
    data = load(folder(VIEWS | {f"{name}.csv": SURVIVAL.replace("time,status", header)}))
    assert (data.view_names, data.samples.columns.tolist()) == (("a", "b"), header.split(","))


def test_clinical_measurements_are_a_view(folder):
    table = SURVIVAL.replace("time,status", "urea,iron")
    assert (
        "clinical_chemistry" in load(folder(VIEWS | {"clinical_chemistry.csv": table})).view_names
    )


def test_na_among_continents_is_a_value(folder):
    data = load(folder(VIEWS | {"metadata.csv": "id,site\ns1,NA\ns2,EU\ns3,NA\ns4,EU\n"}))
    assert data.samples["site"].tolist() == ["NA", "EU", "NA", "EU"]


def test_a_table_whose_ids_nearly_match_is_refused(folder):
    path = folder(VIEWS | {"survival.csv": SURVIVAL.replace("\ns", "\nS-")})
    with pytest.raises(DataError, match="lookalikes=merge"):
        load(path)
    assert load(path, lookalikes="merge").samples["time"].tolist() == [10, 20, 30, 40]
