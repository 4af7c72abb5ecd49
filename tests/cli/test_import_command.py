import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

import mvsub as package
from datasets import paired_data

pytestmark = pytest.mark.slow

CLUSTER = ["method=concat_spectral", "mask=samples", "repeats=2", "export_splits=true"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each task's output folder, with one exported protocol."""
    folders = {task: tmp_path_factory.mktemp(task) for task in ("concat_spectral", "concat_lp")}
    for method, folder in folders.items():
        keys = {"mask": "samples", "hydra/launcher": "basic", "export_splits": True}
        package.run({"my set": paired_data(noise=3)}, method, keys, repeats=2, output_dir=folder)
    return folders


@pytest.fixture
def exported(runs):
    """Copies a run to `out`, and gives its export and the predictions of the method that ran."""

    def copy(method="concat_spectral"):
        shutil.copytree(runs[method], "out")
        (path,) = Path("out/splits").glob("*.npz")
        assert path.name.startswith("my_set-")
        assert "-samples-" in path.name
        assert "-0.3-" in path.name
        with np.load(path) as arrays:
            export = dict(arrays)
        return export, np.array([it.predictions for it in package.Results.read("out").records])

    return copy


def scores_by_method(results):
    table = results("out").set_index(["repeat", "metric"])
    return [rows.value.to_dict() for _, rows in table.groupby("method")]


def by_id(P, export):
    return pd.DataFrame(P.T, pd.Index(export["ids"], name="id"), ["a", "b"])[::-1]


WRITERS = {
    "p.mat": lambda P, export: savemat("p.mat", {"predictions": P + 1.0, "seconds": [3, 4]}),
    "cell.mat": lambda P, export: savemat("cell.mat", {"predictions": np.fromiter(P, object)}),
    "p.npz": lambda P, export: np.savez("p.npz", predictions=P.T, protocol=export["protocol"]),
    "numpy.csv": lambda P, export: np.savetxt("numpy.csv", P, delimiter=","),
    "pandas.csv": lambda P, export: pd.DataFrame(P).to_csv("pandas.csv", encoding="utf-8-sig"),
    "down.csv": lambda P, export: pd.DataFrame(P.T).to_csv("down.csv"),
    "timed.csv": lambda P, export: (
        pd.DataFrame(P).assign(seconds=[3, 4]).to_csv("timed.csv", index=False)
    ),
    "ids.csv": lambda P, export: by_id(P, export).to_csv("ids.csv"),
    "across.csv": lambda P, export: (
        by_id(P, export).T.rename_axis(columns=None).to_csv("across.csv")
    ),
}


@pytest.mark.parametrize("file", WRITERS)
def test_our_own_predictions_score_the_same_from_any_file(file, exported, mvsub, results):
    export, P = exported()
    WRITERS[file](P, export)
    outcome = mvsub("import", file, "--name", "Rival", "--into", "out")
    assert (outcome.code, outcome.err) == (0, "")
    assert "Rival§" in outcome.out
    theirs, ours = scores_by_method(results)
    assert theirs == pytest.approx(ours)
    times = set(results("out").query("method == 'Rival'").fit_seconds)
    assert times == ({3, 4} if file in ("p.mat", "timed.csv") else {""})


@pytest.mark.parametrize("spelling", ["from0", "from1", "names"])
def test_classes_may_count_from_either_end_or_be_named(spelling, exported, results):
    export, P = exported("concat_lp")
    written = {
        "from0": P,
        "from1": np.where(P < 0, np.nan, P + 1),
        "names": export["class_names"][P],
    }
    package.import_results(written[spelling], name="Rival", into="out")
    theirs, ours = scores_by_method(results)
    assert theirs == pytest.approx(ours)


def test_classes_that_could_count_from_either_end_are_not_guessed(exported):
    export, P = exported("concat_lp")
    with pytest.raises(ValueError, match="--classes: from0 or from1"):
        package.import_results(np.ones_like(P), name="R", into="out")
    with pytest.raises(ValueError, match="predicts 99, which are not the"):
        package.import_results(np.full_like(P, 99), name="R", into="out")
    found = package.import_results(np.ones_like(P), name="R", into="out", classes="from1")
    record = next(it for it in found.records if it.imported and it.repeat == 0)
    assert record.scores["accuracy"] == np.mean(export["labels"][export["test"][0]] == 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda P: {"predictions": P[:, 1:]}, "wrong length.*my_set-none-samples-0.3-"),
        (lambda P: {"predictions": P[0]}, "wrong repeat count: 1, and my_set.* has 2 repeats"),
        (lambda P: {"predictions": P, "protocol": "hw-none"}, "another protocol: hw-none, and not"),
        (lambda P: {"labels": P}, "no variable called predictions"),
        (lambda P: {"predictions": P + 0.5}, "0.5, which is no cluster"),
        (lambda P: {"predictions": P * np.nan}, "no prediction for sample 1 in repeat 1"),
        (lambda P: {"predictions": P, "seconds": 3}, "must be 2 numbers"),
        (lambda P: {"predictions": P, "embedding": np.eye(3)}, "a row for each of the"),
    ],
)
def test_what_does_not_fit_is_refused_by_name_and_nothing_is_stored(change, message, exported):
    savemat("p.mat", change(exported()[1]))
    with pytest.raises(ValueError, match=message):
        package.import_results("p.mat", name="Rival", into="out")
    assert len(list(Path("out/records").iterdir())) == 2


def test_a_second_import_replaces_the_first_and_a_forgotten_shuffle_is_pointed_out(exported):
    export, _ = exported()
    with pytest.warns(UserWarning, match="shuffled order"):
        package.import_results(export["labels"][export["order"]], name="R", into="out")
    given = {"predictions": [export["labels"]] * 2, "embedding": export["labels"]}
    found = package.import_results(given, name="R", into="out", own=True, cite="me")
    assert "R$^\\S$~\\cite{me} & \\textbf{100.00" in found.table(metrics="accuracy").latex()
    assert len(package.Results.read("out").records) == 4
    (sketch,) = [it.sketch for it in found.records if it.imported and it.sketch]
    assert abs(np.corrcoef(sketch.learned.array()[:, 0], sketch.classes)[0, 1]) > 0.999
    with pytest.raises(ValueError, match="has runs of a method called concat_spectral"):
        package.import_results(given, name="concat_spectral", into="out")


def test_several_protocols_are_told_apart_and_a_later_run_shows_the_import(
    write_mat, mvsub_run, mvsub
):
    command = ["-m", *write_mat(), *CLUSTER, "mask.rate=0.2,0.4", "output_dir=out"]
    assert "export_splits=true" in mvsub("import", "p.mat", "--name", "R", "--into", "out").err
    mvsub_run(*command)
    first, second = (loadmat(path) for path in sorted(Path("out/splits").glob("*.mat")))
    predictions = {"predictions": np.tile(first["labels"].T, (2, 1))}
    savemat("bare.mat", predictions)
    savemat("told.mat", predictions | {"protocol": second["protocol"]})
    into = ["--name", "R", "--into", "out"]
    assert "--protocol from: small-none-samples-0.2-" in mvsub("import", "bare.mat", *into).err
    assert "another protocol" in mvsub("import", "told.mat", *into, "--protocol", "0.2").err
    assert mvsub("import", "bare.mat", *into, "--protocol", "0.2").code == 0
    assert mvsub("import", "told.mat", *into).code == 0
    assert mvsub_run(*command).out.count("R§") == 2
    assert mvsub_run(*command[:-2], "mask.rate=0.4", "output_dir=out").out.count("R§") == 1
    write_mat(noise=0.5)
    mvsub_run(*command)
    assert "on other data" in mvsub("import", "told.mat", *into).err


def test_pandas_predictions_go_by_their_ids(exported, results):
    export, P = exported()
    package.import_results(by_id(P, export), name="frame", into="out")
    package.import_results([by_id(P, export)[it] for it in "ab"], name="series", into="out")
    ran, *imported = scores_by_method(results)
    assert imported == [pytest.approx(ran)] * 2
    with pytest.raises(ValueError, match="indexed by other ids"):
        package.import_results(pd.DataFrame(P.T)[::-1], name="unknown", into="out")
