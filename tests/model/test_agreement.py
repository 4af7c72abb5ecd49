"""`mvsub predict` on files and `estimator.predict` on DataFrames agree, or both refuse."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from mvsub import MVAR, AutoClassifier, DataError, MultiView, ViewImputer, load_model
from mvsub.cli.main import main
from synthetic import few_labels, paired

# Most of these inputs are answered with a warning.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

# So noisy that a column out of place changes some answers.
XS, LABELS = paired(per_class=30, widths=(24, 6), noise=2.0)
IDS = pd.Index([f"s{row:02}" for row in range(90)], name="id")
RNA = pd.DataFrame(XS[0], IDS).add_prefix("Gene")
CLINIC = pd.DataFrame(XS[1], IDS).add_prefix("test").assign(stage=list("IVX" * 30))
OLD, NEW = {"clinic": CLINIC[:60], "rna": RNA[:60]}, {"clinic": CLINIC[60:], "rna": RNA[60:]}
Y = few_labels(LABELS[:60], 8)


def changed(name, change):
    return NEW | {name: change(NEW[name])}


def with_cell(value):
    return changed("rna", lambda it: it.assign(Gene3=[value, *it.Gene3[1:]]))


ANSWERED = {
    "as fitted": NEW,
    "views in another order": dict(reversed(NEW.items())),
    "a view in capitals": {"clinic": NEW["clinic"], "RNA": NEW["rna"]},
    "an absent view": {"rna": NEW["rna"]},
    "rows in another order": changed("rna", lambda it: it[::-1]),
    "samples that lack a view": changed("rna", lambda it: it[5:]),
    "a row of NaN": changed("rna", lambda it: it.drop("s63").reindex(it.index)),
    "a row of zeros": changed("rna", lambda it: it.mul(it.index != "s63", axis=0)),
    "one sample": {name: table[:1] for name, table in NEW.items()},
    "columns in another order": changed("rna", lambda it: it.iloc[:, ::-1]),
    "columns in capitals": changed("rna", lambda it: it.rename(columns=str.upper)),
    "a further column": changed("rna", lambda it: it.assign(more=it.Gene0**2)),
    "an empty cell": with_cell(np.nan),
    "an infinite cell": with_cell(np.inf),
    "one level alone": changed("clinic", lambda it: it.assign(stage="V")),
    "a new level": changed("clinic", lambda it: it.assign(stage=["L", *it.stage[1:]])),
}
REFUSED = {
    "a lacking column": changed("rna", lambda it: it.drop(columns="Gene2")),
    "a renamed column": changed("rna", lambda it: it.rename(columns={"Gene2": "Other"})),
    "a renamed view": {"clinic": NEW["clinic"], "protein": NEW["rna"]},
    "an overflowing cell": with_cell(1e300),
}


def write(folder, tables):
    folder.mkdir()
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv")
    return str(folder)


@pytest.fixture(scope="module")
def fits(request, tmp_path_factory):
    """The path of a model from `mvsub fit`, and the same method fitted in Python."""
    folder = tmp_path_factory.mktemp("fit")
    labels = pd.DataFrame({"label": Y}, IDS[:60])[Y >= 0]
    words = [f"method={request.param}", "preprocess=none", "--refits=0"]
    keys = ["dataset.bad_cells=mean", "dataset.categorical=[stage]"]
    old = write(folder / "old", OLD | {"labels": labels})
    assert main(["fit", old, *words, *keys, f"--out={folder / 'old.csv'}"]) == 0
    estimator = AutoClassifier(random_state=0)
    if request.param == "mvar":
        estimator = make_pipeline(ViewImputer(strategy="regression"), MVAR())
    estimator.fit(MultiView(OLD, bad_cells="mean", categorical=["stage"]), Y)
    return str(folder / "old.mvsub"), estimator


def predict(model, tables, folder):
    return main(["predict", model, write(folder / "new", tables), f"--out={folder / 'new.csv'}"])


# The auto methods take their views uncopied, so that gaps reach them by another path.
WITH_GAPS = ["an absent view", "a row of NaN", "a row of zeros", "an empty cell"]
CASES = [("mvar", case) for case in ANSWERED] + [("auto_classify", case) for case in WITH_GAPS]


@pytest.mark.parametrize(("fits", "case"), CASES, indirect=["fits"])
def test_both_give_the_same_labels(fits, case, tmp_path):
    (model, estimator), tables = fits, ANSWERED[case]
    assert predict(model, tables, tmp_path) == 0
    found = pd.read_csv(tmp_path / "new.csv", index_col="id").label
    ids = MultiView(tables, bad_cells="mean", categorical="onehot").ids
    assert found[ids].tolist() == estimator.predict(tables).tolist()
    assert found[ids].tolist() == load_model(model).predict(tables).tolist()


@pytest.mark.parametrize("fits", ["mvar"], indirect=True)
@pytest.mark.parametrize("case", REFUSED)
def test_both_refuse(fits, case, tmp_path):
    (model, estimator), tables = fits, REFUSED[case]
    assert predict(model, tables, tmp_path) == 2
    assert not Path(tmp_path, "new.csv").exists()
    with pytest.raises(DataError):
        estimator.predict(tables)
