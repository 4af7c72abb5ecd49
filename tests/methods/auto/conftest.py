import pytest

from mvsub import AutoClassifier, AutoClusterer
from synthetic import few_labels


@pytest.fixture(params=["classify", "cluster"])
def fit(request):
    """Fits either method, and gives it with its labels."""

    def fitted(Xs, labels, present=None, aligned=None, **params):
        if request.param == "classify":
            model = AutoClassifier(**params).fit(Xs, few_labels(labels), present, aligned)
            return model, model.transduction_
        model = AutoClusterer(n_clusters=len(set(labels)), random_state=0, **params)
        return model, model.fit(Xs, present=present, aligned=aligned).labels_

    return fitted
