"""What the paired `auto_` estimators show besides their labels."""

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score

from mvsub import AutoClassifier, AutoClusterer
from synthetic import few_labels, paired

both = pytest.mark.parametrize(
    "method",
    [AutoClassifier(), AutoClusterer(n_clusters=3, random_state=0)],
    ids=["classify", "cluster"],
)


def test_an_unfitted_model_cannot_transform():
    with pytest.raises(NotFittedError):
        AutoClusterer().transform(paired()[0])


@both
def test_transform_gives_the_embedding_of_the_fitted_samples(method):
    Xs, labels = paired()
    Xs[0][::5] = np.nan
    method.fit(Xs, few_labels(labels))
    np.testing.assert_allclose(method.transform(Xs), method.embedding_, atol=1e-5)


@both
def test_samples_between_two_groups_get_less_confidence(method):
    Xs, labels = paired(per_class=50, noise=0.5)
    between = [(X[labels == 0][:6] + X[labels == 1][:6]) / 2 for X in Xs]
    Xs = [np.vstack(parts) for parts in zip(Xs, between, strict=True)]
    method.fit(Xs, np.r_[few_labels(labels), [-1] * 6])
    assert ((method.confidence_ >= 0) & (method.confidence_ <= 1 + 1e-9)).all()
    assert roc_auc_score(np.arange(156) < 150, method.confidence_) > 0.9


def test_a_new_sample_gets_its_most_probable_cluster():
    Xs, _ = paired(per_class=40, noise=1.5)
    model = AutoClusterer(n_clusters=3, random_state=0).fit([X[::2] for X in Xs])
    shares = model.predict_proba(new := [X[1::2] for X in Xs])
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_array_equal(shares.argmax(axis=1), model.predict(new))
