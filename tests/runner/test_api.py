"""`mvsub.run` and `mvsub-run` are two doors to the same records."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hydra import compose, initialize_config_dir
from sklearn.cluster import KMeans

import mvsub
from datasets import paired_data

pytestmark = pytest.mark.slow

HERE = {"hydra/launcher": "basic"}


def run(datasets, methods, overrides=(), **keys):
    return mvsub.run(datasets, methods, HERE | dict(overrides), **{"repeats": 2} | keys)


def wrapper_class(offset=0):
    class Wrapper(mvsub.Clusterer):
        def __init__(self, n_clusters=2, inner=None, columns=(0, 1), random_state=None):
            self.n_clusters, self.inner, self.columns = n_clusters, inner, columns
            self.random_state = random_state

        def _fit(self, views, rng):
            inner = self.inner or KMeans(n_init=1)
            inner.set_params(n_clusters=self.n_clusters, random_state=rng)
            return offset + inner.fit_predict(views.matrices[0][:, self.columns])

    return Wrapper


def test_either_resumes_the_others_work(mvsub_run, write_mat, results):
    words = ["-m", *write_mat(), "method=smcc,amgl", "method.lam=0.5", "mask=samples"]
    assert mvsub_run(*words, "mask.rate=0.1,0.4", "repeats=1").code == 0
    masks = [mvsub.SampleMask(0.1), mvsub.SampleMask(0.4)]
    found = run("small.mat", [mvsub.SMCC(lam=0.5), "amgl"], {"mask": masks})
    assert (len(found.records), found.n_computed) == (8, 4)
    assert "8 stored, 0 to" in mvsub_run(*words, "mask.rate=0.1,0.4", "repeats=2").err
    assert list(found.frame) == list(results())
    assert sorted(found.frame.value) == pytest.approx(sorted(results().value))


def test_a_users_class_resumes_the_work_of_its_yaml(mvsub_run, write_mat, own_method):
    folder = own_method("by_yaml")
    assert mvsub_run(*folder, *write_mat(), "method=by_yaml", "repeats=2").code == 0
    mine = sys.modules["by_yaml"].Mine()
    assert run("small.mat", mine, config_dirs=folder[1]).n_computed == 0


def test_loaded_data_meets_the_splits_of_its_path(write_mat):
    write_mat()
    found = run({"by path": Path("small.mat"), "loaded": mvsub.load("small.mat")}, "concat_lp")
    by_path, loaded = found.records[:2], found.records[2:]
    assert [it.predictions for it in by_path] == [it.predictions for it in loaded]
    assert {"by path", "loaded"} == {it.titles["dataset"] for it in found.records}


def test_the_stored_predictions_give_the_stored_scores():
    data = paired_data(noise=2)
    clusters, labels = run(data, ["concat_spectral", "concat_lp"], repeats=1).records
    assert clusters.truth == data.labels.tolist()
    assert mvsub.clustering_scores(data.labels, clusters.predictions) == pytest.approx(
        clusters.scores
    )
    tested = np.array(labels.predictions) >= 0
    assert tested.sum() == labels.n_test
    assert np.mean((labels.predictions == data.labels)[tested]) == labels.scores["accuracy"] < 1


def test_the_number_of_clusters_follows_the_data_unless_it_is_set():
    Wrapper = wrapper_class()
    found = run(
        paired_data(), [Wrapper(), Wrapper(n_clusters=5), mvsub.ConcatSpectral()], repeats=1
    )
    assert [len(set(it.predictions)) for it in found.records] == [3, 5, 3]


def test_records_follow_live_code_and_objects_among_the_parameters():
    data = paired_data()
    computed = [
        run(data, method, repeats=1).n_computed
        for method in (
            wrapper_class()(),
            wrapper_class()(),
            wrapper_class(offset=1)(),
            wrapper_class()(inner=KMeans(n_init=2)),
            wrapper_class()(inner=KMeans(n_init=2)),
            wrapper_class()(inner=KMeans(n_init=3)),
        )
    ]
    assert computed == [1, 0, 1, 1, 0, 1]


def test_an_edited_module_is_noticed_within_one_process(own_method):
    data, computed = paired_data(), []
    for body in ("pass", "pass", "rng.rand()"):
        folder = own_method("edited", body)[1]
        computed.append(run(data, "edited", config_dirs=folder, repeats=1).n_computed)
    assert computed == [1, 0, 1]


def test_the_manuals_script_prints_latex_and_resumes(write_mat, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Each worker takes seconds to start.
    write_mat("a.mat"), write_mat("b.mat", seed=1)
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    script = page.split("```python\n")[1].split("```")[0]
    assert len([line for line in script.splitlines() if line]) <= 10
    script = script.replace('"msrcv1"', '"a.mat"').replace('"mine.mat"', '"b.mat"')
    Path("compare.py").write_text(script.replace("=3", "=1") + "print(results.n_computed)")
    command = {"args": [sys.executable, "compare.py"], "capture_output": True, "text": True}
    first, second = (subprocess.run(**command, check=True).stdout for _ in range(2))
    assert all(word in first for word in (r"\begin{tabular}", "MyMethod", "DSS-MSC"))
    assert (first.split()[-1], second.split()[-1]) == ("6", "0")


def test_a_sweep_skips_what_does_not_suit_or_fit_and_says_why(mvsub_run, write_mat, monkeypatch):
    words = ["-m", *write_mat(), "method=dss_msc,imsl,concat_spectral", "repeats=2"]
    with monkeypatch.context() as patch:
        patch.setattr("mvsub.methods.base.available_bytes", lambda: 10)
        outcome = mvsub_run(*words)
        assert mvsub_run(*words[1:3], "method=dss_msc").code == 2
    assert (outcome.code, "2 to compute, 4 skipped" in outcome.err) == (0, True)
    assert ("GB is free" in outcome.err, "does not suit" in outcome.err) == (True, True)
    stored = [json.loads(path.read_text()) for path in Path("outputs/runs/records").iterdir()]
    reasons = {it["config"]["method"]["name"]: (it["skipped"] or "")[:9] for it in stored}
    assert reasons == {"dss_msc": "Too large", "imsl": "Not appli", "concat_spectral": ""}
    assert "2 stored, 2 to compute, 2 skipped" in mvsub_run(*words).err


def test_sorted_order_reaches_the_method_and_shuffled_order_hides_it():
    class ByPosition(mvsub.Clusterer):
        def __init__(self, n_clusters=2, random_state=None):
            self.n_clusters, self.random_state = n_clusters, random_state

        def _fit(self, views, rng):
            return np.arange(views.n_samples) * self.n_clusters // views.n_samples

    shuffled, ordered = run(
        paired_data(), ByPosition(), order=["shuffled", "sorted"], repeats=1
    ).records
    assert shuffled.scores["accuracy"] < 0.6 < ordered.scores["accuracy"] == 1


def test_a_program_that_uses_hydra_keeps_its_own_config(tmp_path):
    (tmp_path / "outer.yaml").write_text("answer: 42")
    with initialize_config_dir(str(tmp_path), version_base="1.3"):
        run(paired_data(), "concat_spectral", repeats=1)
        assert compose("outer").answer == 42


def test_an_error_in_every_fit_is_raised_with_its_traceback():
    with pytest.raises(RuntimeError, match=r"(?s)No fit succeeded\. IndexError.*_fit"):
        run(paired_data(), wrapper_class()(columns=(999,)))


@pytest.mark.parametrize(
    ("datasets", "methods", "keys", "message"),
    [
        ("digts", "smcc", {}, "Did you mean digits"),
        ("absent.mat", "smcc", {}, "absent.mat"),
        ([], "smcc", {}, "dataset has no value"),
        (np.ones((3, 3)), "smcc", {}, "must be a name, a path"),
        ("digits", KMeans(), {}, "subclass of"),
        ("digits", 3, {}, "must be a name"),
        ("digits", mvsub.SMCC(lam=-1.0), {}, "lam should be greater"),
        ("digits", "imsl", {}, "does not suit"),
        ("digits", "smcc", {"repets": 3}, "Did you mean repeats"),
        ("digits", "smcc", {"method": "amgl"}, "given twice"),
    ],
)
def test_bad_input_gets_its_cure_before_any_work(datasets, methods, keys, message):
    with pytest.raises(ValueError, match=message):
        run(datasets, methods, **keys)
    assert not Path("outputs").exists()


def test_arrays_and_frames_become_a_data_set():
    data = paired_data()
    first, second = (pd.DataFrame(X, data.ids) for X in data.views[:2])
    labels = pd.Series(np.array(["a", "b", "c"])[data.labels], data.ids)
    made = mvsub.paired_data({"first": first, "second": second[:0:-1]}, labels[:1:-1])
    assert (made.view_names, made.ids, made.class_names) == (
        ("first", "second"),
        data.ids,
        (*"abc",),
    )
    assert made.labels.tolist() == [-1, -1, *data.labels[2:]]
    assert made.present[:, 1].tolist() == [False] + [True] * 59
    assert (made.views[1][1:] == data.views[1][1:]).all()
    assert run(made, "auto_cluster", repeats=1).records[0].n_test == 58


def test_a_run_shows_what_the_loader_left_out_and_the_realised_ratio(mvsub_run):
    data = paired_data(labels=np.repeat([0, 1], [30, 7]))
    table = pd.DataFrame(data.views[0]).add_prefix("x").assign(label=data.labels, sex="f")
    table.to_csv("rare.csv", index=False)
    outcome = mvsub_run("dataset=file", "dataset.path=rare.csv", "method=concat_lp", "repeats=1")
    assert (outcome.code, "sex" in outcome.err) == (0, True)
    assert "realised ratio is 0.108" in " ".join(outcome.out.split())


def test_data_that_was_changed_in_place_runs_again():
    data = paired_data()
    assert run({"mine": data}, "concat_spectral", repeats=1).n_computed == 1
    data.views[0][:] = data.views[0][::-1]
    assert run({"mine": data}, "concat_spectral", repeats=1).n_computed == 1


def test_a_default_number_of_clusters_is_replaced_aloud(caplog):
    run(paired_data(), wrapper_class()(n_clusters=2), repeats=1)
    assert "To keep 2" in caplog.text


def test_a_method_of_another_task_is_a_skipped_cell_in_the_same_table():
    table = run(paired_data(), ["concat_spectral", "knn"], repeats=1).table().markdown()
    assert ("skipped" in table, "Split" in table) == (True, False)


def test_a_parameter_called_name_is_refused_rather_than_dropped():
    class Named(wrapper_class()):
        def __init__(self, name="a"):
            self.name = name

    with pytest.raises(ValueError, match="Rename the parameter"):
        run(paired_data(), Named(name="b"))
