import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from datasets import paired_data
from mvsub.evaluation.masks import SampleMask
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import NoSplit
from mvsub.runner import sketches
from mvsub.runner.sketches import Sketcher, principal_points, summarise_data


def shape_of(X):
    distances = pdist(X)
    return distances / distances.max()


@pytest.mark.parametrize("width", [3, 20, 200])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_points_keep_the_distances_of_data_of_low_rank(width, form, scale):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3)) @ rng.normal(size=(3, width)) + 50
    points = principal_points(form(scale * X)).array()
    assert shape_of(points) == pytest.approx(shape_of(X), abs=2e-3)


def test_rows_that_are_absent_or_not_finite_are_nan():
    X = np.arange(8.0).reshape(4, 2)
    X[1, 0] = np.inf
    points = principal_points(X, np.array([True, True, False, True])).array()
    assert np.isnan(points).any(axis=1).tolist() == [False, True, True, False]


class Fitted:
    n_clusters = 3

    def __init__(self, **attributes):
        vars(self).update(attributes)


@pytest.fixture
def sketcher(monkeypatch):
    monkeypatch.setattr(sketches, "MAX_SAMPLES", 20)
    settings = {"data_name": "d", "seed": 0, "split": NoSplit(), "mask": SampleMask(0.5)}
    protocol = Protocol(task="clustering", data=paired_data(), **settings)
    return Sketcher(protocol, protocol.trial(0))


def test_rows_of_views_embedding_and_classes_are_the_same_samples(sketcher):
    data, trial = sketcher.protocol.data, sketcher.trial
    sketch = sketcher.sketch(Fitted(embedding_=np.c_[trial.draw.order]), trial.problem)
    samples = np.array(sketch.samples)
    assert len(set(samples)) == 20
    assert sketch.classes == data.labels[samples].tolist()
    assert shape_of(sketch.learned.array()) == pytest.approx(shape_of(np.c_[samples]), abs=2e-3)
    for X, has, points in zip(data.views, trial.draw.present.T, sketch.views.values(), strict=True):
        kept = has[samples]
        assert (np.isfinite(points.array()).all(axis=1) == kept).all()
        assert shape_of(points.array()[kept]) == pytest.approx(shape_of(X[samples[kept]]), abs=2e-3)


def test_an_affinity_stands_in_for_an_embedding(sketcher):
    truth, problem = sketcher.trial.truth, sketcher.trial.problem
    method = Fitted(affinity_=1.0 * (truth[:, None] == truth), embedding_="no matrix")
    method.n_clusters = len(set(truth))
    sketch = sketcher.sketch(method, problem)
    apart = pdist(np.c_[sketch.classes]) > 0
    assert shape_of(sketch.learned.array()) == pytest.approx(1.0 * apart, abs=2e-3)
    assert sketcher.sketch(Fitted(), problem) is None


def test_the_summary_counts_samples_classes_and_features():
    data = paired_data()
    protocol = Protocol(task="clustering", data=data, data_name="x", seed=0, split=NoSplit())
    summary = summarise_data(protocol)
    assert (summary.n_samples, summary.n_classes) == (len(data.ids), len(set(data.labels)))
    assert summary.widths == [X.shape[1] for X in data.views]
