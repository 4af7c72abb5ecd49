"""All methods meet equal terms, and every option is applied or refused."""

from pathlib import Path

import pytest
import yaml

import mvsub
from datasets import paired_data

HERE = {"hydra/launcher": "basic", "repeats": 1}
ANYTHING = "_target_: sklearn.preprocessing.Normalizer"


@pytest.fixture
def configs(mvsub_run, write_mat):
    """The config of each method on a small file with missing views."""

    def resolve(*words):
        outcome = mvsub_run("-m", *write_mat(), "mask=samples", "repeats=1", *words, "--cfg")
        return {it["method"]["name"]: it for it in yaml.safe_load_all(outcome.out)}

    return resolve


def own_option(group, text):
    Path("mine", group).mkdir(parents=True)
    Path("mine", group, "own.yaml").write_text(text)
    return ["--config-dir", "mine", f"{group}=own"]


def terms(config):
    return config["preprocess"]["name"], config["impute"]["name"]


@pytest.mark.slow
def test_equal_terms_are_the_default_and_the_authors_input_is_one_key_away(configs, own_method):
    words = [*own_method("entrant"), "method=amgl_clustering,smcc,nemo,entrant"]
    assert {name: terms(config) for name, config in configs(*words).items()} == {
        "amgl_clustering": ("by_kind_axes", "regression"),
        "smcc": ("by_kind", "regression"),
        "nemo": ("by_kind", "none"),
        "entrant": ("by_kind", "regression"),
    }
    assert {terms(it)[0] for it in configs(*words, "preprocess=none").values()} == {"none"}


def test_an_estimator_meets_the_terms_of_its_name():
    by_name = mvsub.run(paired_data(), "amgl_clustering", HERE)
    by_object = mvsub.run(paired_data(), mvsub.AMGLClustering(), HERE)
    assert (by_object.n_computed, by_object.records) == (0, by_name.records)


def test_a_users_variant_of_a_rival_gets_the_input_of_that_rival(configs):
    words = own_option("method", "_target_: mvsub.AMGLClustering\nn_neighbors: 9")
    assert terms(configs(*words)["own"]) == ("by_kind_axes", "regression")


def test_a_rival_is_not_weakened_on_text(data_dir_with):
    found = mvsub.run(
        "three_sources", "amgl_clustering", HERE, data_dir=data_dir_with("three_sources")
    )
    assert found.records[0].scores["accuracy"] > 0.6


@pytest.mark.parametrize("fill", ["impute=regression", "impute=mean", "impute.strategy=mean"])
def test_a_fill_that_is_asked_for_reaches_a_method_that_needs_none(configs, fill):
    assert configs("method=nemo", fill)["nemo"]["impute"]["strategy"] == fill.partition("=")[2]


def test_a_method_whose_file_omits_the_number_of_clusters_gets_the_classes(configs):
    words = own_option("method", "_target_: mvsub.ConcatSpectral")
    assert configs(*words)["own"]["method"]["n_clusters"] == 3


def test_an_estimator_that_asks_for_auto_keeps_it():
    methods = [mvsub.ConcatSpectral(), mvsub.ConcatSpectral(n_clusters="auto")]
    records = mvsub.run(paired_data(), methods, HERE).records
    assert [it.config["method"]["n_clusters"] for it in records] == [3, "auto"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("group", "text", "method", "message"),
    [
        ("classifier", ANYTHING, "concat_lp", "does not suit semi-supervised"),
        ("classifier", ANYTHING, "nemo", "does not suit clustering"),
        ("split", ANYTHING, "nemo", "does not suit clustering"),
        ("impute", ANYTHING, "knn", "does not suit recognition"),
        ("noise", "title: Gauss", "nemo", "has no _target_"),
        ("method", "_target_: mvsub.NEMO\npreprocess: zscor", None, "Did you mean zscore"),
    ],
)
def test_an_own_option_that_would_be_passed_over_is_refused(
    mvsub_run, write_mat, group, text, method, message
):
    words = [] if method == "knn" else write_mat()
    words += [f"method={method}"] if method else []
    outcome = mvsub_run(*own_option(group, text), *words)
    assert (outcome.code, message in outcome.err) == (2, True)
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("method=knn tune=grid", "has no grid"),
        ("method=lpp tune=grid tune.grid=[1,2]", "Name its parameter"),
        ("method=lpp method.n_neighbors=4 tune=grid tune.grid.n_neighbors=[3,5]", "Leave one out"),
        ("method=auto_recognize classifier.k=3", "classifier of its own"),
        ("dataset=digits method=nemo tune=grid tune.folds=5", "tune.folds would have no effect"),
    ],
)
def test_a_setting_without_effect_is_refused(mvsub_run, words, message):
    outcome = mvsub_run(*words.split())
    assert (outcome.code, message in outcome.err) == (2, True)


def test_a_sweep_says_which_methods_it_cannot_tune(mvsub_run):
    outcome = mvsub_run("-m", "method=knn,whitened_knn", "tune=grid", "repeats=1")
    assert (outcome.code, "tune does not apply to knn" in outcome.err) == (0, True)
