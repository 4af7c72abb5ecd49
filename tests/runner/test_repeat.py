"""Pairings, noise, subsamples and stages, from a run's keys to its records and exported files."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat
from sklearn.cluster import KMeans

import mvsub
from datasets import paired_data

DATA = paired_data(widths=(2, 20), noise=1)


class LastView(mvsub.Clusterer):
    """Scores well only if the last view is paired with the labels."""

    def __init__(self, n_clusters=3, random_state=None):
        self.n_clusters, self.random_state = n_clusters, random_state

    def _fit(self, views, rng):
        return KMeans(3, n_init=3, random_state=0).fit_predict(views.matrices[-1])


class Told(LastView):
    handles_unaligned = True

    def _fit(self, views, rng):
        self.history_ = {"aligned": [np.nan if views.aligned is None else views.aligned.sum()]}
        return super()._fit(views, rng)


class Staged(LastView):
    step_name = "epoch"

    def _fit(self, views, rng):
        found, self.embedding_ = super()._fit(views, rng), views.matrices[-1]
        self.stages_ = [mvsub.Stage(0, np.zeros_like(found), views.matrices[0])]
        self.stages_ += [mvsub.Stage(step, found, self.embedding_) for step in range(1, 12)]
        return found


class BadlyStaged(LastView):
    stages_ = (mvsub.Stage(0, np.zeros(5)),)


def run(methods, overrides=None, data=DATA, **keys):
    overrides = {"hydra/launcher": "basic", "preprocess": "none", "repeats": 1} | (overrides or {})
    return mvsub.run({"toy": data}, methods, overrides | keys)


def test_a_method_is_told_the_rows_or_gets_them_paired_again():
    data = paired_data(widths=(20, 20))
    results = run([LastView(), Told()], data=data, pairing=["unaligned", "mismatched"])
    found = {(it.titles["method"], it.config["pairing"]["name"]): it for it in results.records}
    assert [key for key, record in found.items() if record.realigned] == [("LastView", "unaligned")]
    assert found["LastView", "unaligned"].scores["accuracy"] == 1
    assert found["Told", "unaligned"].history == {"aligned": [30]}
    assert np.isnan(found["Told", "mismatched"].history["aligned"][0])
    untouched = [it for key, it in found.items() if key != ("LastView", "unaligned")]
    assert len({tuple(record.predictions) for record in untouched}) == 1
    assert untouched[0].scores["accuracy"] < 0.8
    assert set(results.frame.pairing) == {"unaligned", "mismatched"}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["first_view", "first_view_classify"])
def test_the_first_view_alone_is_untouched_by_any_pairing(method):
    records = run(method, pairing=["none", "unaligned", "mismatched"]).records
    assert (len(records), len({tuple(record.predictions) for record in records})) == (3, 1)


def test_the_manuals_own_mask_pairing_and_noise_are_applied(mvsub_run, write_mat):
    page = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8")
    section = page.partition("## Your own mask, pairing or noise")[2]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    files = {
        "my_steps.py": blocks["python"],
        "noise/dropout.yaml": blocks["yaml"],
        "mask/lose.yaml": "_target_: my_steps.LoseByClass\nrate: 1.0",
        "pairing/slip.yaml": "_target_: my_steps.SlipByOne",
    }
    for name, text in files.items():
        Path("mine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mine", name).write_text(text)
    words = ["method=concat_spectral", "mask=lose", "pairing=slip", "noise=dropout", "repeats=1"]
    words += ["noise.rate=0,0.95", *write_mat(noise=0.3)]
    assert mvsub_run("-m", "--config-dir", "mine", *words).code == 0

    records = mvsub.Results.read("outputs/runs").records
    clean, noisy = sorted(records, key=lambda record: record.config["noise"]["rate"])
    assert clean.missing_rates["samples"] == pytest.approx(1 / 3)
    assert clean.corruption_rates["wrong_pairs"] == 0.2
    assert noisy.corruption_rates["noisy_cells"] == pytest.approx(0.95, abs=0.02)
    assert noisy.scores["accuracy"] < clean.scores["accuracy"] - 0.2


def test_stages_are_scored_and_a_few_of_the_first_repeat_are_sketched():
    first, second = run(Staged(), noise="duplicates", repeats=2).records
    assert [stage.step for stage in first.stages] == list(range(12))
    assert first.stages[0].scores["accuracy"] == pytest.approx(1 / 3)
    assert (first.stages[-1].scores, first.step_name) == (first.scores, "epoch")
    assert sum(stage.points is not None for stage in first.stages) == 8
    assert (first.stages[0].points.width, first.stages[-1].points) == (2, first.sketch.learned)
    assert sorted(first.sketch.samples) == list(range(60))
    assert [stage.points for stage in second.stages] == [None] * 12


def test_stages_that_cannot_be_scored_cost_no_result():
    (record,) = run(BadlyStaged()).records
    assert (record.succeeded, record.stages) == (True, [])
    assert "one label for each of the 60 samples" in record.warnings[0]


@pytest.mark.parametrize("method", ["gmc", "smcc"])
def test_a_classical_method_hands_over_each_iteration(method):
    (record,) = run(method, data=paired_data()).records
    n_iterations = len(next(iter(record.history.values())))
    assert [stage.step for stage in record.stages] == list(range(1, n_iterations + 1))
    assert record.stages[-1].scores == pytest.approx(record.scores)


def test_another_program_meets_the_same_rows_and_gets_the_same_record():
    keys = {"pairing": "unaligned", "noise": "duplicates", "max_samples": 45, "repeats": 2}
    ran = run(Told(), keys, export_splits=True, output_dir="out").records
    (export,) = Path("out/splits").glob("*.mat")
    predictions = np.full((2, 60), np.nan)
    for repeat in range(2):
        met = loadmat(export.with_suffix("") / f"repeat{repeat + 1}.mat", simplify_cells=True)
        samples, own = met["samples"].astype(int) - 1, met["samples"] > 0
        drawn = loadmat(export, simplify_cells=True)
        partners = drawn["partners"][repeat].astype(int)[samples[own], 1] - 1
        np.testing.assert_array_equal(met["X"][1][own], DATA.views[1][partners])
        np.testing.assert_array_equal(met["aligned"][own], drawn["aligned"][repeat, samples[own]])
        predictions[repeat, samples[own]] = Told().fit(list(met["X"])).labels_[own]

    records = mvsub.import_results(predictions, name="Elsewhere", into="out").records
    imported = [record for record in records if record.imported]
    for theirs, ours in zip(imported, ran, strict=True):
        assert theirs.scores == pytest.approx(ours.scores)
        assert (theirs.truth, theirs.corruption_rates) == (ours.truth, ours.corruption_rates)
        assert (theirs.n_test, theirs.data.n_samples, ours.n_test) == (45, 45, 45)
