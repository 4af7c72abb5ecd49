"""Workbooks, categories and images, from a fit to a prediction."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mvsub import load, load_model

pytestmark = pytest.mark.slow

GROUP = np.arange(24) % 2
IDS = pd.Index([f"p{row}" for row in range(24)], name="id")
CLINIC = pd.DataFrame(
    {"Sex": np.array(["F", "M"])[GROUP], "Stage": np.array(["1", "IIa", "1", "IIb"] * 6)}, IDS
)
READS = pd.DataFrame(np.random.default_rng(0).poisson(20 + 30 * GROUP, (3, 24)).T, IDS)


def save_book(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name)


def predicted(mvsub, path, *keys):
    done = mvsub("predict", "fit.mvsub", path, "--out", "new.csv", "--overwrite", *keys)
    assert done.code == 0, done.err
    return pd.read_csv("new.csv", index_col="id")


@pytest.fixture
def fitted(mvsub):
    clinic = CLINIC.assign(Stage=CLINIC.Stage.mask(IDS == "p0", "Ib"))
    save_book("book.xlsx", clinic=clinic, reads=READS.add_prefix("gene"))
    keys = ["dataset.categorical=onehot", "dataset.bad_cells=mean", "preprocess=log"]
    done = mvsub(
        "fit", "book.xlsx", "--out=fit.csv", "method=auto_cluster", "method.n_clusters=2", *keys
    )
    assert done.code == 0, done.err
    return pd.read_csv("fit.csv", index_col="id").cluster


@pytest.mark.filterwarnings("ignore:The fit never saw")
def test_a_sample_is_read_by_the_fits_levels_alone_and_in_a_batch(mvsub, fitted):
    new = CLINIC[:4].assign(Sex=["f", "M", None, "M"], Stage=["1", "IIa", "1", "IV"])
    reads = READS[:4].add_prefix("gene")
    save_book("new.xlsx", reads=reads, clinic=new)
    batch = predicted(mvsub, "new.xlsx")
    assert batch.cluster.tolist() == fitted[:4].tolist()
    assert fitted.p0 != fitted.p1
    for name in new.index:
        save_book("one.xlsx", clinic=new.loc[[name]], reads=reads.loc[[name]])
        pd.testing.assert_frame_equal(predicted(mvsub, "one.xlsx"), batch.loc[[name]])

    model = load_model("fit.mvsub")
    with pytest.warns(UserWarning, match="never saw 'IV'"):
        assert model.predict({"clinic": new, "reads": reads}).tolist() == batch.cluster.tolist()
    save_book("two.xlsx", clinic=CLINIC[[name in ("p1", "p3") for name in IDS]])
    with pytest.warns(UserWarning, match="no view 'reads'"):
        assert model.predict(load("two.xlsx", categorical="onehot")).tolist() == [fitted.p1] * 2


def test_images_are_clustered_and_predicted_by_their_features(mvsub):
    rng = np.random.default_rng(0)
    for row, group in enumerate(GROUP):
        path = Path(f"old/kind{group}" if row < 20 else "new", f"{row}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        pixels = rng.integers(60, size=(16, 16, 3), dtype=np.uint8)
        pixels.swapaxes(0, group)[:8, :, group] += 190
        Image.fromarray(pixels).save(path)
    fit = ["fit", "old", "--out=fit.csv", "method=auto_cluster"]
    assert "dataset.features=[pixels,lbp,hog,gabor,colour]" in mvsub(*fit).err
    assert mvsub(*fit, "dataset.features=[pixels,hog,colour]", "dataset.image_size=8").code == 0
    clusters = pd.read_csv("fit.csv").cluster.tolist()
    assert clusters == [clusters[0]] * 10 + [1 - clusters[0]] * 10
    assert predicted(mvsub, "new").cluster.tolist() == [clusters[0], clusters[10]] * 2
    assert predicted(mvsub, "new/21.png").cluster.tolist() == [clusters[10]]
