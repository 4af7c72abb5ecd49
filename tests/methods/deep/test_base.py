"""What the six methods share. tests/methods/test_contract.py holds them to the general contract."""

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.base import clone

import mvsub
from mvsub import DCP, DIVIDE, DVIMC, MFLVC, VITAL, CorreGen
from mvsub.methods.deep.minibatches import fit_scaling
from synthetic import gappy, paired
from tiny_networks import tiny

METHODS = [DIVIDE, CorreGen, VITAL, DCP, DVIMC, MFLVC]
FOR_MISSING_VIEWS = [DIVIDE, DCP, DVIMC]


def trained(cls):
    """With enough steps to learn, at rates that suit so few."""
    params = {"epochs": 30, "hidden_width": 32, "code_width": 16, "learning_rate": 0.01}
    own = {
        DIVIDE: {"momentum": 0.8},
        CorreGen: {"momentum": 0.8},
        DCP: {"code_width": 6},
        DVIMC: {"pretrain_epochs": 20, "pretrain_rate": 0.01, "learning_rate": 0.002, "alpha": 1},
        MFLVC: {"epochs": 15, "batch_size": 15, "learning_rate": 0.003, "scaling": "zscore"},
    }
    return tiny(cls, n_init=5, **params | own.get(cls, {}))


def accuracy(labels, clusters):
    return mvsub.clustering_scores(labels, clusters)["accuracy"]


@pytest.mark.slow
@pytest.mark.parametrize("cls", METHODS)
def test_it_finds_plain_clusters_and_assigns_new_samples_to_them(cls):
    Xs, labels = paired(per_class=30, widths=(12, 8), noise=0.3)
    method = trained(cls).fit([X[:60] for X in Xs])
    assert accuracy(labels, np.r_[method.labels_, method.predict([X[60:] for X in Xs])]) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("cls", FOR_MISSING_VIEWS)
def test_it_clusters_samples_that_lack_views(cls):
    Xs, present, labels = gappy(complete_share=0.6, noise=0.3)
    method = trained(cls).fit(Xs, present=present)
    incomplete = ~present.all(axis=1)
    assert accuracy(labels[incomplete], method.labels_[incomplete]) > 0.75
    assert np.array_equal(method.predict(Xs, present=present), method.labels_)


@pytest.mark.parametrize("cls", FOR_MISSING_VIEWS)
def test_too_few_complete_samples_are_refused_with_the_cure(cls):
    Xs, present, _ = gappy(complete_share=0)
    with pytest.raises(ValueError, match=r"every view.* impute="):
        tiny(cls).fit(Xs, present=present)


@pytest.mark.parametrize("cls", METHODS)
@pytest.mark.parametrize("widths", [(6,), (6, 5, 4, 1)])
def test_it_takes_any_number_of_views(cls, widths):
    Xs, _ = paired(widths=widths)
    assert tiny(cls).fit(Xs).predict(Xs).shape == (60,)


@pytest.mark.slow
@pytest.mark.parametrize("cls", METHODS)
def test_stages_and_pytorchs_own_seed_have_no_effect_on_the_result(cls):
    Xs, _ = paired()
    torch.manual_seed(1)
    plain = tiny(cls).fit(Xs)
    state = torch.manual_seed(2).get_state()
    staged = tiny(cls, n_stages=3).fit(Xs)
    assert torch.equal(torch.get_rng_state(), state)
    assert np.array_equal(staged.embedding_, plain.embedding_)
    assert np.array_equal(staged.stages_[-1].labels, plain.labels_)
    assert staged.stages_[-1].step == staged.n_iter_ == len(staged.history_["loss"])
    assert not np.array_equal(tiny(cls, random_state=1).fit(Xs).embedding_, plain.embedding_)


@pytest.mark.slow
@pytest.mark.filterwarnings(
    "ignore:Number of distinct clusters"
)  # A huge rate collapses the codes.
@pytest.mark.parametrize("cls", METHODS)
def test_every_parameter_of_its_own_has_an_effect(cls):
    Xs, _ = paired(per_class=8, widths=(5, 4))
    usual = tiny(cls, epochs=4, learning_rate=0.01)
    shared = mvsub.DeepClusterer().get_params().keys() - {"batch_size", "learning_rate"}

    def result(**changes):
        method = clone(usual).set_params(**changes).fit(Xs)
        return method.history_, method.embedding_.tobytes()

    others, expected = {bool: False, int: 3, float: 0.75}, result()
    own = {name: value for name, value in usual.get_params().items() if name not in shared}
    assert [it for it in own if result(**{it: others[type(own[it])]}) == expected] == []


def test_stages_are_evenly_spaced_and_four_keep_an_embedding():
    stages = tiny(DIVIDE, epochs=12, n_stages=7).fit(paired()[0]).stages_
    assert [stage.step for stage in stages] == [0, 2, 4, 6, 8, 10, 12]
    assert [stage.step for stage in stages if stage.embedding is not None] == [0, 4, 8, 12]


@pytest.mark.parametrize("scaling", ["zscore", "minmax"])
def test_sparse_views_give_what_dense_ones_do(scaling):
    Xs = [np.where(X > 0, X, 0) for X in paired()[0]]
    method = tiny(DVIMC, scaling=scaling)
    expected = method.fit(Xs).embedding_
    assert np.allclose(method.fit(list(map(sparse.csr_array, Xs))).embedding_, expected, atol=1e-4)


def test_scaling_goes_by_the_samples_that_have_the_view():
    Xs, present, _ = gappy()
    scaling = tiny(DCP, scaling="minmax").fit([X + 5 for X in Xs], present=present).scalings_[1]
    scaled = scaling.apply(Xs[1][present[:, 1]] + 5)
    assert np.allclose([scaled.min(axis=0), scaled.max(axis=0)], [[0], [1]])


@pytest.mark.parametrize(("size", "largest"), [(1e-3, 1), (0.5, 0.5), (30, 30), (1e4, 1)])
def test_dcp_scales_only_views_of_an_extreme_size(size, largest):
    X = size * np.array([[0.0], [1.0]])
    assert fit_scaling(X, DCP().scaling).apply(X).max() == pytest.approx(largest)


def test_a_constant_feature_is_ignored_in_new_samples_too():
    scaling = fit_scaling(np.array([[7.0, 1], [7, 3]]), "minmax")
    assert scaling.apply(np.array([[9.0, 2]])).tolist() == [[0, 0.5]]


def test_a_chosen_number_of_clusters_sizes_the_networks_again_in_predict():
    Xs, _ = paired()
    method = tiny(MFLVC, n_clusters="auto").fit(Xs)
    assert len(method.weights_["label_head.bias"]) == method.n_clusters_
    assert np.array_equal(method.predict(Xs), method.labels_)


def test_networks_too_large_for_the_memory_are_refused_before_they_are_built():
    with pytest.raises(MemoryError, match="VITAL needs about"):
        tiny(VITAL, hidden_width=10**6).fit(paired()[0])


def test_a_subclass_that_miscounts_its_epochs_is_told():
    class Twice(DIVIDE):
        def _train(self, nets, trainer):
            super()._train(nets, trainer)
            super()._train(nets, trainer)

    with pytest.raises(RuntimeError, match=r"trained for 4 epochs, but its _total_epochs\(\) is 2"):
        tiny(Twice).fit(paired()[0])
