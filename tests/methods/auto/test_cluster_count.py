import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import mvsub
from synthetic import paired


@pytest.mark.slow
@pytest.mark.parametrize(("n_classes", "per_class"), [(2, 40), (3, 10), (7, 20), (41, 8)])
def test_the_number_of_separate_groups_is_found(n_classes, per_class):
    Xs, labels = paired(n_classes, per_class)
    model = mvsub.AutoClusterer(n_clusters="auto", random_state=0).fit(Xs)
    assert (model.n_clusters, model.n_clusters_) == ("auto", n_classes)
    assert ari(labels, model.labels_) > 0.95


def test_the_result_is_that_for_the_chosen_number():
    Xs, _ = paired(n_classes=4, noise=1.5)
    Xs[0][::5] = np.nan
    model = mvsub.AutoClusterer(n_clusters="auto", random_state=0).fit(Xs)
    labels, best = model.labels_, model.n_clusters_
    np.testing.assert_array_equal(model.set_params(n_clusters=best).fit_predict(Xs), labels)
    assert model.n_clusters_evidence_ is None


def test_of_numbers_that_nearly_tie_the_stable_one_is_chosen_and_the_other_reported():
    n_ties = 0
    for seed in range(6):
        Xs, _ = paired(n_classes=6, per_class=12, noise=1.3, seed=seed)
        model = mvsub.AutoClusterer(random_state=0).fit(Xs)
        table = pd.DataFrame(model.n_clusters_evidence_).set_index("n_clusters")
        stability = table.stability[table.score >= table.score.max() - 0.03]
        tied = stability.clip(lower=2).nlargest(2).index
        assert [model.n_clusters_, model.n_clusters_runner_up_] == [*tied, None][:2]
        n_ties += len(tied) > 1
    assert n_ties


def test_any_clusterer_can_have_its_number_chosen_and_be_saved(tmp_path):
    Xs, labels = paired(n_classes=4)
    mvsub.save_model(mvsub.SNF(n_clusters="auto").fit(Xs), tmp_path / "snf.mvsub")
    model = mvsub.load_model(tmp_path / "snf.mvsub")
    assert (model.n_clusters_, ari(labels, model.labels_)) == (4, 1)


@pytest.mark.parametrize("n_samples", [3, 4, 11])
def test_a_handful_of_samples_gets_two_clusters(n_samples):
    X = np.arange(n_samples)[:, None] ** 2
    assert set(mvsub.AutoClusterer(n_clusters="auto").fit_predict([X])) == {0, 1}


def test_groups_of_equal_samples():
    Xs, _ = paired(n_classes=4, noise=0)
    assert mvsub.AutoClusterer(n_clusters="auto").fit(Xs).n_clusters_ == 4


def test_another_word_is_refused():
    with pytest.raises(ValueError, match="integer or 'auto', but is 'best'"):
        mvsub.GMC(n_clusters="best").fit(paired()[0])
